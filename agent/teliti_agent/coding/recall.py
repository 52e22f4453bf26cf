"""What the coding agent remembers: the example bank, and the taggers that learnt from it."""

from collections import Counter, defaultdict
from functools import cache, partial
from pathlib import Path

from teliti_agent.coding.naming import plain
from teliti_agent.memory.markup import MARK
from teliti_agent.memory.tagger import tagger_for

BANK = Path(__file__).parent / "bank"
WISHES = Path(__file__).parent / "logic/bank"

load_tagger = partial(tagger_for, BANK)
load_wish_tagger = partial(tagger_for, WISHES)


@cache
def model_names() -> dict[str, Counter[str]]:
    """For each phrase that the bank uses for a kind of Odoo record, the models that it stood for."""
    names: dict[str, Counter[str]] = defaultdict(Counter)
    for words, tag, value in _marks():
        model = value.partition(":")[2] if tag in ("f", "g") else value
        if model not in ("", "new") and tag in ("f", "g", "host", "to", "to>"):
            names[plain(words)][model] += 1
    return dict(names)


@cache
def constraint_phrases() -> dict[str, list[str]]:
    """The bank's ways of saying `req` and `uniq`."""
    return {
        wanted: sorted({plain(words) for words, tag, _ in _marks() if tag.rstrip(">") == wanted})
        for wanted in ("req", "uniq")
    }


@cache
def _marks() -> list[tuple[str, str, str]]:
    return [mark for file in sorted(BANK.glob("*.txt")) for mark in MARK.findall(file.read_text(encoding="utf-8"))]
