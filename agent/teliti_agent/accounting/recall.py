"""What the assistant remembers: its bank of requests, through the taggers that learnt from it."""

from functools import partial
from pathlib import Path

from teliti_agent.memory.tagger import tagger_for

BANK = Path(__file__).parent / "bank"

load_tagger = partial(tagger_for, BANK)
