"""A question as terms. Each part of the reader takes the meanings that it knows, and none may be left over."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from teliti_agent.accounting.amounts import Number

# These only colour their neighbours. Any other meaning could narrow the question.
SOFT = frozenset(
    "filler aside show we us to from of and by lean plural mass unsure who which value top single booked"  # noqa: SIM905
    " breakdown among hinted every".split()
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

    def __getitem__(self, key: str) -> str:
        return self.meaning.get(key, "")

    def __bool__(self) -> bool:
        return bool(self.text)

    def has(self, *keys: str) -> bool:
        return any(key in self.meaning for key in keys)

    def offers(self, key: str) -> bool:
        return key in self.meaning and key not in self.taken

    def take(self, *keys: str) -> None:
        self.taken.update(keys or self.meaning)

    def means(self, key: str, value: str = "") -> None:
        """From now on, this and nothing else."""
        self.meaning, self.taken = {key: value}, set()


class Terms:
    def __init__(self, terms: list[Term]) -> None:
        self.all = terms

    def has(self, *keys: str) -> bool:
        return any(term.has(*keys) for term in self.all)

    def says(self, *words: str) -> bool:
        return any(term.plain in words for term in self.all)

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
        return _nearest(self.all[: self.all.index(term)][::-1] if term else [], past)

    def after(self, term: Term, *past: str) -> Term:
        return _nearest(self.all[self.all.index(term) + 1 :] if term else [], past)

    def around(self, term: Term) -> tuple[Term, Term]:
        return self.before(term), self.after(term)

    def touching(self, one: Term, other: Term) -> bool:
        return bool(one and other) and abs(self.all.index(one) - self.all.index(other)) == 1

    def left(self) -> list[Term]:
        return [term for term in self.all if set(term.meaning) - term.taken - SOFT]


def nothing() -> Term:
    return Term(0, 0, "", {})


def _nearest(terms: list[Term], past: tuple[str, ...]) -> Term:
    return next((term for term in terms if not term.has("filler", *past)), nothing())
