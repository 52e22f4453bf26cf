"""Which names in a fact are partners, accounts and nicknames. They look alike, so the books have the last word."""

from dataclasses import dataclass, field

from teliti_agent.accounting.lookups import Lookup, names
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.memories import Recalled
from teliti_agent.accounting.names import words_of
from teliti_agent.accounting.records import Match
from teliti_agent.tools import Call

_ACCOUNT = ("akun", "account", "perkiraan", "coa")
_HABIT = frozenset({"always", "biasanya", "default", "normally", "selalu", "usually"})
SHORTEST_CODE = 4


@dataclass
class Mentions:
    partners: list[str] = field(default_factory=list)
    accounts: list[str] = field(default_factory=list)
    nicknames: list[str] = field(default_factory=list)


def read_mentions(marks: Marks) -> Lookup[Mentions]:
    accounts, nicknames = names(marks, "acct"), names(marks, "nick")
    found = Mentions(accounts=accounts, nicknames=[name for name in nicknames if name not in accounts])
    for name in (name for name in names(marks, "partner") if name not in (*accounts, *nicknames)):
        is_account = _follows_account(marks, name) or (
            not accounts and not (yield from _sure("partner", name)) and (yield from _sure("account", name))
        )
        (found.accounts if is_account else found.partners).append(name)
    named = words_of(" ".join((*found.partners, *found.accounts, *found.nicknames)))
    for word in words_of(marks.text):
        if word.isdigit() and len(word) >= SHORTEST_CODE and word not in named and (yield from _sure("account", word)):
            found.accounts.append(word)
    unplaced = [*found.partners, *found.nicknames]
    if found.accounts and len(unplaced) == 1:
        is_partner = yield from _is_partner(marks, unplaced[0], marked_so=bool(found.partners))
        found.partners, found.nicknames = (unplaced, []) if is_partner else ([], unplaced)
    elif not found.accounts and len(unplaced) == 2 and not (found.partners and found.nicknames):
        yield from _tell_apart(marks, found, unplaced)
    return found


def _sure(kind: str, name: str) -> Lookup[Match | None]:
    match: Match | None = (yield Call(f"find_{kind}", {"name": name[:200]})).sure
    return match


def _follows_account(marks: Marks, name: str) -> bool:
    """As in "ke akun Listrik". A bare "akun PT ABC" is that partner's account."""
    before = words_of(marks.text.partition(name)[0])
    return len(before) > 1 and before[-1] in _ACCOUNT and before[-2] in ("ke", "to", "itu", "is")


def _is_partner(marks: Marks, name: str, *, marked_so: bool) -> Lookup[bool]:
    """Beside an account, a name is a partner that goes to it, or else its nickname."""
    match, judge = (yield from _sure("partner", name)), marks.judge
    habit = bool(_HABIT & set(words_of(marks.text)))
    if marked_so and (match or habit or (yield Call("find_partner", {"name": name[:200]})).candidates):
        return True
    if isinstance(match, Recalled) or (match and habit):
        return True
    if not (match or marked_so or habit):
        return False
    options = {
        "partner": judge.say("A contact that always goes to that account", "Kontak yang selalu masuk ke akun itu"),
        "nickname": judge.say("A nickname for that account", "Nama panggilan akun itu"),
    }
    return judge.choose(f"What is “{name}”?", f"“{name}” itu apa?", options) == "partner"


def _tell_apart(marks: Marks, found: Mentions, both: list[str]) -> Lookup[None]:
    """In "ABC is PT Abadi Beton", the one that is not on record may be the nickname."""
    real = []
    for name in both:
        if (match := (yield from _sure("partner", name))) and not isinstance(match, Recalled):
            real.append(name)
    nickname = next((name for name in both if name not in real), "")
    if len(real) == 1 and marks.judge.confirm(
        f"Is “{nickname}” a nickname for {real[0]}?", f"Apakah “{nickname}” nama panggilan untuk {real[0]}?"
    ):
        found.partners, found.nicknames = real, [nickname]
    else:
        found.partners, found.nicknames = both, []
