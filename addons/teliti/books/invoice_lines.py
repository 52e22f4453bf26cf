"""A request's lines as Odoo's, so that each comes to its price before PPN."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from odoo import Command, models

from teliti_agent.accounting import ppn
from teliti_agent.accounting.records import Line
from teliti_verifiers.ledger.asked import AskedInvoice

from .accounts import account_by_code
from .desk import Desk
from .taxes import choose_tax, confirm_fiscal_position


def line_values(
    desk: Desk, lines: Sequence[Line], asked: AskedInvoice, partner: models.Model, unit: Decimal
) -> list[dict[str, Any]]:
    percents = [
        rate.effective if (rate := ppn.rate_of(line, asked.date, asked.end_consumer)) else None for line in lines
    ]
    taxes = {
        percent: choose_tax(desk, "sale" if asked.type == "out_invoice" else "purchase", percent)
        for percent in dict.fromkeys(percents)
        if percent
    }
    no_tax = desk.env["account.tax"]
    confirm_fiscal_position(desk, partner, no_tax.union(*taxes.values()))
    bases = ppn.line_bases(lines, asked.date, asked.end_consumer, unit)
    return [
        _values(desk, line, base, taxes[percent] if percent else no_tax, unit)
        for line, base, percent in zip(lines, bases, percents, strict=True)
    ]


def _values(desk: Desk, line: Line, base: Decimal, tax: models.Model, unit: Decimal) -> dict[str, Any]:
    if tax.price_include:
        price = line.price if line.ppn == "included" else line.price * (1 + Decimal(str(tax.amount)) / 100)
    else:
        price = ppn.unit_price(line, base, unit) if line.ppn == "included" else line.price
    figures = {"price_unit": price, "quantity": line.quantity, "discount": line.discount}
    name = line.description
    if not all(_holds(desk, field, figure) for field, figure in figures.items()):
        amount = ppn.stated(line.model_copy(update={"price": price}))
        figures = {"price_unit": amount, "quantity": Decimal(1), "discount": Decimal(0)}
        name = f"{name} ({_arithmetic(line)})".strip()
        desk.note(
            f"Odoo keeps too few decimals for {_arithmetic(line)}, so that line is one unit at its whole amount.",
            f"Desimal Odoo tidak cukup untuk {_arithmetic(line)}, jadi baris itu dicatat satu unit senilai jumlahnya.",
        )
    values = {field: float(figure) for field, figure in figures.items()}
    account = {} if line.account is None else {"account_id": account_by_code(desk, line.account).id}
    return {"name": name, "tax_ids": [Command.set(tax.ids)], **values, **account}


def _holds(desk: Desk, field: str, figure: Decimal) -> bool:
    """Odoo would round a quantity of 0.125 to 0.13, and charge for that."""
    digits = desk.env["account.move.line"]._fields[field].get_digits(desk.env)
    return not digits or figure == round(figure, digits[1])


def _arithmetic(line: Line) -> str:
    quantity, price, discount = (
        f"{figure.normalize():f}"[:24] for figure in (line.quantity, line.price, line.discount)
    )
    return f"{quantity} × {price}" + (f" - {discount}%" if line.discount else "")
