"""Matches an account's code, or the name that people call it by, to the chart of accounts."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from teliti_agent.accounting.names import Ranking, nearness, words_of

# Odoo's Indonesian chart gives this name, "PPN on purchases", to the output account.
MISNAMED_OUTPUT = "PPN Pembelian"
# It also calls a liability to employees a receivable.
_MISNAMED_LIABILITY = "Piutang Karyawan"

_PPN_NAMES = {
    "input": ("PPN Masukan", "Pajak Masukan", "Input VAT", MISNAMED_OUTPUT),
    "output": ("PPN Keluaran", "Pajak Keluaran", "Output VAT", "PPN Penjualan", "Utang PPN", "Hutang PPN"),
}
_SYNONYMS = {
    word: meaning.split()
    for meaning, words in {
        "biaya": "beban by expense expenses cost costs fee fees",
        "hutang": "utang payable",
        "piutang": "receivable",
        "kas": "cash",
        "ppn": "vat",
        "pajak": "tax taxes",
        "usaha": "dagang account accounts trade",
        "asuransi": "insurance",
        "gaji": "salary salaries",
        "akumulasi": "akum accumulated accumulation",
        "penyusutan": "depresiasi depreciation",
        "administrasi": "adm admin administration",
        "telepon": "telp telpon telephone",
        "diskon": "discount potongan",
        "di muka": "dimuka",
        "dibayar di muka": "prepaid",
        "bymhd": "accrued akrual",
        "harga pokok penjualan": "hpp cogs",
    }.items()
    for word in words.split()
}
# Leave one of these out and the name is another account's: "Iklan" is not "Iklan Dibayar Dimuka".
_QUALIFIERS = frozenset(
    "advance akumulasi belum bymhd deferred deposit difference diskon hutang interim kerugian keuntungan muka"  # noqa: SIM905
    " outstanding penyusutan piutang pos refund retur suspense tunjangan unpaid".split()
)
_KINDS = frozenset({"biaya", "hutang", "piutang", "pendapatan", "income", "pajak", "usaha"})


@dataclass(frozen=True)
class ChartAccount:
    id: int
    code: str
    names: tuple[str, ...]
    """In each installed language."""
    type: str
    ppn: Literal["input", "output"] | None = None

    def spellings(self) -> list[str]:
        """Its names, and what people call an account of its kind."""
        prefix = "Beban Penyusutan" if self.type == "expense_depreciation" else "Beban"
        expenses = [f"{prefix} {name}" for name in self.names] if self.type.startswith("expense") else []
        return [*self.names, *expenses, *_PPN_NAMES.get(self.ppn or "", ())]


def match_account(text: str, chart: Sequence[ChartAccount]) -> Ranking:
    text = re.sub(r"^\s*(akun|perkiraan|coa)\b\W*", "", text, flags=re.IGNORECASE)
    if coded := _with_code(text, chart):
        return Ranking.of(coded[0] if len(coded) == 1 else None, dict.fromkeys(coded, 1))
    if not any(character.isalpha() for character in text):
        start = _code(text)
        return Ranking.of(None, {account.id: 1 for account in chart if start and _code(account.code).startswith(start)})
    for word in text.split():
        if len(coded := _with_code(word, chart)) == 1:
            return _code_and_name(coded[0], text.replace(word, " ", 1), chart)
    return _by_name(text, chart)


def _code(text: str) -> str:
    return "".join(words_of(text))


def _with_code(text: str, chart: Sequence[ChartAccount]) -> list[int]:
    exact = [account.id for account in chart if account.code == text.strip()]
    code = _code(text)
    return exact or [account.id for account in chart if code and _code(account.code) == code]


def _code_and_name(coded: int, name: str, chart: Sequence[ChartAccount]) -> Ranking:
    """The code decides, unless the name beside it fits only other accounts."""
    named = _by_name(name, chart).candidates
    if not named or _by_name(name, [account for account in chart if account.id == coded]).candidates:
        return Ranking(coded, (coded,))
    return Ranking(None, (coded, *named[:4]))


def _meaning(text: str) -> list[str]:
    return list(dict.fromkeys(part for word in words_of(text) for part in _SYNONYMS.get(word, [word])))


def _by_name(text: str, chart: Sequence[ChartAccount]) -> Ranking:
    letters, given = _code(text), _meaning(text)
    if not given:
        return Ranking()
    meanings = {account.id: [_meaning(name) for name in account.spellings()] for account in chart}

    def having(test: Callable[[set[str]], bool]) -> list[int]:
        return [key for key, names in meanings.items() if any(test(set(name)) for name in names)]

    found = [account.id for account in chart if letters in map(_code, account.spellings())]
    found = found or having(lambda name: name == set(given))
    scores = {key: max(nearness(given, name) for name in names) for key, names in meanings.items()}
    scores |= dict.fromkeys(found, 500)
    if not found and set(given) - _KINDS and len(holders := having(lambda name: name >= set(given))) == 1:
        left_out = {word for name in meanings[holders[0]] if set(name) >= set(given) for word in name} - set(given)
        found = [] if left_out & _QUALIFIERS else holders
    misnamed = {a.id for a in chart if _MISNAMED_LIABILITY in a.names and a.type.startswith("liability")}
    if len(found) != 1 or (found[0] in misnamed and "piutang" in given):
        return Ranking.of(None, scores)
    return Ranking.of(found[0], scores)
