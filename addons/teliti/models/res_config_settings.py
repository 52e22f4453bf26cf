"""Teliti's settings: the model server, the approval limit, and who is responsible for audits."""

from typing import Any

from odoo import api, fields, models
from odoo.exceptions import AccessError, ValidationError

from teliti_agent.llm.endpoint import check_key, server_of
from teliti_agent.llm.server import ServerModel
from teliti_verifiers import CannotJudge

TEST_SECONDS = 5


class ResConfigSettings(models.TransientModel):
    _inherit = "res.config.settings"

    teliti_model_url = fields.Char("Model URL", config_parameter="teliti.model_url")
    teliti_model_name = fields.Char("Model", config_parameter="teliti.model_name")
    # Neither is stored, so the key stays out of the settings' own table and cannot be read back.
    teliti_api_key = fields.Char("API Key", compute="_compute_teliti_key", inverse="_inverse_teliti_key")
    teliti_forget_key = fields.Boolean("Remove it", compute="_compute_teliti_key", inverse="_inverse_teliti_key")
    teliti_has_key = fields.Boolean(compute="_compute_teliti_has_key")
    teliti_builtin_url = fields.Char(compute="_compute_teliti_builtin_url")
    teliti_limit = fields.Monetary(related="company_id.teliti_limit", readonly=False)
    teliti_responsible_id = fields.Many2one(related="company_id.teliti_responsible_id", readonly=False)

    def _compute_teliti_key(self) -> None:
        self.update({"teliti_api_key": False, "teliti_forget_key": False})

    def _inverse_teliti_key(self) -> None:
        for settings in self:
            try:
                key = "" if settings.teliti_forget_key else check_key(settings.teliti_api_key or "")
                if key or settings.teliti_forget_key:
                    self.env["teliti.server.key"]._save(settings.teliti_model_url or "", key)
            except CannotJudge as error:
                raise ValidationError(self.env._("The API key was not saved. %s", error)) from None

    @api.depends("teliti_model_url")
    def _compute_teliti_has_key(self) -> None:
        for settings in self:
            settings.teliti_has_key = bool(self.env["teliti.server.key"]._key_for(settings.teliti_model_url or ""))

    @api.depends("company_id")
    def _compute_teliti_builtin_url(self) -> None:
        self.teliti_builtin_url = self.env["ir.config_parameter"].get_param("teliti.builtin_url")

    @api.onchange("teliti_model_url")
    def _onchange_teliti_model_url(self) -> None:
        """The saved model and the removal of a key were meant for the saved server."""
        saved = self.env["ir.config_parameter"].get_param
        if self.teliti_model_url != saved("teliti.model_url"):
            self.teliti_forget_key = False
            if self.teliti_model_name == saved("teliti.model_name"):
                self.teliti_model_name = False

    @api.constrains("teliti_model_url")
    def _check_teliti_model_url(self) -> None:
        for url in filter(None, ((settings.teliti_model_url or "").strip() for settings in self)):
            try:
                server_of(url)
            except CannotJudge as error:
                raise ValidationError(self.env._("The model's URL looks like http://127.0.0.1:8070.")) from error

    @api.model
    def teliti_test_model(self, url: str, model: str = "", key: str = "") -> dict[str, Any]:
        """Ask the server at `url`, which need not be saved yet, which models it has. It runs no inference."""
        if not self.env.is_system():
            raise AccessError(self.env._("Only an administrator can test the model server."))
        outcome: dict[str, Any] = {"ok": False, "models": []}
        if not all(isinstance(each, str) for each in (url, model, key)) or not url.strip():
            return outcome | {"message": self.env._("Enter the URL of the model server first.")}
        try:
            key = key.strip() or self.env["teliti.server.key"]._key_for(url)
            server = ServerModel(url, TEST_SECONDS, model=model, key=key)
            outcome["models"] = server.models()
            if outcome["models"] and not server.has_model():
                return outcome | {"message": self.env._("Connected to %s. Pick one of its models.", server.kind())}
            server.check()
        except CannotJudge as error:
            return outcome | {"message": self.env._("The test failed. %s", error)}
        message = self.env._("Connected to %(model)s on %(kind)s.", model=server.describe(), kind=server.kind())
        return outcome | {"ok": True, "message": message, "model": server.describe()}
