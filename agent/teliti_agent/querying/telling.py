"""An answer in words: the figure, how the question was read, and the rows. It is told from the query that ran."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from teliti_agent.accounting.amounts import figure, money
from teliti_agent.accounting.dates import Period, spell_date, spell_month
from teliti_agent.accounting.periods import spell_span
from teliti_agent.language import Language, say
from teliti_agent.querying.query import Answer, Filter, Interval, Query
from teliti_agent.querying.schema import Source

TOLD_ROWS = 50
_ROLES = {
    "partner": ("Partner", "Rekanan"),
    "total": ("Amount with PPN", "Nilai termasuk PPN"),
    "untaxed": ("Amount before PPN", "Nilai sebelum PPN"),
    "residual": ("Amount unpaid", "Sisa belum dibayar"),
    "due": ("Due date", "Jatuh tempo"),
    "balance": ("Amount", "Nilai"),
}
_STATUS = {
    "posted": ("posted only", "hanya yang sudah diposting"),
    "draft": ("drafts only", "hanya draft"),
    "posted_or_draft": ("posted and drafts", "yang diposting dan draft"),
    "cancelled": ("cancelled only", "hanya yang dibatalkan"),
    "any": ("in any status", "status apa pun"),
}
_OPERATORS = {
    **dict.fromkeys(("=", "in"), ("is", "adalah")),
    **dict.fromkeys(("!=", "not in"), ("is not", "bukan")),
    **{">": ("above", "di atas"), "<": ("below", "di bawah"), ">=": ("at least", "minimal")},
    **{"<=": ("at most", "maksimal"), "contains": ("contains", "memuat")},
}
_ON_DATES = {">": ("after", "setelah"), "<": ("before", "sebelum"), ">=": ("from", "sejak"), "<=": ("up to", "sampai")}
_INTERVALS = {"day": "Hari", "week": "Minggu", "month": "Bulan", "quarter": "Kuartal", "year": "Tahun"}
_AGGREGATES = {"sum": ("sum", "total"), "count": ("count", "banyaknya"), "average": ("average", "rata-rata")}


@dataclass(frozen=True)
class Teller:
    query: Query
    source: Source
    language: Language
    currency: str | None
    names: Mapping[tuple[str, int], str]
    """Of the records that the filters name, by field and id."""

    def label(self, name: str) -> str:
        role = self.source.role(name)
        if name.endswith("_signed") and role == "amount":
            role = "balance"
        return self._say(*_ROLES[role]) if role in _ROLES else self.source.columns[name].labels[0]

    def group_label(self) -> str:
        interval = self.query.interval
        return self._say(interval.title(), _INTERVALS[interval]) if interval else self.label(self.query.group or "")

    def figure_label(self) -> str:
        if self.query.aggregate == "count":
            return self._say("Count", "Banyaknya")
        return self.label(self.query.measure or self.source.amount or "")

    def period(self, first: datetime.date, interval: Interval) -> str:
        if interval in ("day", "week"):
            return spell_date(first, self.language)
        names = {"month": spell_month(first, self.language), "quarter": f"Q{(first.month + 2) // 3} {first.year}"}
        return names.get(interval, str(first.year))

    def summary(self, answer: Answer, total: float | None, notes: Sequence[str]) -> str:
        """`total` is the sum over all the records that fit."""
        reading = self._say("Read as: ", "Dibaca sebagai: ") + "; ".join(self._reading()) + "."
        rows = [
            " | ".join(self._cell(cell, heading.type) for cell, heading in zip(row.cells, answer.headings, strict=True))
            for row in answer.rows[:TOLD_ROWS]
        ]
        if (more := len(answer.rows) - len(rows)) > 0:
            rows.append(self._say(f"And {more} more, in the table.", f"Dan {more} lagi, di tabel."))
        opening = "\n".join([f"{self.source.name}: {self._headline(answer, total)}.", reading, *notes])
        table = [" | ".join(heading.label for heading in answer.headings), *rows]
        return f"{opening}\n\n" + "\n".join(table) if rows and (self.query.group or self._is_list) else opening

    @property
    def _is_list(self) -> bool:
        return self.query.aggregate == "list"

    def _headline(self, answer: Answer, total: float | None) -> str:
        query, count = self.query, self._cell(answer.count, "number")
        counting = query.aggregate == "count" or query.across == "count"
        value = self._cell(answer.value, "number" if counting else "money")
        if not answer.count or ((query.group or self._is_list) and not answer.rows):
            return self._say("nothing fits", "tidak ada yang cocok") + ("" if answer.value is None else f" ({value})")
        if query.across:
            each = self.group_label().lower()
            if query.across == "count":
                return f"{value} ({each})"
            over = self._say(f"over the {answer.found} that have any", f"dari {answer.found} yang ada datanya")
            return self._say(f"{value} per {each} on average, {over}", f"rata-rata {value} per {each}, {over}")
        if query.group or self._is_list:
            if len(answer.rows) == 1 and answer.value is not None:
                return f"{answer.rows[0].cells[0]}, {value}"
            shown = str(answer.found)
            if query.limit and query.limit < answer.found:
                shown = self._say(f"{query.limit} of {answer.found}", f"{query.limit} dari {answer.found}")
            shown += self._say(" rows" if shown != "1" else " row", " baris")
            return shown if answer.value is None else shown + self._say(", in all ", ", totalnya ") + value
        if counting:
            amount = self._cell(total, "money")
            return value if total is None else value + self._say(", worth ", ", senilai ") + amount
        return value + self._say(f", from {count} record" + "s" * (answer.count != 1), f", dari {count} catatan")

    def _reading(self) -> Iterator[str]:
        query, measure = self.query, self.query.measure or self.source.amount
        what = self._say(*_AGGREGATES.get(query.aggregate, ("list", "daftar")))
        yield f"{what}, {_small(self.label(measure))}" if measure and query.aggregate != "count" else what
        if self.source.note:
            yield self.source.note
        if self.source.state:
            yield self._say(*_STATUS[query.status])
        for name in dict.fromkeys(each.field for each in query.filters):
            yield self._conditions(name, [each for each in query.filters if each.field == name])
        if self.source.date and all(self.source.columns[each.field].type != "date" for each in query.filters):
            yield self._say("all dates", "semua tanggal")
        if query.group:
            yield f"per {_small(self.group_label())}"
        for bound in query.having:
            amount = self._cell(bound.value, "number" if query.aggregate == "count" else "money")
            yield f"{self._say('each', 'masing-masing')} {self._say(*_OPERATORS[bound.operator])} {amount}"
        if query.order:
            yield self._order()

    def _order(self) -> str:
        by, rising = self.query.order_by, self.query.order == "ascending"
        first = ("smallest first", "dari yang terkecil") if rising else ("largest first", "dari yang terbesar")
        if by and self.source.columns[by].type == "date":
            first = ("earliest first", "dari yang terawal") if rising else ("latest first", "dari yang terbaru")
        return self._say(*first) + (f" ({_small(self.label(by))})" if by else "")

    def _conditions(self, name: str, filters: list[Filter]) -> str:
        label, ends = _small(self.label(name)), {each.operator: each.value for each in filters}
        is_date = self.source.columns[name].type == "date"
        if is_date and len(filters) == 2 and set(ends) == {">=", "<="}:
            first, last = (datetime.date.fromisoformat(str(ends[end])) for end in (">=", "<="))
            return f"{label} {spell_span(Period(first, last), self.language)}"
        if self.source.role(name) == "residual" and len(filters) == 1 and ends.get("!=") == 0:
            return self._say("not fully paid", "belum lunas")
        words = _OPERATORS | (_ON_DATES if is_date else {})
        return f"{label} " + ", ".join(f"{self._say(*words[each.operator])} {self._values(each)}" for each in filters)

    def _values(self, condition: Filter) -> str:
        column, told = self.source.columns[condition.field], []
        for value in condition.value if isinstance(condition.value, list) else [condition.value]:
            if isinstance(value, bool):
                no = ("no", "tidak") if column.type == "flag" else ("empty", "kosong")
                told.append(self._say("yes", "ya") if value else self._say(*no))
            elif column.type == "link" and isinstance(value, int):
                told.append(self.names[column.name, value])
            else:
                told.append(column.choices[str(value)][0] if column.choices else self._cell(value, column.type))
        return self._say(" or ", " atau ").join(told)

    def _cell(self, value: str | float | None, kind: str) -> str:
        if value is None:
            return "-"
        if isinstance(value, str):
            return spell_date(datetime.date.fromisoformat(value), self.language) if kind == "date" else value
        amount = Decimal(str(value))
        return money(amount, self.currency) if kind == "money" and self.currency else figure(amount, self.language)

    def _say(self, english: str, indonesian: str) -> str:
        return say(self.language, english, indonesian)


def _small(label: str) -> str:
    return " ".join(word if word.isupper() else word.lower() for word in label.split())
