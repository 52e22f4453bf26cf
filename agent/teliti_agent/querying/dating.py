"""Which date each period is about, and how it bounds that date."""

from datetime import date

from teliti_agent.accounting.dates import Period
from teliti_agent.querying.reading import Reading
from teliti_agent.querying.states import DUE
from teliti_agent.querying.terms import Term
from teliti_agent.querying.times import edge_of, is_range, period_of

Bounds = dict[str, date]
_LINKS = ("edge", "from", "per", "by", "between", "to", "of", "we", "us")
_DATED = ("The date of the document", "Tanggal dokumennya")


def read_dates(reading: Reading) -> None:
    terms = reading.terms
    bounded: dict[tuple[str, str], Term] = {}
    for term in terms.take("period"):
        if "aside" in terms.before(term) and _is_of_an_aside(reading, term):
            continue
        edge = _edge(reading, term)
        name = _field(reading, term, edge)
        period = _period(reading, term, ahead=name == reading.source.field("due"))
        for operator, day in _bounds(reading, term, name, edge, period).items():
            if (earlier := bounded.setdefault((name, operator[0]), term)) is not term:
                reading.decline(earlier, term)
            reading.narrow(name, operator, day)
    for term in terms.take("edge", "now"):
        if (due := terms.before(term))["state"] in ("matured", "due") and "dated" not in due.taken:
            due.take("dated")
            reading.narrow(reading.field("due", term), "<=", reading.today)
    if terms.take("always") and bounded:
        reading.decline(*terms.having("always"), *bounded.values())


def is_stock(reading: Reading) -> bool:
    """Whether the question is about a balance, which runs from the beginning of the books."""
    terms, earlier, groups = reading.terms, reading.earlier, reading.account_groups
    kept = not groups & {"income", "expense"} if groups else reading.code == "journal_items" and terms.has("balance")
    moving = terms.has("movement", "measure", "flow", "records", "booked") or bool(terms.having("ask", "list"))
    if earlier and not terms.has("balance"):
        moving = moving or bool(earlier.measure) or any(each.operator == ">=" for each in earlier.filters)
    return (kept or reading.code == "cash") and not moving


def _period(reading: Reading, term: Term, *, ahead: bool = False) -> Period:
    period = period_of(term.plain, reading.today, ahead=ahead)
    assert period
    return period


def _is_of_an_aside(reading: Reading, term: Term) -> bool:
    """As in "for the meeting tomorrow"."""
    return _period(reading, term).first >= reading.today or len(reading.terms.having("period")) > 1


def _edge(reading: Reading, term: Term) -> str:
    """How the period bounds a date: until, on, since, before or after. Empty for "within"."""
    terms = reading.terms
    before, after = terms.around(term)
    if before.offers("edge") and before["edge"] != "now":
        before.take()
        return before["edge"]
    if ("per" in before and not before.has("unit", "every")) or before.has("between", "by"):
        before.take()
        return "" if "between" in before else "until" if "by" in before else "on"
    if "to" in before and "period" in terms.before(before):
        return "until"
    if before.plain in ("ke", "kepada", "to") and term.text.isalpha():
        reading.decline(before, term)  # Agus and April are people too.
    goes_on = after["edge"] == "now" or ((after["edge"] == "until" or "to" in after) and "period" in terms.after(after))
    is_past = _period(reading, term).last < reading.today
    if (goes_on and is_past) or ("from" in before and (goes_on or edge_of(term.plain) == "start")):
        return "since"
    if before["from"] == "id" and is_past and not is_range(term.plain):
        words = f"{before.text} {term.text}"
        options = {"within": ("In that period", "Dalam periode itu"), "since": ("Since then", "Sejak itu")}
        return reading.choose(f"What is “{words}”?", f"Apa maksud “{words}”?", **options).removeprefix("within")
    return ""


def _field(reading: Reading, term: Term, edge: str) -> str:
    terms, before = reading.terms, reading.terms.before(term, *_LINKS)
    if before.offers("field") and (column := reading.source.columns.get(before["field"])) and column.type == "date":
        before.take()
        return column.name
    if _is_due(reading, term, before, edge):
        for each in terms.having("state", *DUE):
            each.take("dated")
        return reading.field("due", term)
    paid = before["state"] in ("paid", "partial") and "from" not in terms.before(term)
    if paid and reading.family not in ("payments", "ppn"):
        reading.choose(
            f"I cannot go by the day of payment. Is “{term.text}” the date of the document?",
            f"Saya belum bisa menyaring menurut tanggal bayar. Apakah “{term.text}” itu tanggal dokumennya?",
            date=_DATED,
        )
    return reading.field("date", term)


def _is_due(reading: Reading, term: Term, before: Term, edge: str) -> bool:
    terms, earlier, dues = reading.terms, reading.earlier, reading.terms.having("state", *DUE)
    only = bool(dues) and len(terms.having("period")) == 1
    if before["state"] in DUE or (dues and "period" in before and "dated" in dues[0].taken):
        return True
    if only and edge and term.start < dues[0].start and _period(reading, term).first == reading.today:
        return False  # "As of today, what must we pay?"
    if only and (before is not reading.noun or reading.family == "debts"):
        return True
    if (reading.family == "debts" or terms.having("state", "unpaid")) and _period(reading, term).first > reading.today:
        return True
    if earlier and not dues:
        return any(each.field == reading.source.field("due") and each.operator == "<=" for each in earlier.filters)
    is_today = _period(reading, term) == Period(reading.today, reading.today)
    if not only and (before["state"] != "overdue" or edge == "on" or is_today or "from" in terms.before(term)):
        return False
    question = f"Which date is “{term.text}” about?", f"“{term.text}” itu tanggal yang mana?"
    return reading.choose(*question, date=_DATED, due=("The due date", "Tanggal jatuh temponya")) == "due"


def _bounds(reading: Reading, term: Term, name: str, edge: str, period: Period) -> Bounds:
    terms, is_date, is_day = reading.terms, name == reading.source.date, period.first == period.last
    open_ended = {"before": {"<": period.first}, "after": {">": period.last}, "since": {">=": period.first}}
    if edge in open_ended:
        return open_ended[edge]
    at_end = edge in ("on", "until") or edge_of(term.plain) == "end"
    is_open = bool(terms.having("state", "overdue", "unpaid", "current", "payable")) or reading.family == "debts"
    of_the_noun = terms.before(term, "from") is reading.noun and reading.family != "debts"
    # "Overdue as of today" is plain "overdue".
    if (
        is_date
        and is_open
        and period.first <= reading.today <= period.last
        and (at_end or (is_day and not of_the_noun))
    ):
        return {}
    if is_date and is_open and at_end and (reading.family != "debts" or terms.having("state", "overdue", "current")):
        reading.decline(term, *terms.having("state"))
    if is_date and reading.family == "debts" and (at_end or terms.has("balance") or _means_balance(reading, term)):
        # What is open today says nothing of an earlier day, but the accounts' balance does.
        reading.parts["measure"] = reading.field("balance", term)
        terms.take("state", "unpaid")
        return {"<=": period.last}
    if is_date and is_stock(reading) and edge_of(term.plain) == "start":
        return {"<": period.first}
    if edge == "until" or (is_date and is_stock(reading)) or (edge == "on" and not is_date):
        return {"<=": period.last}
    if (edge == "on" and is_day) or edge_of(term.plain):
        reading.decline(term)
    return {">=": period.first, "<=": period.last}


def _means_balance(reading: Reading, term: Term) -> bool:
    return (
        not reading.terms.has("state")
        and reading.choose(
            f"What is “{term.text}” about?",
            f"Apa maksud “{term.text}”?",
            balance=("The balance at its end", "Saldo pada akhirnya"),
            open=("What arose then and is still open", "Yang timbul saat itu dan masih terbuka"),
        )
        == "balance"
    )
