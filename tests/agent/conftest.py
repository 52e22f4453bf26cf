import re
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

from teliti_agent.coding.logic import clauses
from teliti_agent.coding.reading import Reader
from teliti_agent.coding.recall import load_tagger, load_wish_tagger
from teliti_agent.judge import Judge
from teliti_agent.language import detect
from teliti_agent.llm.interface import Vote
from teliti_agent.memory.markup import MARK, Example, parse_example
from teliti_agent.memory.tagger import VALUES, Tagging
from teliti_agent.memory.words import Words
from teliti_agent.questions import nobody
from teliti_verifiers.index import Index

WISH = re.compile(r"«(\w+) (.*?)»")


class Abstaining:
    name = "scripted"

    def vote(self, prompt):
        return Vote(dict.fromkeys(prompt.options, 1 / len(prompt.options)), 3)

    def close(self):
        pass


class Scripted:
    """Stands in for a trained tagger: it finds the given marks, with the given odds for those of one tag."""

    def __init__(self, example, words, doubts, tagger):
        self.names = tagger.members[0].names
        size = len(words.bounds)
        self.heads = {head: np.full((size, len(names)), 1e-4) for head, names in self.names.items()}
        self.heads["tag"] = np.zeros((size, 1 + 2 * len(self.names["tag"])))
        self.heads["tag"][:, 0] = 1
        for mark in example.marks:
            odds = doubts.get(example.text[mark.start : mark.end], 1)
            inside = [i for i, (start, end) in enumerate(words.bounds) if start < mark.end and end > mark.start]
            self.heads["tag"][inside, 0] = 1 - odds
            for word in inside:
                self.heads["tag"][word, 1 + 2 * self.names["tag"].index(mark.tag) + (word != inside[0])] = odds
            if mark.tag == "f":
                self.heads["owner"][inside, self.names["owner"].index("sub" if mark.of_sub else "main")] = 1
            for head, value in zip([VALUES.get(mark.tag), "model"], mark.value.split(":"), strict=False):
                if value:
                    self.heads[head][inside, self.names[head].index(value) if value in self.names[head] else -1] = 1

    def marks(self, states):
        return self.heads["tag"]

    def head(self, name, states):
        return states @ self.heads[name]


def tagged(example, tagger, doubts=None):
    words = Words.split(example.text)
    return Tagging(words, [Scripted(example, words, doubts or {}, tagger)], [np.eye(len(words.bounds))])


class Wishes:
    """Stands in for the second tagger: it finds the marks that a request has between « and »."""

    def __init__(self, marked):
        parts = WISH.split(marked)
        outside, inside = (MARK.sub(r"\1", part) for part in parts[::3]), [*parts[2::3], ""]
        self.example = parse_example("".join(map(str.__add__, outside, inside)))

    def tag(self, words):
        at = self.example.text.index(words)
        inside = [mark for mark in self.example.marks if at <= mark.start and mark.end <= at + len(words)]
        marks = tuple(replace(mark, start=mark.start - at, end=mark.end - at) for mark in inside)
        return tagged(Example(words, marks), load_wish_tagger())


@pytest.fixture(scope="session")
def odoo():
    return Index()


@pytest.fixture(scope="session")
def read_marked(odoo):
    """Read a request whose marks are given in the bank's format, which tests all that comes after the taggers."""

    def read(marked, ask=nobody, doubts=None, model=None, partial=False):
        example, wishes = marked, load_wish_tagger()
        if isinstance(marked, str):
            example = parse_example(WISH.sub(lambda wish: f"[{parse_example(wish[2]).text}|x:{wish[1]}]", marked))
            wishes = Wishes(marked) if WISH.search(marked) else wishes
        judge = Judge(model or Abstaining(), ask, detect(example.text))
        with patch.object(clauses, "load_wish_tagger", lambda: wishes):
            reader = Reader(tagged(example, load_tagger(), doubts), odoo, judge, partial)
            return reader.read() if reader.has_fields else None

    return read
