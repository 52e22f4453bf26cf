"""The agent's `Books`, kept in Odoo."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from odoo import api, models
from odoo.exceptions import RedirectWarning, UserError

from teliti_agent.language import Language
from teliti_agent.questions import Ask
from teliti_agent.rules import Rule
from teliti_agent.tools import Tool
from teliti_verifiers.ledger import Check, Subject, verify

from ..running.scope import setting
from .declaration import declared_tools
from .desk import Desk, Work, at_work
from .locales import locale_for
from .stored import read_entry


class OdooBooks:
    def __init__(
        self, env: api.Environment, run: models.Model, ask: Ask, language: Language, rules: Sequence[Rule]
    ) -> None:
        self._desk = Desk(_plain(env, language), run, ask, language)
        self.tools: Mapping[str, Tool] = declared_tools(self._desk.env["teliti.tools"], self._call)
        self.rules = rules

    @contextmanager
    def attempt(self) -> Iterator[None]:
        self._desk.work = Work()
        try:
            with self._desk.env.cr.savepoint():
                yield
        except BaseException:
            self._desk.work = Work()
            raise

    def verify(self) -> Sequence[Check]:
        work = self._desk.work
        return [*verify(self._subjects(), work.calculations, self._desk.language), *work.checks]

    def recalled(self) -> Sequence[str]:
        return self._desk.work.recalled

    def fingerprint(self) -> str:
        stored = [subject.entry for subject in self._subjects()], self._desk.work.calculations
        return hashlib.sha256(repr(stored).encode()).hexdigest()

    def _subjects(self) -> list[Subject]:
        """Read from the database, since the cache holds what was meant to be stored."""
        env, work = self._desk.env, self._desk.work
        env.invalidate_all(flush=True)
        with self._refusing():
            return [
                Subject(read_entry(move), work.asked[move.id], only_shown=move.id not in work.written)
                for move in env["account.move"].browse(sorted(work.written | work.shown)).exists()
            ]

    @contextmanager
    def _call(self) -> Iterator[None]:
        desk = self._desk
        desk.notes = []
        with self._refusing():
            with setting(at_work, desk):
                yield
                desk.env.flush_all()
            desk.env["account.move"].browse(sorted(desk.work.written)).exists()._teliti_guard(desk.run)

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        """AccessError and ValidationError are kinds of UserError."""
        try:
            yield
        except (UserError, RedirectWarning) as error:
            self._desk.refuse(f"Odoo refuses: {error.args[0]}", f"Odoo menolak: {error.args[0]}")


def _plain(env: api.Environment, language: Language) -> api.Environment:
    """Without sudo and the caller's context, whose keys can switch off Odoo's checks or supply defaults."""
    zone, companies = env.context.get("tz") or env.user.tz, env.company | env.companies
    return env(context={"lang": locale_for(env, language), "tz": zone, "allowed_company_ids": companies.ids}, su=False)
