"""The cron job that reads and indexes documents, a slice at a time."""

import base64
import logging
from dataclasses import asdict

from odoo import api, models
from odoo.tools import pdf

from teliti_agent.library.docx import read_docx
from teliti_agent.library.files import MOST_PASSAGES, PAGE_BREAK, Unreadable, format_of, read_text, tidied
from teliti_agent.library.index import SHARD, Shard
from teliti_agent.library.passages import passages_of
from teliti_agent.library.pdf import read_pdf
from teliti_agent.memory.encoder import encoder_is_ready, load_encoder

from ...running.execution import CONFLICTS

_logger = logging.getLogger(__name__)

PDF_LIBRARY = pdf.generic.__name__.partition(".")[0]
UNFINISHED = [("state", "in", ("queued", "indexing"))]


class TelitiDocument(models.Model):
    _inherit = "teliti.document"

    @api.model
    def _work(self) -> None:
        """One slice for each pass, and then to the back: a long document holds up neither requests nor short ones."""
        try:
            if outdated := self.env["teliti.shard"]._outdated_documents():
                outdated[0].action_read_again()
            if document := self.search(UNFINISHED, order="write_date, id", limit=1):
                document._advance()
            self.env.cr.commit()
        except CONFLICTS:
            # Its owner has changed or deleted it meanwhile.
            self.env.cr.rollback()
        if self.search_count(UNFINISHED, limit=1):
            self._wake_reader()

    def _advance(self) -> None:
        try:
            with self.env.cr.savepoint():
                if self.state == "queued":
                    self._read_slice()
                else:
                    self._index_slice()
        except CONFLICTS:
            raise
        except Unreadable as error:
            self._give_up(error.reason)
        except Exception:
            _logger.exception("Teliti could not read document %s", self.id)
            self._give_up("error")

    def _give_up(self, reason: str) -> None:
        self.write({"state": "failed", "reason": reason, "text": False})

    def _read_slice(self) -> None:
        raw = base64.b64decode(self.file or b"")
        kind = format_of(self.file_name or "", raw)
        if kind == "pdf":
            earlier = (self.text or "").split(PAGE_BREAK)[: self.page_count]
            pages, count = read_pdf(raw, PDF_LIBRARY, len(earlier))
            text, read = tidied(PAGE_BREAK.join([*earlier, *pages])), len(earlier) + len(pages)
            if read < count:
                self.write({"text": text, "page_count": read})
                return
        else:
            text = tidied(read_docx(raw) if kind == "docx" else read_text(raw)).rstrip()
        passages, pages = passages_of(text), text.split(PAGE_BREAK)
        if not passages:
            raise Unreadable("scan" if kind == "pdf" else "no_text")
        if len(passages) > MOST_PASSAGES:
            raise Unreadable("too_long")
        blank = ", ".join(str(number) for number, page in enumerate(pages, 1) if not page.strip())
        self.write({"state": "indexing", "text": text, "page_count": len(pages), "blank_pages": blank})
        self.flush_recordset()
        self.env["teliti.passage"].create(
            [{"document_id": self.id, "sequence": at, **asdict(passage)} for at, passage in enumerate(passages)]
        )

    def _index_slice(self) -> None:
        if not encoder_is_ready():
            self._give_up("no_encoder")
            return
        own = [("document_id", "=", self.id)]
        first = self.env["teliti.shard"].search_count(own) * SHARD
        passages = self.env["teliti.passage"].search(own, offset=first, limit=SHARD)
        shard = Shard.of([passage._plain() for passage in passages], load_encoder())
        done, count = first + len(passages), passages.search_count(own)
        self.write({"progress": 100 * done // count, "state": "ready" if done == count else "indexing"})
        self.flush_recordset()
        self.env["teliti.shard"]._keep(self, first, shard)
