"""Put a wish's marks together as conditions, and those as the rules that a record must keep."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from teliti_agent.coding.logic.arithmetic import AGGREGATES, ATOMS, SYMBOLS, Arithmetic
from teliti_agent.coding.logic.clauses import Token, Unreadable
from teliti_agent.coding.logic.expressions import MOMENTS
from teliti_agent.coding.logic.operands import Operands, Term

COMPARISONS = {"gt": ">", "ge": ">=", "lt": "<", "le": "<=", "eq": "==", "ne": "!="}
PREDICATES = (
    *COMPARISONS,
    "between",
    "pos",
    "neg",
    "future",
    "past",
    "filled",
    "empty",
    "starts",
    "contains",
    "digits",
)
_OPPOSITE = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "==": "!=", "!=": "=="}
_VALUES = (*ATOMS, *AGGREGATES, "diff", "age")
_FORBIDS = re.compile(r"(?i)\bb(o)?l(e)?h\b|bisa|dapat|jangan|jgn|larang|can|must|should|may|shall|never|let|allow")


@dataclass(frozen=True)
class Test:
    source: str
    negated: bool
    link: str
    """What joins it to the one before: `and`, `or`, `if`, or nothing."""
    demanded: bool
    """Whether it is said with a "must" or a "must not"."""
    subject: str

    @property
    def written(self) -> str:
        return negation(self.source) if self.negated else self.source


def negation(source: str) -> str:
    if simple := re.fullmatch(r"((?:(?! and | or |not ).)+) ([<>]=?|[=!]=) ((?:(?! and | or ).)+)", source):
        # An empty date is neither before nor after another, but then no rule applies.
        return f"{simple[1]} {_OPPOSITE[simple[2]]} {simple[3]}"
    if re.fullmatch(r"not [\w.]+(\([^()]*\))?", source):
        return source[4:]
    return f"not ({source})" if " " in source else f"not {source}"


def joined(tests: Sequence[Test], unlinked: str = "and") -> str:
    """One "not" before alternatives denies each of them."""
    source = tests[0].written
    for earlier, test in pairwise(tests):
        link = test.link if test.link in ("and", "or") else unlinked
        neither = earlier.negated and test.negated and earlier.subject == test.subject
        source += f" {'and' if neither else link} {test.written}"
    return source


class Conditions(Arithmetic):
    def __init__(self, tokens: Sequence[Token], operands: Operands) -> None:
        super().__init__(tokens, operands)
        self._subjects = [operands.subject] if operands.subject else []
        self._object: Term | None = None
        self._negated = self._demanded = False

    def tests(self, link: str = "", greedy: bool = True) -> list[Test]:
        """Up to the next `bad` or `else`. Unless `greedy`, only as far as "and" and "or" carry on."""
        tests: list[Test] = []
        while self.peek() not in ("", "bad", "else") and (greedy or not tests or self.peek() in ("and", "or")):
            while token := self.take("and", "or", "if"):
                link = token.role if link != "if" else link
            if self.peek() not in ("", "bad", "else"):
                tests += self._test(link)
            link = ""
        return tests

    def rules(self) -> list[str]:
        rules: list[str] = []
        while self.peek():
            tests = self.tests()
            spelt_out = self.take("else")
            refuses = self.take("bad")
            described = _trailing(tests) if refuses and not spelt_out else []
            rules += _demands(tests[: len(tests) - len(described)])
            if refuses and not described and not spelt_out:
                later = self.tests()
                described = later[: next((at for at, test in enumerate(later) if test.demanded and at), len(later))]
                rules += _demands(later[len(described) :])
            rules += _refusals(described)
        if not rules or self._spare:
            raise Unreadable
        return rules

    def _test(self, link: str) -> list[Test]:
        start, said = self.at, self._modals()
        alternative, named = False, self._names_a_subject()
        if named:
            self.operands.several = not self.operands.out and self.peek(1) not in SYMBOLS
            self._subjects = [self.value()]
            self.operands.several = False
            while self._spare or (self.peek() in ("and", "or") and self.peek(1) in ("var", "via") and self._is_open()):
                alternative |= not self._spare and self.peek() == "or"
                self.take(*(() if self._spare else ("and", "or")))
                self._subjects.append(self.value())
            said += self._modals()
        if said or named or link == "if" or (link != "or" and self.peek() in ("ge", "le", "between", "pos", "filled")):
            self._negated = sum(token.role == "not" for token in said) % 2 == 1
            self._demanded = any(t.role == "must" or _FORBIDS.search(t.text) for t in said) or (
                self._demanded and not named
            )
        sources = self._predicate()
        if self.at == start:
            raise Unreadable
        subject = ", ".join(term.source for term in self._subjects)
        if alternative and self._demanded and not self._negated:
            sources = [f"({' or '.join(sources)})"]
        links = [link, *["or" if alternative else "and"] * len(sources)]
        return [
            Test(source, self._negated, at, self._demanded, subject) for source, at in zip(sources, links, strict=False)
        ]

    def _modals(self) -> list[Token]:
        return list(iter(lambda: self.take("must", "not"), None))

    def _is_open(self) -> bool:
        """A checkbox is a whole condition by itself."""
        return self._subjects[-1].kind != "bool"

    def _names_a_subject(self) -> bool:
        if self.peek() == "num" and self.peek(1) in COMPARISONS and self.peek(2) == "var":
            # "0 < ratio" is "ratio > 0".
            number, sign, name = self.tokens[self.at : self.at + 3]
            flipped = sign.role.translate(str.maketrans("gl", "lg")) if sign.role[0] in "gl" else sign.role
            self.tokens[self.at : self.at + 3] = [name, replace(sign, role=flipped), number]
        if self.peek() in ("gt", "lt") and self.peek(1) == self.peek(2) == "var" and not self.peek(3):
            # "More chicks than eggs".
            self.tokens[self.at : self.at + 2] = self.tokens[self.at + 1], self.tokens[self.at]
        return self.peek() in ("var", "via", "(", *AGGREGATES, "diff", "age")

    def _predicate(self) -> list[str]:
        token = self.take(*PREDICATES)
        op = token.role if token else ""
        if op == "filled" and self.peek() in (*PREDICATES, "num"):
            return self._predicate()
        if op == "eq" and self.peek() in PREDICATES:
            return self._predicate()
        if text := self.take("text"):
            return [self._with_text(op, text.text)]
        if op in ("", "between", *COMPARISONS) and self.peek() in _VALUES and (op or self.peek() in ("num", "today")):
            self._object = self.value()
            plain_number = self._object.kind == "number" and not self._object.field
            if plain_number and self.peek() in ("var", "via") and self._counts():
                self._subjects = [self.value()]
            elif any(each.field and each.field.inverse for each in self._subjects):
                # "No load over 30" may be said of each line, rather than of their number.
                self.operands.guessed |= self._object.source not in ("0", "1")
            if not op and self.peek() in COMPARISONS and self.peek(1) not in (*_VALUES, "text"):
                # "15 max".
                op, self.at = self.peek(), self.at + 1
            if op == "between" or (self.peek() == "upto" and op in ("", "eq", "ge")):
                self.take("and", "upto")
                low, high = self._object, self.value()
                low = replace(low, unit=high.unit)
                return [
                    f"({self._compare(s, 'ge', low)} and {self._compare(s, 'le', high)})"
                    for s in self._named_subjects()
                ]
            return [self._compare(subject, op or "eq", self._object) for subject in self._named_subjects()]
        if op in ("eq", "ne") and len(self._subjects) == 2:
            return [self._compare(self._subjects[0], op, self._subjects[1])]
        if op in COMPARISONS and self._object:
            # "Zero or less" is plain, and "not below it" is not.
            self.operands.guessed |= bool(self._object.field)
            return [self._compare(subject, op, self._object) for subject in self._named_subjects()]
        return [self._property(subject, op) for subject in self._named_subjects()]

    def _counts(self) -> bool:
        """As in "at least one line"."""
        token = self.tokens[self.at]
        return not token.follows_a_break and self.peek(1) not in ("must", "not", *PREDICATES)

    def _named_subjects(self) -> list[Term]:
        if not self._subjects:
            raise Unreadable
        return self._subjects

    def _with_text(self, op: str, words: str) -> str:
        subject = self._subjects[0] if self._subjects else None
        if op in ("", "eq", "ne") and (choice := self.operands.choice(words, subject)):
            self._subjects = [choice[0]]
            return f"{choice[0].source} {COMPARISONS[op or 'eq']} {choice[1].source}"
        if subject and subject.kind == "text" and op in ("starts", "contains"):
            return f"{op}({subject.source}, {words!r})"
        raise Unreadable

    def _compare(self, subject: Term, op: str, value: Term) -> str:
        sign = COMPARISONS[op]
        if subject.kind == "text" and value.unit in ("digits", "chars"):
            length = f"len({subject.source}) {sign} {value.source}"
            return f"({length} and digits({subject.source}))" if value.unit == "digits" and op == "eq" else length
        if value.unit in ("digits", "chars") or (value.percent and subject.field and subject.field.type == "money"):
            raise Unreadable
        if subject.kind in MOMENTS and value.kind in MOMENTS:
            return f"{self.beside(subject, value)} {sign} {self.beside(value, subject)}"
        left, right = (
            f"count({t.source})" if t.kind == "many" else f"sum({t.source})" if t.kind == "numbers" else t.source
            for t in (subject, value)
        )
        return f"{left} {sign} {right}"

    def _property(self, subject: Term, op: str) -> str:
        if subject.kind == "bool" and op in ("", "filled", "empty"):
            return "not " * (op == "empty") + subject.source
        if op in ("filled", "empty", "digits"):
            return f"{'not ' * (op == 'empty')}{'digits' if op == 'digits' else 'filled'}({subject.source})"
        if op in ("pos", "neg", "future", "past"):
            edge = Term("0", "number") if op in ("pos", "neg") else Term("today()", "date")
            return self._compare(subject, "gt" if op in ("pos", "future") else "lt", edge)
        raise Unreadable


def _trailing(tests: list[Test]) -> list[Test]:
    """The conditions that a following "is refused" is said of."""
    opened = max((at for at, test in enumerate(tests) if test.link == "if"), default=None)
    demanded = max((at + 1 for at, test in enumerate(tests) if test.demanded), default=0)
    return tests[max(demanded, opened or 0) if opened is None or opened < demanded else demanded :]


def _refusals(tests: list[Test]) -> Iterator[str]:
    """One rule for each subject that is reason enough by itself."""
    if not tests:
        return
    if any(test.link == "and" and test.subject != earlier.subject for earlier, test in pairwise(tests)):
        yield negation(joined(tests, "or"))
        return
    for subject in dict.fromkeys(test.subject for test in tests):
        yield negation(joined([test for test in tests if test.subject == subject], "or"))


def _demands(tests: list[Test]) -> Iterator[str]:
    """Each demand is a rule. One that an "if" goes with holds only then."""
    opened = next((at for at, test in enumerate(tests) if test.link == "if"), None)
    if opened is None:
        groups: list[list[Test]] = []
        for test in tests:
            if groups and test.link == "or":
                groups[-1].append(test)
            else:
                groups.append([test])
        yield from map(joined, groups)
        return
    end = opened + 1
    while end < len(tests) and tests[end].link in ("and", "or") and not tests[end].demanded:
        end += 1
    stop = next((at for at in range(end, len(tests)) if tests[at].link == "if"), len(tests))
    before, after = tests[:opened], tests[end:stop]
    leads = bool(after) and (not before or not after[0].link)
    if not (leads or before):
        raise Unreadable
    last = next((at for at, test in enumerate(before) if test.subject == before[-1].subject), 0)
    yield from _demands(before if leads else before[:last])
    unless = negation(joined(tests[opened:end]))
    yield from (f"{unless} or {demand}" for demand in _demands(after if leads else before[last:]))
    yield from _demands(tests[stop if leads else end :])
