"""Which date each period is about, and how it bounds that date."""

from datetime import timedelta

from teliti_agent.accounting.dates import Period
from teliti_agent.querying.reading import Reading
from teliti_agent.querying.states import DUE
from teliti_agent.querying.terms import Term
from teliti_agent.querying.times import EDGE, period_of

_LINKS = ("edge", "from", "per", "by", "between", "to", "of", "we", "us")
_DAYS = {"day": 1, "week": 7, "month": 30}
_OLDER = {">": "<", ">=": "<=", "<": ">", "<=": ">="}


def read_dates(reading: Reading) -> None:
    terms = reading.terms
    _read_ages(reading)
    bounded: dict[tuple[str, str], Term] = {}
    for term in terms.take("period"):
        if "aside" in terms.before(term) and terms.touching(terms.before(term), term) and len(terms.having("period")) > 1:
            continue
        edge = _edge(reading, term)
        name = _field(reading, term, edge)
        period = period_of(term.plain, reading.today, ahead=name == reading.source.field("due"))
        assert period
        for operator, day in _bounds(reading, term, name, edge, period).items():
            if (earlier := bounded.setdefault((name, operator[0]), term)) is not term:
                reading.decline(earlier, term)
            reading.narrow(name, operator, day)
    for term in terms.take("edge", "now"):
        if due := next((each for each in terms.having("state", *DUE) if "dated" not in each.taken), None):
            due.take("dated")
            reading.narrow(reading.field("due", term), "<=", reading.today)
    if terms.take("always") and bounded:
        reading.decline(*terms.having("always"), *bounded.values())


def is_stock(reading: Reading) -> bool:
    """A balance of these runs from the beginning of the books."""
    terms, earlier = reading.terms, reading.earlier
    ids = list(reading.accounts.values())
    if earlier and not ids and not reading.noun:
        named = [each.value for each in earlier.filters if each.field == reading.source.field("account")]
        ids = [key for value in named if isinstance(value, list) for key in value if isinstance(key, int)]
    groups = {account.group for key in ids if (account := reading.catalogue.accounts.get(key))}
    kept = reading.code == "cash" or (bool(groups) and not groups & {"income", "expense"})
    kept = kept or (reading.code == "journal_items" and not groups and bool(terms.having("balance")))
    moving = any(terms.having(key) for key in ("movement", "measure", "flow", "records")) or terms.having("ask", "list")
    moved = earlier and not terms.having("balance") and (earlier.measure or any(f.operator == ">=" for f in earlier.filters))
    return kept and not moving and not moved


def _edge(reading: Reading, term: Term) -> str:
    terms = reading.terms
    before, after = terms.before(term), terms.after(term)
    if before.offers("edge") and before["edge"] != "now":
        before.take()
        return before["edge"] or ""
    if ("per" in before and "unit" not in before) or "between" in before or "by" in before:
        before.take()
        return "" if "between" in before else "until" if "by" in before else "on"
    if "from" in before and (after["edge"] in ("now", "until") or "to" in after or _is_edge(term, start=True)):
        if after["edge"] != "now" and "period" not in terms.after(after):
            reading.decline(before, term, after)
        return "since"
    if "to" in before and "period" in terms.before(before):
        return "until"
    if before["from"] == "id" and (period := period_of(term.plain, reading.today)) and period.last < reading.today:
        if " sampai " not in term.plain and "-" not in term.plain and "s/d" not in term.plain:
            options = {"in": ("In that period", "Dalam periode itu"), "since": ("Since then", "Sejak itu")}
            words = f"{before.text} {term.text}"
            return reading.choose(f"What is “{words}”?", f"Apa maksud “{words}”?", **options).removeprefix("in")
    return ""


def _is_edge(term: Term, *, start: bool) -> bool:
    edge = EDGE.fullmatch(term.plain)
    return edge is not None and bool(edge[1]) == start


def _field(reading: Reading, term: Term, edge: str) -> str:
    terms = reading.terms
    before = terms.before(term, *_LINKS)
    if before.offers("field") and (column := reading.source.columns.get(before["field"] or "")) and column.type == "date":
        before.take()
        return column.name
    dues, lates = terms.having("state", *DUE), terms.having("state", "overdue")
    if before["state"] in DUE or (dues and "period" in before and "dated" in dues[0].taken):
        dues[0].take("dated")
        return reading.field("due", term)
    if dues and len(terms.having("period")) == 1 and (before is not reading.noun or reading.family == "debts"):
        dues[0].take("dated")
        return reading.field("due", term)
    follows = reading.earlier and not reading.noun and not dues
    if follows and reading.earlier and any(f.field == reading.source.field("due") and f.operator == "<=" for f in reading.earlier.filters):
        return reading.field("due", term)
    dated, due = ("The date of the document", "Tanggal dokumennya"), ("The due date", "Tanggal jatuh temponya")
    question = f"Which date is “{term.text}” about?", f"“{term.text}” itu tanggal yang mana?"
    is_now = period_of(term.plain, reading.today) == Period(reading.today, reading.today)
    unclear = (dues and len(terms.having("period")) == 1) or (lates and before is lates[0] and not (edge or is_now or "from" in terms.before(term)))
    if unclear and reading.choose(*question, date=dated, due=due) == "due":
        for each in dues:
            each.take("dated")
        return reading.field("due", term)
    if before["state"] in ("paid", "partial") and reading.family not in ("payments", "ppn") and "from" not in terms.before(term):
        reading.choose(f"{question[0]} I cannot go by the day of payment.", f"{question[1]} Tanggal bayar belum bisa.", date=dated)
    return reading.field("date", term)


def _bounds(reading: Reading, term: Term, name: str, edge: str, period: Period) -> dict[str, object]:
    terms, is_date = reading.terms, name == reading.source.date
    if edge in ("before", "after", "since"):
        return {"before": {"<": period.first}, "after": {">": period.last}, "since": {">=": period.first}}[edge]  # type: ignore[return-value]
    at_end = edge in ("on", "until") or _is_edge(term, start=False)
    current = period.first <= reading.today <= period.last
    opened = terms.having("state", "overdue", "unpaid", "current") or reading.family == "debts"
    if is_date and opened and current and (at_end or (period.first == period.last and terms.before(term) is not reading.noun) or (period.first == period.last and reading.family == "debts")):
        return {}
    if is_date and reading.family == "debts":
        return _of_debts(reading, term, period, at_end or bool(terms.having("balance")))
    if is_date and is_stock(reading) and not (edge == "until" and len(terms.having("period")) > 1):
        return {"<": period.first} if _is_edge(term, start=True) else {"<=": period.last}
    if edge == "until" or (edge == "on" and not is_date):
        return {"<=": period.last}
    if edge == "on" and period.first == period.last or EDGE.fullmatch(term.plain):
        reading.decline(term)
    return {">=": period.first, "<=": period.last}


def _of_debts(reading: Reading, term: Term, period: Period, at_end: bool) -> dict[str, object]:
    """What is open today says nothing of an earlier day, but the accounts' balance does."""
    options = {"balance": ("The balance at its end", "Saldo pada akhirnya")}
    options["open"] = ("What arose then and is still open", "Yang timbul saat itu dan masih terbuka")
    question = f"What is “{term.text}” about?", f"Apa maksud “{term.text}”?"
    states = reading.terms.having("state")
    if at_end and any(each["state"] != "unpaid" for each in states):
        reading.decline(term, *states)
    if at_end or (not states and reading.choose(*question, **options) == "balance"):
        reading.parts["measure"] = reading.field("balance", term)
        reading.terms.take("state")
        reading.terms.take("residual")
        return {"<=": period.last}
    return {">=": period.first, "<=": period.last}


def _read_ages(reading: Reading) -> None:
    """ "Overdue by more than 30 days", and "due within 7 days"."""
    terms = reading.terms
    for term in terms.offering("number"):
        unit, before = terms.after(term), terms.before(term)
        if unit["unit"] not in _DAYS or "per" in unit or not (term.number and term.number.readings) or term.number.is_money:
            continue
        days = timedelta(min(int(term.number.readings[0]), 999) * _DAYS[unit["unit"] or ""])
        compare = next((each for each in (before, terms.after(unit)) if each.offers("compare")), None)
        lates, dues = terms.having("state", "overdue", "matured"), terms.having("state", *DUE)
        if compare and (lates or "age" in compare):
            name = reading.field("due" if lates else "date", term)
            reading.narrow(name, _OLDER[compare["compare"] or ""], reading.today - days)
            compare.take()
        elif dues and not compare and unit["unit"] != "month" and not terms.having("order"):
            dues[0].take("dated")
            reading.narrow(reading.field("due", term), ">=", reading.today)
            reading.narrow(reading.field("due", term), "<=", reading.today + days)
        else:
            continue
        term.take()
        unit.take()
