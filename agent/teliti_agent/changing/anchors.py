"""Find the module's own names in a request: its fields, models, choices, tabs and sections."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from teliti_agent.changing.examples import load_examples
from teliti_agent.changing.outline import Outline
from teliti_agent.changing.words import Token, joined, phrase_at, split
from teliti_agent.coding.naming import ABBREVIATIONS, plain
from teliti_agent.coding.placing import section_names, tab_names

LONGEST = 7


@dataclass(frozen=True, order=True)
class Target:
    """`key` is a choice's, or the title of a tab or a section."""

    role: str
    model: str
    field: str = ""
    key: str = ""
    has_choices: bool = False


@dataclass(frozen=True)
class Anchor(Token):
    targets: tuple[Target, ...] = ()
    plain: tuple[Token, ...] = ()
    """The same words as ordinary ones, where they can be that: a field may be called "label"."""


class Anchors:
    def __init__(self, outline: Outline) -> None:
        self._named: dict[str, list[Target]] = defaultdict(list)
        for target, names in _names(outline):
            for key in dict.fromkeys(filter(None, map(_key, names))):
                self._named[key].append(target)

    def find(self, words: str) -> tuple[Target, ...]:
        """A long name may have one slip, but not in a number: "Line 1" is not "Line 2"."""
        key = _key(words)
        if key in self._named or len(key) < 8 or any(map(str.isdigit, key)):
            return tuple(self._named.get(key, ()))
        return tuple(target for name, named in self._named.items() if _is_slip(key, name) for target in named)

    def tokens(self, text: str) -> list[Token]:
        """The longest name or listed phrase at each point."""
        words, found, position = split(text), list[Token](), 0
        while position < len(words):
            length, sort = phrase_at(words, position)
            token = joined(text, words[position : position + length], sort)
            for size in range(min(LONGEST, len(words) - position), length - 1, -1):
                run = words[position : position + size]
                whole = joined(text, run, sort if size == length else "")
                is_name = size == 1 or (
                    all(not w.sort for w in run) and run[0].text[0].isalnum() and run[-1].text[-1].isalnum()
                )
                if is_name and run[-1].text != "nya" and (targets := self.find(whole.text)):
                    ordinary = (token,) if size == length and (sort or token.stem in load_examples().all_cues) else ()
                    token, length = Anchor(whole.start, whole.end, whole.text, whole.sort, targets, ordinary), size
                    break
            found.append(token)
            position += length
        return found


def _is_slip(said: str, name: str) -> bool:
    if said[:2] != name[:2] or OSA.distance(said, name, score_cutoff=1) > 1 or said.count(" ") != name.count(" "):
        return False
    return all(one == other or len(one) > 5 for one, other in zip(said.split(), name.split(), strict=True))


def _key(words: str) -> str:
    singular = (word.removesuffix("s") if len(word) > 3 else word for word in plain(words).split())
    return " ".join(ABBREVIATIONS.get(word, word) for word in singular)


def _names(outline: Outline) -> Iterator[tuple[Target, list[str]]]:
    fields = {model: outline.field_names(model) for model in outline.models}
    taken = {_key(name) for named in fields.values() for labels in named.values() for name in labels}
    for model, titles in outline.model_names().items():
        yield Target("model", model), titles
        for field, labels in fields[model].items():
            # "Kode aset" is the Kode of an Aset Kantor, unless a field has that very name.
            owned = [f"{labels[0]} {word}" for word in outline.models[model].description.split()[:1]]
            labels = [*labels, *(name for name in owned if _key(name) not in taken)]
            yield Target("field", model, field, has_choices=outline.field(model, field).type == "selection"), labels
            for key, texts in outline.choice_names(model, field).items():
                yield Target("choice", model, field, key), texts
        for screen in outline.screens(model, "form")[:1]:
            for role, names in ("tab", tab_names(screen)), ("section", section_names(screen)):
                yield from ((Target(role, model, key=title), texts) for title, texts in names.items())
