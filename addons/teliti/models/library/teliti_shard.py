"""The search index, in ordinary rows. Each search asks the record rules anew which of them it may go through."""

import hashlib
from functools import partial

from odoo import api, fields, models
from odoo.fields import Domain
from odoo.tools import SQL

from teliti_agent.library.index import FORMAT, Shard
from teliti_agent.library.question import Query
from teliti_agent.library.ranking import search
from teliti_agent.library.shelf import Shelf

# Enough for about 60,000 passages. A larger library is read from PostgreSQL for each search.
_shelf = Shelf(128 * 2**20)


class TelitiShard(models.Model):
    _name = "teliti.shard"
    _description = "Index of a Teliti Document"
    _order = "document_id, first"
    _log_access = False

    document_id = fields.Many2one("teliti.document", required=True, index=True, ondelete="cascade")
    first = fields.Integer(required=True, help="The sequence of its first passage.")
    format = fields.Integer(required=True)
    checksum = fields.Char(required=True)
    data = fields.Binary(attachment=False, required=True, groups=fields.NO_ACCESS)

    @api.model
    def _keep(self, document: models.Model, first: int, shard: Shard) -> None:
        data = shard.pack()
        values = {"format": FORMAT, "checksum": hashlib.sha256(data).hexdigest(), "data": data}
        self.create({"document_id": document.id, "first": first, **values})

    @api.model
    def _find(self, query: Query, documents: Domain) -> list[tuple[models.Model, float]]:
        """The best passages of those documents, with their scores."""
        domain = Domain("document_id", "any", documents & Domain("state", "=", "ready")) & Domain("format", "=", FORMAT)
        found = self.search_fetch(domain, ["document_id", "first", "checksum"], order="id")
        # Of a file that was uploaded twice, the later copy is quoted.
        shards = list(dict(zip(found.mapped("checksum"), found, strict=True)).items())
        hits = search(query, (_shelf.get(checksum, partial(self._data, shard.id)) for checksum, shard in shards))
        return [(shards[hit.shard][1]._passage(hit.place), hit.score) for hit in hits]

    @api.model
    def _outdated_documents(self) -> models.Model:
        """Those that another release indexed. No search finds them until they are read again."""
        return self.search_fetch([("format", "!=", FORMAT)], ["document_id"], order="id").document_id

    def _data(self, shard_id: int) -> bytes:
        """Past the ORM, whose cache would hold a second copy of every shard."""
        ((data,),) = self.env.execute_query(SQL("SELECT data FROM teliti_shard WHERE id = %s", shard_id))
        return bytes(data)

    def _passage(self, place: int) -> models.Model:
        domain = [("document_id", "=", self.document_id.id), ("sequence", "=", self.first + place)]
        return self.env["teliti.passage"].search_fetch(domain, ["document_id", "page", "heading", "text"])
