"""The questions, in Teliti's own prompts. They are model-labelled, and none is among a prompt's examples."""

import hashlib
import json
from collections.abc import Callable
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

from teliti_agent.accounting import prompts as accounting
from teliti_agent.coding import prompts as coding
from teliti_agent.llm.interface import Prompt

FILE = Path(__file__).with_name("cases.jsonl")
QUICK = 3
TRADE = {
    "type": "object",
    "properties": {
        "side": {"enum": ["sale", "purchase"]},
        "partner": {"type": "string", "maxLength": 40},
        "quantity": {"type": "integer"},
    },
    "required": ["side", "partner", "quantity"],
    "additionalProperties": False,
}


class Case(NamedTuple):
    """A prompt with options is put to a vote. One without is answered in the schema `TRADE`."""

    kind: str
    prompt: Prompt
    right: Any


def _trade(text: str) -> Prompt:
    examples = (
        ("tagihkan 3 tenda ke CV Kenanga", '{"side": "sale", "partner": "CV Kenanga", "quantity": 3}'),
        ("got five tyres from Delta Motor", '{"side": "purchase", "partner": "Delta Motor", "quantity": 5}'),
    )
    instruction = "Give as JSON whether the request is our sale or our purchase, the partner's name and the quantity."
    return Prompt(instruction, examples, text)


_PROMPTS: dict[str, Callable[..., Prompt]] = {
    "intent": accounting.intent,
    "direction": accounting.direction,
    "treatment": accounting.treatment,
    "posting": accounting.posting,
    "field type": coding.field_type,
    "same meaning": coding.same_meaning,
    "role": coding.role,
    "operator": coding.operator,
    "fill": _trade,
}


def load_cases(quick: bool = False) -> list[Case]:
    """Those of one kind come together, so that a server reads their common start once."""
    rows = map(json.loads, FILE.read_text(encoding="utf-8").splitlines())
    return [
        Case(kind, _PROMPTS[kind](*row["given"]), row["right"])
        for kind, group in groupby(rows, lambda row: row["kind"])
        for row in islice(group, QUICK if quick else None)
    ]


def cases_digest() -> str:
    """Two scores compare only if this is the same."""
    return hashlib.sha256(FILE.read_bytes()).hexdigest()[:12]
