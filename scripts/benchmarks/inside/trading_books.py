"""Runs inside Odoo: fourteen months of a small trader's books, seeded, and dated relative to today."""

import random
from datetime import date, timedelta
from itertools import cycle
from typing import Any, NamedTuple

from dateutil.relativedelta import relativedelta
from odoo import Command, fields

MONTHS, SEED = 14, 7
CUSTOMERS = (
    "PT Arunika Boga",
    "CV Bentala Karya",
    "PT Cakrawangsa Niaga",
    "Toko Dahayu",
    "PT Ekawira Teknik",
    "UD Gemintang",
    "Hotel Himawari",
    "PT Jenggala Farma",
    "Koperasi Kirana Tani",
    "CV Lembayung Grafika",
    "Marlowe Trading Ltd",
    "PT Nirwasita Retail",
)
LANDLORD, UTILITY = "PT Oryza Properti", "PT Pijar Dayatama"
# Each vendor's expense account, and the range of a line in thousands of rupiah.
VENDORS = {
    LANDLORD: ("65110040", 6_000, 7_500),
    UTILITY: ("63110080", 1_200, 3_400),
    "PT Rajendra Pangan": ("51000010", 9_000, 32_000),
    "CV Saujana Kemasan": ("51000020", 4_000, 18_000),
    "PT Tirtayasa Kargo": ("65110090", 700, 4_500),
    "Toko Ulam Sari": ("63110120", 300, 2_800),
    "Vantara Consulting": ("65110030", 5_000, 16_000),
    "Bengkel Wiradesa": ("66110020", 600, 3_900),
}
SALES = ("41000010", 1_500, 28_000)
WITHOUT_PPN = {"Marlowe Trading Ltd", UTILITY, "Toko Ulam Sari", "Bengkel Wiradesa"}
BANK, PETTY_CASH, RECEIVABLE = "11120001", "11110010", "11210010"


class Document(NamedTuple):
    partner: str
    day: date
    due: date
    paid: float = 0  # The share of the total.
    paid_on: date | None = None
    state: str = "posted"
    credited: float = 0  # The share of the first line that a credit note takes back.
    scale: int = 1


def trade(env: Any) -> date:
    """Makes the books, and returns the day that they take as today. Nothing is dated after it."""
    today, dice = fields.Date.context_today(env.user), random.Random(SEED)
    env = env(context={**env.context, "tracking_disable": True})
    accounts = {account.code: account.id for account in env["account.account"].search([])}
    partners = env["res.partner"].create(
        [{"name": name, "is_company": True, "customer_rank": 1} for name in CUSTOMERS]
        + [{"name": name, "is_company": True, "supplier_rank": 1} for name in VENDORS]
    )
    partners = {partner.name: partner.id for partner in partners}
    plan = sorted([*_monthly(today, dice), *_recent(today), *_unposted(today)], key=lambda each: each.day)
    values = [_values(env, each, number, partners, accounts, dice) for number, each in enumerate(plan, 1)]
    made = list(zip(plan, env["account.move"].create(values), strict=True))
    moves = env["account.move"]
    moves.union(*(move for each, move in made if each.state == "posted")).action_post()
    moves.union(*(move for each, move in made if each.state == "cancel")).button_cancel()
    _credit(env, [(each, move) for each, move in made if each.credited], today)
    _pay(env, [(each, move) for each, move in made if each.paid], accounts[BANK])
    _enter(env, today, partners, accounts)
    env.flush_all()
    return today


def _monthly(today: date, dice: random.Random) -> list[Document]:
    """Four invoices and three bills a month. The older ones are mostly paid."""
    customers, suppliers = cycle(CUSTOMERS), cycle(list(VENDORS)[2:])
    plan = []
    for back in reversed(range(MONTHS)):
        first = today + relativedelta(months=-back, day=1)
        days = min(today, first + relativedelta(day=31)).day
        regular = CUSTOMERS[0] if back % 2 == 0 else CUSTOMERS[2]
        names = [regular, next(customers), next(customers), dice.choice(CUSTOMERS), LANDLORD, UTILITY, next(suppliers)]
        for place, name in enumerate(names):
            day = first + timedelta(int(dice.random() * days))
            due = day + timedelta(dice.choice((14, 30, 30, 45)))
            paid = dice.choice((1, 1, 1, 1, 1, 1, 0.5, 0) if back > 2 else (1, 0.4, 0, 0))
            paid_on = min(today, day + timedelta(dice.randint(5, 40)))
            if place in (0, 4):  # So that money comes in and goes out in every month.
                paid, paid_on = 1, day
            credited = 0.25 if (place == 1 and back in (0, 1, 2, 5, 9)) or (place == 6 and back in (0, 1, 7)) else 0
            plan.append(Document(name, day, due, paid, paid_on, credited=credited))
    return plan


def _recent(today: date) -> list[Document]:
    """Documents on the edges of the periods that people ask about, whichever day today is."""
    monday = today - timedelta(today.weekday())

    def week(days: int) -> date:
        return monday + timedelta(days)

    def ago(days: int) -> date:
        return today - timedelta(days)

    return [
        Document("PT Ekawira Teknik", today, ago(-30), scale=4),
        Document("Toko Dahayu", ago(1), week(13)),
        Document("Hotel Himawari", monday, week(7), 0.3, today),
        Document("UD Gemintang", week(-4), week(6)),
        Document("PT Jenggala Farma", week(-20), today, 0.5, week(-3), scale=2),
        Document("CV Bentala Karya", ago(75), ago(45), 0.25, ago(50)),
        Document("Hotel Himawari", ago(130), ago(100)),
        Document("CV Lembayung Grafika", week(-18), week(9), 1, week(-2)),
        Document("PT Rajendra Pangan", week(-24), week(6), 0.5, week(-5), scale=2),
        Document("PT Tirtayasa Kargo", week(-14), monday),
        Document("Toko Ulam Sari", week(-10), week(3), 1, week(-1)),
        Document("CV Saujana Kemasan", week(-6), week(7)),
        Document("Vantara Consulting", monday, week(11)),
        Document("PT Rajendra Pangan", today, ago(-45)),
        Document("CV Saujana Kemasan", ago(52), ago(22)),
    ]


def _unposted(today: date) -> list[Document]:
    return [
        Document(name, today - timedelta(age), today + timedelta(term - age), state=state)
        for name, age, term, state in (
            ("PT Arunika Boga", 0, 30, "draft"),
            ("Koperasi Kirana Tani", 6, 7, "draft"),
            ("PT Nirwasita Retail", 33, 14, "draft"),
            ("PT Rajendra Pangan", 2, 2, "draft"),
            ("Bengkel Wiradesa", 29, 14, "draft"),
            ("Toko Dahayu", 0, 14, "cancel"),
            ("PT Cakrawangsa Niaga", 40, 30, "cancel"),
            ("Vantara Consulting", 31, 30, "cancel"),
        )
    ]


def _values(
    env: Any, document: Document, number: int, partners: dict[str, int], accounts: dict[str, int], dice: random.Random
) -> dict[str, Any]:
    bought = document.partner in VENDORS
    code, low, high = VENDORS.get(document.partner, SALES)
    tax = env.company.account_purchase_tax_id if bought else env.company.account_sale_tax_id
    lines = [
        {
            "name": "Pembelian" if bought else "Barang dagangan",
            "account_id": accounts[code],
            "quantity": document.scale,
            "price_unit": dice.randint(low, high) * 1000,
            "tax_ids": [Command.set([] if document.partner in WITHOUT_PPN else tax.ids)],
        }
        for _line in range(1 if bought else dice.randint(1, 2))
    ]
    return {
        "move_type": "in_invoice" if bought else "out_invoice",
        "partner_id": partners[document.partner],
        "ref": f"N-{1000 + number}" if bought else False,
        "date": document.day,
        "invoice_date": document.day,
        "invoice_date_due": document.due,
        "invoice_payment_term_id": False,
        "invoice_line_ids": [Command.create(line) for line in lines],
    }


def _credit(env: Any, made: list[tuple[Document, Any]], today: date) -> None:
    """A credit note is set against its document, except where that is paid in full: then it stays open."""
    values = []
    for document, move in made:
        line, day = move.invoice_line_ids[0], min(today, document.day + relativedelta(day=31))
        returned = {
            "name": "Retur",
            "account_id": line.account_id.id,
            "price_unit": round(line.price_unit * document.credited, -3),
            "tax_ids": [Command.set(line.tax_ids.ids)],
        }
        values.append(
            {
                "move_type": move.move_type.replace("invoice", "refund"),
                "partner_id": move.partner_id.id,
                "date": day,
                "invoice_date": day,
                "invoice_date_due": today + timedelta(90) if document.paid == 1 else day,
                "invoice_payment_term_id": False,
                "invoice_line_ids": [Command.create(returned)],
            }
        )
    notes = env["account.move"].create(values)
    notes.action_post()
    for (document, move), note in zip(made, notes, strict=True):
        if document.paid < 1:
            _settle(move, note)


def _pay(env: Any, made: list[tuple[Document, Any]], bank: int) -> None:
    journal = env["account.journal"].search([("default_account_id", "=", bank)])
    # Straight to the bank's account, as these books have no statements.
    (journal.inbound_payment_method_line_ids | journal.outbound_payment_method_line_ids).payment_account_id = bank
    made = sorted(made, key=lambda pair: pair[0].paid_on)
    payments = env["account.payment"].create(
        [
            {
                "payment_type": "outbound" if document.partner in VENDORS else "inbound",
                "partner_type": "supplier" if document.partner in VENDORS else "customer",
                "partner_id": move.partner_id.id,
                "journal_id": journal.id,
                "date": document.paid_on,
                "amount": move.amount_total if document.paid == 1 else round(move.amount_total * document.paid, -3),
                "memo": move.name,
            }
            for document, move in made
        ]
    )
    payments.action_post()
    for (_document, move), payment in zip(made, payments, strict=True):
        _settle(move, payment.move_id)
        move.matched_payment_ids += payment


def _settle(move: Any, other: Any) -> None:
    lines = move.line_ids | other.line_ids
    lines.filtered(lambda line: line.account_type in ("asset_receivable", "liability_payable")).reconcile()


def _enter(env: Any, today: date, partners: dict[str, int], accounts: dict[str, int]) -> None:
    """Manual entries, so that neither expenses nor receivables can be read off the documents alone."""
    start, last_month, this_month = (today + relativedelta(months=-back, day=1) for back in (MONTHS - 1, 1, 0))
    entries = (
        (start, "Setoran modal", BANK, "31100020", 250_000_000, None),
        (start, "Saldo awal piutang", RECEIVABLE, "39000000", 8_640_000, "UD Gemintang"),
        (start, "Isi kas kecil", PETTY_CASH, BANK, 7_500_000, None),
        (last_month, "Gaji", "61100010", BANK, 31_450_000, None),
        (last_month, "Token listrik gudang", "63110080", PETTY_CASH, 503_500, None),
        (last_month, "Administrasi bank", "65110020", BANK, 87_500, None),
        (this_month, "Gaji", "61100010", BANK, 32_175_000, None),
        (this_month, "Bensin", "66110010", PETTY_CASH, 642_300, None),
        (today, "Pulsa, belum diperiksa", "63110060", PETTY_CASH, 275_000, None),
    )
    values = []
    for day, label, debit, credit, amount, partner in entries:
        shared = {"name": label, "partner_id": partners.get(partner, False), "date_maturity": partner and day}
        lines = [
            Command.create({**shared, "account_id": accounts[code], "balance": balance})
            for code, balance in ((debit, amount), (credit, -amount))
        ]
        values.append({"move_type": "entry", "date": day, "ref": label, "line_ids": lines})
    env["account.move"].create(values)[:-1].action_post()  # The last stays a draft.
