"""The tools that read documents. They quote, and so no model ever reads a document's text."""

from collections import Counter
from typing import Annotated

from odoo import models
from odoo.fields import Domain
from pydantic import Field

from teliti_agent.accounting.books import LONGEST_REQUEST
from teliti_agent.library.passages import Passage
from teliti_agent.library.plans import DIGEST, SEARCH
from teliti_agent.library.points import points_of
from teliti_agent.library.question import Query
from teliti_agent.library.quoting import check_quotes
from teliti_agent.library.ranking import SURE, matching_statement
from teliti_agent.library.records import Digest, Passages, Quote, describe_digest
from teliti_agent.memory.encoder import encoder_is_ready, load_encoder
from teliti_agent.rules import Refusal

from ...books import tool
from ...books.digests import of_points
from ..teliti_tools import Id
from .teliti_document_reading import UNFINISHED

# The open document answers where it does so surely, or nearly as well as any other.
NEARLY = 0.85

Question = Annotated[str, Field(min_length=1, max_length=LONGEST_REQUEST)]
Following = Annotated[str, Field(max_length=LONGEST_REQUEST, description="An earlier question that this one amends.")]
FirstIn = Annotated[Id | None, Field(description="A document to look in before the others.")]


class TelitiTools(models.AbstractModel):
    _inherit = "teliti.tools"

    def _private_tools(self) -> set[str]:
        return super()._private_tools() | {SEARCH, DIGEST}

    @tool
    def search_library(self, question: Question, following: Following = "", first_in: FirstIn = None) -> Passages:
        """Quote up to three passages of the uploaded documents that answer a question, in Indonesian or English."""
        desk, shards = self._desk(), self.env["teliti.shard"]
        if not encoder_is_ready():
            raise Refusal(self.env["teliti.document"]._reason_text("no_encoder"))
        query, own = Query.of(question, load_encoder(), following), Domain("company_id", "=", self.env.company.id)
        found = shards._find(query, own)
        near = shards._find(query, own & Domain("id", "=", first_in)) if first_in else []
        if near and (not found or near[0][1] >= min(SURE, found[0][1] * NEARLY)):
            found = near
        if not found:
            english, indonesian = "Nothing was found about that in", "Tidak ditemukan apa pun tentang itu di"
            note = self._unsearched(own, failed=True)
            desk.refuse(f"{english} the documents. {note}".strip(), f"{indonesian} dokumen. {note}".strip())
        self._check_quotes([(passage.document_id, passage._plain()) for passage, _ in found])
        quotes = [
            Quote(
                document_id=passage.document_id.id,
                document=passage.document_id.name,
                match=matching_statement(query, passage.text),
                **vars(passage._plain()),
            )
            for passage, _ in found
        ]
        return Passages.of(quotes, desk.language, sure=found[0][1] >= SURE, note=self._unsearched(own))

    @tool
    def digest_document(self, document_id: Id) -> Digest:
        """Write an uploaded document's rules, amounts and deadlines to an XLSX file, word for word, with pages."""
        desk = self._desk()
        document = self.env["teliti.document"].search([("id", "=", document_id)])
        if not document:
            desk.refuse("There is no such document that you can open.", "Tidak ada dokumen itu yang bisa Anda buka.")
        name = document.name
        if document.state == "queued":
            desk.refuse(
                f"“{name}” is still being read. Ask again shortly.", f"“{name}” masih dibaca. Coba sebentar lagi."
            )
        if document.state == "failed":
            why = document._reason_text(document.reason)
            desk.refuse(f"“{name}” could not be read. {why}", f"“{name}” tidak bisa dibaca. {why}")
        statements = points_of([passage._plain() for passage in document.passage_ids])
        self._check_quotes([(document, Passage(each.page, "", each.statement.text)) for each in statements])
        file = desk.run._attach(*of_points(name, statements, desk.language))
        counts = Counter(bool(each.kinds) for each in statements)
        summary = describe_digest(name, counts[True], counts[False], document.blank_pages or "", desk.language)
        made = {"document_id": document.id, "points": counts[True], "left_out": counts[False]}
        return Digest(id=file.id, name=file.name, summary=summary, **made)

    def _check_quotes(self, quoted: list[tuple[models.Model, Passage]]) -> None:
        desk, texts = self._desk(), {document.id: document.text for document, _ in quoted}
        desk.work.checks.append(check_quotes([(each.id, passage) for each, passage in quoted], texts, desk.language))

    def _unsearched(self, own: Domain, *, failed: bool = False) -> str:
        """What the user may take to have been searched, though it was not."""
        say, documents = self._desk().say, self.env["teliti.document"]
        if failed and not documents.search_count(own, limit=1):
            return say(
                "None is uploaded yet: see Teliti > Documents.", "Belum ada yang diunggah: lihat Teliti > Dokumen."
            )
        outdated = Domain("id", "in", self.env["teliti.shard"]._outdated_documents().ids)
        groups = {say("Still being read", "Masih dibaca"): Domain(UNFINISHED) | outdated}
        if failed:
            groups[say("Not readable", "Tidak terbaca")] = Domain("state", "=", "failed")
        names = {words: documents.search(own & domain, limit=5).mapped("name") for words, domain in groups.items()}
        return " ".join(f"{words}: {', '.join(some)}." for words, some in names.items() if some)
