"""What the assistant remembers: its bank of requests, through the taggers that learnt from it."""

from functools import cache
from pathlib import Path

from teliti_agent.memory.encoder import load_encoder
from teliti_agent.memory.tagger import Tagger

BANK = Path(__file__).parent / "bank"


@cache
def load_tagger() -> Tagger:
    return Tagger(load_encoder(), sorted(BANK.glob("tagger-*.safetensors")))
