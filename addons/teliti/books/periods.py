"""A document's date. Odoo would post a document of a locked period on another day, without a word."""

import datetime

from odoo import models

from .desk import Desk

# PPN began in 1985. A year outside these is a slip of the keys.
YEARS = range(1985, 2100)


def checked_date(desk: Desk, date: datetime.date) -> datetime.date:
    if date.year not in YEARS:
        span = f"{YEARS[0]}–{YEARS[-1]}"
        desk.refuse(f"The date {date} is outside the years {span}.", f"Tanggal {date} di luar tahun {span}.")
    return date


def document_date(desk: Desk, date: datetime.date | None) -> datetime.date:
    if date:
        return checked_date(desk, date)
    day = desk.day(desk.today)
    desk.note(
        f"No date was given, so it is dated today, {day}.", f"Tanggal tidak disebut, jadi dipakai hari ini, {day}."
    )
    return desk.today


def open_date(desk: Desk, company: models.Model, date: datetime.date, journal_type: str, taxed: bool) -> datetime.date:
    """The accounting date: `date` itself or, if the user agrees, the first day after the locks."""
    sale, purchase = journal_type == "sale", journal_type == "purchase"
    locks = company._get_lock_date_violations(date, sale=sale, purchase=purchase, tax=taxed)
    if not locks:
        return date
    last_locked: datetime.date = max(locked for locked, _field in locks)
    first_open = last_locked + datetime.timedelta(days=1)
    asked, until, moved = (desk.day(day) for day in (date, last_locked, first_open))
    desk.choose(
        f"The books are locked up to {until}, so nothing can be booked on {asked}.",
        f"Pembukuan terkunci sampai {until}, jadi tidak ada yang bisa dibukukan pada {asked}.",
        {desk.say(f"Book it on {moved}", f"Bukukan pada {moved}"): True},
    )
    desk.note(
        f"Its accounting date is {moved}, because {asked} is locked.",
        f"Tanggal akuntansinya {moved}, karena {asked} sudah terkunci.",
    )
    return first_open
