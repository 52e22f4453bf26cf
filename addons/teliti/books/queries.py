"""Run a query through the ORM, as the user, within limits on rows and time."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from odoo import models
from odoo.fields import Domain
from psycopg2.errors import QueryCanceled

from teliti_agent.querying import tally
from teliti_agent.querying.query import MOST_ROWS, Answer, Heading, Query, Row, View
from teliti_agent.querying.schema import Source
from teliti_agent.querying.tally import Part
from teliti_agent.querying.telling import Teller
from teliti_agent.querying.validation import checked_source

from .desk import Desk
from .selection import Selection, name_of

MOST_GROUPS = 100_000
STATEMENT_MILLISECONDS = 10_000
Table = tuple[list[Heading], list[Row], int, float | None]
"""With how many rows there are before the limit, and the answer's figure."""


def run_query(desk: Desk, query: Query) -> Answer:
    source = checked_source(query, desk.env["teliti.source"]._schemas(), desk.language)
    with _in_time(desk):
        return _Reading(desk, query, source).answer()


@contextmanager
def _in_time(desk: Desk) -> Iterator[None]:
    cursor, limit = desk.env.cr, "SELECT set_config('statement_timeout', %s, true)"
    cursor.execute("SHOW statement_timeout")
    before = cursor.fetchone()
    try:
        with cursor.savepoint():
            cursor.execute(limit, [str(STATEMENT_MILLISECONDS)])
            yield
            cursor.execute(limit, before)
    except QueryCanceled:
        desk.refuse(
            "That takes the database too long. Ask about a shorter period, or one partner.",
            "Pertanyaan itu terlalu lama bagi database. Tanyakan periode yang lebih pendek, atau satu rekanan.",
        )


class _Reading:
    def __init__(self, desk: Desk, query: Query, source: Source) -> None:
        self._desk, self._query, self._source = desk, query, source
        self._selection = Selection(desk, query, source)
        self._model, self._domain = self._selection.model, self._selection.domain
        self._measure = query.measure or source.amount
        self._sign = self._selection.sign(self._measure)
        self._teller = Teller(query, source, desk.language, self._selection.currency(), self._selection.names)
        self._shown, self._notes = self._domain, list[str]()

    def answer(self) -> Answer:
        query, ((_, whole),) = self._query, self._parts()
        if query.group:
            headings, rows, found, value = self._groups(whole)
        else:
            self._recount(whole, self._one_by_one() if whole.count <= MOST_ROWS else self._by_month())
            headings, rows, found, value = self._list(whole) if query.aggregate == "list" else self._figure(whole)
        if found > len(rows) and not query.limit:
            self._note(f"Only the first {len(rows)} rows are shown.", f"Hanya {len(rows)} baris pertama yang tampil.")
        group = query.group and query.group + (f":{query.interval}" if query.interval else "")
        measure = None if query.aggregate == "count" else self._measure
        answer = Answer(
            query=query,
            title=self._source.name,
            value=value,
            currency=self._teller.currency,
            count=whole.count,
            headings=tuple(headings),
            rows=tuple(rows),
            found=found,
            view=View(model=self._model._name, domain=list(self._shown), group=group, measure=measure),
        )
        summary = self._teller.summary(answer, whole.figure("sum") if self._measure else None, self._notes)
        return answer.model_copy(update={"summary": summary})

    def _parts(self, *by: str) -> list[tuple[Any, Part]]:
        sums = [f"{self._measure}:sum"] if self._measure else []
        rows = self._model._read_group(self._domain, by, ["__count", *sums], limit=MOST_GROUPS + 1)
        if len(rows) > MOST_GROUPS:
            self._desk.refuse(f"That makes over {MOST_GROUPS} groups.", f"Hasilnya lebih dari {MOST_GROUPS} kelompok.")
        return [(row[0], Part(row[len(by)], self._sign * (row[-1] or 0) if sums else 0)) for row in rows]

    def _one_by_one(self) -> list[Part]:
        records = self._model.search_fetch(self._domain, [self._measure or "id"], order="id")
        return [Part(1, self._sign * record[self._measure] if self._measure else 0) for record in records]

    def _by_month(self) -> list[Part]:
        return [part for _, part in self._parts(f"{self._source.date}:month" if self._source.date else "id")]

    def _recount(self, whole: Part, parts: list[Part]) -> None:
        check = tally.recount(whole, parts, self._desk.language)
        if check not in self._desk.work.checks:
            self._desk.work.checks.append(check)

    def _figure(self, whole: Part) -> Table:
        value = whole.figure(self._query.aggregate)
        return [self._figure_heading()], [Row(key=None, cells=(value,))], 1, value

    def _figure_heading(self) -> Heading:
        counting = self._query.aggregate == "count" or not self._measure
        kind = "number" if counting else self._source.columns[self._measure or ""].type
        return Heading(label=self._teller.figure_label(), type=kind)

    def _groups(self, whole: Part) -> Table:
        query, name = self._query, self._query.group or ""
        unit = {"week": ":day", None: ""}.get(query.interval, f":{query.interval}")
        values, shares = {}, defaultdict(list)
        for value, part in self._parts(name + unit):
            value = _first_day(value, query.interval) if query.interval and value else value
            key = (value.id or None) if isinstance(value, models.BaseModel) else str(value) if value else None
            values[key] = value
            shares[key].append(part)
        groups = [replace(tally.together(parts), key=key) for key, parts in shares.items()]
        self._recount(whole, groups)
        signs = {self._sign}
        if self._selection.by_nature and self._source.role(name) == "account":
            own = {key: self._selection.sign(self._measure, account) for key, account in values.items()}
            groups = [replace(each, total=each.total * self._sign * own[each.key]) for each in groups]
            signs = set(own.values())
        kept = tally.ranked(groups, query)
        shown = kept[: query.limit or MOST_ROWS]
        self._note_tie([each.figure(query.aggregate) for each in kept[: len(shown) + 1]])
        if len(shown) < len(groups) and (query.limit or query.having) and self._source.columns[name].type == "link":
            self._shown &= Domain(name, "in", [each.key or False for each in (shown if query.limit else kept)])
        rows = [Row(key=g.key, cells=(self._group_name(values[g.key]), g.figure(query.aggregate))) for g in shown]
        # Debit and credit balances, each positive, have no sum.
        adds_up = len(signs) < 2 or len(shown) == 1 or query.across or query.aggregate == "count"
        value = tally.across(shown if query.limit else kept, query) if adds_up else None
        return [Heading(label=self._teller.group_label(), type="text"), self._figure_heading()], rows, len(kept), value

    def _group_name(self, value: Any) -> str:
        if self._query.interval and value:
            return self._teller.period(value, self._query.interval)
        return str(self._selection.cell(self._query.group or "", value) or self._desk.say("None", "Tidak ada"))

    def _list(self, whole: Part) -> Table:
        query, source = self._query, self._source
        by = query.order_by or (self._measure if query.order else None) or source.date
        rising = (query.order != "descending") == (self._selection.sign(by) > 0)
        order = f"{by} {'asc' if rising else 'desc'} nulls last, id {'asc' if rising else 'desc'}" if by else None
        most = query.limit or MOST_ROWS
        records = self._model.search(self._domain, order=order, limit=most + 1)
        self._note_tie(records.mapped(by) if by else [])
        records = records[:most]
        wanted = [source.field("partner"), source.date, *(each.field for each in query.filters), by]
        wanted += [source.field("account")] * (len(self._selection.accounts) != 1)
        hidden = (self._measure, source.field("residual"), source.field("party"), "name")
        names = [name for name in dict.fromkeys(wanted) if name and name not in hidden] + [self._measure or ""]
        names = list(filter(None, names))
        headings = [Heading(label=self._teller.label(name), type=source.columns[name].type) for name in names]
        rows = [
            Row(key=each.id, cells=(self._title(each), *(self._selection.cell(name, each[name]) for name in names)))
            for each in records
        ]
        if query.limit:
            self._shown &= Domain("id", "in", records.ids)
            whole = Part(len(records), self._sign * sum(records.mapped(self._measure)) if self._measure else 0)
        first = Heading(label=self._desk.say("Name", "Nama"), type="text")
        found = self._model.search_count(self._domain) if query.limit else whole.count
        return [first, *headings], rows, found, whole.figure("sum") if self._measure else None

    def _title(self, record: models.Model) -> str:
        return name_of(record.move_id if record._name == "account.move.line" else record)

    def _note_tie(self, figures: list[Any]) -> None:
        limit = self._query.limit
        if limit and len(figures) > limit and figures[limit - 1] == figures[limit]:
            self._note("The next one ties with the last shown.", "Yang berikutnya sama dengan baris terakhir.")

    def _note(self, english: str, indonesian: str) -> None:
        self._notes.append(self._desk.say(english, indonesian))


def _first_day(value: datetime.date, interval: str) -> datetime.date:
    """Odoo's weeks begin on the day that the language says, so weeks are put together from days here."""
    day = value.date() if isinstance(value, datetime.datetime) else value
    return day - datetime.timedelta(day.weekday()) if interval == "week" else day
