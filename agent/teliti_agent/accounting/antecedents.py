"""Which of a conversation's subjects "itu", "the first one" or `@3` stands for. No model is consulted."""

import re
from collections.abc import Callable, Sequence

from teliti_agent.accounting.anaphora import Anaphor, Purpose
from teliti_agent.accounting.books import Request
from teliti_agent.accounting.descriptions import amounts_of, description_of, shared, words_of
from teliti_agent.accounting.doubts import stopped
from teliti_agent.accounting.existing import KIND_WORDS
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.subjects import CALCULATIONS, Subject
from teliti_agent.rules import Refusal

_NEGATION = re.compile(r"\b(?:bukan|bkn|jangan|jgn|kecuali|selain|not|except|hold|tahan)\b", re.IGNORECASE)
MOST_OPTIONS = 6


class Antecedents:
    def __init__(self, marks: Marks, request: Request) -> None:
        self._marks, self._judge, self._request = marks, marks.judge, request
        self.all, self.anaphor = request.subjects, Anaphor(marks, request)

    def find(self, fits: Callable[[Subject], bool], *, purpose: Purpose, selector: str = "") -> Subject | None:
        """`selector` is a partner's name that is known to say which document is meant."""
        fitting = [subject for subject in self.all if fits(subject)]
        if self._request.referred:
            return self._numbered(fitting)
        if not fitting:
            return None
        if purpose == "change" and re.search(r"\bdraf", self._marks.text, re.IGNORECASE):
            fitting = [each for each in fitting if each.document and each.document.state == "draft"] or fitting
        said = self.anaphor.describing_words(purpose) | words_of(selector)
        fitting = self._of_kind(self._described(fitting, said, purpose), purpose)
        if self.anaphor.places:
            return self._in_place(fitting, self.anaphor.places)
        if len(fitting) > 1 and self.anaphor.means_the_other:
            return self._one(fitting[1:])
        if len(fitting) > 1 and self.anaphor.means_the_previous and purpose != "repeat" and fitting[0] == self.all[0]:
            # It may also mean "in the previous message", which is the latest.
            drafts = [each for each in fitting[1::-1] if each.document and each.document.state == "draft"]
            return self._one(drafts) if purpose == "post" and len(drafts) > 1 else fitting[1]
        return self._latest(fitting, said, purpose)

    def show(self, subject: Subject, words: str | None = None, label: str = "") -> None:
        """Tell the user what a reference was taken for."""
        named = [each.number for each in self._request.referred if each.number in subject.numbers]
        said = f"@{named[0]}" if named else self.anaphor.phrase
        number = named[0] if named else subject.numbers[-1]
        self._marks.resolved.append({"words": words or said, "number": number, "label": label or subject.label})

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

    def _described(self, fitting: list[Subject], said: set[str], purpose: Purpose) -> list[Subject]:
        """Those that the request's words and amounts fit best."""
        tags = {"this": "which", "old": "which"} | ({"price": "which"} if purpose in ("post", "show") else {})
        numbers = (n for n in self._marks.numbers if self._marks.odds(n.start, n.end, tags)["which"] > 0.5)
        amounts = {reading for number in numbers for reading in number.readings}
        scores = [len(shared(said, description_of(each))) + len(amounts & amounts_of(each)) for each in fitting]
        best = [each for each, score in zip(fitting, scores, strict=True) if score == max(scores)]
        contrasted = self.anaphor.means_the_other or (purpose == "post" and _NEGATION.search(self._marks.text))
        return [self._ask(fitting[:MOST_OPTIONS])] if len(best) < len(fitting) and contrasted else best

    def _of_kind(self, fitting: list[Subject], purpose: Purpose) -> list[Subject]:
        if self.anaphor.means_a_result:
            return [each for each in fitting if each.kind in CALCULATIONS] or fitting
        # In "make an invoice of that", the kind is of what is to be made.
        words = (
            re.sub(r"\S*nya\b|\S+ nya\b", "", self.anaphor.phrase.casefold())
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
            return named if self.anaphor.points_back else fitting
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
        strange = self.anaphor.strange_words()
        if not strange or len(drafts) < 2:
            return latest
        return self._one([each for each in drafts if shared(strange, each.message.text)] or drafts)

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
