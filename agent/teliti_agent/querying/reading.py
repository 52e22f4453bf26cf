"""A question while it is being read: its terms, its source, and the parts of the query that are settled."""

import datetime
from dataclasses import dataclass, field
from typing import Any, NoReturn

from teliti_agent.accounting.marks import Marks
from teliti_agent.querying.query import Filter, Query
from teliti_agent.querying.schema import Catalogue, Source
from teliti_agent.querying.terms import Term, Terms, nothing
from teliti_agent.rules import Refusal

# The shipped sources that come in pairs: the customers' side, then the vendors'.
FAMILIES = {
    "ppn": ("output_ppn", "input_ppn"),
    "credit_notes": ("customer_credit_notes", "vendor_credit_notes"),
    "payments": ("payments_in", "payments_out"),
    "documents": ("invoices", "bills"),
    "debts": ("receivables", "payables"),
    "trade": ("sales", "purchases"),
    "parties": ("customers", "vendors"),
}
SIDES = ("customer", "vendor")
LEDGERS = ("expenses", "income", "profit", "cash", "journal_items")
# A question about one of these is about a sum, and about any other source about its records.
SUMS = ("ppn", "net_ppn", "debts", "trade", *LEDGERS)
_MISSING = {
    "date": ("date", "tanggal"),
    "due": ("due date", "tanggal jatuh tempo"),
    "partner": ("partner", "rekanan"),
    "account": ("account", "akun"),
    "state": ("status", "status"),
    "residual": ("unpaid amount", "sisa pembayaran"),
    "settlement": ("payment status", "status pembayaran"),
}


def family_of(code: str) -> str:
    return next((family for family, codes in FAMILIES.items() if code in codes), code)


def side_of(code: str) -> str | None:
    return next((SIDES[codes.index(code)] for codes in FAMILIES.values() if code in codes), None)


def code_of(term: Term) -> str:
    """The source or the family that a noun or a verb names."""
    return term["topic"] or term["verb"]


@dataclass
class Reading:
    marks: Marks
    terms: Terms
    catalogue: Catalogue
    today: datetime.date
    earlier: Query | None = None
    """What a follow-up amends."""
    code: str = ""
    partners: dict[Term, int] = field(default_factory=dict)
    accounts: dict[Term, int] = field(default_factory=dict)
    noun: Term = field(default_factory=nothing)
    """The word for the source, unless a verb or an earlier message gave it."""
    asks_who: bool = False
    """The question is about who: "which customers…"."""
    counting: bool | None = None
    """Where the words could ask for a count or for an amount."""
    thresholded: bool = False
    """A filter compares each record's amount."""
    filters: list[Filter] = field(default_factory=list)
    parts: dict[str, Any] = field(default_factory=dict)
    """The query's other values."""

    @property
    def source(self) -> Source:
        if self.code not in self.catalogue.sources:
            self.refuse(
                f"That needs the data source “{self.code}”, which is switched off or closed to you.",
                f"Itu memerlukan sumber data “{self.code}”, yang dinonaktifkan atau tertutup bagi Anda.",
            )
        return self.catalogue.sources[self.code]

    @property
    def family(self) -> str:
        return family_of(self.code)

    def field(self, role: str, term: Term | None = None) -> str:
        if not (name := self.source.field(role)):
            english, indonesian = _MISSING.get(role, ("such amount", "nilai seperti itu"))
            words = f"“{term.text}”" if term else self.marks.judge.say("that", "itu")
            self.refuse(
                f"I cannot answer {words}: “{self.source.name}” has no {english} that I may use.",
                f"Saya tidak bisa menjawab {words}: “{self.source.name}” tidak punya {indonesian} yang boleh dipakai.",
            )
        return name

    def narrow(self, name: str, operator: Any, value: Any) -> None:
        condition = Filter(
            field=name, operator=operator, value=str(value) if isinstance(value, datetime.date) else value
        )
        if condition not in self.filters:
            self.filters.append(condition)

    def narrowed(self, role: str) -> list[Filter]:
        return [each for each in self.filters if each.field == self.source.field(role)]

    def named(self, role: str) -> list[int]:
        """The ids of the partners or accounts that it is narrowed to."""
        return _ids(self.narrowed(role))

    @property
    def account_groups(self) -> set[str]:
        """Of the accounts that it names, or that the query it follows named."""
        ids = list(self.accounts.values())
        if self.earlier and not ids and self.earlier.source == self.code:
            ids = _ids([each for each in self.earlier.filters if each.field == self.source.field("account")])
        return {account.group for key in ids if (account := self.catalogue.accounts.get(key))}

    def choose_source(self, english: str, indonesian: str, codes: list[str]) -> str:
        sources = self.catalogue.sources
        return self.choose(
            english, indonesian, **{c: (sources[c].name, sources[c].name) for c in codes if c in sources}
        )

    def choose(self, english: str, indonesian: str, **options: tuple[str, str]) -> str:
        judge = self.marks.judge
        labels = {key: judge.say(*label) for key, label in options.items()} | {"": judge.say("Stop", "Berhenti")}
        return judge.choose(english, indonesian, labels) or self.refuse("Stopped.", "Dihentikan.")

    def refuse(self, english: str, indonesian: str) -> NoReturn:
        raise Refusal(self.marks.judge.say(english, indonesian))

    def decline(self, *terms: Term) -> NoReturn:
        words = "”, “".join(
            dict.fromkeys(term.text for term in sorted(filter(None, terms), key=lambda term: term.start))
        )
        self.refuse(
            f"I cannot fit “{words}” into one question about the books, so I give no figure. Ask one thing at a time,"
            " such as: sales per month this year.",
            f"“{words}” tidak bisa saya masukkan ke satu pertanyaan tentang pembukuan, jadi saya tidak memberi angka."
            " Tanyakan satu hal, misalnya: penjualan per bulan tahun ini.",
        )


def _ids(filters: list[Filter]) -> list[int]:
    lists = [each.value for each in filters if each.operator == "in" and isinstance(each.value, list)]
    return [key for keys in lists for key in keys if isinstance(key, int)]
