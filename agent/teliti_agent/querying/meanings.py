"""Where the vocabulary does not settle a word: memory's nearest meanings, the model's vote, and then the user."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from teliti_agent.accounting.doubts import SURE, sure_of
from teliti_agent.accounting.prompts import LONGEST, NONE
from teliti_agent.judge import Judge
from teliti_agent.llm.interface import Prompt
from teliti_agent.memory.encoder import Vectors, load_encoder
from teliti_agent.querying.reading import Reading

# What an unknown word may be taken for: a meaning of the vocabulary, and its words in both languages.
GLOSSES = {
    "topic=sales": ("sales", "penjualan"),
    "topic=purchases": ("purchases", "pembelian"),
    "topic=expenses": ("expenses", "biaya"),
    "topic=income": ("income", "pendapatan"),
    "topic=invoices": ("invoices", "faktur"),
    "topic=payments": ("payments", "pembayaran"),
    "topic=receivables": ("receivables", "piutang"),
    "topic=payables": ("debts", "hutang"),
    "party=customer": ("customer", "pelanggan"),
    "party=vendor": ("supplier", "pemasok"),
    "state=unpaid": ("unpaid", "belum dibayar"),
    "state=overdue": ("overdue", "terlambat"),
    "status=cancelled": ("cancelled", "dibatalkan"),
    "order=largest": ("largest", "terbesar"),
    "order=smallest": ("smallest", "terkecil"),
    "order=latest": ("newest", "terbaru"),
    "ask=average": ("average", "rata-rata"),
    "ask=sum": ("total", "total"),
}
NEAR, ALIKE = 0.6, 0.85
MOST_GUESSES = 3
_SYNONYMS = (
    ("word: clientele\nchoices: sales, customer, total, none", "customer"),
    ("word: gudang\nchoices: purchases, supplier, none", NONE),
    ("word: tiniest\nchoices: largest, smallest, none", "smallest"),
    ("word: export\nchoices: sales, income, none", NONE),
    ("word: dianulir\nchoices: unpaid, cancelled, none", "cancelled"),
    ("word: disputed\nchoices: overdue, unpaid, none", NONE),
)
_COUNTS = (
    ("berapa tagihan yang harus dibayar", "amount"),
    ("jumlah nota yang masuk hari ini ada berapa lembar", "count"),
    ("jumlah pembayaran dari CV Kenanga", "amount"),
    ("berapa faktur yang masih draft", "count"),
    ("tagihan UD Mekar berapa", "amount"),
    ("jumlah dokumen yang dibatalkan", "count"),
)


@dataclass(frozen=True)
class Guess:
    nearest: tuple[str, ...]
    sure: bool = False


def guess(judge: Judge, words: str) -> Guess:
    """Opposites are near each other for memory, so it never decides alone."""
    likeness = (_vectors() @ load_encoder().phrase(words)).max(axis=1)
    order = [i for i in np.argsort(-likeness)[:MOST_GUESSES] if likeness[i] >= NEAR]
    nearest = tuple(list(GLOSSES)[i] for i in order)
    if not (judge.model and order and likeness[order[0]] >= ALIKE):
        return Guess(nearest)
    options = (*(GLOSSES[key][0] for key in nearest), NONE)
    instruction = f"Choose what means the same as a word of an accountant's question, or {NONE} if it is narrower."
    shares = judge.vote(Prompt(instruction, _SYNONYMS, f"word: {words[:100]}\nchoices: {', '.join(options)}", options))
    return Guess(nearest, shares[options[0]] >= SURE)


@cache
def _vectors() -> Vectors:
    return np.array([[load_encoder().phrase(words) for words in gloss] for gloss in GLOSSES.values()])


def asks_for_count(reading: Reading, odds: float) -> bool:
    """ "Jumlah tagihan" is how many bills to one accountant, and their sum to another. `odds` are those of a count."""
    instruction = f"Say whether an accountant's question asks for a count of documents, an amount of money, or {NONE}."
    prompt = Prompt(instruction, _COUNTS, reading.marks.text[:LONGEST], ("count", "amount", NONE))
    words = {"count": "count", "amount": "amount"}
    choice = sure_of(reading.marks.judge, {"count": odds, "amount": 1 - odds}, prompt, words) or reading.choose(
        "Do you want how many there are, or their amount?",
        "Yang dicari banyaknya dokumen, atau nilainya?",
        count=("How many", "Banyaknya"),
        amount=("Their amount", "Nilainya"),
    )
    return choice == "count"
