"""Read a clause that adds fields, with the tagger and the field reader that a new module is read with."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from teliti_agent.changing.anchors import Anchors
from teliti_agent.changing.changes import VIEW_KINDS, Change, ViewKind
from teliti_agent.changing.clauses import targets
from teliti_agent.changing.examples import load_examples
from teliti_agent.changing.leftovers import Leftovers
from teliti_agent.changing.mentions import Mentions
from teliti_agent.changing.outline import Outline
from teliti_agent.changing.words import FIELD_WORDS, VIEWS, VOID, Token, in_phrases, is_plain_value, split
from teliti_agent.coding import doubts, naming
from teliti_agent.coding.draft import MENTIONS, NOTES, PLACES, Draft, Wish
from teliti_agent.coding.fields import FieldReader
from teliti_agent.coding.placing import Placer
from teliti_agent.coding.reading import PLACE_KEYS, SPECIAL_NAMES
from teliti_agent.coding.recall import load_tagger
from teliti_agent.coding.spec import FieldSpec, Place
from teliti_agent.judge import Judge
from teliti_agent.memory.tagger import Span, Tagging
from teliti_agent.rules import Refusal
from teliti_verifiers.index import Index

_HOSTS = ("host", "topic", "model", "module", "title", "sub")
# Kinds whose words may go unmarked beside a new field, as "optional" and "with choices" do.
_TACIT = (("add", 0), ("optional", 0), ("optional", 1), ("default", 0), ("choice", 0), ("show", 0), ("move", 0))
_KINDS: dict[str, ViewKind] = {"form": "form", "list": "list", "search": "search", "searchable": "search"}


class Addition:
    def __init__(
        self, request: str, tokens: Sequence[Token], outline: Outline, judge: Judge, leftovers: Leftovers
    ) -> None:
        self._outline, self._judge, self._leftovers = outline, judge, leftovers
        self._mentions, self._anchors = Mentions(outline, judge), Anchors(outline)
        self._hosts: list[Token] = []
        self._views: list[Token] = []
        # Blanks keep the offsets. They stand for what the module's own names have told already.
        self._text = " " * tokens[0].start + request[tokens[0].start : tokens[-1].end]
        self._set_aside(tokens, load_tagger().tag(self._text))
        self._tagging = load_tagger().tag(self._text)

    def changes(self, context: str | None) -> Iterator[Change]:
        """`context` is the model of the clause before. Each change is to be applied before the next is taken."""
        tagging, judge = self._tagging, self._judge
        self._leftovers.decline([span.text for span in tagging.spans if span.tag == "x" and span.odds >= doubts.LIKELY])
        spans = [self._unbroken(span) for span in doubts.settle(tagging, judge)]
        if not any(span.tag == "f" for span in spans):
            spans = [replace(span, tag="f") if self._is_a_name(span) else span for span in spans]
        known = (*MENTIONS, *NOTES, *PLACES, *_HOSTS)
        self._leftovers.decline([span.text for span in spans if span.tag.rstrip(">") not in known])
        draft = Draft(tagging, [self._own_link(span) for span in spans], judge)
        if not draft.wishes:
            self._leftovers.decline([" ".join(self._text.split())])
        self._leftovers.settle(self._text, self._unused(spans))
        model = self._model([span for span in spans if span.tag in _HOSTS], self._beside(spans) or context)
        found = self._outline.models[model]
        # This index has the module, so that a field can link to one of its models.
        reader = FieldReader(draft, Index([self._outline.folder.parent]), judge, text_by_default=True)
        taken = {*found.fields, *found.members, *SPECIAL_NAMES}
        fields: dict[Wish, FieldSpec] = {}
        for wish in draft.wishes:
            fields[wish] = self._checked(reader.read(wish, taken), wish, model)
            taken.add(fields[wish].name)
        for at, (wish, field) in enumerate(fields.items()):
            yield Change(kind="add", model=model, field=field.name, new=field)
            earlier = draft.wishes[at - 1] if at and draft.wishes[at - 1].place == wish.place else None
            named = self._views_of(wish, draft.wishes)
            # Without a form, as for lines that are typed into a table, the list is where a field is filled in.
            main: list[ViewKind] = [kind for kind in VIEW_KINDS[:2] if self._outline.screens(model, kind)][:1]
            placed = named[:1] if len(set(named)) == 1 and self._places_view else main
            for view in dict.fromkeys([*main, *(kind for kind in named if kind != "form" or not main)]):
                place = Place()
                if wish.place and view in (placed or named):
                    place = Place(after=fields[earlier].name) if earlier else self._place(wish, model, view)
                yield Change(kind="show", model=model, field=field.name, new=field, view=view, place=place)

    @property
    def _places_view(self) -> bool:
        """In "add X to the list after Y" the place is in the list. In "after Y, and in the list" it is not."""
        places = [self._bounds(span)[0] for span in self._tagging.spans if span.tag in PLACES]
        return bool(places) and all(view.start < min(places) for view in self._views)

    def _set_aside(self, tokens: Sequence[Token], tagging: Tagging) -> None:
        """Take out "on the tool form" and "di list", unless those words are part of something else."""
        self._tagging = tagging
        said = [token for token in tokens if token.sort not in ("filler", "small") or token.text in "()"]
        start = None
        for at, token in enumerate(said):
            is_model, is_view = bool(targets(token, "model")), token.sort in VIEWS
            tags = {span.tag.rstrip(">") for span in tagging.spans if self._covers(span, token)}
            linked = at and any(s.tag.startswith("type") and self._covers(s, said[at - 1]) for s in tagging.spans)
            beside = [each.sort for each in said[max(at - 1, 0) : at + 2] if each is not token]
            led = at and (said[at - 1].sort == "preposition" or start is not None)
            is_host = is_model and not linked and not tags & {"opt", "default", *PLACES}
            is_host = is_host and bool((led and "to" not in tags) or set(beside) & set(VIEWS) or tags & set(_HOSTS))
            if is_host or (is_view and (led or token.sort == "searchable" or tags & {"list", "search", *_HOSTS})):
                (self._hosts if is_host else self._views).append(token)
                start = start if start is not None else said[at - 1].start if led else token.start
                self._text = self._text[:start].ljust(token.end) + self._text[token.end :]
            elif not (
                token.sort in ("joiner", "comma", "preposition")
                and start is not None
                and said[at + 1 : at + 2]
                and said[at + 1].sort in VIEWS
            ):
                start = None

    def _bounds(self, span: Span) -> tuple[int, int]:
        return self._tagging.words.bounds[span.first][0], self._tagging.words.bounds[span.last - 1][1]

    def _covers(self, span: Span, token: Token) -> bool:
        start, end = self._bounds(span)
        return start < token.end and token.start < end

    def _unbroken(self, span: Span) -> Span:
        """No mark runs across words that were set aside: "a code to the list only" names no "code only"."""
        start, end = self._bounds(span)
        gaps = [token.start for token in (*self._hosts, *self._views) if start < token.start < end]
        cut = self._tagging.span_at(span.tag, start, min(gaps)) if gaps else None
        return replace(cut, odds=span.odds) if cut else span

    def _is_a_name(self, span: Span) -> bool:
        """In "a contact person field", what sounds like one of Odoo's forms is the field's name."""
        start, end = self._bounds(span)
        beside = [*split(self._text[:start])[-1:], *split(self._text[end:])[:1]]
        return span.tag in _HOSTS and any(token.stem in FIELD_WORDS for token in beside)

    def _own_link(self, span: Span) -> Span:
        named = {target.model for target in self._anchors.find(span.text) if target.role == "model"}
        is_own = span.tag.rstrip(">") == "to" and len(named) == 1 and self._outline.defines(min(named))
        return replace(span, text=min(named), odds=1) if is_own else span

    def _unused(self, spans: Sequence[Span]) -> list[Token]:
        examples, is_placed = load_examples(), any(span.tag in PLACES for span in spans)
        tacit = {cue for key in _TACIT for cue in examples.cues[key]} - {"required", "wajib", "mandatory"}
        tokens = [
            token
            for token in in_phrases(self._text, split(self._text))
            if token.text[0].isalnum() or token.sort == "quoted"
        ]
        void = (*VOID, "small", "preposition", "it", "them", *(("after", "before", "holder") * is_placed))
        free = [token for token in tokens if not any(self._covers(span, token) for span in spans)]
        says_optional = any(token.stem in examples.cues["optional", 1] for token in free)
        if says_optional and any(token.sort == "not" for token in free):
            void, tacit = (*void, "not"), tacit | examples.cues["optional", 1]
        if not any(span.tag == "default" for span in spans):
            tacit -= examples.cues["default", 0] - examples.cues["add", 0] - examples.cues["optional", 1]
        return [token for token in free if token.sort not in void and (token.sort or token.stem not in tacit)]

    def _beside(self, spans: Sequence[Span]) -> str | None:
        """The one model that has the fields, tabs and sections by which the new field is placed."""
        places = (self._anchors.find(span.text) for span in spans if span.tag in ("after", "before", "tab", "section"))
        owners = [{each.model for each in found if each.role not in ("model", "choice")} for found in places if found]
        shared = set.intersection(*owners) if owners else set()
        return shared.pop() if len(shared) == 1 else None

    def _model(self, marked: Sequence[Span], context: str | None) -> str:
        named = [(token.text, targets(token, "model")) for token in self._hosts]
        for span in marked:
            said = " ".join(
                t.text for t in in_phrases(span.text, split(span.text)) if t.sort not in (*VIEWS, *VOID, "small", "it")
            )
            named += [(said, [target for target in self._anchors.find(said) if target.role == "model"])] * bool(said)
        models = {self._mentions.model(words, found) for words, found in named}
        if len(models) > 1:
            raise Refusal(
                self._judge.say(
                    f"This adds fields to several models ({', '.join(sorted(models))}). Ask for each separately.",
                    f"Ini menambah field ke beberapa model ({', '.join(sorted(models))}). Mohon minta satu per satu.",
                )
            )
        return models.pop() if models else context or self._mentions.model("", [])

    def _checked(self, field: FieldSpec, wish: Wish, model: str) -> FieldSpec:
        words, say = wish.name.text, self._judge.say
        if any(target.role == "field" and target.model == model for target in self._anchors.find(words)):
            raise Refusal(say(f"{model} has a field “{words}” already.", f"{model} sudah punya field “{words}”."))
        for name, labels in self._outline.field_names(model).items():
            if any(view.sort != "form" for view in self._views) and naming.likeness(words, labels[0]) > 0.75:
                question = f"Is “{words}” a new field, and not {name}?", f"Apakah “{words}” field baru, bukan {name}?"
                if not self._judge.confirm(*question):
                    raise Refusal(say(f"Ask again with the name {name}.", f"Minta lagi dengan nama {name}."))
        if field.type in ("bool", "link") or field.default in ("today", "now"):
            self._leftovers.decline([span.text for span in wish.said("default") if not is_plain_value(span.text)])
        # A currency would be a second field, which nobody asked for.
        has_currency = "currency_id" in self._outline.models[model].fields
        return field.model_copy(update={"type": "float"}) if field.type == "money" and not has_currency else field

    def _views_of(self, wish: Wish, wishes: Sequence[Wish]) -> list[ViewKind]:
        """A view that is named among several fields may be meant for only one."""
        names = [self._bounds(each.name)[0] for each in wishes]
        views = []
        for view in self._views:
            inside = min(names) < view.start < max(names) or (
                wishes[1:] and "(" in self._text[max(names) : view.start].rpartition(")")[2]
            )
            question = (
                f"Does “{wish.name.text}” go in the {view.text}?",
                f"Apakah “{wish.name.text}” masuk ke {view.text}?",
            )
            if not inside or view.sort == "form" or self._judge.confirm(*question):
                views.append(_KINDS[view.sort])
        return views

    def _place(self, wish: Wish, model: str, view: ViewKind) -> Place:
        said: dict[str, list[str]] = defaultdict(list)
        for span in wish.place:
            said[PLACE_KEYS.get(span.tag, span.tag)].append(span.text[:200])
        # The fields before this one are on the form by now.
        outline = Outline(self._outline.folder, self._outline.index)
        if not (screens := outline.screens(model, view)):
            self._leftovers.decline([span.text for span in wish.place])
        for key in {"after", "before"} & said.keys() if "new_tab" not in said else ():
            named = [target for target in Anchors(outline).find(said[key][0]) if target.role == "field"]
            said[key] = [Mentions(outline, self._judge).field(said[key][0], named, [model])[1]]
        titles = {key: [naming.label(words[0])] for key, words in said.items() if key.startswith("new_")}
        # A change brings in no app for the sake of a place.
        return Placer(screens[0], self._judge).place({**said, **titles}).model_copy(update={"xpath": None})
