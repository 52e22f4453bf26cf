"""Which source a question is about."""

from teliti_agent.accounting.lookups import Lookup, identify
from teliti_agent.querying.grouping import asks_who
from teliti_agent.querying.reading import FAMILIES, LEDGERS, SIDES, Reading, code_of, family_of, side_of
from teliti_agent.querying.sides import read_side
from teliti_agent.querying.terms import Term, nothing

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
_GO_TOGETHER = (("ppn", "payments"), ("net_ppn", "debts"), ("net_ppn", "payments"), ("trade", "debts"))


def read_subject(reading: Reading) -> Lookup[None]:
    terms = reading.terms
    yield from _settle_loose_words(reading)
    _mark_records(reading)
    nouns, verbs = terms.take("topic"), terms.take("verb")
    # After a question about invoices, "the paid ones" are still invoices.
    stays = reading.earlier is not None and family_of(reading.earlier.source) in ("documents", "trade")
    subjects = [term for term in verbs if "hinted" not in term and not (stays and "state" in term)]
    main = min(nouns or subjects, key=_rank, default=nothing())
    reading.noun, reading.asks_who = (main if nouns else nothing()), asks_who(reading, main)
    for other in nouns + verbs:
        if main and other is not main:
            _check_together(reading, main, other)
    code = code_of(main) or _implied(reading)
    if reading.accounts:
        reading.code = _with_accounts(reading, code, main)
        return
    if main["verb"] == "expenses" and (reading.partners or terms.has("party")):
        code = "purchases"
    if family_of(code) in ("ppn", "net_ppn") and _is_net(reading, code):
        code = "net_ppn"
    reading.code = (yield from read_side(reading, code, nouns + verbs)) if family_of(code) in FAMILIES else code
    if code in ("expenses", "income"):
        terms.take("flow", "out" if code == "expenses" else "in")


def _mark_records(reading: Reading) -> None:
    """Some nouns only say that single records are meant: "sales transactions", "average sales per invoice"."""
    terms = reading.terms
    for term in terms.having("topic"):
        others = reading.accounts or len(terms.having("topic")) > 1
        each = terms.before(term).has("per", "single") and family_of(term["topic"]) == "documents"
        if others and (term["topic"] == "documents" or each or (term["topic"] == "entries" and reading.accounts)):
            term.means("records")


def _rank(term: Term) -> tuple[int, bool]:
    """An administrator's own source leads. A word that names its side leads one that does not."""
    family = family_of(code_of(term))
    rank = _RANKS.index(family) if family in _RANKS else -1
    # In "owe and have not paid", paying is no subject.
    return (len(_RANKS) if "verb" in term and "state" in term else rank), family == code_of(term)


def _settle_loose_words(reading: Reading) -> Lookup[None]:
    terms = reading.terms
    for term in terms.having("unsure"):
        if term["topic"] == "ppn" and not terms.having("side"):
            question = f"Is “{term.text}” PPN? I have no other tax.", f"“{term.text}” itu PPN? Pajak lain belum bisa."
            reading.choose(*question, ppn=("Yes, PPN", "Ya, PPN"))
        elif term["topic"] == "cash" and (reading.accounts or terms.has("verb")) and not terms.has("and"):
            term.means("filler")
        elif term["topic"] == "cash" and len(terms.having("topic")) == 1 and not reading.accounts:
            options = {
                "all": ("All cash and bank accounts", "Semua akun kas dan bank"),
                "one": ("One account", "Satu akun"),
            }
            if reading.choose(f"What is “{term.text}”?", f"“{term.text}” itu yang mana?", **options) == "one":
                name = reading.marks.judge.ask("Which account?", "Akun yang mana?")
                reading.accounts[term] = (yield from identify(reading.marks.judge, "account", name)).id
                term.means("filler")


def _check_together(reading: Reading, main: Term, other: Term) -> None:
    terms, mine, theirs = reading.terms, family_of(code_of(main)), family_of(code_of(other))
    first, second = sorted((main, other), key=lambda term: term.start)
    fits = theirs == mine or theirs in _GIVE_A_SIDE.get(mine, ())
    if "verb" in other:
        fits = fits or "state" in other or theirs == "documents" or (mine, theirs) in _GO_TOGETHER
    else:
        joined = terms.before(second, "we", "ask").has("and", "or") and not terms.has("net")
        leads = main is first or theirs == mine or terms.touching(first, second) or theirs == "debts"
        fits = fits and leads and not joined
    if not fits:
        reading.decline(main, other)
    if theirs == "debts" and mine in ("documents", "trade"):
        other.meaning = {"state": "unpaid", "residual": ""} | other.meaning


def _implied(reading: Reading) -> str:
    """Of a question that names no source."""
    terms, of_someone = reading.terms, bool(reading.partners) or reading.terms.has("party")
    if reading.accounts or (terms.having("unit", "account") and terms.has("balance", "movement")):
        return "journal_items"
    if reading.earlier:
        return reading.earlier.source
    if terms.has("state") or (terms.has("balance") and of_someone):
        summed = terms.having("ask", "sum", "what", "number")
        return "debts" if (of_someone or summed) and not terms.having("state", "partial") else "documents"
    if terms.has("flow", "status"):
        return "documents" if terms.has("status") else "payments"
    parties = terms.having("party")
    if parties and (terms.has("sort") or terms.having("order", "largest", "smallest", "most", "least")):
        return "trade"
    if parties and not terms.says("uang", "duit", "dana", "money", "how much", "nilai"):
        return "parties" if any(term["party"] in SIDES for term in parties) else "contacts"
    usual = [*FAMILIES["trade"], *FAMILIES["documents"], *FAMILIES["debts"]]
    return reading.choose_source("What is the question about?", "Pertanyaannya tentang apa?", usual)


def _is_net(reading: Reading, code: str) -> bool:
    terms = reading.terms
    sides = {term["side"] or side_of(term["topic"]) for term in terms.all} - {None}
    owed = terms.having("state", "payable", "due") or terms.having("verb", "debts") or terms.has("net", "nett")
    if not (code == "net_ppn" or (owed and not sides) or (terms.has("net") and len(sides) == 2)):
        return False
    for key in "net", "nett", "side", "or", "between":
        terms.take(key)
    for term in terms.having("state", "payable", "due"):
        term.means("filler")
    return True


def _with_accounts(reading: Reading, code: str, main: Term) -> str:
    if not main or code in LEDGERS:
        return "journal_items"
    family, groups = family_of(code), reading.account_groups
    if (family, *groups) not in (
        ("payments", "asset"),
        *((each, "expense") for each in ("payments", "documents", "trade")),
    ):
        reading.decline(main, *reading.accounts)
    names = ", ".join(term.text for term in reading.accounts)
    # What comes in to a bank's account, or goes out of it, is what was booked on it.
    if not (groups == {"asset"} and code in FAMILIES["payments"]):
        reading.choose(
            f"I cannot narrow “{main.text}” by an account. Shall I give what was booked on “{names}”?",
            f"“{main.text}” tidak bisa saya saring menurut akun. Tampilkan yang dibukukan ke “{names}”?",
            booked=("Yes, what was booked", "Ya, yang dibukukan"),
        )
    main.means(*(("flow", "in" if code == "payments_in" else "out") if groups == {"asset"} else ("filler",)))
    reading.noun = nothing()
    return "journal_items"
