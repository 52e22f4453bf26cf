"""A run of a routine, and how a run that nobody watches reaches its user."""

from collections.abc import Sequence
from typing import Self

from markupsafe import Markup
from odoo import Command, fields, models

from teliti_agent.language import language_of

from ..running.ending import Ending


class TelitiRun(models.Model):
    _inherit = "teliti.run"

    version_id = fields.Many2one("teliti.routine.version", "Routine", index="btree_not_null", ondelete="restrict")
    file_ids = fields.Many2many("ir.attachment", string="Files")

    def _open_routine(self, version: models.Model) -> Self:
        """Queue it for this user and company, unless it is under way for them."""
        version = version.sudo().with_context(lang=self._caller_lang())
        same = {"user_id": self.env.uid, "company_id": self.env.company.id, "res_model": "teliti.routine"}
        same |= {"res_id": version.routine_id.id, "version_id": version.id}
        domain = [*((name, "=", value) for name, value in same.items()), ("state", "in", ("queued", "running"))]
        if twin := self.sudo().search(domain, limit=1):
            return twin.with_env(self.env)
        values = {"text": version.display_name, "language": language_of(self._caller_lang())}
        return self._open(values | same, self.env["teliti.conversation"], None)

    def _end(self, ending: Ending) -> None:
        super()._end(ending)
        run = self.sudo()
        if run.version_id and ending["state"] in ("failed", "refused", "needs_input"):
            lines = run.answer.splitlines()
            subject = run._say(f"{run.text} did not finish", f"{run.text} tidak selesai")
            if ending["state"] == "needs_input":
                how = run._say("Answer under Ask Teliti, on the routine", "Jawab lewat Tanya Teliti, di rutinitasnya")
                lines.append(run.version_id.routine_id._get_html_link(how))
            run._notify(subject, lines)

    def _notify(self, subject: str, lines: Sequence[str]) -> None:
        """By an activity, which needs no mail server. `lines` are text, unless they are `Markup`."""
        run = self.sudo()
        user = run.user_id if run._may_use_teliti(run.user_id) else run.company_id._teliti_responsible()
        if user:
            link = run._get_html_link(run._say(f"Run {run.id}", f"Proses {run.id}"))
            values = {"summary": subject, "note": Markup("<br>").join([*lines, link]), "user_id": user.id}
            run.env["mail.activity"].create({"activity_type_id": run.env.ref("teliti.activity_routine").id, **values})

    def _attach(self, name: str, raw: bytes) -> models.Model:
        """A file belongs to the conversation, so only the user who asked can download it."""
        conversation = self.sudo().conversation_id
        values = {"name": name, "raw": raw, "res_model": conversation._name, "res_id": conversation.id}
        file = self.env["ir.attachment"].sudo().create(values)
        self._amend(file_ids=[Command.link(file.id)])
        return file
