"""One thing that the company knows: a partner's usual account, a nickname, or the answer to an earlier question."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

from odoo import api, fields, models
from odoo.exceptions import AccessError, ValidationError
from odoo.fields import Domain
from odoo.tools import SQL
from psycopg2.errors import UniqueViolation

from teliti_agent.accounting.memories import LONGEST_NAME, can_be_a_name, name_key, side_of
from teliti_agent.questions import Meaning

from ...running.execution import CONFLICTS

# The first half of an advisory lock's key, "MEMO". The company's id is the second.
LEARNING_LOCK = 0x4D454D4F
# RPC carries only data, so no caller can put this very object into a context.
_TAUGHT = object()


class TelitiMemory(models.Model):
    _name = "teliti.memory"
    _description = "Teliti Memory"
    _order = "id desc"
    _rec_names_search = ["words", "partner_id", "account_id"]
    _check_company_auto = True

    company_id = fields.Many2one(
        "res.company", required=True, default=lambda self: self.env.company, ondelete="cascade"
    )
    kind = fields.Selection(
        [("usual", "Usual account"), ("nickname", "Nickname"), ("answer", "Earlier answer")],
        required=True,
        default="usual",
    )
    words = fields.Char("Name Used", help="What people call the partner or the account.")
    partner_id = fields.Many2one("res.partner", index="btree_not_null", ondelete="cascade", check_company=True)
    account_id = fields.Many2one("account.account", index="btree_not_null", ondelete="cascade", check_company=True)
    key = fields.Char(compute="_compute_key", store=True, precompute=True, help="What it is looked up by.")
    source = fields.Selection(
        [("told", "A request"), ("answered", "An answer"), ("edited", "This list"), ("learnt", "Posted bills")],
        "Taught Through",
        readonly=True,
    )
    taught_by_id = fields.Many2one("res.users", "Taught By", readonly=True)
    taught_on = fields.Datetime(readonly=True)
    bills = fields.Integer(readonly=True, aggregator=None, help="How many of the vendor's latest bills agree on it.")

    _one_account = models.UniqueIndex(
        "(company_id, partner_id, key) WHERE kind = 'usual'", "This partner already has a usual account. Edit that one."
    )
    _one_meaning = models.UniqueIndex(
        "(company_id, key, kind) WHERE kind != 'usual'", "This name is already remembered. Edit that memory."
    )

    @api.depends("kind", "words", "partner_id", "account_id")
    def _compute_key(self) -> None:
        for memory in self:
            if memory.kind == "usual":
                memory.key = side_of(memory.account_id.account_type or "")
            else:
                memory.key = f"{'partner' if memory.partner_id else 'account'}:{name_key(memory.words or '')}"

    @api.constrains("kind", "words", "partner_id", "account_id")
    def _check_fact(self) -> None:
        for memory in self:
            if memory.kind == "usual":
                if not (memory.partner_id and memory.key):
                    message = self.env._("A usual account needs a partner, and an income, expense or asset account.")
                    raise ValidationError(message)
            elif bool(memory.partner_id) == bool(memory.account_id):
                raise ValidationError(self.env._("A name stands for either a partner or an account. Choose one."))
            elif not can_be_a_name(memory.words or ""):
                raise ValidationError(self.env._("A name has 2 to %s characters, and a letter.", LONGEST_NAME))

    @api.model_create_multi
    def create(self, vals_list: list[dict[str, Any]]) -> Self:
        return super().create([self._signed(vals) for vals in vals_list])

    def write(self, vals: dict[str, Any]) -> bool:
        """Record rules look only before a write, and so would let a memory be moved into another company."""
        done = super().write(self._signed(vals))
        self.check_access("write")
        return done

    def _signed(self, values: dict[str, Any]) -> dict[str, Any]:
        """Nobody writes another's name under a memory, and one that was edited is no longer merely learnt."""
        signature = {"source": "edited", "taught_by_id": self.env.uid, "taught_on": self.env.cr.now(), "bills": 0}
        if self.env.context.get("teliti_taught") is _TAUGHT:
            return signature | values
        return {name: value for name, value in values.items() if name != "key"} | signature

    def _teach(self, **values: Any) -> Self:
        """Change this memory, or make one if there is none."""
        taught = self.with_context(teliti_taught=_TAUGHT)
        if not self:
            return taught.create(values | {"company_id": self.env.company.id}).with_env(self.env)
        taught.write(values)
        return self

    @contextmanager
    def _in_passing(self) -> Iterator[bool]:
        """For what is learnt beside other work, which must not wait or fail for it. Gives whether to write at all."""
        ((free,),) = self.env.execute_query(
            SQL("SELECT pg_try_advisory_xact_lock(%s, %s)", LEARNING_LOCK, self.env.company.id)
        )
        self.env.flush_all()
        with suppress(UniqueViolation, AccessError, *CONFLICTS), self.env.cr.savepoint():
            yield free

    def _own(self, *conditions: tuple[str, str, Any]) -> Domain:
        return Domain([("company_id", "=", self.env.company.id), *conditions])

    def _about_name(self, kind: str, text: str) -> Self:
        """A nickname comes before an answer."""
        own = self._own(("kind", "in", ("nickname", "answer")), ("key", "=", f"{kind}:{name_key(text)}"))
        return self.search_fetch(own, order="kind desc")

    def _nicknames_among(self, keys: Collection[str]) -> list[tuple[str, str]]:
        wanted = [f"{kind}:{key}" for kind in ("partner", "account") for key in keys]
        found = self.search_fetch(self._own(("kind", "=", "nickname"), ("key", "in", wanted)), ["key"], order="key")
        return [tuple(memory.key.split(":")) for memory in found]

    def _usual(self, partners: models.Model, side: str) -> Self:
        own = self._own(("kind", "=", "usual"), ("partner_id", "in", partners.ids), ("key", "=", side))
        return self.search_fetch(own, order="key")

    def _meant(self) -> models.Model:
        return self.partner_id or self.account_id

    def _keep_answer(self, meaning: Meaning) -> Self:
        earlier = self._about_name(meaning.kind, meaning.words).filtered(lambda memory: memory.kind == "answer")
        kept, record = self.browse(), {f"{meaning.kind}_id": meaning.record_id}
        with self._in_passing() as free:
            if free:
                memory = earlier._teach(kind="answer", words=meaning.words, source="answered", **record)
                memory.flush_recordset()
                kept = memory
        return kept
