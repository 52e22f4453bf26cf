"""Which source a question is about."""

from teliti_agent.accounting.lookups import Lookup, identify
from teliti_agent.querying.reading import FAMILIES, LEDGERS, SIDES, Reading, family_of
from teliti_agent.querying.sides import read_side
from teliti_agent.querying.terms import Term

# In "PPN of invoices" and "sales invoices", the first of these is the subject and the other gives its side.
_RANKS = ("net_ppn", "ppn", "credit_notes", "payments", "documents", "debts", "trade", "income", "expenses")
_GIVE_A_SIDE = {
    "net_ppn": ("ppn",),
    "ppn": ("documents", "trade", "debts"),
    "credit_notes": ("documents", "trade"),
    "payments": ("documents", "debts", "trade"),
    "documents": ("debts", "trade"),
    "debts": ("trade",),
    "trade": ("income", "expenses"),
}


def read_subject(reading: Reading) -> Lookup[None]:
    terms = reading.terms
    yield from _settle_loose_words(reading)
    nouns, verbs = terms.take("topic"), terms.take("verb")
    # "Transactions" are whatever else is named.
    if any(term["topic"] != "documents" for term in nouns) or reading.accounts:
        for term in [term for term in nouns if term["topic"] == "documents"]:
            term.meaning = {"records": ""}
            nouns.remove(term)
    if reading.earlier and not nouns and reading.earlier.source in FAMILIES["documents"] + FAMILIES["trade"]:
        verbs = [term for term in verbs if "state" not in term]
    main = min(nouns or verbs, key=_rank, default=None)
    reading.noun = main if nouns else None
    reading.ranked_party = _asks_who(reading, main)
    for other in nouns + verbs:
        if main and other is not main:
            _check_together(reading, main, other)
    code = _code(main) if main else _implied(reading)
    if reading.accounts:
        reading.code = _with_accounts(reading, code, main)
        return
    if "verb" in (main or ()) and code == "expenses" and (reading.partners or terms.having("party")):
        code = "purchases"
    if family_of(code) in ("ppn", "net_ppn") and _is_net(reading, code):
        code = "net_ppn"
    sided = family_of(code) in FAMILIES
    reading.code = (yield from read_side(reading, code, main, nouns + verbs)) if sided else code
    terms.take("flow", *{"expenses": ["out"], "income": ["in"]}.get(code, ["neither"]))


def _code(term: Term) -> str:
    return term["topic"] or term["verb"] or ""


def _rank(term: Term) -> tuple[int, bool]:
    """An administrator's own source leads. A word that names its side leads one that does not."""
    family = family_of(_code(term))
    rank = _RANKS.index(family) if family in _RANKS else -1
    # In "owe and have not paid", paying is no subject.
    return (len(_RANKS) if "verb" in term and "state" in term else rank), family == _code(term)


def _settle_loose_words(reading: Reading) -> Lookup[None]:
    terms = reading.terms
    for term in terms.having("unsure"):
        if term["topic"] == "ppn" and not terms.having("side"):
            question = f"Is “{term.text}” PPN? I have no other tax.", f"“{term.text}” itu PPN? Pajak lain belum bisa."
            reading.choose(*question, ppn=("Yes, PPN", "Ya, PPN"))
        elif term["topic"] == "cash" and reading.accounts and not terms.having("and"):
            term.meaning = {"filler": ""}
        elif term["topic"] == "cash" and len(terms.having("topic")) == 1 and not reading.accounts:
            options = {"all": ("All cash and bank accounts", "Semua akun kas dan bank"), "one": ("One account", "Satu akun")}
            if reading.choose(f"What is “{term.text}”?", f"“{term.text}” itu yang mana?", **options) == "one":
                name = reading.marks.judge.ask("Which account?", "Akun yang mana?")
                reading.accounts[term] = (yield from identify(reading.marks.judge, "account", name)).id
                term.meaning = {"filler": ""}


def _check_together(reading: Reading, main: Term, other: Term) -> None:
    terms, mine, theirs = reading.terms, family_of(_code(main)), family_of(_code(other))
    first, second = sorted((main, other), key=lambda term: term.start)
    joined = "and" in terms.before(second, "we", "ask") and not terms.having("net")
    if "verb" in other:
        fits = "state" in other or theirs == mine or theirs in (*_GIVE_A_SIDE.get(mine, ()), "documents")
        fits = fits or (mine, theirs) in (("ppn", "payments"), ("net_ppn", "debts"), ("debts", "payments"))
    else:
        leads = main is first or terms.touching(first, second) or (mine, theirs) == ("documents", "debts")
        fits = not joined and (theirs == mine or (theirs in _GIVE_A_SIDE.get(mine, ()) and leads))
    if not fits:
        reading.decline(main, other)
    if theirs == "debts" and mine in ("documents", "trade") and "state" not in other:
        other.meaning |= {"state": "unpaid"}
    if theirs == "debts" and mine in ("documents", "trade"):
        other.meaning |= {"residual": ""}


def _asks_who(reading: Reading, main: Term | None) -> bool:
    """Whether a word for a partner heads the question. In "customer invoices" it only gives the side."""
    terms = reading.terms
    for party in terms.having("party"):
        before, after = terms.before(party, "we"), terms.after(party)
        if "per" in before or ("by" in before and "plural" not in party) or after["name"] == "partner":
            continue
        if "who" in party or ("which" in after and terms.touching(party, after) and party.start < (main or party).end + 99 and not (main and terms.touching(main, party))):
            return True
        if "topic" in after and terms.touching(party, after) and "mass" not in after and "plural" not in party:
            continue
        if any(key in before for key in ("number", "which", "top")) and not (main and main.start < party.start and "which" in before and False):
            return True
        summed = any(term.start < party.start for term in terms.having("ask", "sum", "average")) and main is not None
        if (not main or party.start < main.start) and (terms.having("order") or not summed):
            return not (main and "verb" in main and terms.having("ask", "what") and terms.after(terms.having("ask", "what")[0]) is not party and not terms.having("order"))
    return False


def _implied(reading: Reading) -> str:
    """Of a question that names no source."""
    terms = reading.terms
    if reading.earlier:
        return reading.earlier.source
    if terms.having("state") or (terms.having("balance") and (reading.partners or terms.having("party"))):
        summed = terms.having("ask", "sum", "what", "number") and not terms.having("state", "payable")
        return "debts" if reading.partners or terms.having("party") or summed else "documents"
    if reading.accounts or (terms.having("unit", "account") and (terms.having("balance") or terms.having("movement"))):
        return "journal_items"
    if terms.having("flow"):
        return "payments"
    if terms.having("status"):
        return "documents"
    if parties := terms.having("party"):
        if terms.having("order", "largest", "smallest", "most", "least") or terms.having("sort"):
            return "trade"
        return "parties" if any(term["party"] in SIDES for term in parties) else "contacts"
    names = {code: (source.name, source.name) for code, source in reading.catalogue.sources.items()}
    usual = {code: names[code] for code in (*FAMILIES["trade"], *FAMILIES["documents"], *FAMILIES["debts"]) if code in names}
    return reading.choose("What is the question about?", "Pertanyaannya tentang apa?", **usual)


def _is_net(reading: Reading, code: str) -> bool:
    terms = reading.terms
    owed = code in ("ppn", "net_ppn") and (terms.having("state", "payable", "due") or terms.having("verb", "debts"))
    both = {term["side"] or term["topic"] for term in terms.all} >= {"output_ppn", "input_ppn"} or terms.having("side")
    net = terms.having("net") and (code in ("ppn", "net_ppn") or both)
    if not (owed or net or code == "net_ppn" or (code == "ppn" and terms.having("nett") and not terms.having("side"))):
        return False
    for key in "net", "nett", "side", "or", "between":
        terms.take(key)
    terms.take("state", "payable", "due", "paid")
    return True


def _with_accounts(reading: Reading, code: str, main: Term | None) -> str:
    if not main or code in LEDGERS:
        return "journal_items"
    names = ", ".join(term.text for term in reading.accounts)
    groups = {reading.catalogue.accounts[key].group for key in reading.accounts.values()}
    if family_of(code) not in ("payments", "documents", "trade") or (groups != {"expense"} and family_of(code) != "payments"):
        reading.decline(main, *reading.accounts)
    reading.choose(
        f"I cannot narrow “{main.text}” by an account. Shall I give what was booked on “{names}”?",
        f"“{main.text}” tidak bisa saya saring menurut akun. Tampilkan yang dibukukan ke “{names}”?",
        booked=("Yes, what was booked", "Ya, yang dibukukan"),
    )
    main.take()
    if groups == {"asset"}:
        flow = {"payments_in": "in", "payments_out": "out"}.get(code, "out" if "verb" in main else "")
        main.meaning, main.taken = {"flow": flow}, set()
    reading.noun = None
    return "journal_items"
