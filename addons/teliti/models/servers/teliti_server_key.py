"""API keys, each for one server. No group has access to them, so no route or export shows one."""

from odoo import api, fields, models

from teliti_agent.llm.endpoint import server_of
from teliti_verifiers import CannotJudge


class TelitiServerKey(models.Model):
    _name = "teliti.server.key"
    _description = "Teliti Model Server Key"
    _rec_name = "server"

    server = fields.Char(required=True)
    key = fields.Char(required=True, groups=fields.NO_ACCESS)

    _server_unique = models.Constraint("UNIQUE (server)", "A server has one key.")

    @api.model
    def _key_for(self, url: str) -> str:
        try:
            return self.sudo().search([("server", "=", server_of(url))]).key or ""
        except CannotJudge:
            return ""

    @api.model
    def _save(self, url: str, key: str) -> None:
        """An empty key removes the server's."""
        keys, server = self.sudo(), server_of(url)
        keys.search([("server", "=", server)]).unlink()
        if key:
            keys.create({"server": server, "key": key})
