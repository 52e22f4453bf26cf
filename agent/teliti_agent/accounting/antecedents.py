"""Which of a conversation's subjects "itu", "the first one" or `@3` stands for. No model is consulted."""

import re
from collections.abc import Callable, Sequence
from typing import Literal

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.descriptions import PLAIN, amounts_of, description_of, shared, words_of
from teliti_agent.accounting.doubts import stopped
from teliti_agent.accounting.existing import KIND_WORDS
from teliti_agent.accounting.marks import POSSIBLE, Marks
from teliti_agent.accounting.subjects import CALCULATIONS, Subject, subjects
from teliti_agent.rules import Refusal

_PLACES = {
    **dict.fromkeys(("pertama", "kesatu", "awal", "first"), 0),
    **dict.fromkeys(("kedua", "second"), 1),
    **dict.fromkeys(("ketiga", "third"), 2),
    **dict.fromkeys(("keempat", "fourth"), 3),
    **dict.fromkeys(("kelima", "fifth"), 4),
    **dict.fromkeys(("terakhir", "last", "latest", "terbaru"), -1),
}
_BEFORE = {"sebelumnya", "sblmnya", "sebelum", "previous", "earlier", "before"}
_OTHER = {"satunya", "lain", "lainnya", "other"}
_SPOKEN = {"tadi", "td", "barusan", "just", "itu", "that", *_PLACES, *_BEFORE, *_OTHER}
_RESULT = {"hasil", "hasilnya", "hitungan", "perhitungan", "dihitung", "result", "calculation", "calculated"}
_KINDS = "invoice|faktur|bill|tagihan|nota|draft|entry|jurnal"
_POINTING = re.compile(
    rf"\b(?:yang|yg|the|{_KINDS}) (?=(?:one |paling )?(\w+)\b(?! (?:line|item|of|quarter|month|week|year)))"
)
_NEGATION = re.compile(r"\b(?:bukan|bkn|jangan|jgn|kecuali|selain|not|except|hold|tahan)\b", re.IGNORECASE)
_BECOMING = re.compile(r"\b(?:jadi|jd|menjadi|ke|to|\w*harusnya|should be)\b", re.IGNORECASE)
MOST_OPTIONS = 6

Purpose = Literal["post", "show", "change", "add", "repeat", "book", "partner"]


class Antecedents:
    def __init__(self, marks: Marks, request: Request) -> None:
        self._marks, self._judge, self._request = marks, marks.judge, request
        self.all = subjects(request.history)
        self.phrase = self.phrase_of("this")
        # Memory can miss a pointing word, and "the first" must never be taken for the latest.
        said = (match for match in _POINTING.finditer(marks.text.casefold()) if self._is_free(*match.span(1)))
        pointing = (match[1] for match in said if match[0].strip() in ("yang", "yg", "the") or match[1] in _SPOKEN)
        self._words = {*re.findall(r"\w+", self.phrase.casefold()), *pointing}

    @property
    def points_back(self) -> bool:
        """Whether the request means something that was said, rather than the record on the screen."""
        return bool(self._request.referred or self._words & _SPOKEN)

    @property
    def is_elliptical(self) -> bool:
        """As "the PT A one" and "yang PT A" are, which can only mean what was talked of."""
        return self.points_back or bool(re.search(r"\b(?:yang|yg|one|punya)\b", self._marks.text, re.IGNORECASE))

    def phrase_of(self, tag: str) -> str:
        tagging = self._marks.tagging
        return " ".join(span.text for span in tagging.runs(tag, (tagging.odds(tag) > POSSIBLE).tolist()))

    def find(self, fits: Callable[[Subject], bool], *, purpose: Purpose, selector: str = "") -> Subject | None:
        """`selector` is a partner's name that is known to say which document is meant."""
        fitting = [subject for subject in self.all if fits(subject)]
        if self._request.referred:
            return self._numbered(fitting)
        if not fitting:
            return None
        if purpose == "change" and re.search(r"\bdraf", self._marks.text, re.IGNORECASE):
            fitting = [each for each in fitting if each.document and each.document.state == "draft"] or fitting
        said = self._describing_words(purpose) | words_of(selector)
        fitting = self._of_kind(self._described(fitting, said, purpose), purpose)
        if places := {_PLACES[word] for word in self._words & _PLACES.keys()}:
            return self._in_place(fitting, places)
        if len(fitting) > 1 and self._words & _OTHER:
            return self._one(fitting[1:])
        if len(fitting) > 1 and self._words & _BEFORE and purpose != "repeat" and fitting[0] == self.all[0]:
            # It may also mean "in the previous message", which is the latest.
            drafts = [each for each in fitting[1::-1] if each.document and each.document.state == "draft"]
            return self._one(drafts) if purpose == "post" and len(drafts) > 1 else fitting[1]
        return self._latest(fitting, said, purpose)

    def show(self, subject: Subject, words: str | None = None, label: str = "") -> None:
        """Tell the user what a reference was taken for."""
        named = [each.number for each in self._request.referred if each.number in subject.numbers]
        said = f"@{named[0]}" if named else self.phrase
        number = named[0] if named else subject.numbers[-1]
        self._marks.resolved.append({"words": words or said, "number": number, "label": label or subject.label})

    def _is_free(self, start: int, end: int) -> bool:
        roles = self._marks.tagging.roles(start, end)
        return roles[""] + roles["this"] > 0.5

    def _numbered(self, fitting: Sequence[Subject]) -> Subject:
        named = {message.number for message in self._request.referred}
        found = [subject for subject in fitting if named & set(subject.numbers)]
        if len(found) == 1 and named <= set(found[0].numbers):
            return found[0]
        if len(named) > 1:
            raise Refusal(self._judge.say("Name one message at a time.", "Sebutkan satu pesan saja setiap kali."))
        number = named.pop()
        raise Refusal(
            self._judge.say(
                f"Message @{number} holds nothing that I can do this with.",
                f"Pesan @{number} tidak memuat sesuatu yang bisa dipakai untuk ini.",
            )
        )

    def _describing_words(self, purpose: Purpose) -> set[str]:
        """Not those that give a new value: "make it consulting" says nothing of which draft is meant."""
        text, tagging = self._marks.text, self._marks.tagging
        if purpose in ("post", "show"):
            return words_of(text) - PLAIN
        values = ("partner", "acct", "dr", "cr", "ref", *(("item",) if purpose != "change" else ()))
        becoming = _BECOMING.search(text) if purpose == "change" else None
        end = becoming.start() if becoming else len(text)
        bounds = zip(tagging.words.bounds, tagging.odds(*values), strict=True)
        free = " ".join(text[start:stop] for (start, stop), odds in bounds if odds < 0.5 and stop <= end)
        return (words_of(self.phrase) | (set() if purpose in ("repeat", "book") else words_of(free))) - PLAIN

    def _described(self, fitting: list[Subject], said: set[str], purpose: Purpose) -> list[Subject]:
        """Those that the request's words and amounts fit best."""
        tags = {"this": "which", "old": "which"} | ({"price": "which"} if purpose in ("post", "show") else {})
        numbers = (n for n in self._marks.numbers if self._marks.odds(n.start, n.end, tags)["which"] > 0.5)
        amounts = {reading for number in numbers for reading in number.readings}
        scores = [len(shared(said, description_of(each))) + len(amounts & amounts_of(each)) for each in fitting]
        best = [each for each, score in zip(fitting, scores, strict=True) if score == max(scores)]
        contrasted = self._words & _OTHER or (purpose == "post" and _NEGATION.search(self._marks.text))
        return [self._ask(fitting[:MOST_OPTIONS])] if len(best) < len(fitting) and contrasted else best

    def _of_kind(self, fitting: list[Subject], purpose: Purpose) -> list[Subject]:
        if self._words & _RESULT:
            return [each for each in fitting if each.kind in CALCULATIONS] or fitting
        # In "make an invoice of that", the kind is of what is to be made.
        words = (
            re.sub(r"\S*nya\b|\S+ nya\b", "", self.phrase.casefold())
            if purpose in ("book", "partner")
            else self._marks.text
        )
        kinds = [kind for kind, pattern in KIND_WORDS.items() if re.search(pattern, words.casefold())]
        named = [each for each in fitting if each.kind in kinds[:1]]
        if purpose == "post" and len({each.kind for each in fitting} & set(kinds)) > 1:
            return [self._ask(fitting[:MOST_OPTIONS])]
        if not named or named[0] == fitting[0] or not fitting[0].document:
            return named or fitting
        # "Jurnalnya" is also an invoice's own entry, and "tagihan" is also said of an invoice.
        if kinds[0] == "entry" and purpose == "show":
            return named if self.points_back else fitting
        unclear = fitting[0].kind == "invoice" and re.search(
            r"tagihan\b(?! (pemasok|vendor|supplier|dari))", words.casefold()
        )
        return [self._ask([named[0], fitting[0]])] if unclear and purpose == "post" else named

    def _latest(self, fitting: list[Subject], said: set[str], purpose: Purpose) -> Subject:
        """Unless the request describes something, and that is not just the latest."""
        latest = fitting[0]
        if purpose not in ("post", "change", "add") or not latest.document:
            return latest
        drafts = [each for each in fitting if each.document and each.document.state == "draft"]
        if shared(said, description_of(latest)):
            by_name, items = shared(said, latest.document.partner), _items(latest)
            # Of copies of one draft the latest is meant, but a word that fits different drafts says too little.
            rivals = [
                each
                for each in drafts
                if purpose == "post" or (each.partner_id != latest.partner_id if by_name else _items(each) != items)
            ]
            return self._one([each for each in drafts if each == drafts[0] or each in rivals] or [latest])
        strange = {
            word for word in words_of(" ".join(self._words)) - PLAIN - _SPOKEN - _RESULT if self._describes(word)
        }
        if not strange or len(drafts) < 2:
            return latest
        return self._one([each for each in drafts if shared(strange, each.message.text)] or drafts)

    def _describes(self, word: str) -> bool:
        """As in "the blue one". "Harganya" and "the price" point at a part of whatever is at hand."""
        pattern = rf"\b(?:yang|yg|{_KINDS}) {word}\b|\b{word}(?:'?s)? (?:one|tadi|{_KINDS})\b"
        return bool(re.search(pattern, self._marks.text.casefold()))

    def _in_place(self, fitting: list[Subject], places: set[int]) -> Subject:
        if fitting[0].document:
            fitting = [each for each in fitting if each.document]
        in_order, place = sorted(fitting, key=lambda each: each.numbers[0]), min(places)
        history = self._request.history
        whole = len(history) == history[0].number
        if len(places) == 1 and place < len(in_order) and (whole or place < 0):
            return in_order[place]
        return self._ask(in_order[-MOST_OPTIONS:])

    def _one(self, fitting: Sequence[Subject]) -> Subject:
        return fitting[0] if len(fitting) == 1 else self._ask(fitting[:MOST_OPTIONS])

    def _ask(self, fitting: Sequence[Subject]) -> Subject:
        options = {str(at): f"@{each.numbers[-1]} {each.label}" for at, each in enumerate(fitting)}
        options[""] = self._judge.say("None of these", "Tidak ada di sini")
        if choice := self._judge.choose("Which one do you mean?", "Yang mana yang Anda maksud?", options):
            return fitting[int(choice)]
        raise stopped(self._judge)


def _items(subject: Subject) -> set[str]:
    return words_of(description_of(subject)) - words_of(subject.document.partner if subject.document else "")
