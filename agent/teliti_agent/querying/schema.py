"""What may be asked about: the sources that an administrator allows, as the user who asks sees them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Type = Literal["money", "number", "date", "text", "choice", "link", "flag"]

# What Odoo's models call the fields that questions mean without naming them. The first that a source allows counts.
ROLES = {
    "partner": ("commercial_partner_id", "partner_id"),
    "account": ("account_id",),
    "due": ("invoice_date_due", "date_maturity", "date_deadline"),
    "total": ("amount_total_signed", "amount_total"),
    "untaxed": ("amount_untaxed_signed", "amount_untaxed"),
    "residual": ("amount_residual_signed", "amount_residual"),
    "settlement": ("payment_state",),
    "party": ("partner_type",),
    "balance": ("balance",),
    "debit": ("debit",),
    "credit": ("credit",),
}


@dataclass(frozen=True)
class Column:
    name: str
    type: Type
    labels: tuple[str, ...]
    """The first is in the run's language."""
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The labels of each value."""


@dataclass(frozen=True)
class Source:
    code: str
    name: str
    columns: Mapping[str, Column]
    words: tuple[str, ...] = ()
    note: str = ""
    date: str | None = None
    amount: str | None = None
    state: str | None = None

    def field(self, role: str) -> str | None:
        own = {"date": self.date, "amount": self.amount, "state": self.state}
        return own[role] if role in own else next((name for name in ROLES[role] if name in self.columns), None)

    def role(self, name: str | None) -> str | None:
        return next((role for role in ("date", "state", *ROLES, "amount") if name and self.field(role) == name), None)


@dataclass(frozen=True)
class Account:
    names: tuple[str, ...]
    group: str
    """Odoo's: asset, liability, equity, income or expense."""


@dataclass(frozen=True)
class Catalogue:
    sources: Mapping[str, Source]
    accounts: Mapping[int, Account] = field(default_factory=dict)
