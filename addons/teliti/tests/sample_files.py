"""PDF and DOCX files made from a text with form feeds between its pages. The benchmark uses them too."""

import io
import re
import textwrap
import zipfile
import zlib
from xml.sax.saxutils import escape

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
BREAK = '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'


def as_pdf(text):
    return pdf_of([zlib.compress(_drawn(page)) for page in _pages(text)])


def _pages(text):
    """Without the rule under a table's first row."""
    return re.sub(r"(?m)^[-|: ]{3,}\n", "", text).split("\f")


def pdf_of(streams):
    """A page for each compressed content stream."""
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(streams)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(streams)}/MediaBox[0 0 842 1191]>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for stream in streams:
        objects += [
            b"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>" % (len(objects) + 2),
            b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(stream), stream),
        ]
    raw, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(raw)
        raw += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    return raw + table + b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, len(raw))


def _drawn(page):
    lines = [
        part for line in page.splitlines() for part in ([line] if "|" in line else textwrap.wrap(line, 100) or [""])
    ]
    return b"\n".join(
        b"BT /F 10 Tf %d %d Td <%s> Tj ET"
        % (50 + 230 * column, 1140 - 13 * row, cell.encode("cp1252", "replace").hex().encode())
        for row, line in enumerate(lines)
        for column, cell in enumerate(_cells(line.lstrip("# ")))
        if cell
    )


def _cells(line):
    return [cell.strip() for cell in line.strip().strip("|").split("|")]


def as_docx(text):
    return docx_of(BREAK.join("".join(map(_block, page.split("\n\n"))) for page in _pages(text)))


def docx_of(body, **parts):
    """From the XML inside `w:body`, and that inside other parts, such as `styles`."""
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
    files = {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Override PartName="/word/document.xml" ContentType="{main}"/></Types>',
        "_rels/.rels": f'<Relationships xmlns="{PACKAGE}/relationships">'
        f'<Relationship Id="r1" Type="{relation}" Target="word/document.xml"/></Relationships>',
    }
    for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
        files[f"word/{name}.xml"] = f'<w:{name} xmlns:w="{WORD}">{xml}</w:{name}>'
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in files.items():
            archive.writestr(name, xml)
    return content.getvalue()


def paragraph(text):
    return f'<w:p><w:r><w:t xml:space="preserve">{escape(text)}</w:t></w:r></w:p>'


def _block(block):
    """Word wraps lines itself, so those that the text wrapped are joined."""
    lines = []
    for line in block.strip().splitlines():
        if lines and "|" not in lines[-1] + line and len(lines[-1]) > 60 and lines[-1][-1] not in ".:;":
            lines[-1] += " " + line.strip()
        else:
            lines.append(line.lstrip("# "))
    return "".join(_row(line) if "|" in line else paragraph(line) for line in lines).replace("</w:tbl><w:tbl>", "")


def _row(line):
    return "<w:tbl><w:tr>" + "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in _cells(line)) + "</w:tr></w:tbl>"
