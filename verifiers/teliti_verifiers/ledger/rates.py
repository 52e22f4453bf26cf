"""The PPN rate by date. No tax adviser has reviewed this table."""

import datetime
from dataclasses import dataclass
from decimal import Decimal

# PER-11/PJ/2025 rounds half up to whole rupiah. The rules before it dropped the fraction.
HALF_UP_FROM = datetime.date(2025, 5, 22)
# PMK 131/2024 parted ordinary from luxury goods.
NILAI_LAIN_FROM = datetime.date(2025, 1, 1)


@dataclass(frozen=True)
class Rate:
    """`percent` applies to the DPP, which is `twelfths` / 12 of the price."""

    percent: Decimal
    twelfths: int = 12

    @property
    def effective(self) -> Decimal:
        """In percent of the price."""
        return self.percent * self.twelfths / 12


@dataclass(frozen=True)
class Period:
    start: datetime.date
    ordinary: Rate
    luxury: Rate
    luxury_to_end_consumer: Rate


_TEN, _ELEVEN, _TWELVE, _NILAI_LAIN = Rate(Decimal(10)), Rate(Decimal(11)), Rate(Decimal(12)), Rate(Decimal(12), 11)

PERIODS = (
    Period(datetime.date.min, _TEN, _TEN, _TEN),
    Period(datetime.date(2022, 4, 1), _ELEVEN, _ELEVEN, _ELEVEN),
    Period(NILAI_LAIN_FROM, _NILAI_LAIN, _TWELVE, _NILAI_LAIN),
    Period(datetime.date(2025, 2, 1), _NILAI_LAIN, _TWELVE, _TWELVE),
)


def period_of(date: datetime.date) -> Period:
    return next(period for period in reversed(PERIODS) if period.start <= date)


def rate_on(date: datetime.date, luxury: bool = False, end_consumer: bool = False) -> Rate:
    period = period_of(date)
    if not luxury:
        return period.ordinary
    return period.luxury_to_end_consumer if end_consumer else period.luxury
