"""PPN on lines, whether for a plain answer or for a document."""

import datetime
from collections.abc import Sequence

from teliti_agent.accounting import ppn
from teliti_agent.accounting.records import Line, Ppn
from teliti_verifiers.ledger.asked import AskedLine, Calculation

from .desk import Desk
from .periods import checked_date


def calculate_ppn(desk: Desk, lines: Sequence[Line], date: datetime.date | None, end_consumer: bool | None) -> Ppn:
    check_size(desk, lines)
    date = checked_date(desk, date or desk.today)
    if end_consumer is None:
        end_consumer = ask_end_consumer(desk, lines, date)
    result = ppn.calculate_ppn(lines, date, end_consumer)
    figures = result.model_dump(exclude={"date"})
    desk.work.calculations.append(Calculation(as_asked(lines), date, end_consumer, **figures))
    return result


def as_asked(lines: Sequence[Line]) -> tuple[AskedLine, ...]:
    return tuple(AskedLine(**line.model_dump(exclude={"description"})) for line in lines)


def check_size(desk: Desk, lines: Sequence[Line]) -> None:
    if ppn.is_too_large(lines):
        desk.refuse(
            "The lines come to ten trillion or more, which Odoo cannot hold to the sen.",
            "Jumlahnya sepuluh triliun atau lebih, yang tidak dapat disimpan Odoo dengan tepat.",
        )


def ask_end_consumer(desk: Desk, lines: Sequence[Line], date: datetime.date) -> bool:
    return ppn.depends_on_buyer(lines, date) and desk.choose(
        "In January 2025, luxury goods carried less PPN for end consumers. Is the buyer an end consumer?",
        "Pada Januari 2025, PPN barang mewah lebih rendah untuk konsumen akhir. Apakah pembelinya konsumen akhir?",
        {desk.say("Yes", "Ya"): True, desk.say("No", "Bukan"): False},
    )
