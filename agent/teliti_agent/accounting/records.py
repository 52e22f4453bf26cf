"""What the accounting tools take and give."""

import datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

# Odoo keeps amounts as floats, which hold a sen exactly only up to about here.
LARGEST = Decimal(10**13)
MOST_LINES = 200

Amount = Annotated[Decimal, Field(gt=-LARGEST, lt=LARGEST)]
Text = Annotated[str, Field(max_length=500, pattern=r"^[^\x00]*$")]
Treatment = Literal["excluded", "included", "none"]
Kind = Literal["invoice", "bill", "entry", "other"]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Line(Record):
    description: Text = ""
    price: Amount = Field(description="The price of one unit. Negative for a discount given as an amount.")
    quantity: Amount = Field(default=Decimal(1), gt=0)
    discount: Decimal = Field(default=Decimal(0), ge=0, le=100, description="In percent.")
    ppn: Treatment = Field(
        default="excluded", description="Whether the price excludes PPN, includes it, or carries none."
    )
    luxury: bool = False
    account: Text | None = Field(default=None, description="An account's code. Without it, Odoo's default applies.")


class EntryLine(Record):
    account: Text = Field(description="An account's code.")
    debit: Amount = Field(default=Decimal(0), ge=0)
    credit: Amount = Field(default=Decimal(0), ge=0)
    partner_id: int | None = None


class Ppn(Record):
    base: Decimal = Field(description="The price before PPN.")
    dpp: Decimal = Field(description="What the rate applies to: the base, or 11/12 of it (DPP nilai lain).")
    rate: Decimal = Field(description="The statutory rate on `dpp`, in percent.")
    ppn: Decimal
    total: Decimal
    whole_ppn: Decimal = Field(description="PPN in whole rupiah, by the rounding rule of that date.")
    date: datetime.date


class Match(Record):
    """`label` tells it from every other match. `code` is an account's."""

    id: int
    name: str
    label: str
    code: str = ""


class Matches(Record):
    """`sure` is set only where the words name one record beyond doubt. `candidates` has the nearest first."""

    sure: Match | None = None
    candidates: tuple[Match, ...] = ()


class JournalLine(Record):
    account: str
    account_name: str
    label: str
    debit: Decimal
    credit: Decimal


class Document(Record):
    """Amounts are in `currency`, and journal lines in `company_currency`. `label` tells it from other documents."""

    id: int
    kind: Kind
    label: str
    state: Literal["draft", "posted", "cancel"]
    partner: str
    partner_id: int | None = None
    date: datetime.date | None
    reference: str
    currency: str
    company_currency: str
    base: Decimal
    ppn: Decimal = Field(description="PPN alone, without other taxes.")
    total: Decimal
    lines: tuple[JournalLine, ...]
    awaiting_approval: bool = False
    notes: tuple[str, ...] = Field(default=(), description="What the tool assumed or warns of, in the run's language.")
