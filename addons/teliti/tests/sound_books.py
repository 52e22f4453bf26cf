"""Books with nothing wrong in them, made through Odoo's own ORM. The benchmark multiplies them."""

import datetime
import random

from odoo import Command

FIRST_DAY = datetime.date(2025, 4, 1)
KINDS = ("out_invoice", "in_invoice", "out_invoice", "in_invoice", "out_receipt")
TAXES = {
    "out": ("tax_ST4", "tax_ST4", "tax_ST4", "tax_ST2", "tax_ST5"),
    "in": ("tax_PT4", "tax_PT4", "tax_PT2", "tax_PT7"),
}
CODES = {"tax_ST4": "04", "tax_ST2": "08", "tax_ST5": "02"}


def make_sound_books(env, documents, seed):
    """Invoices and bills with discounts, prices including PPN, dollars, credit notes and payments, and some entries."""
    books = _Books(env, random.Random(seed))
    for number in range(documents):
        env.company.tax_calculation_rounding_method = ("round_globally", "round_per_line")[number * 2 // documents]
        move = books.document(number)
        if number % 4 == 1 and move.move_type != "out_receipt":
            books.credit(move, whole=number % 8 == 1)
        elif number % 3 == 0:
            books.pay(move)
        if number % 5 == 0:
            books.entry(move.date)
        env.flush_all()


class _Books:
    def __init__(self, env, dice):
        self.env, self.dice, self.ref = env, dice, env["account.chart.template"].ref
        self.partners = env["res.partner"].create([{"name": f"PT Sehat {n}", "is_company": True} for n in range(6)])
        self.usd = env.ref("base.USD")
        self.usd.active = True
        days = (FIRST_DAY + datetime.timedelta(offset) for offset in range(0, 300, 20))
        env["res.currency.rate"].create(
            [{"name": day, "currency_id": self.usd.id, "rate": 1 / dice.uniform(15_500, 16_900)} for day in days]
        )
        self.including = {
            name: self.ref(name).copy({"name": f"{name} included", "price_include_override": "tax_included"})
            for name in ("tax_ST4", "tax_PT4")
        }

    def document(self, number):
        dice, kind, foreign = self.dice, KINDS[number % len(KINDS)], number % 7 == 3
        name = dice.choice(TAXES[kind.split("_")[0]])
        tax = self.including.get(name, self.ref(name)) if number % 3 == 2 else self.ref(name)
        lines = [
            {
                "name": "Barang",
                "quantity": dice.choice((1, 3, 7, 2.5)),
                "price_unit": round(dice.uniform(3, 900) * (1 if foreign else 5_000), 2),
                "discount": dice.choice((0, 0, 5, 12.5)),
                "tax_ids": [Command.set(tax.ids)],
            }
            for _line in range(dice.randint(1, 5))
        ]
        if number % 6 == 0:
            lines.append({**lines[0], "name": "Potongan", "price_unit": -lines[0]["price_unit"] / 10})
            lines.insert(0, {"name": "Bagian", "display_type": "line_section"})
        values = {
            "move_type": kind,
            "partner_id": dice.choice(self.partners).id,
            "invoice_date": FIRST_DAY + datetime.timedelta(dice.randrange(240)),
            "ref": f"REF-{number + 1}",
            "currency_id": (self.usd if foreign else self.env.company.currency_id).id,
            "invoice_line_ids": [Command.create(line) for line in lines],
        }
        if name in CODES and "l10n_id_kode_transaksi" in self.env["account.move"]._fields:
            values["l10n_id_kode_transaksi"] = CODES[name]
        move = self.env["account.move"].create(values)
        move.action_post()
        return move

    def credit(self, move, whole):
        note = move._reverse_moves([{"invoice_date": move.invoice_date + datetime.timedelta(9)}])
        if not whole:
            for line in note.invoice_line_ids:
                line.quantity /= 2
        note.action_post()

    def pay(self, move):
        """A month later, so that dollars make an exchange difference."""
        wizard = self.env["account.payment.register"].with_context(active_model=move._name, active_ids=move.ids)
        wizard.create({"payment_date": move.invoice_date + datetime.timedelta(30)}).action_create_payments()

    def entry(self, day):
        amount, journal = self.dice.randrange(10_000, 9_000_000), self.env["account.journal"]
        cash = journal.search([("type", "=", "bank"), ("company_id", "=", self.env.company.id)], limit=1)
        sides = ((self.env.company.expense_account_id, amount), (cash.default_account_id, -amount))
        lines = [Command.create({"account_id": account.id, "balance": balance}) for account, balance in sides]
        self.env["account.move"].create({"date": day, "line_ids": lines}).action_post()
