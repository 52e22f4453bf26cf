"""Questions about the books: their planner, and the download of an answer."""

from odoo import models
from odoo.exceptions import AccessError, UserError

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.plans import Planner
from teliti_agent.querying.planner import plan_question
from teliti_agent.querying.query import Answer
from teliti_agent.querying.schema import Account, Catalogue
from teliti_agent.tools import Plan

from ...books import spreadsheets
from ...books.locales import locale_for, spoken_locales


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    def _planners(self) -> dict[str, Planner]:
        return super()._planners() | {"query": self._plan_question}

    def _plan_question(self, marks: Marks, request: Request) -> Plan:
        return plan_question(marks, request, self._catalogue(locale_for(self.env, marks.judge.language)))

    def _catalogue(self, locale: str) -> Catalogue:
        sources = self.env["teliti.source"].with_context(lang=locale)._schemas()
        chart = self.env["account.account"]
        chart = chart.search(chart._check_company_domain(self.env.company))
        names = [chart.with_context(lang=code).mapped("name") for code in spoken_locales(self.env)]
        rows = zip(chart, *names, strict=True)
        return Catalogue(sources, {each.id: Account(tuple(own), each.internal_group) for each, *own in rows})

    def answer_file(self) -> int:
        """The id of an attachment with the answer's rows as XLSX, just as they were shown."""
        run = self.sudo(False).ensure_one()
        if run.user_id != self.env.user:
            raise AccessError(self.env._("Only the user who asked can download this answer."))
        if not (isinstance(run.result, dict) and run.result.get("kind") == "query"):
            raise UserError(self.env._("This answer has no table."))
        file = run.sudo().file_ids.filtered(lambda file: file.name.endswith(".xlsx"))[-1:]
        file = file or run._attach(*spreadsheets.of_answer(self.env, Answer.model_validate(run.result)))
        return file.id
