"""Put a wish's marks together as a value: a sum, a product, a span of time."""

import re
from collections.abc import Sequence
from dataclasses import replace

from teliti_agent.coding.logic.clauses import Token, Unreadable
from teliti_agent.coding.logic.expressions import MOMENTS
from teliti_agent.coding.logic.operands import Operands, Term, time_unit

SYMBOLS = {"add": "+", "sub": "-", "mul": "*", "div": "/"}
AGGREGATES = ("sum", "avg", "min", "max", "count")
ATOMS = ("var", "via", "num", "today", "(")
PREFIXES = (*AGGREGATES, *SYMBOLS, "takefrom", "diff", "age", "share", "join")
_EARLIER = re.compile(
    r"(?i)\b(awal|lalu|sebelum\w*|lama|start\w*|opening|previous|prev|before|initial|old|last|min\w*|lowest)\b"
)
_AHEAD = re.compile(r"(?i)\b(until|till|left|remaining|to go|sisa|menuju|sampai|hingga|lagi)\b")


class Arithmetic:
    """A recursive descent over the marks, which takes operators before their operands as well as between them."""

    def __init__(self, tokens: Sequence[Token], operands: Operands) -> None:
        self.tokens, self.at, self.operands = list(tokens), 0, operands
        self._spare: list[Term] = []
        # With a "/ 100" of their own, the user has said what a percentage is.
        self._scaled = any(token.role == "num" and token.text == "100" for token in tokens)
        units = [
            t.value
            for before, t in zip([None, *tokens], tokens, strict=False)
            if t.role == "unit" and not (before and before.role == "num")
        ]
        self._unit = f"{units[0]}s" if units else time_unit(operands.out) if operands.out else ""

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead].role if self.at + ahead < len(self.tokens) else ""

    def take(self, *roles: str) -> Token | None:
        if self.peek() not in roles:
            return None
        self.at += 1
        return self.tokens[self.at - 1]

    def value(self) -> Term:
        terms, signs = [self._product()], list[Token]()
        while self.peek() in ("add", "sub") and self._starts_value(1):
            signs.append(self.tokens[self.at])
            self.at += 1
            terms.append(self._factor())
            if self.peek() in ("mul", "div") and self._applies_to_all(terms, signs):
                terms, signs = [self._product(self._sum(terms, signs))], []
            else:
                terms[-1] = self._product(terms[-1])
        return self._sum(terms, signs)

    def listed(self) -> list[Term]:
        """Fields that are named one after another."""
        terms = [self._atom()]
        while self._spare or self.peek() in ("var", "via", "today") or self._goes_on():
            if not self._spare:
                self.take("and", "upto")
            terms.append(self._atom())
        return terms

    def gap(self, start: Term, end: Term) -> Term:
        unit = self._unit or ("hours" if start.kind == end.kind == "datetime" else "days")
        return Term(f"{unit}({self.beside(start, end)}, {self.beside(end, start)})", "number", unit=unit)

    def beside(self, term: Term, other: Term) -> str:
        return "now()" if term.source == "today()" and other.kind == "datetime" and other.field else term.source

    def _goes_on(self) -> bool:
        return self.peek() in ("and", "upto") and self.peek(1) in ("var", "via", "today", "num")

    def _starts_value(self, ahead: int) -> bool:
        return self.peek(ahead) in (*ATOMS, *AGGREGATES, "diff", "mul")

    def _applies_to_all(self, terms: list[Term], signs: list[Token]) -> bool:
        """In words, "a minus b times c" may well mean (a - b) * c."""
        sign = self.tokens[self.at]
        if sign.follows_a_break or re.search(r"(?i)\b(then|lalu|trus|terus|kemudian|hasil\w*|all)\b", sign.lead):
            return True
        spelt = len(sign.text) > 1 and len(signs[-1].text) > 1
        if not spelt or signs[-1].follows_a_break or terms[-1].percent or " * " in terms[0].source or len(terms) > 2:
            return False
        if terms[0].kind in MOMENTS or (
            terms[0].field and terms[1].field and terms[0].field.type != terms[1].field.type
        ):
            return terms[0].kind in MOMENTS
        first, second, symbol = terms[0].source, terms[1].source, SYMBOLS[signs[0].role]
        options = {
            "all": f"({first} {symbol} {second}) {SYMBOLS[sign.role]} …",
            "last": f"{first} {symbol} ({second} {SYMBOLS[sign.role]} …)",
        }
        return self.operands.judge.choose("Which is meant?", "Mana yang dimaksud?", options) == "all"

    def _sum(self, terms: list[Term], signs: list[Token]) -> Term:
        total = terms[0]
        for sign, term in zip(signs, terms[1:], strict=True):
            total = self._combine(sign.role, total, term)
        return total

    def _product(self, first: Term | None = None) -> Term:
        term = first or self._factor()
        while True:
            if self.peek() in ("mul", "div", "share") and self._starts_value(1):
                self.at += 1
                term = self._combine(self.tokens[self.at - 1].role, term, self._factor())
            elif (
                term.percent
                and not term.field
                and self.peek() in ("var", "via")
                and not self.tokens[self.at].follows_a_break
            ):
                term = self._combine("mul", term, self._factor())
            else:
                return term

    def _combine(self, op: str, left: Term, right: Term) -> Term:
        if left.kind in MOMENTS and right.kind in MOMENTS and op == "sub":
            return self.gap(right, left)
        if left.kind in MOMENTS or right.kind in MOMENTS:
            moment, amount = (left, right) if left.kind in MOMENTS else (right, left)
            unit = amount.unit or (amount.field and time_unit(amount.field)) or self._unit or "days"
            if op not in ("add", "sub"):
                raise Unreadable
            return Term(f"add_{unit}({moment.source}, {'0 - ' * (op == 'sub')}{amount.wrapped})", moment.kind)
        if left.kind == right.kind == "text" and op == "add":
            return Term(f"join({left.source}, {right.source})", "text")
        left, right = (self._countable(term, other) for term, other in ((left, right), (right, left)))
        kind = "numbers" if "numbers" in (left.kind, right.kind) else "number"
        if op == "share":
            return Term(f"{left.wrapped} / {right.wrapped} * 100", kind)
        shares = [
            term
            for term in (left, right)
            if term.percent and not (self._scaled and (term.field or term.source == "100"))
        ]
        if op in ("add", "sub"):
            if shares == [right]:
                return Term(f"{left.wrapped} * (1 {SYMBOLS[op]} {right.wrapped} / 100)", kind)
            written = right.wrapped if op == "sub" and re.search(" [-+] ", right.source) else right.source
            return Term(f"{left.source} {SYMBOLS[op]} {written}", kind, percent=len(shares) == 2)
        first = left.wrapped if re.search(" [-+] ", left.source) else left.source
        second = f"({right.wrapped} / 100)" if op == "div" and right in shares else right.wrapped
        return Term(f"{first} {SYMBOLS[op]} {second}" + " / 100" * (len(shares) * (op == "mul")), kind)

    def _countable(self, term: Term, other: Term) -> Term:
        """Beside a value of the record itself, a number of its lines stands for their total."""
        if term.kind == "many":
            term = self._aggregate("sum" if term.field and term.field.inverse else "count", [term])
        own = other.kind != "numbers" and not re.fullmatch(r"[-\d.]+", other.source)
        return self._aggregate("sum", [term]) if term.kind == "numbers" and own else term

    def _factor(self) -> Term:
        while self.take("unit"):
            pass
        if not (prefix := self.take(*PREFIXES)):
            return self._atom()
        while self.take("unit", "between", prefix.role, *(("sum",) if prefix.role in AGGREGATES else ())):
            pass
        if prefix.role in AGGREGATES and self.peek() not in ATOMS and (tables := self.operands.lines()):
            return self._aggregate(prefix.role, tables if len(tables) == 1 else [self.operands.amount_in(*tables)])
        if self.peek() not in ATOMS and prefix.role not in ("sub", "div", "share", "takefrom", "count"):
            # "Multiplied", "the difference": it is said of the fields just before.
            self._spare = self.operands.last(1 if prefix.role == "age" else 2, only=True)
        start, terms = self.at, self.listed()
        if prefix.role in AGGREGATES and terms[0].kind == "numbers" and self.peek() == "mul" and len(terms) == 1:
            before = self.at
            if (product := self._product(terms[0])).kind == "numbers":
                terms = [product]
            else:
                self.at = before
        if prefix.role in AGGREGATES or (prefix.role == "add" and len(terms) == 1):
            return self._aggregate(prefix.role.replace("add", "sum"), terms)
        if prefix.role == "share" and self.take("share", "div"):
            terms.append(self._factor())
        return self.apply(prefix.role, terms, self.tokens[start - 1 : self.at])

    def apply(self, op: str, terms: list[Term], said: Sequence[Token]) -> Term:
        if op in ("age", "diff") and len(terms) == 1 and terms[0].kind in MOMENTS:
            words = " ".join(
                [*(f"{t.lead} {t.text}" for t in said), self.operands.out.label if self.operands.out else ""]
            )
            self._unit = self._unit or ("years" if op == "age" else "days")
            pair = terms[0], Term("today()", "date")
            return self.gap(*pair[:: -1 if _AHEAD.search(words) else 1])
        if op == "diff" and len(terms) == 1 and self.take("sub"):
            return self._combine("sub", terms[0], self._factor())
        if len(terms) < 2 or (len(terms) > 2 and op not in ("add", "mul", "join")):
            raise Unreadable
        if op in ("age", "diff"):
            return self._difference(terms[0], terms[1], any(token.role == "upto" for token in said))
        if op == "join":
            return Term(f"join({', '.join(term.source for term in terms)})", "text")
        total, *rest = terms[::-1] if op == "takefrom" else terms
        for term in rest:
            total = self._combine(op.replace("takefrom", "sub"), total, term)
        return total

    def _difference(self, first: Term, second: Term, directed: bool) -> Term:
        """Unless it says from and to, time runs in the order in which the fields were listed."""
        if first.kind in MOMENTS and second.kind in MOMENTS:
            names = [field.name for field in self.operands.fields]
            if not directed and {first.source, second.source} <= set(names):
                first, second = sorted([first, second], key=lambda term: names.index(term.source))
            elif not directed:
                return self.apply("diff", [first if first.field else second], [])
            return self.gap(first, second)
        earlier = [bool(term.field and _EARLIER.search(term.field.label)) for term in (first, second)]
        return self._combine("sub", *(second, first) if directed or earlier == [True, False] else (first, second))

    def _aggregate(self, op: str, terms: list[Term]) -> Term:
        if [term.kind for term in terms] in (["numbers", "many"], ["many", "numbers"]):
            terms = [term for term in terms if term.kind == "numbers"]
        if len(terms) > 1:
            numbers = [self._aggregate("sum", [t]) if t.kind in ("many", "numbers") else t for t in terms]
            if op in ("min", "max"):
                return Term(f"{op}({', '.join(term.source for term in numbers)})", "number")
            total = Term(" + ".join(term.source for term in numbers), "number")
            return total if op != "avg" else Term(f"{total.wrapped} / {len(terms)}", "number")
        (term,) = terms
        if term.kind == "many" and op != "count":
            term = self.operands.amount_in(term)
        return term if term.kind == "number" and op == "sum" else Term(f"{op}({term.source})", "number")

    def _atom(self) -> Term:
        if self._spare:
            return self._spare.pop(0)
        if self.take("("):
            term = self.value()
            if not self.take(")"):
                raise Unreadable
            term = replace(term, source=term.wrapped, field=None)
        elif token := self.take("num"):
            term = self.operands.number(token)
        elif self.take("today"):
            term = Term("today()", "date")
        else:
            term, *self._spare = self._named()
        if (
            term.kind in ("many", "numbers")
            and self.peek() in AGGREGATES
            and self.peek(1) in ("must", "not", "gt", "ge", "lt", "le", "eq")
        ):
            self.at += 1
            term = self._aggregate(self.tokens[self.at - 1].role, [term])
        if self.take("pct") or (self.peek(1) == "mul" and self.take("share")):
            term = replace(term, percent=True)
        if term.kind == "number" and self.peek() == "unit":
            term = replace(term, unit=f"{self.tokens[self.at].value}s")
        while self.take("unit"):
            pass
        return term

    def _named(self) -> list[Term]:
        via, named = self.take("via"), self.take("var")
        if (
            named
            and not via
            and self.peek() == "via"
            and (self.peek(1) != "var" or not self.tokens[self.at].follows_a_break)
        ):
            via = self.take("via")
        if not (named := named or via):
            raise Unreadable
        countable = self.peek() not in ("filled", "empty", "eq", "ne", "text") and self.peek(1) not in (
            "filled",
            "empty",
        )
        return self.operands.find(named.text, via.text if via and via is not named else "", countable)

    @property
    def is_spent(self) -> bool:
        return not self.peek() and not self._spare
