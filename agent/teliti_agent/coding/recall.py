"""What the coding agent remembers: the example bank, and the taggers that learnt from it."""

from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from teliti_agent.coding.naming import plain
from teliti_agent.memory.encoder import load_encoder
from teliti_agent.memory.markup import read_bank
from teliti_agent.memory.tagger import Tagger

BANK = Path(__file__).parent / "bank"


@cache
def load_tagger() -> Tagger:
    return Tagger(load_encoder(), sorted(BANK.glob("tagger-*.safetensors")))


@cache
def model_names() -> dict[str, Counter[str]]:
    """For each phrase that the bank uses for a kind of Odoo record, the models that it stood for."""
    names: dict[str, Counter[str]] = defaultdict(Counter)
    for example in read_bank(*sorted(BANK.glob("*.txt"))):
        for mark in example.marks:
            model = mark.value.partition(":")[2] if mark.tag == "f" else mark.value
            if model and mark.tag in ("f", "host", "to", "to>"):
                names[plain(example.text[mark.start : mark.end])][model] += 1
    return dict(names)
