"""From a file's bytes to its passages. PDFs need Odoo's reader, and are tested with the addon."""

import runpy
from pathlib import Path

import pytest

from teliti_agent.library.docx import read_docx
from teliti_agent.library.files import LARGEST_FILE, Unreadable, format_of, read_text, tidied
from teliti_agent.library.passages import LONGEST, Passage, passages_of, statements_of
from teliti_agent.library.quoting import check_quotes

SAMPLES = runpy.run_path(str(Path(__file__).parents[3] / "addons/teliti/tests/sample_files.py"))
docx_of, paragraph = SAMPLES["docx_of"], SAMPLES["paragraph"]
POLICY = """KEBIJAKAN KAS

1. Batas

Satu pengeluaran melalui kas kecil tidak boleh melebihi batas yang berlaku, yaitu
Rp1.500.000, dan harus mengikuti ketentuan yang tercantum dalam seluruh undang-
undang yang berlaku — termasuk “café”.

Halaman 1 dari 2\f2. Lampiran

Wajib dilampirkan:
1. Kuitansi asli
2. Surat tugas

Jabatan      Batas
Manajer      Rp900.000

Halaman 2 dari 2
"""
PASSAGES = [
    Passage(
        1,
        "KEBIJAKAN KAS › 1. Batas",
        "Satu pengeluaran melalui kas kecil tidak boleh melebihi batas yang berlaku, yaitu Rp1.500.000, dan harus "
        "mengikuti ketentuan yang tercantum dalam seluruh undang-undang yang berlaku — termasuk “café”.",
    ),
    Passage(
        2,
        "KEBIJAKAN KAS › 2. Lampiran",
        "Wajib dilampirkan:\n1. Kuitansi asli\n2. Surat tugas\nJabatan | Batas\nManajer | Rp900.000",
    ),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \xa0\n"])
def test_a_text_reads_the_same_however_it_was_saved(encoding, line_end):
    assert passages_of(tidied(read_text(POLICY.replace("\n", line_end).encode(encoding)))) == PASSAGES


def test_a_few_accents_in_utf_8_are_not_taken_for_windows_letters():
    text = "Report it to the police. " * 40 + "Ask Fië Mânô-Soçnönö."
    assert read_text(text.encode()) == text


def test_ligatures_are_spelt_out_and_powers_kept():
    assert tidied("ofﬁce of 10² m\u200b") == "office of 10² m"


def test_a_table_that_goes_on_keeps_its_columns_and_pages():
    text = "Tarif\n\nKota | Hotel\nSolo | Rp400.000\fMedan | Rp500.000\n"
    passages = passages_of(text)
    assert passages[1] == Passage(2, "Tarif", "Kota | Hotel\nMedan | Rp500.000")
    assert check_quotes([(1, passage) for passage in passages], {1: text}, "en").status == "passed"


def test_a_running_head_is_dropped_but_not_an_article_that_opens_each_page():
    text = "\f".join(f"PT Camar\n\nPasal {n}\nIsi yang ke-{n}.\n\n- {n} -" for n in (1, 2, 3))
    assert [(each.heading, each.text) for each in passages_of(text)] == [
        (f"PT Camar › Pasal {n}", f"Isi yang ke-{n}.") for n in (1, 2, 3)
    ]


def test_a_long_paragraph_is_cut_between_sentences_and_loses_nothing():
    text = " ".join(f"PT. Camar wajib membayar tagihan No. {n} tepat waktu." for n in range(60))
    passages = passages_of(text)
    assert " ".join(passage.text for passage in passages) == text
    assert all(len(each.text) <= LONGEST and each.text.endswith("waktu.") for each in passages)
    assert sum(len(list(statements_of(passage.text))) for passage in passages) == 60


@pytest.mark.parametrize("change", [{"page": 1}, {"text": "Manajer | Rp9.000.000"}])
def test_a_quote_with_another_figure_or_page_fails_its_check(change):
    assert check_quotes([(1, PASSAGES[1])], {1: POLICY}, "en").status == "passed"
    assert check_quotes([(1, Passage(**vars(PASSAGES[1]) | change))], {1: POLICY}, "en").status == "failed"


def test_a_docx_keeps_the_pages_that_word_recorded_and_shows_only_the_present_text():
    drawn = "<w:r><w:lastRenderedPageBreak/></w:r>"
    cell = f"<w:tc><w:p>{drawn}<w:r><w:t>%s</w:t></w:r></w:p></w:tc>"
    body = (
        '<w:p><w:pPr><w:pStyle w:val="Judul1"/></w:pPr><w:r><w:t>Batas: kas.</w:t></w:r></w:p>'
        "<w:p><w:r><w:t>Paling banyak Rp</w:t></w:r><w:del><w:r><w:delText>9</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>5</w:t></w:r></w:ins><w:r><w:rPr><w:vanish/></w:rPr><w:t>00</w:t></w:r>"
        '<w:r><w:t>.000.</w:t><w:footnoteReference w:id="2"/></w:r></w:p>'
        f"{SAMPLES['BREAK']}<w:p>{drawn}<w:r><w:t>Halaman dua.</w:t></w:r></w:p>"
        f"<w:tbl><w:tr>{cell % 'Staf'}{cell % 'Rp1.000'}</w:tr></w:tbl>"
        '<w:p><w:pPr><w:pageBreakBefore/><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
        f"{drawn}<w:r><w:t>empat</w:t></w:r></w:p>"
    )
    styles = '<w:style w:styleId="Judul1"><w:name w:val="heading 1"/></w:style>'
    notes = f'<w:footnote w:id="2">{paragraph("Per hari.")}</w:footnote>'
    texts = ["Paling banyak Rp5.000. [Per hari.]", "Halaman dua.", "Staf | Rp1.000", "- empat"]
    assert passages_of(read_docx(docx_of(body, styles=styles, footnotes=notes))) == [
        Passage(page, "Batas: kas.", text) for page, text in enumerate(texts, 1)
    ]


@pytest.mark.parametrize(
    ("read", "reason"),
    [
        (lambda: format_of("a.txt", b""), "empty"),
        (lambda: format_of("a.txt", b"a" * (LARGEST_FILE + 1)), "too_large"),
        (lambda: format_of("a.xlsx", b"PK\3\4xl/workbook.xml"), "unsupported"),
        (lambda: format_of("a.doc", b"\xd0\xcf\x11\xe0"), "unsupported"),
        (lambda: format_of("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")), "encrypted"),
        (lambda: read_text(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1"), "unsupported"),
        (lambda: read_docx(docx_of(paragraph("Halo"))[:-30]), "damaged"),
        (lambda: read_docx(docx_of("<w:p>")), "damaged"),
        (lambda: read_docx(docx_of(" " * 34_000_000)), "bomb"),
        (lambda: tidied("a\f" * 1001), "too_long"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, reason):
    with pytest.raises(Unreadable, match=reason):
        read()
