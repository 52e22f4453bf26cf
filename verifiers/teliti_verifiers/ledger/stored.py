"""What Odoo stored, as plain values."""

import datetime
from dataclasses import dataclass
from decimal import Decimal

ZERO = Decimal(0)
SEN = Decimal("0.01")


@dataclass(frozen=True)
class Currency:
    code: str = "IDR"
    unit: Decimal = SEN
    """The smallest amount that it holds."""


@dataclass(frozen=True)
class Account:
    code: str
    type: str
    """Odoo's `account_type`, such as `asset_receivable`."""
    active: bool = True
    in_company: bool = True
    trade: bool = True
    """False for a receivable or payable that is with no customer or vendor, such as tax."""


@dataclass(frozen=True)
class Partner:
    id: int
    name: str
    commercial_id: int
    active: bool = True
    in_company: bool = True


@dataclass(frozen=True)
class Tax:
    id: int
    name: str
    percent: Decimal | None
    """None where the tax is not a percentage of its base."""
    sale: bool = True
    ppn: bool = False
    luxury: bool | None = False
    """Whether it is for luxury goods. None where the chart does not say."""
    shares: tuple[Decimal, ...] = (Decimal(1),)
    """The parts that it is booked in. A Pemungut tax has 1 and -1."""
    on_payment: bool = False
    ppnbm: bool = False


@dataclass(frozen=True)
class StoredLine:
    """`amount` is in the line's currency and the rest in the company's. Debits are positive."""

    role: str
    """Odoo's `display_type`: `product`, `tax`, `payment_term` and others."""
    account: Account | None
    debit: Decimal
    credit: Decimal
    balance: Decimal
    amount: Decimal
    partner: Partner | None = None
    taxes: tuple[Tax, ...] = ()
    """The taxes that this line is a base of."""
    tax: Tax | None = None
    """The tax that this line books, and its `share` of it."""
    share: Decimal = Decimal(1)
    plug: bool = False
    foreign: str = ""
    """The code of the line's currency, where that is not the company's."""


@dataclass(frozen=True)
class Entry:
    """An invoice, bill, credit note or journal entry. Sections and notes are not among its lines."""

    name: str
    type: str
    """Odoo's `move_type`."""
    state: str
    date: datetime.date
    """The accounting date."""
    lines: tuple[StoredLine, ...]
    untaxed: Decimal
    tax: Decimal
    total: Decimal
    partner: Partner | None = None
    invoice_date: datetime.date | None = None
    due_date: datetime.date | None = None
    reference: str = ""
    currency: Currency = Currency()
    company_currency: Currency = Currency()
    exchange_rate: Decimal = Decimal(1)
    """The price of one unit of `currency`."""
    awaiting_approval: bool = False
    signed_total: Decimal | None = None
    """The total that reports show: in the company's currency, and negative for money going out."""
    transaction_code: str = ""
    """e-Faktur's, where that is installed."""

    @property
    def is_invoice(self) -> bool:
        return self.type != "entry"

    @property
    def is_sale(self) -> bool:
        return self.type.startswith("out_")

    @property
    def is_foreign(self) -> bool:
        return self.currency != self.company_currency

    @property
    def tax_date(self) -> datetime.date:
        return self.invoice_date or self.date

    @property
    def sign(self) -> int:
        """Turns the amount of a product or tax line into the figure that the document prints."""
        return -1 if self.type in ("out_invoice", "out_receipt", "in_refund") else 1

    @property
    def ppn(self) -> Decimal:
        """In `currency`. It counts PPN that the buyer remits, and the part that a buyer may not credit."""
        lines = [
            line
            for line in self.lines
            if (line.tax and line.tax.ppn and line.share > 0) or line.role == "non_deductible_tax"
        ]
        if self.is_invoice:
            return sum((self.sign * line.amount for line in lines), ZERO)
        return abs(sum((line.balance for line in lines), ZERO))
