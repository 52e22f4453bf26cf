"""A scripted model and marks given in the bank's format, which tests all that code does around the two readers."""

import json
from datetime import date

import numpy as np
import pytest

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.recall import load_tagger
from teliti_agent.judge import Judge
from teliti_agent.language import detect
from teliti_agent.llm.interface import Reply, Vote
from teliti_agent.llm.schema import grammar_of
from teliti_agent.memory.markup import parse_example
from teliti_agent.memory.tagger import Tagging
from teliti_agent.memory.words import Words
from teliti_agent.questions import NeedsAnswer

TODAY = date(2026, 6, 15)


class Scripted:
    def __init__(self, text="", filled=None, choice=None):
        self.text, self.filled, self.choice = text, filled, choice
        self.prompts, self.schemas, self.given, self.closed = [], [], "", False

    def count(self, text):
        return len(text) // 3

    def vote(self, prompt):
        self.prompts.append(prompt)
        return Vote({option: float(option == self.choice) for option in prompt.options}, 1)

    def fill(self, prompt, schema, limit):
        grammar_of(schema)
        self.prompts.append(prompt)
        self.schemas.append(schema)
        return Reply("" if self.filled is None else json.dumps(self.filled), 1, 2)

    def stream(self, prompt, limit):
        self.prompts.append(prompt)
        try:
            for start in range(0, min(len(self.text), 3 * limit), 3):
                self.given += self.text[start : start + 3]
                yield self.text[start : start + 3]
        finally:
            self.closed = True


class Marked:
    def __init__(self, example):
        self.names, self.words = load_tagger().members[0].names, Words.split(example.text)
        self.tags = np.zeros((len(self.words.bounds), 1 + 2 * len(self.names["tag"])))
        for mark in example.marks:
            inside = [i for i, (start, end) in enumerate(self.words.bounds) if start < mark.end and end > mark.start]
            for word in inside:
                self.tags[word, 1 + 2 * self.names["tag"].index(mark.tag) + (word != inside[0])] = 1
        self.tags[:, 0] = 1 - self.tags.sum(axis=1)

    def marks(self, states):
        return self.tags

    def head(self, name, states):
        return np.ones(len(self.names[name])) / len(self.names[name])


@pytest.fixture
def scripted():
    return Scripted


@pytest.fixture
def read():
    """The marks and the request of a text. With `trained`, the real tagger marks it."""

    def read(marked, model, *answers, trained=False, **place):
        waiting, example = list(answers), parse_example(marked)

        def ask(question):
            if not waiting:
                raise NeedsAnswer(question)
            return waiting.pop(0)

        member = Marked(example)
        tagging = load_tagger().tag(marked) if trained else Tagging(member.words, [member], [member.tags])
        return Marks(tagging, Judge(model, ask, detect(example.text))), Request(example.text, TODAY, **place)

    return read
