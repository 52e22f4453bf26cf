"""The models that a request asks for, and how they hang together."""

import re
from dataclasses import dataclass, field
from typing import Any

from teliti_agent.coding import lookup, naming
from teliti_agent.coding.coherence import SENTENCE_END, declines
from teliti_agent.coding.draft import Draft, Wish
from teliti_agent.coding.spec import Choice, FieldSpec, ModelSpec, Place
from teliti_agent.judge import Judge
from teliti_agent.memory.tagger import Span
from teliti_verifiers.index import Index

_FILLER = re.compile(r"\b(data|daftar|master|list|model|tabel|table|the|its|their|our|all|of|semua|records?|ids?)\b")
_BELONGS = re.compile(
    r"(?i) (yang|yg) .*|\b(it|they|is|belongs?|relates?|to|for|which|related|parent)\b"
    r"|\b(dia|masuk|mana|apa|terkait|induk)\b"
)
_ON_A_FORM = re.compile(r"(?i)\b(tab|(di|dari|pada) (form\w*|halaman)|(on|in|from) (the|its) (\w+ )?(form|page))\b")
_HAS_MANY = re.compile(
    r"(?i)\b((has|have|holds?) (many|several)|(punya|memiliki|ada) (banyak|beberapa)|\w+nya banyak|within)\b"
)


@dataclass(eq=False)
class Sketch:
    """A model while it is being read."""

    name: str
    title: str
    words: str
    """Those of the request that name it."""
    parent: "Sketch | None" = None
    """The model that these are the lines of."""
    fields: dict[str, FieldSpec] = field(default_factory=dict)
    wishes: dict[Wish, str] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    """The rest of its `ModelSpec`."""

    def add(self, new: FieldSpec) -> FieldSpec:
        self.fields[new.name] = new
        return new

    def change(self, name: str, **changes: Any) -> FieldSpec:
        return self.add(FieldSpec.model_validate({**dict(self.fields[name]), **changes}))

    def spec(self, checked: bool = True) -> ModelSpec:
        content = {"name": self.name, "title": self.title, "fields": tuple(self.fields.values()), **self.settings}
        return ModelSpec(**content) if checked else ModelSpec.model_construct(**content)


class Outline:
    def __init__(self, main: Sketch, draft: Draft, index: Index, judge: Judge) -> None:
        self.main, self.sketches = main, [main]
        self._draft, self._judge = draft, judge
        self._tables = {name.replace(".", "_") for name in index.models}
        self._by_span: dict[Span | None, Sketch] = {None: main}
        latest = main
        for span in draft.marked("sub"):
            kind = next(iter(draft.tagging.value(span, "part")))
            named = (each for each in self.sketches if _bare(each.words) == _bare(span.text))
            known = next((each for each in named if each is not main or kind == "own"), None)
            parent = {"own": None, "lines": main, "nested": latest}[kind]
            self._by_span[span] = known or self._new(span.text, parent)
            latest = self._by_span[span] if kind != "nested" else latest

    def of(self, wish: Wish) -> Sketch:
        return self._by_span[wish.owner]

    def at(self, span: Span) -> Sketch:
        """The model that was being described at these words."""
        marks = [(w.name.first, self.of(w)) for w in self._draft.wishes] + [
            (s.first, k) for s, k in self._by_span.items() if s
        ]
        return max((mark for mark in marks if mark[0] <= span.first), key=lambda mark: mark[0], default=(0, self.main))[
            1
        ]

    def named_by(self, wish: Wish) -> Sketch | None:
        """Another model of the request that a field's name, or its target, is the name of."""
        others = {sketch.name: sketch for sketch in self.sketches if sketch is not self.of(wish)}
        names = {name: [_bare(sketch.words) or sketch.words, name] for name, sketch in others.items()}
        spans = [*wish.said("to"), wish.name]
        texts = (_bare(_BELONGS.sub("", span.text)) or span.text for span in spans)
        found = (name for text in texts for name in lookup.spelt_like(text, names, 88))
        # "Contract" is short for "grain contracts", unless the tagger takes it for one of Odoo's.
        said = set(_bare(spans[0].text).split())
        short = [name for name in names if said and said < set(names[name][0].split())]
        is_own = self._draft.tagging.value(spans[0], "model")[lookup.OWN_LIST] > 0.5
        return others.get(next(found, short[0] if len(short) == 1 and is_own else ""))

    def target(self, wish: Wish, choices: tuple[Choice, ...] = ()) -> str:
        """The model of a link that points at none of Odoo's: one of the request, or else a new list of names."""
        span, own = [*wish.said("to"), wish.name][0], self.of(wish)
        words = " ".join([span.text, wish.name.text])
        others = [sketch for sketch in self.sketches if sketch is not own and not choices]
        alike = [
            s
            for s in others
            if max(naming.likeness(_bare(s.words), words), naming.likeness(_bare(span.text), s.words)) >= 0.45
        ]
        if len(alike) == 1:
            return alike[0].name
        if wish.said("to") and _bare(span.text) == _bare(own.words) and not choices:
            return own.name
        described = [sketch for sketch in others if sketch in self._by_span.values() and not sketch.parent]
        unrelated = [sketch for sketch in described if not (self._links(own, sketch) or own.parent is sketch)]
        if unrelated and not re.search(r"(?i)master|list|daftar|tag", span.text):
            names = {sketch.name: [sketch.words] for sketch in unrelated}
            best, closeness = next(iter(lookup.nearest(wish.name.text, names).items()))
            options = {s.name: s.title for s in unrelated} | {"": self._judge.say("a new list", "daftar baru")}
            question = f"What does “{wish.name.text}” link to?", f"“{wish.name.text}” terhubung ke data apa?"
            if chosen := best if closeness > 0.5 else self._judge.choose(*question, options):
                return chosen
        listed = self._new(wish.name.text, None)
        listed.settings["records"] = tuple(choice.label for choice in choices)
        return listed.name

    def connect(self) -> None:
        """Give each table of lines its two ends, and each list that was only named a field for names."""
        for sketch in self.sketches[1:]:
            if not sketch.fields and not sketch.parent:
                name = self._judge.say("Name", "Nama")
                sketch.add(FieldSpec(name="name", label=name, type="char", required=True, source=sketch.words))
            if sketch.parent:
                self._hold(sketch.parent, sketch, owned=True)
        for span in self._draft.marked("many"):
            self._show(span)
        for sketch in self.sketches[1:]:
            if not any(self._links(sketch, other) or self._links(other, sketch) for other in self.sketches):
                self._relate(sketch)
            elif not sketch.parent and self._is_shown(sketch) and len(self._links(sketch, self.main)) == 1:
                self._hold(self.main, sketch)

    def _is_shown(self, sketch: Sketch) -> bool:
        """Whether a sentence puts its records on a form, in words that bear no mark."""
        sentences = SENTENCE_END.split(self._draft.tagging.words.text)
        said = [each for each in sentences if _ON_A_FORM.search(each) and naming.likeness(sketch.words, each) > 0.7]
        links = self._links(sketch, self.main)
        return all(link.type == "link" for link in links) and any(not declines(s, self._judge.language) for s in said)

    def _new(self, words: str, parent: Sketch | None) -> Sketch:
        stem = naming.python_name(_bare(words) or words, "record", 20).replace("_", ".")
        wanted = f"{(parent or self.main).name.removesuffix('.record')[:26].rstrip('._')}.{stem}"
        taken = self._tables | {sketch.name.replace(".", "_") for sketch in self.sketches}
        table = naming.unused(wanted.replace(".", "_"), taken)
        self.sketches.append(Sketch(wanted + table[len(wanted) :], naming.label(words)[:200], words, parent))
        return self.sketches[-1]

    def _links(self, source: Sketch, target: Sketch) -> list[FieldSpec]:
        return [each for each in source.fields.values() if each.comodel == target.name and source is not target]

    def _hold(self, parent: Sketch, child: Sketch, owned: bool = False, back: FieldSpec | None = None) -> None:
        back = back or next((each for each in self._links(child, parent) if each.type == "link"), None)
        names = set(_bare(" ".join([parent.words, *(each.label for each in list(parent.fields.values())[:1])])).split())
        for each in child.fields.values() if not back and not child.parent else ():
            # "Which team" is the link, though the team's model bears the league's name.
            words = set(_bare(_BELONGS.sub("", each.label)).split())
            if each.type == "char" and words and words <= names - {"nama", "name", "kode", "code", "nomor", "number"}:
                back = child.change(each.name, type="link", comodel=parent.name, default=None)
                break
        if not back:
            name = naming.unused(naming.python_name(parent.title, "parent", 24) + "_id", {*child.fields, "parent_id"})
            back = FieldSpec(name=name, label=parent.title, type="link", comodel=parent.name, source=child.words)
            child.fields = {name: back, **child.fields}
        if owned:
            child.change(back.name, required=True)
            child.settings["owner"] = back.name
            # "Its lines" among the parent's fields is this same table.
            for each in self._links(parent, child):
                del parent.fields[each.name]
        if not any((each.comodel, each.inverse) == (child.name, back.name) for each in parent.fields.values()):
            alone = owned and not parent.settings.get("extends") and sum(s.parent is parent for s in self.sketches) == 1
            stem = "line" if alone else naming.python_name(_bare(child.words) or child.words, "line")
            name = naming.unused(f"{'custom_' * bool(parent.settings.get('extends'))}{stem}_ids", parent.fields)
            described = {"label": child.title, "place": Place(new_tab=child.title), "source": child.words}
            parent.add(FieldSpec(name=name, type="lines", comodel=child.name, inverse=back.name, **described))  # type: ignore[arg-type]

    def _show(self, span: Span) -> None:
        """Put a model's records on the form of the one that they link to."""
        pairs = [
            (c, p, link)
            for c in self.sketches
            for p in self.sketches
            for link in self._links(c, p)
            if link.type == "link"
        ]
        child = max(self.sketches, key=lambda sketch: naming.likeness(_bare(sketch.words), span.text))
        if naming.likeness(_bare(child.words), span.text) >= 0.4:
            if child.parent:
                return
            pairs = [pair for pair in pairs if pair[0] is child]
            others = [sketch for sketch in self.sketches if sketch is not child]
            if not pairs and any(self._links(other, child) for other in others):
                return
            if not pairs and len(others) == 1 and not child.settings.get("extends"):
                self._hold(others[0], child)
                return
        pairs = [pair for pair in pairs if not pair[0].settings.get("extends")]
        sentence = self._draft.sentence(span)
        for fits in (
            lambda pair: pair[0].settings.get("owner") != pair[2].name,
            lambda pair: naming.likeness(_bare(pair[1].words), sentence) >= 0.4,
        ):
            pairs = list(filter(fits, pairs)) or pairs
        options = {str(at): f"{parent.title}: {child.title}" for at, (child, parent, _) in enumerate(pairs)}
        question = f"Which form lists “{span.text}”?", f"“{span.text}” ditampilkan di form mana?"
        if not pairs:
            raise self._judge.cannot(span.text)
        child, parent, link = pairs[int(self._judge.choose(*question, options)) if len(pairs) > 1 else 0]
        self._hold(parent, child, back=link)

    def _relate(self, sketch: Sketch) -> None:
        main, say = self.main, self._judge.say
        options = {
            "child": say(f"one {main.title} has many {sketch.title}", f"satu {main.title} punya banyak {sketch.title}"),
            "parent": say(
                f"one {sketch.title} has many {main.title}", f"satu {sketch.title} punya banyak {main.title}"
            ),
            "": say("they are not related", "tidak berhubungan"),
        }
        if main.settings.get("extends"):
            del options["parent"]
        question = (
            f"How do “{main.title}” and “{sketch.title}” relate?",
            f"Apa hubungan “{main.title}” dan “{sketch.title}”?",
        )
        # With no link among its fields, "one has many" can only have been said of the main model.
        spans = [span for span, each in self._by_span.items() if span and each is sketch]
        about = [
            each
            for each in SENTENCE_END.split(self._draft.tagging.words.text)
            if naming.likeness(sketch.words, each) > 0.3
        ]
        held = any(
            self._draft.tagging.value(span, "part")["lines"] > 0.2 or any(map(_HAS_MANY.search, about))
            for span in spans
        )
        if chosen := "child" if held else self._judge.choose(*question, options):
            parent, child = (main, sketch) if chosen == "child" else (sketch, main)
            self._hold(parent, child)


def _bare(words: str) -> str:
    """ "Master kategori" and "the categories list" are named by one word."""
    return " ".join(
        re.sub(r"(?<=\w{3})(?<![ius])s\b", "", re.sub(r"ies\b", "y", _FILLER.sub("", naming.plain(words)))).split()
    )
