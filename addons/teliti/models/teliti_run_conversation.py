"""Number the runs that a database held before messages had numbers."""

from odoo import models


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
