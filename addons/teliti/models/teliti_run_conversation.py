"""What holds for all the runs of a conversation: they are in its company, and numbered."""

from odoo import api, models
from odoo.exceptions import UserError


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    def init(self) -> None:
        super().init()
        self.pool.post_init(self._number_old_runs)

    def _number_old_runs(self) -> None:
        """Of a database that is older than the numbers. Their answers are not new."""
        self.env.cr.execute(
            """WITH numbered AS (
                UPDATE teliti_run SET number = counted.number
                FROM (
                    SELECT id, row_number() OVER (PARTITION BY conversation_id ORDER BY id) AS number
                    FROM teliti_run WHERE number IS NULL
                ) counted
                WHERE counted.id = teliti_run.id RETURNING conversation_id
            )
            SELECT conversation_id, count(*) FROM numbered GROUP BY conversation_id"""
        )
        for conversation_id, count in self.env.cr.fetchall():
            conversation = self.env["teliti.conversation"].sudo().browse(conversation_id)
            conversation._amend(last_number=count, last_seen=conversation._unread().get(conversation_id, 0))

    @api.model
    def ask(
        self,
        text: str,
        res_model: str | None = None,
        res_id: int | None = None,
        conversation_id: int | None = None,
        key: str | None = None,
    ) -> int:
        """A follow-up is in its conversation's company, whichever of the user's companies is the current one."""
        self._check_caller()
        company = self.sudo(False)._own_conversation(conversation_id).company_id
        self = self.sudo(False).with_company(company)
        if company and self._open_record(res_model, res_id)["company_id"] != company.id:
            raise UserError(
                self.env._("This conversation is in %s, and the open record is not. Start a new one.", company.name)
            )
        return super().ask(text, res_model, res_id, conversation_id, key)
