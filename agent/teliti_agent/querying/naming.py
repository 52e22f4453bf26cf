"""The words that the vocabulary lacks: each is a partner, an account, a field's value, or a question to the user."""

import re
from collections.abc import Mapping

from teliti_agent.accounting.lookups import Lookup, identify
from teliti_agent.accounting.memories import Recalled
from teliti_agent.accounting.names import Name
from teliti_agent.accounting.records import Match, Matches
from teliti_agent.querying.meanings import GLOSSES, Guess
from teliti_agent.querying.reading import Reading, code_of
from teliti_agent.querying.terms import Term, Terms
from teliti_agent.querying.vocabulary import chart_words, meaning_of
from teliti_agent.tools import Call

MOST_NAMES = 8
_KINDS = {"expenses": ("expense", "biaya"), "income": ("income", "pendapatan")}
_HEADS = ("expenses", "income", "purchases", "payables", "receivables", "cash", "sales", "ppn")


def mark_accounts(terms: Terms) -> None:
    """A code is an account's name, and so is a source's word in "saldo akun penjualan"."""
    for term in terms.having("number"):
        before, after = terms.around(term)
        compared = "compare" in before or "compare" in after or terms.has("between")
        if re.fullmatch(r"\d{3,}" if before["unit"] == "account" else r"\d{6,}", term.text) and not compared:
            term.means("name", "account")
    for term in terms.having("topic", "sales", "output_ppn", "input_ppn", "net_ppn", "receivables", "payables"):
        before, after = terms.around(term)
        called = any(each.plain in ("akun", "account") and terms.touching(each, term) for each in (before, after))
        kept = terms.has("balance") and term["topic"] not in ("receivables", "payables")
        if (called or kept) and not terms.has("per", "by", "order", "unknown", "name"):
            term.means("name", "account")


def read_names(reading: Reading, guesses: Mapping[Term, Guess]) -> Lookup[None]:
    terms = reading.terms
    for term in [term for term in terms.all if "name" in term or "unknown" in term]:
        if "field" in terms.before(term):
            term.means("text")
        elif not (yield from _named(reading, term)):
            _ask_meaning(reading, term, guesses.get(term, Guess(())))
    for term in terms.take("them"):
        term.meaning, term.taken = {"name": "partner"}, {"name"}
        name = reading.marks.judge.ask(f"Who is “{term.text}”?", f"Siapa “{term.text}”?")
        reading.partners[term] = (yield from identify(reading.marks.judge, "partner", name)).id


def _named(reading: Reading, term: Term) -> Lookup[bool]:
    judge, given, is_partner = reading.marks.judge, Name.read(term.text), _is_partner(reading, term)
    partners = Matches()
    if term["name"] != "account":
        partners = yield Call("find_partner", {"name": term.text[:200]})
    # "Retail" alone is no name of PT Nirwasita Retail.
    if partners.sure and (
        is_partner or isinstance(partners.sure, Recalled) or set(given.words) & set(_leading(partners.sure))
    ):
        return _keep(reading, term, "partner", partners.sure)
    accounts: list[Match] = []
    for name in [] if given.form else _account_names(reading, term):
        found: Matches = yield Call("find_account", {"name": name[:200]})
        if found.sure and _fits(reading, found.sure):
            return _keep(reading, term, "account", found.sure)
        alike = [match for match in found.candidates if _fits(reading, match) and _resembles(reading, term, match)]
        accounts += [match for match in alike if match not in accounts]
    if is_partner or (partners.candidates and not partners.sure and not accounts):
        return _keep(reading, term, "partner", (yield from identify(judge, "partner", term.text)))
    near = [*(("partner", match) for match in partners.candidates[:2]), *(("account", match) for match in accounts[:6])]
    if not near and term["name"] == "account" and (term.number or reading.terms.has("balance") or _kind(reading)):
        return _keep(reading, term, "account", (yield from identify(judge, "account", term.text)))
    options = {match.label: match.label for _, match in near} | {"": judge.say("None of these", "Tidak ada di sini")}
    if near and (label := judge.choose(f"What is “{term.text}”?", f"“{term.text}” itu yang mana?", options)):
        return _keep(reading, term, *next((kind, match) for kind, match in near if match.label == label))
    return False


def _is_partner(reading: Reading, term: Term) -> bool:
    """Memory says so, or its legal form, or the "customer" just before it."""
    before = reading.terms.before(term)
    introduced = "party" in before and "who" not in before and reading.terms.touching(before, term)
    return term["name"] == "partner" or bool(Name.read(term.text).form) or (introduced and not term.text.islower())


def _leading(partner: Match) -> list[str]:
    """The first word, or after "Toko" or "Hotel" the second."""
    name = Name.read(partner.name)
    return list(name.words[: 1 if name.form else 2])


def _head(reading: Reading, term: Term) -> Term | None:
    """The source's word that may be part of an account's name, as in "hutang gaji" and "interest income"."""
    terms = reading.terms
    return next((each for each in terms.around(term) if each["topic"] in _HEADS and terms.touching(each, term)), None)


def _kind(reading: Reading) -> str | None:
    said = [code_of(term) for term in reading.terms.all]
    return next((code for code in _KINDS if code in said), None)


def _account_names(reading: Reading, term: Term) -> list[str]:
    """What to look up, in turn."""
    head, kind = _head(reading, term), _kind(reading)
    names = list(dict.fromkeys([term.plain, chart_words(term.plain)]))
    if term.number:
        return [term.text]
    if kind:
        return [*(f"{_KINDS[kind][1]} {name}" for name in names), *names]
    if head:
        return [f"{head.plain} {name}" for name in names]
    # A bare "sewa" or "gaji" is the expense, not what was prepaid or is owed.
    spent = [
        name.casefold()
        for each in reading.catalogue.accounts.values()
        if each.group == "expense"
        for name in each.names
    ]
    usual = [name for name in names if any(each.removeprefix("biaya ").startswith(name) for each in spent)]
    return [*names, *(f"biaya {name}" for name in usual if not reading.terms.has("balance"))]


def _fits(reading: Reading, match: Match) -> bool:
    kind, account = _kind(reading), reading.catalogue.accounts.get(match.id)
    return not kind or (account is not None and account.group == _KINDS[kind][0])


def _resembles(reading: Reading, term: Term, match: Match) -> bool:
    """By the unknown words themselves, and not only by the source's word beside them."""
    account = reading.catalogue.accounts.get(match.id)
    names = " ".join((match.code, *(account.names if account else ()))).casefold()
    return any(word[:4] in names for word in f"{term.plain} {chart_words(term.plain)}".split())


def _keep(reading: Reading, term: Term, kind: str, match: Match) -> bool:
    terms = reading.terms
    (reading.partners if kind == "partner" else reading.accounts)[term] = match.id
    if kind == "account" and (head := _head(reading, term)) and not term.number:
        head.means("filler")
    for each in terms.around(term):
        if (
            each["unit"] == "account"
            and (kind == "account" or each.plain == "account")
            and not terms.before(each).has("per", "by")
        ):
            each.means("filler")
    term.meaning, term.taken = {"name": kind}, {"name"}
    return True


def _ask_meaning(reading: Reading, term: Term, guess: Guess) -> None:
    if guess.sure:
        key, (english, indonesian) = guess.nearest[0], GLOSSES[guess.nearest[0]]
        reading.marks.assume(f"“{term.text}” is read as “{english}”.", f"“{term.text}” dibaca “{indonesian}”.")
    else:
        meanings = {key: (f"It means: {GLOSSES[key][0]}", f"Artinya: {GLOSSES[key][1]}") for key in guess.nearest}
        key = reading.choose(
            f"I do not understand “{term.text}”, and it is no partner or account that I can find.",
            f"Saya tidak mengerti “{term.text}”, dan tidak menemukan rekanan atau akun dengan nama itu.",
            **meanings,
            filler=("Answer without it", "Jawab tanpa kata itu"),
        )
    if key == "filler":
        reading.marks.assume(
            f"“{term.text}” is left out, as you said.", f"“{term.text}” diabaikan sesuai jawaban Anda."
        )
    term.meaning = dict(meaning_of(key))
