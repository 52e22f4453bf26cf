import numpy as np
import pytest

from teliti_agent.coding.reading import Reader
from teliti_agent.coding.recall import load_tagger
from teliti_agent.judge import Judge
from teliti_agent.language import detect
from teliti_agent.llm.interface import Vote
from teliti_agent.memory.markup import parse_example
from teliti_agent.memory.tagger import VALUES, Tagging
from teliti_agent.memory.words import Words
from teliti_agent.questions import nobody
from teliti_verifiers.index import Index


class Abstaining:
    name = "scripted"

    def vote(self, prompt):
        return Vote(dict.fromkeys(prompt.options, 1 / len(prompt.options)), 3)

    def close(self):
        pass


class Scripted:
    """Stands in for a trained tagger: it finds the given marks, with the given odds for those of one tag."""

    def __init__(self, example, words, doubts):
        self.names = load_tagger().members[0].names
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
            for head, value in zip([VALUES.get(mark.tag), "model"], mark.value.split(":"), strict=False):
                if value:
                    self.heads[head][inside, self.names[head].index(value) if value in self.names[head] else -1] = 1

    def marks(self, states):
        return self.heads["tag"]

    def head(self, name, states):
        return states @ self.heads[name]


@pytest.fixture(scope="session")
def odoo():
    return Index()


@pytest.fixture(scope="session")
def read_marked(odoo):
    """Read a request whose marks are given in the bank's format, which tests all that comes after the tagger."""

    def read(marked, ask=nobody, doubts=None, model=None):
        example = parse_example(marked) if isinstance(marked, str) else marked
        words = Words.split(example.text)
        tagging = Tagging(words, [Scripted(example, words, doubts or {})], [np.eye(len(words.bounds))])
        reader = Reader(tagging, odoo, Judge(model or Abstaining(), ask, detect(example.text)))
        return reader.read() if reader.has_fields else None

    return read
