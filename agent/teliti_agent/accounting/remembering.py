"""The plans for "remember that ..." and "what do you remember?"."""

from collections.abc import Sequence

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.doubts import go_on
from teliti_agent.accounting.lookups import Lookup, identify, names
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.memories import LONGEST_NAME
from teliti_agent.accounting.mentions import read_mentions
from teliti_agent.accounting.names import words_of
from teliti_agent.accounting.records import Matches
from teliti_agent.judge import Judge
from teliti_agent.rules import Refusal
from teliti_agent.tools import Call, Plan

# With one of these, the names may be right and the fact still another: "never to account X", "only for fuel".
_RESERVATIONS = frozenset(
    "bukan cuma dont except ga gak hanya jangan jgn kecuali khusus longer never nggak not only stop tak tdk tidak"  # noqa: SIM905
    " unless".split()
)
_REMINDERS = ("lupa", "forget", "nanya", "tanya", "ask")


def plan_remembering(marks: Marks, request: Request) -> Plan:
    judge = marks.judge
    named = yield from read_mentions(marks)
    partners, accounts, nicknames = named.partners, named.accounts, named.nicknames
    if len(accounts) > 1 or (nicknames and len(partners) > 1):
        raise Refusal(judge.say("Tell me one fact at a time.", "Sebutkan satu hal setiap kali."))
    if not (accounts or (nicknames and (partners or request.partner_id or marks.spans("them")))):
        raise _no_such_kind(judge)
    known = yield from _partners(marks, request, partners, needed=not (accounts and nicknames))
    account = (yield from identify(judge, "account", accounts[0])) if accounts else None
    facts = []
    for nickname in nicknames:
        owners: dict[str, dict[str, object]] = {label: {"partner_id": key} for key, label in known.items()}
        owners |= {account.label: {"account": account.code}} if account else {}
        owner = next(iter(owners))
        if len(owners) > 1:
            question = f"What does “{nickname}” stand for?", f"“{nickname}” itu sebutan untuk apa?"
            owner = judge.choose(*question, {label: label for label in owners})
        facts.append((f"“{nickname}” = {owner}", Call("remember_nickname", {"nickname": nickname, **owners[owner]})))
    for key, label in known.items() if account else ():
        assert account
        call = Call("remember_account", {"partner_id": key, "account": account.code})
        facts.append((judge.say(f"{label} always goes to", f"{label} selalu ke") + f" {account.label}", call))
    _name_the_rest(marks, [*partners, *accounts, *nicknames], [words for words, _ in facts])
    for _, call in facts[:-1]:
        marks.assumptions.append((yield call).summary)
    yield facts[-1][1]


def plan_memories(marks: Marks, request: Request) -> Plan:
    """A name that fits no record may still be that of a memory, which has gone stale."""
    about: dict[str, object] = {}
    if nicknames := names(marks, "nick"):
        about["nickname"] = nicknames[0][:LONGEST_NAME]
    elif named := [(kind, name) for kind, tag in (("partner",) * 2, ("account", "acct")) for name in names(marks, tag)]:
        kind, name = named[0]
        matches: Matches = yield Call(f"find_{kind}", {"name": name[:200]})
        match = matches.sure or ((yield from identify(marks.judge, kind, name)) if matches.candidates else None)
        if match:
            about = {"partner_id": match.id} if kind == "partner" else {"account": match.code}
        else:
            about["nickname"] = name[:LONGEST_NAME]
    elif marks.spans("them"):
        about["partner_id"] = next(iter((yield from _partners(marks, request, [], needed=True))))
    yield Call("list_memories", about)


def _partners(marks: Marks, request: Request, named: Sequence[str], *, needed: bool) -> Lookup[dict[int, str]]:
    """Labels, by id."""
    judge, found = marks.judge, {}
    if not named and (needed or marks.spans("them")):
        if request.partner_id:
            return {request.partner_id: judge.say("this contact", "kontak ini")}
        named = [judge.ask("Which customer or vendor?", "Pelanggan atau vendor yang mana?")]
    for name in named:
        match = yield from identify(judge, "partner", name)
        found[match.id] = match.label
    return found


def _name_the_rest(marks: Marks, mentioned: Sequence[str], facts: Sequence[str]) -> None:
    rest = marks.text
    for name in sorted(mentioned, key=len, reverse=True):
        rest = rest.replace(name, " ")
    words = words_of(rest)
    reserved = any(w in _RESERVATIONS and not set(words[i : i + 3]) & set(_REMINDERS) for i, w in enumerate(words))
    if reserved or any(word.isdigit() for word in words):
        go_on(
            marks.judge,
            f"I can keep only this, with no conditions: {'; '.join(facts)}. Remember it?",
            f"Saya hanya bisa menyimpan ini, tanpa syarat: {'; '.join(facts)}. Ingat itu?",
        )


def _no_such_kind(judge: Judge) -> Refusal:
    return Refusal(
        judge.say(
            "I cannot remember that. I can remember a partner's usual account (“remember, PT ABC always goes to"
            " account 65110040”), and a nickname for a partner or an account (“remember, Big Blue means PT ABC”).",
            "Itu tidak bisa saya ingat. Saya bisa mengingat akun biasa seorang rekanan (“ingat, PT ABC selalu ke akun"
            " 65110040”), dan nama panggilan untuk rekanan atau akun (“ingat, si Biru itu PT ABC”).",
        )
    )
