"""A policy, procedure or note that a user uploaded."""

import base64
from pathlib import PurePath
from typing import Any, Self

from odoo import api, fields, models
from odoo.exceptions import AccessError, UserError

from teliti_agent.library.files import Unreadable, format_of

EDITABLE = {"name", "file", "file_name", "shared", "company_id"}
UNREAD = {"state": "queued", "reason": False, "text": False, "page_count": 0, "blank_pages": False, "progress": 0}


class TelitiDocument(models.Model):
    _name = "teliti.document"
    _description = "Teliti Document"
    _order = "id desc"

    name = fields.Char(required=True, size=200)
    file = fields.Binary(required=True, help="A PDF, a Word file (DOCX) or plain text, of up to 20 MB.")
    file_name = fields.Char()
    shared = fields.Boolean(help="Everyone who may use Teliti in this company can open it, and gets answers from it.")
    user_id = fields.Many2one(
        "res.users", "Owner", required=True, readonly=True, index=True, copy=False, default=lambda self: self.env.user
    )
    company_id = fields.Many2one("res.company", required=True, default=lambda self: self.env.company)
    is_own = fields.Boolean(compute="_compute_is_own")
    state = fields.Selection(
        [("queued", "Reading"), ("indexing", "Indexing"), ("ready", "Ready"), ("failed", "Not Readable")],
        "Status",
        readonly=True,
        copy=False,
        index=True,
    )
    reason = fields.Selection(
        [
            ("empty", "The file is empty."),
            ("unsupported", "Teliti reads PDF, DOCX and plain text. Save the file as one of those."),
            ("too_large", "The file is larger than 20 MB. Split it, or save it without its pictures."),
            ("too_long", "It has over 1,000 pages, 2 million characters or 10,000 passages. Split it."),
            ("encrypted", "The file is encrypted. Upload a copy without a password."),
            ("damaged", "The file is damaged, or is not what its name says. Save it again from its source."),
            ("bomb", "The file unpacks to far more than a document needs, so it was not read."),
            ("scan", "The PDF has no text, as with a scan. Run it through OCR, and upload the result."),
            ("no_text", "The file has no text."),
            ("no_encoder", "Teliti's memory is not downloaded yet. Ask your administrator to run teliti setup."),
            ("error", "Teliti met an unexpected error. The details are in Odoo's server log."),
        ],
        readonly=True,
        copy=False,
    )
    text = fields.Text(readonly=True, copy=False, prefetch=False, help="As it was read, with form feeds between pages.")
    page_count = fields.Integer("Pages", readonly=True, copy=False, aggregator=None)
    blank_pages = fields.Char("Pages Without Text", readonly=True, copy=False, help="Pictures and scans are not read.")
    progress = fields.Integer(readonly=True, copy=False, aggregator=None)
    passage_ids = fields.One2many("teliti.passage", "document_id", "Passages", readonly=True)

    @api.depends("user_id")
    @api.depends_context("uid")
    def _compute_is_own(self) -> None:
        for document in self:
            document.is_own = document.user_id == self.env.user

    @api.onchange("file_name")
    def _name_after_file(self) -> None:
        self.name = self.name or PurePath(self.file_name or "").stem

    @api.model_create_multi
    def create(self, vals_list: list[dict[str, Any]]) -> Self:
        """What only Teliti sets is given here, so that no default of the caller's can fill it in."""
        completed = []
        for vals in vals_list:
            vals = {"company_id": self.env.company.id, "file": False, **vals}
            self._check_values(vals)
            name = vals.get("name") or PurePath(vals.get("file_name") or "").stem or self.env._("Document")
            completed.append({"user_id": self.env.uid, **vals, "name": name, "passage_ids": [], **UNREAD})
        documents = super().create(completed)
        self._wake_reader()
        return documents

    def write(self, vals: dict[str, Any]) -> bool:
        self._check_values(vals)
        done = super().write(vals)
        if "file" in vals:
            self.action_read_again()
        return done

    def action_read_again(self) -> None:
        self.check_access("write")
        # These are Teliti's own notes on the file, which not even its owner may write.
        for model in ("teliti.shard", "teliti.passage"):
            self.env[model].sudo().search([("document_id", "in", self.ids)]).unlink()
        self.sudo().write(UNREAD)
        self._wake_reader()

    def _check_values(self, vals: dict[str, Any]) -> None:
        if not self.env.su and vals.keys() - EDITABLE:
            raise AccessError(self.env._("You can set only a document's name, file, company and sharing."))
        if not self.env.su and vals.get("company_id", self.env.company.id) not in self.env.user.company_ids.ids:
            raise AccessError(self.env._("A document must belong to one of your companies."))
        if "file" in vals:
            try:
                format_of(vals.get("file_name") or self[:1].file_name or "", base64.b64decode(vals["file"] or b""))
            except (TypeError, ValueError) as error:
                raise UserError(self._reason_text("damaged")) from error
            except Unreadable as error:
                raise UserError(self._reason_text(error.reason)) from error

    def _reason_text(self, reason: str) -> str:
        return dict(self.fields_get(["reason"], ["selection"])["reason"]["selection"])[reason]

    def _wake_reader(self) -> None:
        self.env(context={}, su=True).ref("teliti.cron_documents")._trigger()
