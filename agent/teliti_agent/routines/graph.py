"""A routine as stored data: steps that each call a tool, on typed text or on what other steps gave."""

from collections.abc import Iterator, Mapping
from datetime import date
from graphlib import CycleError, TopologicalSorter
from typing import Literal

from teliti_agent.accounting.records import Record
from teliti_agent.language import Language, say
from teliti_agent.routines.literals import read_literal
from teliti_agent.routines.types import describe, fits, parts
from teliti_agent.tools import Tool

FORMAT = 1
MOST_STEPS = 50
Words = tuple[str, str]
"""In English and in Indonesian."""


class Input(Record):
    """Either `text` as it was typed, or a `source` such as `audit` or `audit.findings`."""

    text: str = ""
    source: str = ""

    @property
    def path(self) -> list[str]:
        return [part.strip().casefold() for part in self.source.split(".")]


class Step(Record):
    name: str
    tool: str
    inputs: dict[str, Input] = {}  # noqa: RUF012 (pydantic copies it)

    @property
    def key(self) -> str:
        return self.name.strip().casefold()

    @property
    def takes(self) -> str:
        return ", ".join(
            f"{name} ← {given.source}" if given.source else f"{name} = {given.text}"
            for name, given in self.inputs.items()
        )


class Graph(Record):
    format: Literal[1] = 1
    language: Language = "en"
    """That of its typed text, which says what an amount such as "1,2 M" is."""
    steps: tuple[Step, ...]

    def in_order(self) -> list[Step]:
        """As listed, except that a step waits for those that it takes from."""
        sorter = TopologicalSorter({step.key: self._sources(step) for step in self.steps})
        sorter.prepare()
        ordered: list[Step] = []
        ready: set[str] = set()
        while ready := ready | set(sorter.get_ready()):
            ordered.append(next(step for step in self.steps if step.key in ready))
            ready.remove(ordered[-1].key)
            sorter.done(ordered[-1].key)
        return ordered

    def problems(self, tools: Mapping[str, Tool], today: date, language: Language) -> list[str]:
        """Why it cannot run with these tools. Each names its step."""
        if not 0 < len(self.steps) <= MOST_STEPS:
            return [
                say(
                    language,
                    f"A routine has 1 to {MOST_STEPS} steps.",
                    f"Rutinitas berisi 1 sampai {MOST_STEPS} langkah.",
                )
            ]
        found = [(step, words) for step in self.steps for words in self._problems(step, tools, today)]
        return [
            say(language, f"Step “{step.name}”: {english}", f"Langkah “{step.name}”: {indonesian}")
            for step, (english, indonesian) in found or self._circle()
        ]

    def _sources(self, step: Step) -> set[str]:
        return {given.path[0] for given in step.inputs.values() if given.source}

    def _circle(self) -> list[tuple[Step, Words]]:
        try:
            self.in_order()
        except CycleError as error:
            circle = " → ".join(error.args[1])
            step = next(step for step in self.steps if step.key == error.args[1][0])
            return [(step, (f"it waits for its own result ({circle}).", f"menunggu hasilnya sendiri ({circle})."))]
        return []

    def _problems(self, step: Step, tools: Mapping[str, Tool], today: date) -> Iterator[Words]:
        if "." in step.key or not step.key or sum(other.key == step.key for other in self.steps) > 1:
            yield "it needs a name of its own, without a full stop.", "perlu nama sendiri, tanpa titik."
        if not (tool := tools.get(step.tool)):
            yield (
                f"the tool {step.tool} is not there. Its addon may have been uninstalled.",
                f"alat {step.tool} tidak ada. Mungkin addon-nya sudah dicopot.",
            )
            return
        fields = tool.arguments.model_fields
        for name in sorted(step.inputs.keys() - fields.keys()):
            yield f"{step.tool} has no input {name}.", f"{step.tool} tidak punya masukan {name}."
        for name, field in fields.items():
            given, wanted = step.inputs.get(name), describe(field.annotation)
            if not given:
                if field.is_required():
                    yield f"{name} needs a value ({wanted}).", f"{name} harus diisi ({wanted})."
            elif given.source and given.text:
                yield f"{name} has both a value and a source.", f"{name} punya nilai sekaligus sumber."
            elif given.source:
                yield from self._mismatch(name, field.annotation, given, tools)
            else:
                try:
                    read_literal(given.text, field, today, self.language)
                except ValueError as error:
                    yield (
                        f"{name} takes {wanted}, and “{given.text}” will not do. {error}".strip(),
                        f"{name} memerlukan {wanted}, dan “{given.text}” tidak sesuai. {error}".strip(),
                    )

    def _mismatch(self, name: str, wanted: object, given: Input, tools: Mapping[str, Tool]) -> Iterator[Words]:
        key, *path = given.path
        source = next((step for step in self.steps if step.key == key), None)
        if not source:
            yield (
                f"{name} comes from “{key}”, but no step has that name.",
                f"{name} berasal dari “{key}”, tetapi langkah itu tidak ada.",
            )
        if not source or source.tool not in tools:
            return
        gives = tools[source.tool].returns
        for part in path:
            if part not in (known := parts(gives)):
                listed = ", ".join(known) or "-"
                yield (
                    f"“{given.source}” has no part {part}. It has: {listed}.",
                    f"“{given.source}” tidak punya bagian {part}. Yang ada: {listed}.",
                )
                return
            gives = known[part]
        if not fits(gives, wanted):
            takes, has = describe(wanted), describe(gives)
            better = next((f"{given.source}.{part}" for part, kind in parts(gives).items() if fits(kind, wanted)), "")
            yield (
                f"{name} takes {takes}, but “{given.source}” gives {has}." + f" Try “{better}”." * bool(better),
                f"{name} memerlukan {takes}, tetapi “{given.source}” menghasilkan {has}."
                + f" Coba “{better}”." * bool(better),
            )
