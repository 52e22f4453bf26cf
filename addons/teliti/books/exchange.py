"""Currencies and their rates. Where a rate is missing, Odoo would silently take a later one, or 1."""

import datetime
from decimal import Decimal

from odoo import models

from teliti_agent.accounting.amounts import parse_amount
from teliti_agent.questions import Question
from teliti_agent.rules import Refusal

from .desk import Desk

LOWEST_RATE, HIGHEST_RATE = Decimal("0.000001"), Decimal(10**7)
TRIES = 3


def currency_named(desk: Desk, code: str | None) -> models.Model:
    if code is None:
        return desk.env.company.currency_id
    currency = desk.env["res.currency"].with_context(active_test=False).search([("name", "=", code.upper())])
    if not currency:
        desk.refuse(f"Odoo has no currency {code}.", f"Odoo tidak mengenal mata uang {code}.")
    if not currency.active:
        desk.note(
            f"{currency.name} is not active in Odoo. It has to be activated before this can be posted.",
            f"{currency.name} belum aktif di Odoo. Aktifkan dulu sebelum dokumen ini diposting.",
        )
    return currency.with_env(desk.env)


def rate_for(desk: Desk, currency: models.Model, date: datetime.date, given: Decimal | None) -> Decimal:
    """The price of one unit of `currency`, in the company's."""
    company = desk.env.company
    if currency == company.currency_id:
        if given not in (None, 1):
            desk.refuse("An exchange rate needs a foreign currency.", "Kurs hanya berlaku untuk mata uang asing.")
        return Decimal(1)
    if given is not None and not _is_usable(given, company):
        desk.refuse(f"{given} cannot be the rate of {currency.name}.", f"{given} tidak mungkin kurs {currency.name}.")
    since = None if given else rate_date(company, currency, date)
    rate = rate_on_record(company, currency, date) if since else given or ask_rate(desk, company, currency, date)
    note_rate(desk, company, currency, rate, since)
    return rate


def rate_date(company: models.Model, currency: models.Model, date: datetime.date) -> datetime.date | None:
    """The date of the rate that applies, where Odoo has one."""
    rates = company.env["res.currency.rate"]
    ours = [("company_id", "in", (False, company.root_id.id))]

    def latest(of: models.Model) -> datetime.date | None:
        domain = [*ours, ("currency_id", "=", of.id), ("name", "<=", date)]
        return rates.search(domain, order="company_id.id, name desc", limit=1).name or None

    # The company's own currency needs no rate, but if it has any, Odoo divides by it.
    home = company.currency_id
    if not latest(home) and rates.search_count([*ours, ("currency_id", "=", home.id), ("rate", "!=", 1)], limit=1):
        return None
    return latest(currency) if _is_usable(rate_on_record(company, currency, date), company) else None


def ask_rate(desk: Desk, company: models.Model, currency: models.Model, date: datetime.date) -> Decimal:
    code, home, day = currency.name, company.currency_id.name, desk.day(date)
    question = text = desk.say(
        f"Odoo has no {code} rate for {day}. How many {home} is 1 {code}?",
        f"Odoo tidak punya kurs {code} untuk {day}. Berapa {home} untuk 1 {code}?",
    )
    for count in range(2, TRIES + 2):
        rate = parse_amount(desk.ask(Question(text)), desk.language)
        if rate is not None and _is_usable(rate, company):
            return rate
        text = question + desk.say(
            f" Type one number, such as 16250 (try {count} of {TRIES}).",
            f" Ketik satu angka, misalnya 16250 (percobaan {count} dari {TRIES}).",
        )
    raise Refusal(
        desk.say(
            f"I have no usable {code} rate, so nothing was booked.", f"Tanpa kurs {code}, tidak ada yang dibukukan."
        )
    )


def note_rate(
    desk: Desk, company: models.Model, currency: models.Model, rate: Decimal, since: datetime.date | None = None
) -> None:
    price = f"1 {currency.name} = {desk.money(rate, company.currency_id)}"
    if since:
        desk.note(f"{price}, Odoo's rate of {desk.day(since)}.", f"{price}, kurs Odoo tanggal {desk.day(since)}.")
    else:
        desk.note(f"{price}, as you gave it.", f"{price}, sesuai yang Anda berikan.")


def rate_on_record(company: models.Model, currency: models.Model, date: datetime.date) -> Decimal:
    return Decimal(str(currency._get_conversion_rate(currency, company.currency_id, company, date)))


def _is_usable(rate: Decimal, company: models.Model) -> bool:
    return LOWEST_RATE <= rate <= HIGHEST_RATE and (rate != 1 or company.currency_id.name != "IDR")
