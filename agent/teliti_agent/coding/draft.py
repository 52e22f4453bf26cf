"""Tie a request's marks together: which words describe which field, and which place is whose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from teliti_agent.coding.coherence import SENTENCE_END, is_declined
from teliti_agent.coding.naming import PRONOUN, likeness, plain
from teliti_agent.judge import Judge
from teliti_agent.memory.tagger import Span, Tagging

MENTIONS = ("f", "ref", "drop", "all", "both")
NOTES = ("type", "to", "req", "uniq", "opt", "default", "unit", "eg")
PLACES = ("after", "before", "tab", "newtab", "section", "newsection")

_JOINED = re.compile(r"(\W|\b(and|dan|sama|ama|serta|plus|n|the|also|juga|maupun|nya|as well as|dengan|&)\b)*", re.I)
_EXCEPT = re.compile(r"\b(except|kecuali|selain|but|apart from|other than|besides)\b", re.I)
_UNDONE = re.compile(
    r"\b(optional|opsional|(ga|gak|nggak|tidak|tdk) (usah|perlu|jadi|wajib)|(not|n't) (need|have))", re.I
)
_EVERY = re.compile(
    r"\b(all|every\w*|each|semua\w*|smua\w*|seluruh\w*|(se)?tiap|ke(tiga|empat|lima)\w*|tiga-tiganya)\b", re.I
)


@dataclass(eq=False)
class Wish:
    """A field as it was asked for."""

    name: Span
    owner: Span | None = None
    """The words for its model, unless that is the main one."""
    notes: list[Span] = field(default_factory=list)
    place: list[Span] = field(default_factory=list)

    def said(self, tag: str) -> list[Span]:
        return [note for note in self.notes if note.tag.rstrip(">") == tag]


class Draft:
    def __init__(self, tagging: Tagging, spans: Sequence[Span], judge: Judge) -> None:
        self.tagging, self.spans, self._judge = tagging, list(spans), judge
        self.wishes: list[Wish] = []
        self._mentions = [span for span in spans if span.tag in MENTIONS]
        self._meant: dict[Span, list[Wish]] = {}
        for span in self.marked("f"):
            owner = self._owner(span)
            same = [wish for wish in self.wishes if (plain(wish.name.text), wish.owner) == (plain(span.text), owner)]
            self._meant[span] = same or [Wish(span, owner)]
            self.wishes += [] if same else self._meant[span]
        for note in spans:
            if note.tag.rstrip(">") in NOTES:
                for wish in self._described_by(note):
                    wish.notes.append(note)
        self._assign_places()
        self._take_back()
        self._take_back_choices()

    def marked(self, *tags: str) -> list[Span]:
        return [span for span in self.spans if span.tag in tags]

    def source(self, wish: Wish) -> str:
        """The words that a field came from, with an ellipsis for the rest of the request between them."""
        spans = sorted({wish.name, *wish.notes, *wish.place}, key=lambda span: span.first)
        text = spans[0].text
        for earlier, later in pairwise(spans):
            gap = self.tagging.between(earlier, later)
            others = any(earlier.first < span.first < later.first for span in self._mentions)
            text += (" … " if others or len(gap) > 20 else gap) + later.text
        return " ".join(text.split()) + ")" * (text.count("(") > text.count(")"))

    def sentence(self, span: Span) -> str:
        text, (start, _) = self.tagging.words.text, self.tagging.words.bounds[span.first]
        return SENTENCE_END.split(text[:start])[-1] + SENTENCE_END.split(text[start:])[0]

    def _owner(self, name: Span) -> Span | None:
        sub = next((span for span in reversed(self.marked("sub")) if span.first < name.first), None)
        odds = self.tagging.value(name, "owner")["sub"]
        if not sub:
            question = f"Is “{name.text}” a field of the main record?", f"Apakah “{name.text}” field milik data utama?"
            # The name of its lines was missed, and a flat form would be a wrong PASS.
            if odds > 0.8 and self.wishes and not self.marked("sub") and not self._judge.confirm(*question):
                raise self._judge.cannot(self.sentence(name).strip())
            return None
        previous = self.wishes[-1] if self.wishes else None
        if odds > 0.35 and previous and previous.owner == sub and self._one_sentence(previous.name, name):
            return sub
        # A model is named before its fields, so the first field after its name is its own.
        is_first = not any(sub.first < span.first < name.first for span in self.marked("f"))
        if odds > (0.1 if is_first else 0.65):
            return sub
        if odds < 0.35:
            return None
        question = f"Is “{name.text}” a field of “{sub.text}”?", f"Apakah “{name.text}” field milik “{sub.text}”?"
        return sub if self._judge.confirm(*question) else None

    def _described_by(self, note: Span) -> list[Wish]:
        earlier = [span for span in reversed(self._mentions) if span.first < note.first]
        later = [span for span in self._mentions if span.first > note.first]
        ahead = bool(later) and (note.tag.endswith(">") or not earlier)
        mentions = later if ahead else earlier
        if ahead and note.tag == "type>" and later[0].tag != "f":
            mentions = [span for span in later if span.tag == "f"] or earlier
        if note.tag == "opt" and not ahead and later and self._opens(earlier[0], later[0]):
            mentions = later
        run = mentions[:1]
        # "Code and name are required" describes both, where the two are being mentioned again.
        for mention in mentions[1:]:
            gap = self.tagging.between(*sorted([run[-1], mention], key=lambda span: span.first))
            # So does the type in "start and end (date and time)".
            period = (
                note.tag == "type" and gap.strip() in ("and", "dan", "&") and self._are_moments(note, mention, *run)
            )
            again = run[-1].tag == mention.tag == "ref" and _JOINED.fullmatch(gap) and not SENTENCE_END.search(gap)
            if not (again or period):
                break
            run.append(mention)
        return list(dict.fromkeys(wish for mention in run for wish in self.resolve(mention)))

    def _are_moments(self, *spans: Span) -> bool:
        return all(next(iter(self.tagging.value(span, "type"))) in ("date", "datetime") for span in spans)

    def _opens(self, earlier: Span, later: Span) -> bool:
        """Whether choices stand before their field, as in "a red or blue marker"."""
        kinds = (next(iter(self.tagging.value(span, "type"))) for span in (earlier, later))
        taken = any(span.tag.startswith("opt") and span.first > later.first for span in self.spans)
        return not taken and [kind == "choice" for kind in kinds] == [False, True] and later.tag == "f"

    def resolve(self, mention: Span) -> list[Wish]:
        if mention not in self._meant:
            self._meant[mention] = self._find(mention)
        return self._meant[mention]

    def _find(self, mention: Span) -> list[Wish]:
        before = [wish for wish in self.wishes if wish.name.first < mention.first]
        if mention.tag == "drop":
            return []
        if mention.tag == "all" and not _EVERY.search(mention.text):
            return [
                wish
                for wish in self.wishes
                if self._judge.confirm(
                    f"Does “{mention.text}” include “{wish.name.text}”?",
                    f"Apakah “{wish.name.text}” termasuk “{mention.text}”?",
                )
            ]
        if mention.tag == "all":
            after = [span for span in self.marked("ref") if span.first > mention.first]
            excepted = after if after and _EXCEPT.search(self.tagging.between(mention, after[0])) else []
            spared = [w for ref in excepted if self._one_sentence(mention, ref) for w in self.resolve(ref)]
            # Said in one model's sentence, it is said of that model.
            local = before and self.marked("sub") and self._one_sentence(before[-1].name, mention)
            meant = [wish for wish in before if wish.owner == before[-1].owner] if local else before or self.wishes
            return [wish for wish in meant if wish not in spared]
        if mention.tag == "both":
            named = [span for span in self.marked("f", "ref") if span.first < mention.first][-2:]
            return [wish for span in named for wish in self.resolve(span)] or self.wishes[:2]
        if before and PRONOUN.fullmatch(plain(mention.text)):
            return before[-1:]
        sentence, topic = self.sentence(mention), self.marked("topic")[:1]

        def fit(wish: Wish) -> float:
            """Of two models' fields with one name, the sentence may name the model."""
            models = [wish.owner] if wish.owner else topic if self.marked("sub") else []
            return likeness(mention.text, wish.name.text) + 0.05 * any(likeness(m.text, sentence) > 0.7 for m in models)

        ranked = sorted(self.wishes, key=lambda wish: -fit(wish))
        best, second = (*map(fit, ranked), 0, 0)[:2]
        if len(ranked) < 2 or (best >= 0.5 and best - second > 0.04):
            return ranked[:1]
        options = {str(position): wish.name.text for position, wish in enumerate(ranked)}
        question = f"Which field is “{mention.text}”?", f"Field mana yang dimaksud dengan “{mention.text}”?"
        return [ranked[int(self._judge.choose(*question, options))]]

    def _one_sentence(self, earlier: Span, later: Span) -> bool:
        return not SENTENCE_END.search(self.tagging.between(earlier, later))

    def _sentences(self) -> Iterator[list[Span]]:
        sentence: list[Span] = []
        for span in self.marked("f", "ref", *PLACES):
            if sentence and not self._one_sentence(sentence[-1], span):
                yield sentence
                sentence = []
            sentence.append(span)
        yield sentence

    def _assign_places(self) -> None:
        """A sentence says its places either before its fields or after them."""
        waiting: list[Wish] = []
        standing: list[Span] = []
        for sentence in self._sentences():
            runs = [list(run) for _, run in groupby(sentence, key=lambda span: span.tag in PLACES)]
            places = [run for run in runs if run[0].tag in PLACES]
            mentions = [run for run in runs if run[0].tag not in PLACES]
            if not places:
                for wish in (self._meant[span][0] for span in sentence if span.tag == "f"):
                    wish.place = wish.place or list(standing)
                    waiting.append(wish)
            elif not mentions:
                # A sentence that is all place: "Put them under Phone." It may also head a list of fields.
                unplaced = [wish for wish in waiting if not wish.place]
                follows = any(wish.name.first > sentence[0].first for wish in self.wishes)
                for wish in unplaced or ([] if follows else waiting):
                    wish.place = [*wish.place, *places[0]]
                standing = [] if unplaced else [*standing * (not waiting), *places[0]]
            else:
                if len(places) > len(mentions):
                    # "In tab T add A under P, and B": the opening place holds for the whole sentence.
                    places = [[*places[0], *place] for place in places[1:]]
                for run, place in zip(mentions, [*places, places[-1]], strict=False):
                    for wish in (wish for span in run for wish in self.resolve(span)):
                        wish.place = [*(span for span in standing if span.tag.endswith("tab")), *place]
                        waiting.append(wish)
        used = {span for wish in self.wishes for span in wish.place}
        places = [wish.place for wish in self.wishes if wish.place]
        if places and all(place == places[0] for place in places) and not self._placed_by_name():
            for wish in self.wishes:
                wish.place = places[0]
        for span in self.marked(*PLACES):
            if span not in used and self.wishes:
                options = {str(position): wish.name.text for position, wish in enumerate(self.wishes)}
                question = f"Which field goes at “{span.text}”?", f"Field mana yang letaknya di “{span.text}”?"
                self.wishes[int(self._judge.choose(*question, options))].place.append(span)

    def _placed_by_name(self) -> bool:
        return any({"ref"} < {span.tag for span in sentence} <= {"ref", *PLACES} for sentence in self._sentences())

    def _take_back_choices(self) -> None:
        text, bounds = self.tagging.words.text, self.tagging.words.bounds
        for wish in self.wishes:
            for choice in wish.said("opt"):
                again = re.compile(rf"(?<!\w){re.escape(choice.text)}(?!\w)", re.I)
                found = again.search(text, bounds[wish.said("opt")[-1].last - 1][1])
                span = self.tagging.span_at("drop", *found.span()) if found else None
                if not span:
                    continue
                tags = {other.tag for other in self.spans if other.overlaps(span)}
                question = f"Should I leave out “{choice.text}”?", f"Apakah “{choice.text}” tidak jadi dibuat?"
                doubtful = not tags and len(choice.text) > 2 and is_declined(span, self.tagging, self._judge.language)
                if tags == {"drop"} or (doubtful and self._judge.confirm(*question)):
                    wish.notes.remove(choice)

    def _take_back(self) -> None:
        for drop in self.marked("drop"):
            earlier = [wish for wish in self.wishes if wish.name.first < drop.first]
            wish = max(earlier, key=lambda wish: likeness(drop.text, wish.name.text), default=None)
            alike = likeness(drop.text, wish.name.text) if wish else 0
            if wish and alike >= 0.6:
                question = f"Should I leave out “{wish.name.text}”?", f"Apakah “{wish.name.text}” tidak jadi dibuat?"
                if alike >= 0.85 or self._judge.confirm(*question):
                    self.wishes.remove(wish)
        for ref in self.marked("ref"):
            rest = self.tagging.words.text[self.tagging.words.bounds[ref.last - 1][1] :]
            if _UNDONE.search(re.split(r"[,.;\n]", rest)[0]):
                for wish in self.resolve(ref):
                    for note in [note for note in wish.said("req") + wish.said("uniq") if note.first < ref.first]:
                        if not self._judge.confirm(
                            f"Does “{note.text}” still hold for “{wish.name.text}”?",
                            f"Apakah “{note.text}” masih berlaku untuk “{wish.name.text}”?",
                        ):
                            wish.notes.remove(note)
