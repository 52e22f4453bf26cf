from odoo import models

from teliti_agent.querying.query import TOOL, Answer, Query

from ...books import spreadsheets, tool
from ...books.queries import run_query


class TelitiTools(models.AbstractModel):
    _inherit = "teliti.tools"

    def _private_tools(self) -> set[str]:
        return super()._private_tools() | {TOOL}

    @tool
    def query_books(self, query: Query, spreadsheet: bool = False) -> Answer:
        """Add up, count, rank or list the records of a data source. With `spreadsheet`, keep the rows as XLSX too."""
        desk = self._desk()
        answer = run_query(desk, query)
        if spreadsheet:
            desk.run._attach(*spreadsheets.of_answer(self.env, answer))
        return answer
