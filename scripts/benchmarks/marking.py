"""The model in memory's place: it quotes a request's key words, each with its role, under a grammar."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from teliti_agent.accounting.amounts import find_numbers
from teliti_agent.accounting.dates import find_dates
from teliti_agent.language import detect
from teliti_agent.llm.interface import LanguageModel, Prompt
from teliti_agent.memory.markup import Example, Mark, parse_example

PROMPTS = tomllib.loads((Path(__file__).parent / "prompts/marking.toml").read_text(encoding="utf-8"))
REPLY_TOKENS = 250
END = "end"
Bounds = tuple[int, int]


class Marker:
    """The grammar admits only the request's own words, in their order, so the model can neither invent nor run on."""

    def __init__(self, model: LanguageModel, job: str, odoo_models: Sequence[str]) -> None:
        self._model, self._instruction = model, PROMPTS[job]["instruction"]
        self._intents: Mapping[str, str] = PROMPTS[job].get("intents", {})
        self._labels: dict[str, str] = {}
        for label, mark in PROMPTS[job]["labels"].items():
            with_models = {label + name: f"{mark}:{name}" for name in odoo_models}
            self._labels |= with_models if label.endswith(" ") else {label: mark}
        self._examples = tuple(self._shown(parse_example(line)) for line in PROMPTS[job]["examples"])

    def mark(self, text: str) -> Example:
        units = self._units(text)
        prompt = Prompt(self._instruction, self._examples, " ".join(text.split()))
        lines = self._model.write(prompt, self._grammar(text, units), REPLY_TOKENS).text.splitlines()[:-1]
        intent = self._intents[lines.pop(0) if lines else "none"] if self._intents else ""
        return Example(text, tuple(self._marks(text, units, lines)), intent)

    def _shown(self, example: Example) -> tuple[str, str]:
        labels = {mark: label for label, mark in self._labels.items()}
        lines = [word for word, intent in self._intents.items() if intent == example.intent]
        for mark in example.marks:
            lines.append(f"{example.text[mark.start : mark.end]} = {labels[f'{mark.tag}:{mark.value}'.rstrip(':')]}")
        return example.text, "\n".join([*lines, END])

    def _units(self, text: str) -> list[Bounds]:
        """Words, but for the books each date and amount that code finds is one unit."""
        found = [*find_dates(text), *((each.start, each.end) for each in find_numbers(text, detect(text)))]
        units: list[Bounds] = []
        for start, end in [*found * bool(self._intents), *(word.span() for word in re.finditer(r"\w+", text))]:
            if not any(start < last and first < end for first, last in units):
                units.append((start, end))
        return sorted(units)

    def _grammar(self, text: str, units: Sequence[Bounds]) -> str:
        opening = f'({_either(self._intents)}) "\\n" ' if self._intents else ""
        rules = [f"root ::= {opening}from0", f'role ::= " = " ({_either(self._labels)}) "\\n"']
        for at, (start, end) in enumerate(units):
            gap = text[end : units[at + 1][0]] if units[at + 1 :] else "\n"
            goes_on = "" if "\n" in gap else f" | {_either([_spaced(gap)])} word{at + 1}"
            rules.append(f"from{at} ::= word{at} | from{at + 1}")
            rules.append(f"word{at} ::= {_either([_spaced(text[start:end])])} (role from{at + 1}{goes_on})")
        return "\n".join([*rules, f'from{len(units)} ::= "{END}"'])

    def _marks(self, text: str, units: Sequence[Bounds], lines: Sequence[str]) -> Iterator[Mark]:
        position = 0
        for quote, _, label in (line.rpartition(" = ") for line in lines):
            spans = ((start, end) for start, _ in units for _, end in units if position <= start < end)
            start, position = next(span for span in spans if _spaced(text[slice(*span)]) == quote)
            tag, _, value = self._labels[label].partition(":")
            yield Mark(start, position, tag, value)


def _spaced(text: str) -> str:
    return re.sub(r"\s+", " ", text)


def _either(texts: Sequence[str] | Mapping[str, str]) -> str:
    return " | ".join(json.dumps(text, ensure_ascii=False) for text in texts)
