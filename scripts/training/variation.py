"""Vary the bank's examples, so that the tagger learns how people ask rather than what these people asked for."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from teliti_agent.coding.recall import BANK, WISHES
from teliti_agent.language import detect
from teliti_agent.memory.markup import Example, Mark, read_bank

Part = tuple[str, Mark | None]

# In each bank, the words of a group's marks can stand in for each other. Those of other marks depend on the sentence.
SWAPPED = {
    "coding": "f, topic, opt, host, after before, tab, newtab, x, drop",
    "logic": "var out, via, num, text, op, must, not, bad, state from into, button, pattern, role, x",
    "accounting": "partner, item, price unit maybe total dramt cramt, qty, vague, date, due, ref, dr cr acct, incl,"
    " excl, notax, lux, post, draft, this, them, nick",
}
NAMED_AGAIN = ("ref", "drop", "sub", "many")
# These depend more on the words around them, so they are swapped less often.
RARELY = ("x", "op", "must", "not", "bad")
PARTICLES = {"id": "dong ya yah aja deh nih sih tuh kak min bos pls", "en": "pls please thanks ok btw"}


class Variation:
    def __init__(self, examples: Sequence[Example], bank: Path, seed: int) -> None:
        self._random = random.Random(seed)
        groups = [group.split() for group in SWAPPED[bank.parent.name].split(",")]
        self._swapped = {tag: group[0] for group in groups for tag in group}
        self._stock: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._wishes: dict[str, list[list[Part]]] = defaultdict(list)
        self._remarks: dict[str, list[list[Part]]] = defaultdict(list)
        for example in examples:
            language = detect(example.text)
            for mark in example.marks:
                self._stock[self._shelf(language, mark, example)].append(example.text[mark.start : mark.end])
            # An unmarked sentence may be what tells the intent, so it cannot move to another request.
            for sentence in [] if example.intent else _sentences(_parts(example))[1:]:
                tags = {mark.tag for _, mark in sentence if mark}
                if tags == {"x"}:
                    self._wishes[language].append(sentence)
                elif not tags and len(sentence[0][0].split()) > 3:
                    self._remarks[language].append(sentence)
        if bank == WISHES:
            # A wish may name any field that a request does.
            for example in read_bank(*sorted(BANK.glob("*.txt"))):
                names = (m for m in example.marks if m.tag == "f" and m.value in ("int", "float", "money", "date"))
                self._stock[detect(example.text), "var", ""] += [example.text[m.start : m.end] for m in names]
        for line in (line for file in bank.glob("*.tsv") for line in file.read_text(encoding="utf-8").splitlines()):
            language, kind, names = line.split("\t")
            shelves = [("topic", "")] if kind == "topic" else [("f", kind), ("f", kind, "stated")]
            for shelf in shelves:
                self._stock[language, *shelf] += [name.strip() for name in names.split(";") if name.strip()]

    def vary(self, example: Example) -> Example:
        chance, language = self._random.random, detect(example.text)
        later = {w for m in example.marks if m.tag in NAMED_AGAIN for w in _stems(example.text[m.start : m.end])}
        share = self._random.choice([0, 0.4, 0.7, 0.9])
        parts = []
        for words, mark in _parts(example):
            if mark and mark.tag in self._swapped and chance() < share / (3 if mark.tag in RARELY else 1):
                named_again = mark.tag in ("f", "drop", "topic") and (
                    later & _stems(words) or mark.value.endswith("new")
                )
                if not named_again and (stock := self._stock[self._shelf(language, mark, example)]):
                    words = _like(self._random.choice(stock), words)
            parts.append((words, mark))
        for sentences, odds in (self._wishes[language], 0.05), (self._remarks[language], 0.15):
            if sentences and chance() < odds:
                parts += [(" " if example.text[-1] in ".!?" else ". ", None), *self._random.choice(sentences)]
        if example.intent:
            parts = self._chat(parts, language)
        return replace(_join(self._retype(parts)), intent=example.intent)

    def _chat(self, parts: list[Part], language: str) -> list[Part]:
        """Put in the particles and separators of chat, which mean nothing."""
        separator = self._random.choice([", "] * 16 + [" / ", " - ", " | ", " ", ". "])
        chatted = []
        for at, (words, mark) in enumerate(parts):
            if not mark and at and re.match(r"[,.] |$", words) and self._random.random() < 0.04:
                words = f" {self._random.choice(PARTICLES[language].split())}{words}"
            chatted.append((words if mark else words.replace(", ", separator), mark))
        return chatted

    def _shelf(self, language: str, mark: Mark, example: Example) -> tuple[str, ...]:
        """A name whose type the request had to state does not tell that type where nothing states it."""
        at, marks = example.marks.index(mark), example.marks
        near = [m.tag for m in marks[at + 1 : at + 2]] + [m.tag for m in marks[:at][-1:] if ">" in m.tag]
        stated = mark.tag == "f" and any(t.rstrip(">") in ("type", "to", "unit", "eg") for t in near)
        return (language, self._swapped.get(mark.tag, mark.tag), mark.value, *["stated"] * stated)

    def _retype(self, parts: list[Part]) -> list[Part]:
        style, sloppy = self._random.random(), self._random.random() < 0.25
        separator = self._random.choice([", "] * 14 + [",", "; ", " , ", "\n"])
        retyped = []
        for words, mark in parts:
            words = words.lower() if style < 0.15 else words.upper() if style < 0.19 else words
            if mark and mark.tag in ("f", "opt", "topic", "item", "partner") and 0.19 <= style < 0.27:
                words = words.title()
            if not mark:
                words = words.replace(", ", separator)
            retyped.append((re.sub(r"[a-z]{5,}", self._mistype, words) if sloppy else words, mark))
        return retyped

    def _mistype(self, match: re.Match[str]) -> str:
        word = match[0]
        if self._random.random() > 0.12:
            return word
        i = self._random.randrange(1, len(word) - 1)
        slips = [word[:i] + word[i + 1 :], word[:i] + word[i + 1] + word[i] + word[i + 2 :], word[: i + 1] + word[i:]]
        return self._random.choice(slips)


def _like(words: str, original: str) -> str:
    return words[0].upper() + words[1:] if original[0].isupper() else words


def _stems(words: str) -> set[str]:
    return {word[:4] for word in re.findall(r"[^\W_]+", words.casefold())}


def _parts(example: Example) -> list[Part]:
    parts: list[Part] = []
    position = 0
    for mark in example.marks:
        parts += [(example.text[position : mark.start], None), (example.text[mark.start : mark.end], mark)]
        position = mark.end
    return [*parts, (example.text[position:], None)]


def _sentences(parts: list[Part]) -> list[list[Part]]:
    sentences: list[list[Part]] = [[]]
    for words, mark in parts:
        first, *rest = [words] if mark else re.split(r"(?<=[.!?]) ", words)
        sentences[-1].append((first, mark))
        sentences += [[(start, None)] for start in rest]
    return sentences


def _join(parts: list[Part]) -> Example:
    text, marks = "", []
    for words, mark in parts:
        if mark:
            marks.append(replace(mark, start=len(text), end=len(text) + len(words)))
        text += words
    return Example(text, tuple(marks))
