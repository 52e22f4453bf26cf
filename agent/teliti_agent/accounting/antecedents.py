"""Which of a conversation's subjects "itu", "the first one" or `@3` stands for. No model is consulted."""

import re
from collections.abc import Callable, Sequence

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.doubts import stopped
from teliti_agent.accounting.existing import named_kind
from teliti_agent.accounting.lookups import names
from teliti_agent.accounting.marks import POSSIBLE, Marks
from teliti_agent.accounting.names import match_partner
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
_RESULT = {"hasil", "hasilnya", "hitungan", "perhitungan", "result", "calculation"}
_POINTING = re.compile(r"\b(?:yang|yg|the) (?:one |paling )?(\w+)\b(?! (?:line|item|of|quarter|month|week|year))")
MOST_OPTIONS = 6


class Antecedents:
    def __init__(self, marks: Marks, request: Request) -> None:
        self._marks, self._judge, self._request = marks, marks.judge, request
        self.all = subjects(request.history)
        self.phrase = self.phrase_of("this")
        # Memory can miss a pointing word, and "the first" must never be taken for the latest.
        said = (match for match in _POINTING.finditer(marks.text.casefold()) if self._is_free(*match.span(1)))
        self._words = {*re.findall(r"\w+", self.phrase.casefold()), *(match[1] for match in said)}

    @property
    def points_back(self) -> bool:
        """Whether the request means something that was said, rather than the record on the screen."""
        return bool(self._request.referred or self._words & _SPOKEN)

    def phrase_of(self, tag: str) -> str:
        tagging = self._marks.tagging
        return " ".join(span.text for span in tagging.runs(tag, (tagging.odds(tag) > POSSIBLE).tolist()))

    def find(self, fits: Callable[[Subject], bool], *, purpose: str, partner: str = "") -> Subject | None:
        """`purpose` is `post`, `repeat` or `use`. `partner` is a name that may tell one document from another."""
        fitting = [subject for subject in self.all if fits(subject)]
        if self._request.referred:
            return self._numbered(fitting)
        if not fitting:
            return None
        fitting = self._of_kind(self._of_partner(fitting, partner), purpose)
        if places := {_PLACES[word] for word in self._words & _PLACES.keys()}:
            return self._in_place(fitting, places)
        if len(fitting) > 1 and self._words & _OTHER:
            return self._one(fitting[1:])
        if len(fitting) > 1 and self._words & _BEFORE and purpose != "repeat" and fitting[0] == self.all[0]:
            # It may also mean "in the previous message", which is the latest.
            drafts = [each for each in fitting[1::-1] if each.document and each.document.state == "draft"]
            return self._one(drafts) if purpose == "post" and len(drafts) > 1 else fitting[1]
        return fitting[0]

    def selecting_name(self) -> str:
        return next(iter(names(self._marks, "partner")), "")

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

    def _of_partner(self, fitting: list[Subject], name: str) -> list[Subject]:
        partners = {each.partner_id: each.document.partner for each in fitting if each.document and each.partner_id}
        meant = match_partner(name, partners).sure
        return [each for each in fitting if each.partner_id == meant] if meant else fitting

    def _of_kind(self, fitting: list[Subject], purpose: str) -> list[Subject]:
        if self._words & _RESULT:
            return [each for each in fitting if each.kind in CALCULATIONS] or fitting
        kind = named_kind(self._marks)
        named = [each for each in fitting if each.kind == kind]
        if not named or named[0] == fitting[0] or not fitting[0].document:
            return named if named and (purpose != "use" or named[0] == fitting[0] or self.points_back) else fitting
        # "Jurnalnya" is also an invoice's own entry, and "tagihan" is also said of an invoice.
        if kind == "entry" or (fitting[0].kind == "invoice" and "tagihan" in self._marks.text.casefold()):
            return [self._one([fitting[0], named[0]])] if purpose == "post" or kind == "bill" else fitting
        return named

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
