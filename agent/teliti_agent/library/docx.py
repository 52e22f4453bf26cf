"""A DOCX as text: `#` before a heading, `|` between cells, and a form feed where Word recorded a new page."""

import io
import zipfile
import zlib
from collections.abc import Iterator

from lxml import etree

from teliti_agent.library.files import PAGE_BREAK, Unreadable

Element = etree._Element

LARGEST_PART = 32 * 2**20
_FAULTS = (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError, OSError, RuntimeError, ValueError)
# Text that was struck out or moved away, the second copy of a text box, and formatting.
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr"}
_LETTERS = {"tab": " ", "cr": "\n", "noBreakHyphen": "-"}
# Word draws a page after each break that was typed, too. This marks those it drew, so that none counts twice.
_DRAWN = "\v"


def read_docx(raw: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            body, styles, notes = (_part(archive, name) for name in ("document", "styles", "footnotes"))
    except _FAULTS as error:
        raise Unreadable("damaged") from error
    if not len(body):
        raise Unreadable("damaged")
    pages = []
    for typed in "".join(_Body(styles, notes).blocks(body)).split(PAGE_BREAK):
        first, *others = typed.split(_DRAWN)
        pages += [first, *others] if first.strip() or not others else others
    return PAGE_BREAK.join(pages)


def _part(archive: zipfile.ZipFile, name: str) -> Element:
    # Word for the web calls the body document2.xml.
    path = next((path for path in archive.namelist() if path in (f"word/{name}.xml", f"word/{name}2.xml")), None)
    if not path:
        return etree.Element(name)
    if archive.getinfo(path).file_size > LARGEST_PART:
        raise Unreadable("bomb")
    with archive.open(path) as part:
        return etree.fromstring(part.read(LARGEST_PART), etree.XMLParser(resolve_entities=False))


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _attribute(element: Element, name: str) -> str:
    return next((str(value) for key, value in element.items() if str(key).endswith("}" + name)), "")


def _setting(element: Element, path: str) -> str | None:
    found = element.find("/".join("{*}" + step for step in path.split("/")))
    return None if found is None else _attribute(found, "val")


def _is_on(element: Element, path: str) -> bool:
    return _setting(element, path) not in (None, "0", "false", "off")


class _Body:
    def __init__(self, styles: Element, notes: Element) -> None:
        self._styles = {_attribute(style, "styleId"): style for style in styles.iterfind("{*}style")}
        self._notes = {_attribute(note, "id"): note for note in notes.iterfind("{*}footnote")}

    def blocks(self, parent: Element) -> Iterator[str]:
        for child in parent:
            if _name(child) == "p":
                yield self._paragraph(child)
            elif _name(child) == "tr":
                yield self._row(child)
            elif _name(child) not in _UNSEEN:
                yield from self.blocks(child)
                yield "\n"

    def _paragraph(self, paragraph: Element) -> str:
        text = "".join(self._letters(paragraph))
        words = text.lstrip(f"{PAGE_BREAK}{_DRAWN} \n")
        style = self._styles.get(_setting(paragraph, "pPr/pStyle") or "", paragraph)
        before = PAGE_BREAK * any(_is_on(each, "pPr/pageBreakBefore") for each in (paragraph, style))
        section = paragraph.find("{*}pPr/{*}sectPr")
        after = PAGE_BREAK * (section is not None and _setting(section, "type") != "continuous")
        mark = self._mark(paragraph, style) if words else ""
        return f"{before}{text.removesuffix(words)}{mark}{words}\n\n{after}"

    def _mark(self, paragraph: Element, style: Element) -> str:
        """A style's name is English in every edition of Word, while its id is not."""
        kind, _, level = (_setting(style, "name") or "").lower().partition(" ")
        if kind == "title" or (kind == "heading" and level.isdecimal()):
            return "#" * min(int(level or 0) + 1, 6) + " "
        return "- " if any(_setting(each, "pPr/numPr/numId") not in (None, "0") for each in (paragraph, style)) else ""

    def _row(self, row: Element) -> str:
        cells = ["".join(self._letters(cell)) for cell in row.iterfind("{*}tc")]
        if len(cells) < 2:
            return "".join(self.blocks(row))
        # Each cell of a row records the same new page.
        breaks = _DRAWN * max(cell.count(_DRAWN) for cell in cells)
        line = "| " + " | ".join(" ".join(cell.split()) for cell in cells) + " |\n"
        return breaks + line if cells[0].lstrip(" ").startswith(_DRAWN) else line + breaks

    def _letters(self, parent: Element) -> Iterator[str]:
        for child in parent:
            name = _name(child)
            if name == "t":
                yield child.text or ""
            elif name == "br":
                yield PAGE_BREAK if _attribute(child, "type") == "page" else "\n"
            elif name == "lastRenderedPageBreak":
                yield _DRAWN
            elif name == "footnoteReference" and (note := self._notes.pop(_attribute(child, "id"), None)) is not None:
                yield f" [{' '.join(''.join(self._letters(note)).split())}]"
            elif name not in _UNSEEN and not (name == "r" and _is_on(child, "rPr/vanish")):
                yield _LETTERS.get(name, " " * (name == "p"))
                yield from self._letters(child)
