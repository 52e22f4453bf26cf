"""Which field a wish means by its words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from teliti_agent.accounting.amounts import find_numbers
from teliti_agent.coding import lookup
from teliti_agent.coding.logic.clauses import Token, Unreadable
from teliti_agent.coding.logic.expressions import KINDS, MOMENTS
from teliti_agent.coding.logic.schema import Schema
from teliti_agent.coding.naming import PRONOUN, likeness, plain
from teliti_agent.coding.spec import FieldSpec
from teliti_agent.judge import Judge
from teliti_verifiers.index import Index

_SEVERAL = {
    4: r"\b(four|(ke)?empat)\b",
    3: r"\b(three|(ke)?tiga)\b",
    2: r"\b(those|these|both|them|two|(ke)?dua|dates|times)\b",
}
_EITHER = (r"(the )?(one|first|former)|yang pertama", r"(the )?(other|second|latter)|yang kedua")
_LINES = re.compile(r"(\w+ )?(lines?|rows?|items?|details?|table|baris|rincian|detil|tabel|daftar|list)( \w+)?")
_TOTAL = re.compile(r"(?i)\b(total|jumlah|grand|sum)\b")
_ALL = re.compile(r"(?i)\b(all|both|each|neither|semua|kedua|setiap|tiap|every)\b ?|^the (?=\w+s$)")
_GENERIC = re.compile(
    r"the|a|its?|of|in|was|were|is|there|you|we|one|what|that|those|how|many|date|day|time|number|count|qty|amount|"
    r"reading|done|automatic\w*|otomatis|"
    r"column|field|figure|yang|yg|itu|tadi|tanggal|tgl|hari|waktu|jam|jumlah|jml|berapa|brp|banyak|nilai|angka|kolom"
)
_PERCENT = re.compile(r"%|\b(persen\w*|percent\w*|pct)\b", re.I)
_UNITS = {
    "minutes": r"min|mins|minutes?|menit",
    "hours": r"h|hrs?|hours?|jam",
    "days": r"days?|nights?|hari|hr|malam",
    "weeks": r"weeks?|minggu|pekan",
    "months": r"months?|bulan|bln",
    "years": r"years?|yrs|tahun|thn|age|umur|usia",
}


@dataclass(frozen=True)
class Term:
    """A part of an expression."""

    source: str
    kind: str
    field: FieldSpec | None = None
    percent: bool = False
    unit: str = ""

    @property
    def wrapped(self) -> str:
        return self.source if re.fullmatch(r"[\w.]+(\([^()]*\))?", self.source) else f"({self.source})"


def time_unit(field: FieldSpec) -> str:
    """The last one named, as in "age (months)"."""
    words = reversed(plain(f"{field.label} {field.source}").split())
    return next((unit for word in words for unit in _UNITS if re.fullmatch(_UNITS[unit], word)), "")


def _telling(words: str) -> set[str]:
    return {word for word in plain(words).split() if not _GENERIC.fullmatch(word)}


def _stems(words: str) -> list[str]:
    return [re.sub(r"(?<=\w{4}[^a])s$", "", word) for word in plain(words).split()]


def _is_short_for(words: str, label: str) -> bool:
    """Each word is one of the label's: in another form ("arrival"), with letters left out ("hrs"), or its initial."""

    def stands_for(word: str, full: str) -> bool:
        shortened = len(word) < 5 and re.match(".*".join(map(re.escape, word)), full)
        return bool(shortened) or (len(word) >= 5 and word[:5] == full[:5])

    if len(words) > 1 and words == "".join(word[0] for word in plain(label).split()):
        return True
    return bool(words) and all(any(stands_for(w, full) for full in plain(label).split()) for w in words.split())


class Operands:
    """What a wish about `model` can read: its fields, the numbers in its lines, and the fields of what it links to."""

    def __init__(
        self, model: str, schema: Schema, index: Index, judge: Judge, subject: str = "", out: str = ""
    ) -> None:
        self.model, self._schema, self._index, self.judge = model, schema, index, judge
        self.out = schema.fields(model).get(out)
        self.fields = [field for field in schema.models[model].fields if field.name != out and not field.numbering]
        self.gives_percent = bool(self.out and self._term(self.out).percent)
        self.subject = next((self._term(field) for field in self.fields if field.name == subject), None)
        self.several = False
        """Whether words that fit several numbers mean them all, as "the scores" do at the start of a rule."""
        self.guessed = False
        """Whether the reading took one of several meanings, so that the user must confirm it."""

    def number(self, token: Token) -> Term:
        found = find_numbers(token.text.replace("−", "-"), self.judge.language)
        for small, words in enumerate(
            (
                r"nil|none|nothing|nought|free|gratis|kosong|nihil",
                r"an?|single|once|se(hari|jam|minggu|bulan|tahun|kali)",
            )
        ):
            if re.fullmatch(words, token.text.casefold()):
                return Term(str(small), "number")
        if len(found) != 1 or len(found[0].readings) != 1:
            raise Unreadable
        negative = re.match(r"(?i)[-−–]|min(us)? ", token.text)
        value = abs(found[0].readings[0]) * (-1 if negative else 1)
        return Term(f"{value.normalize():f}", "number", percent=found[0].percent)

    def choice(self, words: str, subject: Term | None) -> tuple[Term, Term] | None:
        """The field that has these words as a choice, and that choice."""
        for term in [subject] if subject and subject.kind == "choice" else map(self._term, self.fields):
            choices = {choice.key: [choice.label] for choice in term.field.choices} if term.field else {}
            close = [key for key in choices if likeness(words, choices[key][0]) >= 0.85]
            if len(found := lookup.spelt_like(words, choices) or close) == 1:
                return term, Term(repr(found[0]), "text")
        return None

    def lines(self) -> list[Term]:
        return [self._term(field) for field in self.fields if field.inverse]

    def amount_in(self, *tables: Term) -> Term:
        """The number that "the total of the lines" adds up."""
        terms = [term for lines in tables for term in self._within(lines) if term.kind == "numbers"]
        label = self.out.label if self.out else ""
        wanted = "money" if not self.out or self.out.type == "money" else ""
        tests = (
            lambda field: likeness(field.label, label) >= 0.75,
            lambda field: likeness(field.label, _TOTAL.sub("", label)) >= 0.45,
            lambda field: field.formula and wanted in field.type,
            lambda field: field.type == wanted,
            lambda field: True,
        )
        fitting = next(filter(None, ([term for term in terms if test(term.field)] for test in tests)), [])  # type: ignore[no-untyped-call]
        computed = [term for term in fitting if term.field and term.field.formula]
        return fitting[0] if len(fitting) == 1 else computed[-1] if computed else self._ask(label, fitting)

    def is_remark(self, words: str) -> bool:
        """Whether words beside a number only say what it is for, as in "plus 3000 postage"."""
        return self.score(words) < 0.5 and not any(_is_short_for(plain(words), field.label) for field in self.fields)

    def score(self, words: str) -> float:
        if _LINES.fullmatch(plain(words)) and self.lines():
            return 1
        return max(
            (likeness(words, name) for field in self.fields for name in self._names(self._term(field))), default=0
        )

    def find(self, words: str, via: str = "", countable: bool = True) -> list[Term]:
        """One field, or two for "those two". With `countable`, a number or a date wins a tie."""
        own = [self._term(field) for field in self.fields]
        holders = self._best(via, [term for term in own if term.field and term.field.comodel], False) if via else []
        holders = holders or (self.lines() if via and _LINES.fullmatch(plain(via)) else [])
        near = [term for holder in own for term in self._within(holder) if self._is_own(holder)]
        inside = [term for holder in holders for term in self._within(holder)]
        odoo = [self._term(f) for f in self._schema.fields(self.model).values() if f not in (*self.fields, self.out)]
        far = [term for holder in own if not self._is_own(holder) for term in self._within(holder)]
        for terms, least in (inside, 0.6), (own, 0.99), (near, 0.99), (odoo, 0.99), (own, 0.6), (near, 0.7):
            if found := self._best(words, terms, countable, least):
                numbers = self.several and all(t.kind == "number" and t.field and not t.field.derived for t in found)
                numbers &= all(t.field and any(w in plain(t.field.label) for w in _stems(words)) for t in found)
                whole = any(t.field and _telling(t.field.label) == _telling(words) for t in found)
                if len(found) == 1 or _ALL.search(words) or (numbers and not whole):
                    return found
                return [self._closest(words, found)]
        said = plain(words)
        alike = [term for term in own if _is_short_for(_ALL.sub("", said), term.field.label if term.field else "")]
        if len(alike) == 1 or (alike and _ALL.search(words)):
            return alike
        # "The due date" is the one date with "due" in its name.
        telling = _telling(words)
        alike = [t for t in [*own, *near] if t.field and telling and likeness(" ".join(telling), t.field.label) > 0.75]
        alike = [term for term in alike if term.kind in ("number", "numbers", *MOMENTS)]
        if len(alike) == 1:
            return alike
        if _LINES.fullmatch(said) and len(self.lines()) == 1:
            return self.lines()
        for count, pattern in _SEVERAL.items():
            if re.search(pattern, said) and (several := self.last(count, words)):
                return several
        for at, pattern in enumerate(_EITHER):
            if re.fullmatch(pattern, said) and (several := self.last(2)):
                return [several[at]]
        if (PRONOUN.fullmatch(said) or said in ("", "nilai", "value", "isi", "angka")) and self.subject:
            return [self.subject]
        if len(found := self._best(words, far, countable, 0.85)) == 1:
            return found
        terms = inside or [*own, *near]
        agreed, closest = lookup.agreed(words, {term.source: self._names(term) for term in terms}, self.judge)
        ranked = sorted((term for term in terms if term.source in closest), key=lambda t: closest.index(t.source))
        return ranked[:1] if agreed else [self._ask(words, ranked)]

    def _closest(self, words: str, terms: list[Term]) -> Term:
        """Of fields that are equally like these words, the one that has just them, or the only one that has them."""
        for test in set.__eq__, set.__le__:
            if len(same := [t for t in terms if t.field and test(_telling(words), _telling(t.field.label))]) == 1:
                return same[0]
        return self._ask(words, terms)

    def last(self, count: int, words: str = "", only: bool = False) -> list[Term]:
        """The dates, or else the numbers, that were named last before the field in question. Or `only` ones."""
        declared = self._schema.models[self.model].fields
        earlier = declared[: declared.index(self.out)] if self.out in declared else declared
        timely = (
            not self.out
            or time_unit(self.out)
            or re.search(r"(?i)date|time|tanggal|tgl|waktu|dura|lama", f"{words} {self.out.label}")
        )
        for kinds in (MOMENTS, ("number",))[:: 1 if timely else -1]:
            fitting = [field for field in earlier if KINDS[field.type] in kinds]
            typed = [field for field in fitting if not field.derived]
            if len(fitting := typed if len(typed) == count else fitting) >= count:
                self.guessed |= len(fitting) > count
                return [] if only and len(fitting) > count else [self._term(field) for field in fitting[-count:]]
        return []

    def _best(self, words: str, terms: Sequence[Term], countable: bool, least: float = 0.6) -> list[Term]:
        scores = [max(likeness(words, name) for name in self._names(term)) for term in terms]
        best = [term for term, score in zip(terms, scores, strict=True) if least <= score > max(scores) - 0.04]
        numeric = [term for term in best if term.kind in ("number", "numbers", *MOMENTS)]
        return numeric if countable and numeric else best

    def _names(self, term: Term) -> list[str]:
        assert term.field
        bare = re.sub(r" *\(.*\)$", "", term.field.label)
        holder = self._schema.fields(self.model).get(term.source.partition(".")[0]) if "." in term.source else None
        owner = (holder.comodel or "") if holder else self.model
        names = [bare or term.field.label, term.field.label, re.sub(r"_ids?$", "", term.field.name)]
        if not self._schema.is_own(owner, term.field.name):
            addons = dict.fromkeys(self._index.addons[addon].path for addon, _ in self._index.models[owner].classes[:1])
            names += lookup.spellings(bare, addons)
        elif holder:
            names += [f"{holder.label} {bare}"]
        return names

    def _within(self, holder: Term) -> Iterator[Term]:
        if holder.field and holder.field.type in ("link", "lines"):
            for field in self._schema.fields(holder.field.comodel or "").values():
                term = replace(self._term(field), source=f"{holder.source}.{field.name}")
                if holder.field.type == "link" and not field.numbering:
                    yield term
                elif term.kind == "number":
                    yield replace(term, kind="numbers")

    def _is_own(self, holder: Term) -> bool:
        return bool(holder.field and self._schema.is_new(holder.field.comodel))

    def _term(self, field: FieldSpec) -> Term:
        percent = field.type in ("int", "float") and bool(_PERCENT.search(f"{field.label} {field.source}"))
        return Term(field.name, KINDS[field.type], field, percent)

    def _ask(self, words: str, terms: Sequence[Term]) -> Term:
        options = {term.source: term.source for term in terms} | {"": self.judge.say("none of these", "bukan semuanya")}
        question = f"Which field is “{words}”?", f"Field mana yang dimaksud dengan “{words}”?"
        if not terms or not (chosen := self.judge.choose(*question, options)):
            raise Unreadable
        return next(term for term in terms if term.source == chosen)
