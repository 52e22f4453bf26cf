"""What the users ask for. Each errand has its own price, by which its document is known in the books."""

import random
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import httpx

from rush.site import PARTNERS, Site, until
from teliti_agent.hosting.rpc import OdooError, Session

CHANGE = 500
INVOICE = "buat invoice {partner} jasa desain {price}"
POSTED = f"{INVOICE} lalu posting"
REMINDER = "draft a payment reminder for this invoice"
MESSAGES = {
    "change": (INVOICE, "ganti jadi {changed}", "posting"),
    "post": (POSTED,),
    "text": (INVOICE, REMINDER),
    "twins": (POSTED, POSTED),
    "approved twice": (POSTED,),
    "edited in approval": (POSTED,),
    "never approved": (POSTED,),
}
REFUSAL = "odoo.exceptions.UserError"
# Odoo denies access when it loses its database while it checks a session.
DENIAL = "odoo.exceptions.AccessDenied"


@dataclass
class Errand:
    kind: str
    partner: str
    price: int
    runs: list[int] = field(default_factory=list)

    def texts(self) -> list[str]:
        price, changed = (f"Rp{amount:,}".replace(",", ".") for amount in (self.price, self.price + CHANGE))
        return [text.format(partner=self.partner, price=price, changed=changed) for text in MESSAGES[self.kind]]


def new_errand(site: Site, kind: str, partner: str = PARTNERS[0]) -> Errand:
    base = 60_000_000 if "approv" in kind else 2_000_000
    site.errands.append(errand := Errand(kind, partner, base + 1000 * len(site.errands)))
    return errand


def draw(site: Site, requests: int, chance: random.Random) -> list[Errand]:
    """Of just so many requests, with each kind before any comes again."""
    errands = []
    while requests:
        for kind in chance.sample(list(MESSAGES), len(MESSAGES)):
            if len(MESSAGES[kind]) <= requests:
                requests -= len(MESSAGES[kind])
                errands.append(new_errand(site, kind, chance.choice(PARTNERS)))
    return errands


def insist(user: Session, *call: Any, **options: Any) -> Any:
    """Repeat a call for as long as Odoo or its database is away."""

    def attempt() -> list[Any]:
        try:
            return [user(*call, **options)]
        except httpx.HTTPError:
            return []
        except OdooError as error:
            if error.kind == DENIAL or (error.kind.startswith("psycopg2") and "Serialization" not in error.kind):
                return []
            raise

    return until(attempt, 0.5)[0]


def send(errand: Errand, user: Session, colleague: Session) -> None:
    """All its messages at once, without waiting for an answer."""
    conversation = None
    for text in errand.texts():
        user, conversation = (colleague, None) if errand.runs and errand.kind == "twins" else (user, conversation)
        errand.runs.append(insist(user, "teliti.run", "ask", text, conversation_id=conversation, key=uuid.uuid4().hex))
        conversation = insist(user, "teliti.run", "read", errand.runs[-1:], ["conversation_id"])[0]["conversation_id"]


def carry_out(site: Site, errand: Errand, user: Session) -> None:
    colleague = site.clerks[site.clerks.index(user) - 1]
    send(errand, user, colleague)
    unfinished = [("id", "in", errand.runs), ("state", "in", ["queued", "running"])]
    for each in (user, colleague) if errand.kind == "twins" else (user,):
        until(lambda each=each: not insist(each, "teliti.run", "search_count", unfinished), 0.5)
    for approval in insist(user, "teliti.approval", "search_read", [("run_id", "in", errand.runs)], ["move_id"]):
        at_once(*rivals(site, errand, user, approval))


def rivals(site: Site, errand: Errand, user: Session, approval: dict[str, Any]) -> list[Callable[[], object]]:
    approve = [
        lambda each=each: insist(each, "teliti.approval", "action_approve", [approval["id"]]) for each in site.approvers
    ]
    if errand.kind != "edited in approval":
        return approve if errand.kind == "approved twice" else []
    move = approval["move_id"][0]
    (line,) = insist(user, "account.move", "read", [move], ["invoice_line_ids"])[0]["invoice_line_ids"]
    edit = {"invoice_line_ids": [(1, line, {"price_unit": errand.price + CHANGE})]}
    return [approve[0], lambda: insist(user, "account.move", "write", [move], edit)]


def at_once(*calls: Callable[[], object]) -> None:
    """Whoever comes second is refused."""
    with ThreadPoolExecutor() as pool:
        errors = [future.exception() for future in [pool.submit(call) for call in calls]]
    for error in filter(None, errors):
        if getattr(error, "kind", "") != REFUSAL:
            raise error


def flood(site: Site) -> list[str]:
    """With every lane held by a text, each user asks until refused. Returns the refusals."""
    refusals = []
    site.front.writing.clear()
    for user in site.clerks[:2]:
        send(new_errand(site, "text"), user, user)
    until(lambda: len(site.sql("SELECT FROM teliti_run WHERE state = 'running' AND private")) == 2)
    for user in site.clerks:
        try:
            for number in range(50):
                user("teliti.run", "ask", f"{number} + 1")
        except OdooError as error:
            refusals.append(str(error))
    for run in site.runs_in("queued"):
        with suppress(OdooError):  # A text has only a minute, after which its lane goes on.
            site.approvers[0]("teliti.run", "cancel", [run])
    site.front.writing.set()
    until(lambda: not site.runs_in("queued", "running"))
    return refusals
