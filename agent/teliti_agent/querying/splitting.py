"""Split a question into terms: names, periods, numbers, phrases of the vocabulary, and unknown words."""

import datetime
import re
from dataclasses import dataclass
from itertools import pairwise

from teliti_agent.accounting.amounts import find_numbers
from teliti_agent.accounting.dates import MONTHS
from teliti_agent.accounting.marks import Marks
from teliti_agent.querying.terms import Term, Terms
from teliti_agent.querying.times import LONGEST_PERIOD, names_period
from teliti_agent.querying.vocabulary import LONGEST_PHRASE, WORD, Meaning, Vocabulary

_FORMS = ("pt", "cv", "ud", "pd")
# After these, "per bulan" is the start of "per bulan lalu".
_RELATIVE = ("ini", "lalu", "kemarin", "depan", "berjalan")
_OUTSIDE_NAMES = (
    *("ask", "which", "party", "per", "by", "to", "from", "we", "us"),
    *("balance", "period", "order", "unit", "state", "status", "verb"),
)


@dataclass(frozen=True)
class _Word:
    start: int
    end: int
    plain: str


class Splitter:
    def __init__(self, marks: Marks, vocabulary: Vocabulary, today: datetime.date) -> None:
        self._marks, self._text, self._vocabulary, self._today = marks, marks.text, vocabulary, today
        self._numbers = {number.start: number for number in find_numbers(self._text, marks.judge.language)}
        self._spans = [(*marks.bounds(span), span.tag) for span in marks.spans("partner", "acct")]
        self.corrections: dict[str, str] = {}
        self._words = [word for match in WORD.finditer(self._text) for word in self._read(match)]

    def terms(self) -> Terms:
        found: list[Term] = []
        position = 0
        while position < len(self._words):
            found.append(term := self._term(position, found[-1] if found else None))
            position += sum(word.start < term.end for word in self._words[position:])
        for start, end, tag in self._spans:
            found = self._with_name(found, [term for term in found if term.start < end and start < term.end], tag)
        return Terms(self._joined(found))

    def _read(self, match: re.Match[str]) -> list[_Word]:
        plain = self._vocabulary.plain(match[0])
        in_name = any(start <= match.start() < end and tag == "partner" for start, end, tag in self._spans)
        in_number = any(each.start <= match.start() < each.end for each in self._numbers.values())
        meant = None if in_name or in_number else self._vocabulary.corrected(plain)
        # A capital within a sentence is a name's, or a month's.
        if meant and (meant in MONTHS or not match[0].istitle() or not match.start()):
            self.corrections[match[0]] = plain = meant
        return [_Word(*match.span(), part) for part in plain.split()]

    def _term(self, position: int, last: Term | None) -> Term:
        """The longest reading from here. Of equals, the first."""
        word = self._words[position]
        readings = [self._phrase(position), self._period(position)]
        if number := next((each for each in self._numbers.values() if each.start <= word.start < each.end), None):
            counted = Term(word.start, number.end, number.text, {"number": ""}, number=number)
            if last and ("top" in last or "compare" in last) and not re.fullmatch(r"20\d\d", number.text):
                return counted
            readings.append(counted)
        unknown = self._make(position, 1, {"unknown": ""})
        best = max(filter(None, readings), key=lambda term: term.end, default=unknown)
        cut = any(each.is_money and best.start < each.start < best.end < each.end for each in self._numbers.values())
        return readings[-1] or unknown if cut else best

    def _phrase(self, position: int) -> Term | None:
        words = self._words[position : position + LONGEST_PHRASE + 1]
        for length in range(min(len(words), LONGEST_PHRASE), 0, -1):
            meaning = self._vocabulary.meaning(tuple(word.plain for word in words[:length]))
            if not meaning or re.search(r"[,;?\n]", self._text[words[0].start : words[length - 1].end]):
                continue
            following = words[length].plain if length < len(words) else ""
            if not (length > 1 and self._begins_more(position + length - 1, meaning, following)):
                return self._make(position, length, dict(meaning))
        return None

    def _begins_more(self, position: int, meaning: Meaning, following: str) -> bool:
        """Whether a phrase's last word belongs with the words after it, as in "dengan pajak masukan"."""
        word = self._words[position]
        if "per" in meaning and "unit" in meaning:
            return following in _RELATIVE or (word.plain == "tanggal" and following.isdigit())
        if "basis" in meaning and "topic" in (self._vocabulary.meaning((word.plain, following)) or ()):
            return True
        period = self._period(position)
        return bool(period and period.end > word.end)

    def _period(self, position: int) -> Term | None:
        before = [word.plain for word in self._words[max(0, position - 2) : position]]
        for length in range(min(LONGEST_PERIOD, len(self._words) - position), 0, -1):
            term = self._make(position, length, {"period": ""})
            following = "".join(word.plain for word in self._words[position + length :][:1])
            if names_period(term.plain, before, following, self._today):
                return term
        return None

    def _make(self, position: int, length: int, meaning: dict[str, str]) -> Term:
        words = self._words[position : position + length]
        gaps = ["", *(self._text[one.end : other.start] or " " for one, other in pairwise(words))]
        plain = "".join(gap + word.plain for gap, word in zip(gaps, words, strict=True))
        return Term(words[0].start, words[-1].end, _bare(self._text[words[0].start : words[-1].end]), meaning, plain)

    def _with_name(self, terms: list[Term], inside: list[Term], tag: str) -> list[Term]:
        """Memory's mark joins known words to a name, but makes no name of known words alone."""
        if tag == "partner" and inside and "period" in inside[-1] and all("filler" in term for term in inside[:-1]):
            inside[-1].means("unknown")
        # A source's word beside an account's name is tried with it later, as "biaya" is with "sewa".
        edges = _OUTSIDE_NAMES + (("filler", "topic") if tag == "acct" else ())
        while inside and inside[0].has(*edges) and not (tag == "partner" and inside[0].has("ask", "order")):
            inside = inside[1:]
        while inside and inside[-1].has(*edges) and not (tag == "partner" and inside[-1].text.istitle()):
            inside = inside[:-1]
        if not any(term.has("unknown", "name") for term in inside):
            return terms
        first, name = terms.index(inside[0]), self._merged(inside, "partner" if tag == "partner" else "account")
        return [*terms[:first], name, *terms[first + len(inside) :]]

    def _joined(self, terms: list[Term]) -> list[Term]:
        """Unknown words in a row may be one name. A legal form begins one."""
        joined = terms[:1]
        for term in terms[1:]:
            last = joined[-1]
            adjoins = self._text[last.end : term.start].strip() in ("", ".", "-") and term.plain not in _FORMS
            if adjoins and "unknown" in last and "unknown" in term:
                joined[-1] = self._merged([last, term], None)
            else:
                joined.append(term)
        return joined

    def _merged(self, terms: list[Term], kind: str | None) -> Term:
        start, end = terms[0].start, terms[-1].end
        plain = " ".join(term.plain or term.text for term in terms)
        return Term(start, end, _bare(self._text[start:end]), {"name": kind} if kind else {"unknown": ""}, plain)


def _bare(words: str) -> str:
    return re.sub(r"['’]s$", "", words)
