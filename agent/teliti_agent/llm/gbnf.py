"""Whether a text keeps to a GBNF grammar, for servers that take none and for those that may have ignored it."""

import re
from collections.abc import Callable
from functools import cache, partial

from teliti_agent.llm.interface import BadPrompt

# Given where in a text it may start, a matcher gives every place where it may end. So nothing backtracks.
Matcher = Callable[[set[int]], set[int]]

_TOKEN = re.compile(r'#.*|"(?:[^"\\]|\\.)*"|\[(?:[^\]\\]|\\.)*\]|\{\d+(?:,\d*)?\}|[\w-]+(?:\s*::=)?|\S')
_REPEATS = {"*": "{0,}", "+": "{1,}", "?": "{0,1}"}


def matches(grammar: str, text: str) -> bool:
    try:
        return len(text) in _Reader(grammar, text).ends("root", 0)
    except (LookupError, ValueError, re.error, RecursionError) as error:
        raise BadPrompt("The grammar is not valid GBNF with a rule named root.") from error


class _Reader:
    def __init__(self, grammar: str, text: str) -> None:
        self._text, self._rules = text, dict[str, Matcher]()
        self._tokens = [token for token in reversed(_TOKEN.findall(grammar)) if not token.startswith("#")]
        self.ends: Callable[[str, int], set[int]] = cache(lambda name, start: self._rules[name]({start}))
        while self._tokens:
            if not (head := self._tokens.pop()).endswith("::="):
                raise ValueError(head)
            self._rules[head.removesuffix("::=").strip()] = self._choice()

    def _next(self) -> str:
        return self._tokens[-1] if self._tokens and not self._tokens[-1].endswith("::=") else ""

    def _choice(self) -> Matcher:
        branches = [self._sequence()]
        while self._next() == "|":
            self._tokens.pop()
            branches.append(self._sequence())
        return lambda starts: {end for branch in branches for end in branch(starts)}

    def _sequence(self) -> Matcher:
        parts = []
        while self._next() not in ("", "|", ")"):
            parts.append(self._atom())
            while (mark := _REPEATS.get(self._next(), self._next())).startswith("{"):
                self._tokens.pop()
                bounds = mark[1:-1].split(",")
                parts[-1] = partial(_repeated, parts[-1], int(bounds[0]), int(bounds[-1] or len(self._text) + 1))
        return partial(_in_turn, parts)

    def _atom(self) -> Matcher:
        token = self._tokens.pop()
        if token == "(":
            inner = self._choice()
            if self._tokens.pop() != ")":
                raise ValueError(token)
            return inner
        if token[0].isalnum():
            return lambda starts: {end for start in starts for end in self.ends(token, start)}
        if token != "." and len(token) < 2:
            raise ValueError(token)
        # GBNF writes its classes and escapes as a regular expression does.
        if token.startswith('"'):
            token = "".join(each if each[0] == "\\" else re.escape(each) for each in re.findall(r"\\.|.", token[1:-1]))
        pattern = re.compile(token, re.DOTALL)
        return lambda starts: {found.end() for start in starts if (found := pattern.match(self._text, start))}


def _in_turn(parts: list[Matcher], places: set[int]) -> set[int]:
    for part in parts:
        places = part(places)
    return places


def _repeated(part: Matcher, least: int, most: int, places: set[int]) -> set[int]:
    ends = places = _in_turn([part] * least, places)
    for _ in range(least, most):
        if not (places := part(places) - ends):
            break
        ends = ends | places
    return ends
