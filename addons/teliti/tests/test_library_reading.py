import base64
import io
import zlib

from odoo.exceptions import UserError
from odoo.tools import pdf
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from teliti_agent.library import pdf as reader

from ..models.library import teliti_document_reading
from .library_case import POLICY, LibraryCase
from .sample_files import as_docx, as_pdf, docx_of, pdf_of


def passages(document):
    return [(passage.page, passage.heading, passage.text) for passage in document.passage_ids]


class TestReading(LibraryCase):
    def test_each_format_gives_the_same_passages(self):
        expected = [
            (
                1,
                "KEBIJAKAN KAS › 1. Batas",
                "Satu pengeluaran kas kecil tidak boleh melebihi Rp1.500.000. Selamat bekerja.",
            ),
            (2, "KEBIJAKAN KAS › 2. Hotel", "Jabatan | Tarif hotel\nManajer | Rp900.000\nStaf | Rp600.000"),
        ]
        for name, raw in {"Kas.txt": POLICY, "Kas.PDF": as_pdf(POLICY), "Kas.docx": as_docx(POLICY)}.items():
            document = self.upload(raw, name)
            self.assertEqual((document.name, document.state, document.page_count), ("Kas", "ready", 2))
            self.assertEqual(passages(document), expected)

    def test_a_typeset_pdf_has_whole_paragraphs_and_cells(self):
        style = getSampleStyleSheet()["Normal"]
        words = "Setiap klaim <b>wajib</b> disetujui oleh Manajer Keuangan sebelum dibayar, " * 3 + "tanpa kecuali."
        rows = [["Jabatan", "Syarat"], ["Direktur Utama dan Komisaris", "Tanpa bukti untuk parkir dan tol"]]
        table = Table([[Paragraph(cell, style) for cell in row] for row in rows], [100, 100], spaceBefore=20)
        table.setStyle([("VALIGN", (0, 0), (-1, -1), "TOP"), ("RIGHTPADDING", (0, 0), (-1, -1), 12)])
        SimpleDocTemplate(file := io.BytesIO()).build([Paragraph(words, style), table])
        lines = [words.replace("<b>", "").replace("</b>", ""), *map(" | ".join, rows)]
        self.assertEqual(self.upload(file.getvalue(), "a.pdf").passage_ids.text.split("\n"), lines)

    def test_kerning_splits_no_figure(self):
        stream = b"BT /F 10 Tf 50 700 Td [(Batas)-300(Rp5.0)140(00.)-20(000.)] TJ ET"
        self.assertEqual(self.upload(pdf_of([zlib.compress(stream)]), "a.pdf").passage_ids.text, "Batas Rp5.000.000.")

    def test_a_long_document_goes_in_slices(self):
        def one_page(raw, library, first):
            pages, count = reader.read_pdf(raw, library, first)
            return pages[:1], count

        self.patch(teliti_document_reading, "read_pdf", one_page)
        text = "\f" + "".join(f"Pasal {n}\nIsi.\n\n" for n in range(65)) + "Pasal 99\nKode ZX-417 dipakai di Medan."
        document, seen = self.upload(as_pdf(text), "a.pdf", read=False), []
        self.assertIn("still being read", self.call("digest_document", document_id=document.id).answer)
        self.assertIn("Still being read: a.", self.search().answer)
        for _ in range(4):
            self.read_slice()
            seen.append((document.state, document.page_count, document.progress))
        self.assertEqual(seen, [("queued", 1, 0), ("indexing", 2, 0), ("indexing", 2, 96), ("ready", 2, 100)])
        quote = self.search("kode zx-417").result["quotes"][0]
        self.assertEqual((quote["page"], quote["text"]), (2, "Kode ZX-417 dipakai di Medan."))
        self.assertIn("left out: 1.", self.call("digest_document", document_id=document.id).answer)

    def test_a_file_that_cannot_be_read_says_why(self):
        writer = pdf.PdfFileWriter()
        writer.add_blank_page(100, 100)
        writer.encrypt("secret")
        writer.write(locked := io.BytesIO())
        packer = zlib.compressobj(1)
        bomb = b"".join([*(packer.compress(bytes(2**24)) for _ in range(40)), packer.flush()])
        files = {
            "scan": as_pdf("\f"),
            "encrypted": locked.getvalue(),
            "damaged": as_pdf(POLICY)[:200],
            "bomb": pdf_of([bomb]),
            "no_text": docx_of("<w:p/>"),
        }
        for reason, raw in files.items():
            document = self.upload(raw, f"{reason}.pdf")
            self.assertEqual((document.state, document.reason), ("failed", reason))
        self.assertIn("has no text", self.call("digest_document", document_id=document.id).answer)
        self.assertIn("Not readable: no_text", self.search().answer)

    def test_what_is_plainly_no_document_is_refused_at_once(self):
        for raw, name, words in (
            (b"", "a.txt", "empty"),
            (b"GIF89a", "a.gif", "PDF, DOCX"),
            (b"a" * 21 * 2**20, "a", "20 MB"),
        ):
            with self.assertRaisesRegex(UserError, words):
                self.upload(raw, name)

    def test_a_new_file_or_a_deletion_shows_at_once(self):
        document = self.upload()
        self.assertIn("Rp1.500.000", self.search().answer)
        document.file = base64.b64encode(POLICY.replace("1.500", "2.750").encode())
        self.assertEqual(self.search().state, "refused")
        self.read_slice()
        self.read_slice()
        self.assertIn("Rp2.750.000", self.search().answer)
        document.unlink()
        self.assertIn("None is uploaded", self.search().answer)
