"""Teaching and listing memories, and recalling a partner's usual account."""

from odoo import models
from odoo.exceptions import ConcurrencyError
from odoo.fields import Domain
from psycopg2.errors import UniqueViolation

from teliti_agent.accounting.memories import LONGEST_NAME, Memories, Memory, Side, can_be_a_name, name_key, side_of
from teliti_verifiers.ledger.outcome import Check, LedgerFinding

from .accounts import account_by_code, account_name, accounts_called
from .desk import Desk
from .partners import partner_by_id, partners_called
from .recall import passed_over

MOST_LISTED = 20


def usual_account(desk: Desk, partner: models.Model, side: Side) -> str | None:
    """Its code. A contact without one of its own has its company's."""
    memories, company = desk.env["teliti.memory"], partner.commercial_partner_id
    own = memories._usual(partner, side) if partner != company else ()
    for memory in (*own, *(memories._learn(company) if side == "purchase" else memories._usual(company, side))):
        if not passed_over(desk, memory):
            desk.work.recalled.append(memory._used(desk.language))
            return str(memory.account_id.code)
    return None


def remember_account(desk: Desk, partner_id: int, code: str) -> Memories:
    partner, account = partner_by_id(desk, partner_id), account_by_code(desk, code)
    if not (side := side_of(account.account_type)):
        desk.refuse(
            f"A usual account is an income, expense or asset account, and {code} {account_name(account)} is none that"
            " the lines of an invoice or a bill go to.",
            f"Akun biasa adalah akun pendapatan, beban atau aset, dan {code} {account_name(account)} bukan akun untuk"
            " baris invoice atau tagihan.",
        )
    memories = desk.env["teliti.memory"]
    told = _tell(desk, memories._usual(partner, side), kind="usual", partner_id=partner.id, account_id=account.id)
    _check(
        desk, [(each.account_id, each._obstacle("en")) for each in memories._usual(partner, side)] == [(account, "")]
    )
    return told


def remember_nickname(desk: Desk, nickname: str, partner_id: int | None, code: str | None) -> Memories:
    if bool(partner_id) == bool(code):
        desk.refuse("A nickname is for one partner or one account.", "Nama panggilan itu untuk satu rekanan atau akun.")
    if not can_be_a_name(nickname):
        desk.refuse(
            f"A nickname has 2 to {LONGEST_NAME} characters, and a letter among them.",
            f"Nama panggilan terdiri dari 2 sampai {LONGEST_NAME} karakter, dan memuat huruf.",
        )
    record = partner_by_id(desk, partner_id) if partner_id else account_by_code(desk, code or "")
    found, memories = (partners_called if partner_id else accounts_called)(desk, nickname), desk.env["teliti.memory"]
    if found.named and record.id not in found.named:
        label = next(match.label for match in found.matches.candidates if match.id in found.named)
        desk.refuse(
            f"“{nickname}” is already the name of {label}, so it cannot be a nickname for another.",
            f"“{nickname}” sudah menjadi nama {label}, jadi tidak bisa menjadi nama panggilan yang lain.",
        )
    earlier = memories._about_name(found.kind, nickname).filtered(lambda memory: memory.kind == "nickname")
    told = _tell(desk, earlier, kind="nickname", words=nickname, **{f"{found.kind}_id": record.id})
    _check(desk, memories._about_name(found.kind, nickname)[:1]._meant() == record)
    return told


def list_memories(desk: Desk, partner_id: int | None, code: str | None, nickname: str | None) -> Memories:
    memories = desk.env["teliti.memory"]
    domain, about, account_id = memories._own(), [], None
    if partner_id:
        partner = partner_by_id(desk, partner_id)
        memories._learn(partner.commercial_partner_id)
        domain &= Domain("partner_id", "in", (partner | partner.commercial_partner_id).ids)
        about.append(partner.display_name)
    elif not nickname:
        memories._learn_lately()
    if code:
        account = account_by_code(desk, code)
        account_id, domain = account.id, domain & Domain("account_id", "=", account.id)
        about.append(f"{code} {account_name(account)}")
    if nickname:
        keys = [f"{kind}:{name_key(nickname)}" for kind in ("partner", "account")]
        domain &= Domain("kind", "in", ("nickname", "answer")) & Domain("key", "in", keys)
        about.append(f"“{nickname}”")
    listed = [_record(desk, each) for each in memories.search(domain, limit=MOST_LISTED)]
    count = memories.search_count(domain)
    return Memories(
        summary=_listing(desk, about, listed, count),
        count=count,
        memories=tuple(listed),
        partner_id=partner_id,
        account_id=account_id,
    )


def _listing(desk: Desk, about: list[str], listed: list[Memory], count: int) -> str:
    of = desk.say(" about ", " tentang ") + ", ".join(about) if about else ""
    opening = desk.say(f"I remember nothing{of}.", f"Belum ada yang saya ingat{of}.")
    if count:
        things = f"{count} things" if count > 1 else "one thing"
        opening = desk.say(
            f"I remember {things}{of}. I delete nothing myself: to edit or forget one, open Teliti > Memory.",
            f"Saya mengingat {count} hal{of}. Saya tidak menghapus apa pun: ubah atau lupakan lewat Teliti > Memori.",
        )
    lines = "\n".join(f"- {each.fact} {each.origin} {each.obstacle}".rstrip() for each in listed)
    return f"{opening}\n\n{lines}".strip()


def _tell(desk: Desk, earlier: models.Model, **values: object) -> Memories:
    before = earlier._fact(desk.language) if earlier else ""
    try:
        memory = earlier._teach(source="told", **values)
    except UniqueViolation as error:
        raise ConcurrencyError("The same thing has just been remembered.") from error
    desk.env.invalidate_all()
    record = _record(desk, memory)
    summary = desk.say(f"Remembered: {record.fact}", f"Sudah diingat: {record.fact}")
    if before and before.casefold() != record.fact.casefold():
        summary += desk.say(f"\nThis replaces: {before}", f"\nIni menggantikan: {before}")
    return Memories(summary=summary, count=1, memories=(record,))


def _record(desk: Desk, memory: models.Model) -> Memory:
    fact, origin, obstacle = (words(desk.language) for words in (memory._fact, memory._provenance, memory._obstacle))
    return Memory(id=memory.id, fact=fact, origin=origin, obstacle=obstacle)


def _check(desk: Desk, recalled: bool) -> None:
    """Whether looking it up afresh, as a later request will, gives what was told."""
    if not recalled:
        message = desk.say("Memory does not give back what it was told.", "Memori tidak mengembalikan yang diajarkan.")
        finding = LedgerFinding("memory", "memory-differs", "error", "teliti.memory", 0, message)
        desk.work.checks.append(Check("memory", "failed", (finding,)))
    elif all(check.name != "memory" for check in desk.work.checks):
        desk.work.checks.append(Check("memory", "passed"))
