"""Put a wish's marks together as a field's formula."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from teliti_agent.coding import lookup
from teliti_agent.coding.logic.arithmetic import AGGREGATES, PREFIXES
from teliti_agent.coding.logic.clauses import Token, Unreadable
from teliti_agent.coding.logic.conditions import PREDICATES, Conditions, joined
from teliti_agent.coding.logic.expressions import MOMENTS
from teliti_agent.coding.logic.operands import Operands, Term

_BY_LABEL = {
    "avg": "average|avg|mean|rata|rerata",
    "max": "max\\w*|maks\\w*|highest|largest|tertinggi|terbesar",
    "min": "min|minimum|lowest|smallest|terendah|terkecil",
}
_TO_A_STEP = re.compile(r"(?i)\b(up|down|atas|bawah|ribu\w*|ratus\w*|thousand|hundred|kelipatan|multiple)\b")


def formula(tokens: Sequence[Token], operands: Operands) -> str:
    tokens = _without_remarks([token for token in tokens if token.role != "must"], operands)
    if limit := re.search(r"(?<=var |num )(and )?(not lt|ge|not gt|le) num( num)?$", " ".join(t.role for t in tokens)):
        # "..., but never less than zero".
        said = tokens[-len(limit[0].split()) :]
        bounds = {operands.number(token).source for token in said if token.role == "num"}
        if len(bounds) == 1 and operands.out and operands.out.type != "bool" and "if" not in limit.string:
            keep = "max" if limit[2] in ("not lt", "ge") else "min"
            return f"{keep}({formula(tokens[: -len(said)], operands)}, {bounds.pop()})"
    if any(token.makes_an_exception for token in tokens):
        raise Unreadable
    rounding = next((at for at, token in enumerate(tokens) if token.role == "round"), None)
    digits = ""
    if rounding is not None:
        if _TO_A_STEP.search(" ".join(f"{token.lead} {token.text}" for token in tokens[rounding : rounding + 2])):
            raise Unreadable
        counted = [token.role for token in tokens[rounding + 1 :]] == ["num"]
        digits = f", {operands.number(tokens.pop()).source}" if counted else ""
        del tokens[rounding]
    source = _Computation(_trimmed(tokens), operands).whole()
    return source if rounding is None else f"round({source}{digits})"


def _without_remarks(tokens: list[Token], operands: Operands) -> list[Token]:
    remarks = [
        name
        for pair in pairwise(tokens)
        for name, number in (pair, pair[::-1])
        if (name.role, number.role) == ("var", "num") and not pair[1].follows_a_break and operands.is_remark(name.text)
    ]
    # A word that names no field and has no operator before it, as "baru" in "a - b baru dikali c", only connects.
    remarks += [
        name
        for pair in pairwise(tokens)
        for name, other in (pair, pair[::-1])
        if name.role == other.role == "var" and " " not in name.text and not pair[1].lead.strip()
        if operands.is_remark(name.text) and not operands.is_remark(other.text)
    ]
    return [token for token in tokens if token not in remarks]


def _trimmed(tokens: list[Token]) -> list[Token]:
    """Without loose ends, and with an operator that comes last ("the lines added up") put first."""
    while tokens and tokens[-1].role in ("and", "or"):
        tokens = tokens[:-1]
    while tokens and tokens[0].role in ("and", "or", "eq"):
        tokens = tokens[1:]
    roles = [token.role for token in tokens]
    if len(roles) == 3 and roles[1] in AGGREGATES and roles[::2] == ["var", "via"]:
        return [tokens[1], *tokens[::2]]
    if roles[-3:] == ["via", "var", "sum"]:
        return [*tokens[:-3], tokens[-1], *tokens[-3:-1]]
    last = len(tokens) > 1 and tokens[-1].role in (*AGGREGATES, "add", "mul")
    return [tokens[-1], *tokens[:-1]] if last and not any(t.role in PREFIXES for t in tokens[:-1]) else tokens


class _Computation(Conditions):
    def whole(self) -> str:
        out, roles = self.operands.out, {token.role for token in self.tokens}
        if out and out.type == "bool":
            if not (tests := self.tests()):
                raise Unreadable
            source = joined(tests)
            self.take("else")
        elif "if" in roles:
            source = self._branches()
        elif roles & {*PREFIXES} - {"between"}:
            source = self._result().source
        else:
            source = self._implied().source
        if not self.is_spent:
            raise Unreadable
        return source

    def _implied(self) -> Term:
        """With no operator, two dates give the time between them, lines their total, and a link's field itself."""
        while self.take("unit", "between", "upto"):
            pass
        out, tables = self.operands.out, self.operands.lines()
        counted = re.fullmatch(r"(?i)(number of|no\.? of|banyaknya|jumlah) (.+)", out.label) if out else None
        if not self.peek() and counted and len(tables) == 1 and self.operands.score(counted[2]) > 0.7:
            return self._aggregate("count", self.operands.find(counted[2], countable=False))
        if not self.peek() and out and tables and re.search(r"(?i)total|jumlah|sum", out.label):
            return self._aggregate("sum", [self.operands.amount_in(*tables)])
        if not self.peek() and out and (ratio := re.fullmatch(r"(.+) per (.+?)( \(.*\))?", out.label)):
            (dividend, *_), (divisor, *_) = (self.operands.find(words) for words in ratio.group(1, 2))
            return self._combine("div", dividend, divisor)
        if not self.peek() and out and re.fullmatch(r"(?i)rata-rata|average|mean", out.label):
            self._spare = self.operands.last(2, only=True)
            return self._aggregate("avg", self.listed())
        if not self.peek() and out and self._unit:
            self._spare = self.operands.last(1 if re.search(r"(?i)\b(age|umur|usia)", out.label) else 2, only=True)
        terms = self.listed()
        kinds = [term.kind for term in terms]
        if out and out.type in ("int", "float") and set(kinds) <= {*MOMENTS}:
            return self.apply("diff", terms, self.tokens)
        if kinds in (["many"], ["numbers"]):
            counts = out and out.type == "int" and kinds == ["many"] and not re.search("(?i)total", out.label)
            named = (op for op, words in _BY_LABEL.items() if out and re.search(rf"(?i)\b({words})\b", out.label))
            return self._aggregate(next(named, "count" if counts else "sum"), terms)
        if kinds == ["link"] and out and terms[0].field and out.comodel != terms[0].field.comodel:
            return self.operands.find(out.label, terms[0].field.label, False)[0]
        if len(terms) == 1 and "." in terms[0].source and terms[0].field:
            return terms[0]
        raise Unreadable

    def _result(self) -> Term:
        if text := self.take("text", "state"):
            choices = {c.key: [c.label] for c in self.operands.out.choices} if self.operands.out else {}
            found = lookup.spelt_like(text.text, choices) if choices else [text.text]
            if len(found) != 1:
                raise Unreadable
            return Term(repr(found[0]), "text")
        term = self.value()
        if term.percent and not term.field and not (self.operands.out and self.operands.out.type != "money"):
            # A share of something that the words leave out.
            raise Unreadable
        if self.operands.gives_percent and re.fullmatch(r"(\(.*\)|[\w.]+) / [a-z][\w.]*", term.source):
            return Term(f"{term.source} * 100", "number")
        return self._aggregate("sum", [term]) if term.kind == "numbers" else term

    def _branches(self) -> str:
        """Either each value comes before its condition, or each after it."""
        branches, value_first = list[tuple[str, Term]](), self.peek() != "if"
        while self.peek() and not (self.peek() == "else" and self.peek(1) != "if"):
            self.take("else")
            result = self._result() if value_first else None
            if not self.take("if"):
                if not (result and branches and self.take("else")):
                    raise Unreadable
                return _chain(branches, result)
            condition = self._condition()
            branches.append((condition, result or self._result()))
            self.take("and")
        if self.take("else") and self.peek():
            return _chain(branches, self._result())
        if branches[0][1].kind != "number":
            raise Unreadable
        condition, result = branches[0]
        if value_first and len(branches) == 1 and (plus := re.fullmatch(r"(.+ [-+]) ([^-+()]+)", result.source)):
            # In "a plus 15 if stacked", only the 15 depends on it.
            return f"{plus[1]} ({plus[2]} if {condition} else 0)"
        return _chain(branches, Term("0", "number"))

    def _condition(self) -> str:
        tests = self._test("if")
        while self.peek() in ("and", "or") and (self.peek(1) in PREDICATES or self.peek(1) == "var"):
            link = self.tokens[self.at].role
            self.at += 1
            tests += [replace(test, link=link) for test in self._test(link)]
        return joined(tests)


def _chain(branches: list[tuple[str, Term]], otherwise: Term) -> str:
    return "".join(f"{result.source} if {condition} else " for condition, result in branches) + otherwise.source
