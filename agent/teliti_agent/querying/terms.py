"""A question as terms. Each part of the reader takes the meanings that it knows, and none may be left over."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from teliti_agent.accounting.amounts import Number

# These only colour their neighbours. Any other meaning could narrow the question.
SOFT = frozenset(
    "filler aside show we us to from of and by lean plural mass unsure who which value amount top single booked"  # noqa: SIM905
    " breakdown among".split()
)


@dataclass(eq=False)
class Term:
    start: int
    end: int
    text: str
    meaning: dict[str, str]
    plain: str = ""
    number: Number | None = None
    taken: set[str] = field(default_factory=set)

    def __contains__(self, key: str) -> bool:
        return key in self.meaning

    def __getitem__(self, key: str) -> str | None:
        return self.meaning.get(key)

    def __bool__(self) -> bool:
        return bool(self.text)

    def offers(self, key: str) -> bool:
        return key in self.meaning and key not in self.taken

    def take(self, *keys: str) -> None:
        self.taken.update(keys or self.meaning)


class Terms:
    def __init__(self, terms: list[Term]) -> None:
        self.all = terms

    def having(self, key: str, *values: str) -> list[Term]:
        """Those that mean this, taken or not."""
        return [term for term in self.all if key in term and (not values or term[key] in values)]

    def offering(self, key: str, *values: str) -> Iterator[Term]:
        """Those whose meaning nobody has taken by the time that they come up."""
        return (term for term in self.having(key, *values) if term.offers(key))

    def take(self, key: str, *values: str) -> list[Term]:
        found = list(self.offering(key, *values))
        for term in found:
            term.take(key)
        return found

    def before(self, term: Term, *past: str) -> Term:
        """The nearest term that is no filler and has none of the meanings `past`. At an end, an empty one."""
        return self._nearest(self.all[: self.all.index(term)][::-1] if term else [], past)

    def after(self, term: Term, *past: str) -> Term:
        return self._nearest(self.all[self.all.index(term) + 1 :] if term else [], past)

    def touching(self, first: Term, second: Term) -> bool:
        return bool(first and second) and self.all.index(first) + 1 == self.all.index(second)

    def left(self) -> list[Term]:
        return [term for term in self.all if set(term.meaning) - term.taken - SOFT]

    def _nearest(self, terms: list[Term], past: tuple[str, ...]) -> Term:
        found = (term for term in terms if not any(key in term for key in ("filler", *past)))
        return next(found, Term(0, 0, "", {}))
