"""What a question wants of its records: a sum, a count or a list, in which groups and in what order."""

from teliti_agent.querying.dating import is_stock
from teliti_agent.querying.query import MOST_ROWS, Bound
from teliti_agent.querying.reading import FAMILIES, LEDGERS, SUMS, Reading, family_of
from teliti_agent.querying.terms import Term, Terms

SEVERAL = 10
_INTERVALS = ("day", "week", "month", "quarter", "year")


def odds_of_count(terms: Terms) -> float | None:
    """Where "berapa" or "jumlah" could ask for either. None where the other words decide."""
    asks, nouns = terms.having("ask"), [term for term in terms.having("topic") if family_of(term["topic"] or "") not in SUMS]
    said = {term["ask"] for term in asks}
    if not (nouns and said and said <= {"what", "number"}) or any(terms.having(key) for key in ("residual", "order", "basis", "balance")):
        return None
    if terms.having("topic", *FAMILIES["debts"], "ppn", *FAMILIES["ppn"]) or any(terms.after(ask)["party"] for ask in asks):
        return None
    if nouns[0]["topic"] in FAMILIES["payments"] or ("mass" in nouns[0] and nouns[0]["topic"] != "bills"):
        return 0.2 if "number" in said and "mass" in nouns[0] else 0
    if "mass" in nouns[0]:
        return 0.25
    return 1 if any(terms.after(ask, "ask", "we") is nouns[0] for ask in asks) else 0.5


def read_group(reading: Reading) -> None:
    terms, groups = reading.terms, {}
    for term in terms.all:
        before = terms.before(term, "we")
        per = "per" in term or (before.offers("per") and "unit" not in before) or ("by" in before and "plural" not in term)
        asked = "unit" in term and any(key in near for near in (before, terms.after(term)) for key in ("which", "order", "number"))
        asked = asked or ("unit" in term and term.start < (reading.noun or term).start and bool(terms.having("order")))
        asked = asked or (term["unit"] == "account" and reading.code in LEDGERS)
        if term.offers("unit") and (per or asked):
            by_time = term["unit"] in _INTERVALS
            dated = "due" if by_time and terms.having("state", "due", "matured") else "date"
            groups[reading.field(dated if by_time else "account", term), term["unit"] if by_time else None] = term
            term.take("unit", "per")
            before.take("per")
            for each in terms.having("state", "due", "matured") if by_time else ():
                each.take("dated")
        elif per and "party" in term:
            groups[reading.field("partner", term), None] = term
            before.take("per")
        elif (per or "which" in before) and (column := reading.source.columns.get(term["field"] or "")) and column.type not in ("money", "number"):
            groups[column.name, "month" if column.type == "date" else None] = term
            before.take("per")
            term.take()
        elif "per" in before and ("topic" in term or "records" in term) and terms.having("ask", "average"):
            before.take("per")
        elif "per" in before and term.plain in ("status",):
            reading.decline(before, term)
    if reading.ranked_party and reading.family not in ("parties", "contacts"):
        groups.setdefault((reading.field("partner"), None), terms.having("party")[0])
    if len(groups) > 1:
        reading.decline(*groups.values())
    for (name, interval), term in groups.items():
        if interval and (is_stock(reading) or (reading.family == "debts" and name == reading.source.date)):
            reading.decline(term)
        reading.parts |= {"group": name, "interval": interval}


def read_measure(reading: Reading) -> None:
    terms, parts, found = reading.terms, reading.parts, {}
    ledger = reading.code in ("journal_items", "cash")
    for term in terms.take("measure") + (terms.take("flow", "in", "out") if ledger and _is_money(reading) else []):
        found[reading.field(term["measure"] or ("debit" if term["flow"] == "in" else "credit"), term)] = term
    for term in terms.having("basis"):
        found[reading.field(term["basis"] or "", term)] = term
    for term in terms.offering("field"):
        if (column := reading.source.columns.get(term["field"] or "")) and column.type in ("money", "number"):
            found[column.name] = term
            term.take()
    balances = terms.take("balance") if reading.code in LEDGERS or reading.narrowed("residual") or reading.family == "debts" else []
    owing = [term for term in terms.take("residual") if "unowed" not in term] + balances
    if len(found) > 1 or (found and reading.family == "debts"):
        reading.decline(*found.values())
    if found:
        parts["measure"] = next(iter(found))
    elif reading.narrowed("residual") and reading.family != "debts":
        parts["measure"] = reading.field("residual")
        if terms.having("value") and terms.having("ask", "sum") and not owing and not parts.get("thresholded"):
            options = {"residual": ("What is still unpaid", "Sisa yang belum dibayar"), "total": ("Their full amounts", "Nilai penuhnya")}
            parts["measure"] = reading.field(reading.choose("Some may be partly paid. Which value?", "Ada yang mungkin dibayar sebagian. Nilai yang mana?", **options))
    if reading.code in LEDGERS:
        terms.take("movement")
    if reading.family in ("trade", "ppn", "net_ppn", "debts", "profit"):
        terms.take("credited")
        terms.take("nett")


def _is_money(reading: Reading) -> bool:
    return all(reading.catalogue.accounts[key].group == "asset" for key in reading.accounts.values())


def read_shape(reading: Reading) -> None:
    terms, parts = reading.terms, reading.parts
    _read_order(reading)
    asks = {term["ask"]: term for term in terms.take("ask")}
    records = terms.take("records")
    is_sum = reading.family in SUMS and not records
    countable = bool(records) or (reading.noun is not None and not is_sum) or not reading.source.amount
    counting = "count" in asks or reading.counting or ("many" in asks and countable and "sum" not in asks)
    counting = counting or bool((records or not reading.source.amount) and {"what", "number"} & set(asks) and "sum" not in asks)
    counts_parties = any(terms.after(asks[key], "ask", "we")["party"] for key in asks if key != "list") and reading.ranked_party
    if "average" in asks and (counting or "list" in asks):
        reading.decline(*asks.values())
    if counts_parties and "group" in parts and "order" not in parts:
        parts["across"] = "count"
    elif "average" in asks:
        over_groups = is_sum and "group" in parts and "order" not in parts
        parts |= {"aggregate": "sum", "across": "average"} if over_groups else {"aggregate": "average"}
    elif counting or (not reading.source.amount and ("sum" in asks or "group" in parts)):
        parts["aggregate"] = "count"
    elif "group" in parts:
        parts.setdefault("aggregate", "sum")
    elif "order" in parts or "limit" in parts or _wants_records(reading, asks, is_sum):
        parts["aggregate"] = "list"
    elif asks or not reading.earlier:
        parts["aggregate"] = "sum"


def _wants_records(reading: Reading, asks: dict[str | None, Term], is_sum: bool) -> bool:
    terms = reading.terms
    which = [term for term in terms.having("which") if "plural" in term or term.plain in ("which", "mana", "which one")]
    if "list" in asks or (not asks and which):
        return True
    if asks or reading.earlier:
        return False
    if is_sum:
        return bool(reading.parts.get("thresholded") or terms.having("movement") or (reading.narrowed("due") and reading.noun is not None and not terms.having("which")))
    named_sum = any(term.plain == "sisa" for term in terms.having("residual")) or terms.having("balance")
    money = reading.noun is None and not terms.having("state") and not terms.having("status") and bool(reading.source.amount)
    return not (named_sum or money or (reading.noun is not None and reading.noun["topic"] in FAMILIES["payments"]))


def _read_order(reading: Reading) -> None:
    terms, parts = reading.terms, reading.parts
    orders, sorts = terms.take("order"), terms.take("sort")
    kinds = {term["order"] for term in orders if "top" not in term} or {term["order"] for term in orders}
    if len(kinds) > 1:
        reading.decline(*orders)
    kind = next(iter(kinds), "largest" if sorts else None)
    counts = [term for term in terms.offering("number") if _is_count(term) and (orders or reading.earlier or terms.having("ask", "list"))]
    if len(counts) == 1 and counts[0].number:
        parts["limit"] = int(counts[0].number.readings[0])
        counts[0].take()
    if not kind:
        return
    parts["order"] = "ascending" if kind in ("smallest", "least", "earliest") else "descending"
    several = any(terms.having(key) for key in ("top", "plural")) or bool(terms.having("ask", "list") and not terms.having("which")) and not any(term.plain in ("kapan", "when") for term in terms.all)
    several = several or bool(reading.noun and reading.noun.plain.endswith("s") and "group" not in parts and reading.family not in SUMS)
    if "limit" not in parts and (not sorts or terms.having("top")):
        parts["limit"] = SEVERAL if several and not terms.having("single") else 1
    if kind in ("latest", "earliest"):
        late = terms.having("state", "overdue", *("matured", "due"))
        parts["order_by"] = reading.field("due" if late else "date", orders[0])
    of_records = reading.noun is not None and reading.family not in SUMS or bool(terms.having("records"))
    if kind == "often" or (kind in ("most", "least") and of_records and "group" in parts and "mass" not in (reading.noun or ())):
        parts["aggregate"] = "count"
    one_record = of_records and reading.noun is not None and reading.noun.plain in ("invoice", "bill", "payment") and kind in ("largest", "smallest") and not terms.having("ask", "sum") and reading.marks.judge.language == "en"
    if "group" in parts and ("order_by" in parts or one_record or terms.having("single") and of_records):
        if parts.get("limit") != 1 or not reading.ranked_party:
            reading.decline(*orders)
        del parts["group"]


def _is_count(term: Term) -> bool:
    number = term.number
    if not number or number.is_money or number.percent or len(number.readings) != 1:
        return False
    return number.readings[0] % 1 == 0 and 1 <= number.readings[0] <= MOST_ROWS


def round_off(reading: Reading) -> None:
    """What the words leave to be understood."""
    terms, parts, source = reading.terms, reading.parts, reading.source
    aggregate, grouped = parts.get("aggregate", "sum"), parts.get("group")
    unnamed = {role: not any(each.operator == "in" for each in reading.narrowed(role)) for role in ("partner", "account")}
    ranks = aggregate == "list" and not parts.get("order_by") and not terms.having("records") and not terms.having("single")
    role = None
    if reading.family == "debts" and unnamed["partner"] and (ranks or terms.having("breakdown")):
        role = "partner" if parts.get("order") or not reading.narrowed("due") else None
    elif reading.code in LEDGERS and unnamed["account"] and (reading.code == "cash" or (ranks and parts.get("order")) or terms.having("breakdown")):
        role = "account" if aggregate != "count" and not terms.having("records") else None
    elif aggregate == "sum" and (many := [each for each in reading.filters if each.operator == "in" and source.role(each.field) in unnamed and isinstance(each.value, list) and len(each.value) > 1]):
        role = source.role(many[0].field)
    if role and not grouped:
        grouped = parts["group"] = reading.field(role)
        aggregate = parts["aggregate"] = "sum"
        if parts.pop("thresholded", None):
            amounts = [each for each in reading.narrowed("amount") if each.operator != "!="]
            parts["having"] = tuple(Bound(operator=each.operator, value=each.value) for each in amounts)  # type: ignore[arg-type]
            reading.filters = [each for each in reading.filters if each not in amounts]
    elif terms.having("breakdown") and not grouped:
        aggregate = parts["aggregate"] = "list"
    if reading.code == "journal_items" and unnamed["account"] and not grouped and aggregate == "sum" and not parts.get("measure"):
        parts |= {"group": reading.field("account")}
    if grouped and grouped == source.field("partner") and (reading.ranked_party or parts.get("order")):
        reading.narrow(grouped, "!=", False)
    if grouped and reading.family == "debts" and not parts.get("having") and aggregate == "sum":
        parts["having"] = (Bound(operator=">" if reading.ranked_party or parts.get("order") else "!=", value=0),)
    by_document = aggregate in ("count", "average") or parts.get("across") == "count" or parts.get("thresholded")
    if reading.family == "trade" and (by_document or (aggregate == "list" and parts.get("order"))):
        parts["measure"] = parts.get("measure") or source.amount
        reading.code = FAMILIES["documents"][FAMILIES["trade"].index(reading.code)]
    if aggregate in ("sum", "average") or parts.get("order") and not parts.get("order_by") or reading.earlier:
        terms.take("basis")
    if aggregate == "list" and not parts.get("order") and reading.narrowed("due"):
        parts |= {"order": "ascending", "order_by": reading.field("due")}
