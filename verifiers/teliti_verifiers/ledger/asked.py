"""What a tool was asked to do, after the user's answers to its questions."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal


@dataclass(frozen=True)
class AskedLine:
    price: Decimal
    quantity: Decimal = Decimal(1)
    discount: Decimal = Decimal(0)
    ppn: Literal["excluded", "included", "none"] = "excluded"
    luxury: bool = False
    account: str | None = None


@dataclass(frozen=True)
class AskedInvoice:
    """A customer invoice or a vendor bill."""

    type: str
    partner_id: int
    lines: tuple[AskedLine, ...]
    date: datetime.date
    accounting_date: datetime.date
    due_date: datetime.date | None = None
    reference: str = ""
    currency: str = "IDR"
    exchange_rate: Decimal = Decimal(1)
    end_consumer: bool = False


@dataclass(frozen=True)
class AskedEntryLine:
    account: str
    debit: Decimal
    credit: Decimal
    partner_id: int | None = None


@dataclass(frozen=True)
class AskedEntry:
    lines: tuple[AskedEntryLine, ...]
    accounting_date: datetime.date
    reference: str = ""


@dataclass(frozen=True)
class AskedPosting:
    """The draft as it stood before posting, which must change none of this."""

    accounting_date: datetime.date
    partner_id: int | None
    total: Decimal


Asked = AskedInvoice | AskedEntry | AskedPosting


@dataclass(frozen=True)
class Calculation:
    """PPN worked out without a document: the question, and the figures that were given for it."""

    lines: tuple[AskedLine, ...]
    date: datetime.date
    end_consumer: bool
    base: Decimal
    dpp: Decimal
    rate: Decimal
    ppn: Decimal
    total: Decimal
    whole_ppn: Decimal
