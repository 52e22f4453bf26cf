"""Read an addon's files as Odoo does, and say why when that cannot be done."""

import ast
import csv
import io
import os
import stat
import warnings
from pathlib import Path
from typing import NamedTuple, TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

MAX_BYTES = 32 * 2**20
# A syntax tree takes about a hundred times the memory of its text.
MAX_PYTHON_BYTES = 4 * 2**20


class Fault(NamedTuple):
    """Why a file cannot be loaded. The stage that owns the file turns it into a finding."""

    rule: str
    file: str
    line: int
    message: str
    hint: str = ""


class Unreadable(Exception):
    def __init__(self, rule: str, file: str, line: int | None, message: str, hint: str = "") -> None:
        self.fault = Fault(rule, file, line or 1, message, hint)


def is_inside(folder: Path, file: str) -> bool:
    """Whether the path stays in the folder, by whatever links it passes."""
    return "\0" not in file and os.path.realpath(f"{folder}/{file}").startswith(f"{os.path.realpath(folder)}/")


def read_bytes(folder: Path, file: str, limit: int = MAX_BYTES) -> bytes:
    if not is_inside(folder, file):
        hint = "Put the file itself in the module."
        raise Unreadable("file-outside", file, 1, f"{file} leads out of the module.", hint)
    try:
        status = (folder / file).stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("file-unreadable", file, 1, f"{file} is not a regular file.", "Put a file in its place.")
        if status.st_size > limit:
            raise Unreadable("file-too-large", file, 1, f"{file} is over {limit >> 20} MB.", "Split the file.")
        return (folder / file).read_bytes()
    except OSError as error:
        message = f"{file} cannot be read: {error.strerror}."
        raise Unreadable("file-unreadable", file, 1, message, "Check its links and permissions.") from error


def read_text(folder: Path, file: str, limit: int = MAX_BYTES) -> str:
    content = read_bytes(folder, file, limit)
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Unreadable("file-encoding", file, line, f"{file} is not UTF-8.", "Save it as UTF-8.") from error


def read_python(folder: Path, file: str) -> ast.Module:
    content = read_bytes(folder, file, MAX_PYTHON_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(content, file)
    except SyntaxError as error:
        message = f"Python cannot parse this: {error.msg}."
        raise Unreadable("python-syntax", file, error.lineno, message, "Correct the syntax.") from error
    except (ValueError, RecursionError, MemoryError) as error:
        message = f"Python cannot parse this: {str(error) or 'it is nested too deeply'}."
        raise Unreadable("python-syntax", file, 1, message) from error


def parse_expression(text: str) -> ast.expr | None:
    """The Python expression in an attribute or a record, or None if it is not one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def read_xml(folder: Path, file: str) -> Element:
    # As in Odoo, no entity is fetched or put in. libxml2 limits the depth, and what those in attributes grow to.
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    spell_out = "Write the characters themselves, or numeric references such as &#160;."
    try:
        root = etree.fromstring(read_bytes(folder, file), parser)
        for entity in root.iter(etree.Entity):
            line = getattr(entity.getparent(), "sourceline", 1)
            raise Unreadable("xml-syntax", file, line, f"Odoo does not expand the entity {entity.text}", spell_out)
        return root
    except etree.XMLSyntaxError as error:
        hint = "Close every tag, and write & as &amp; and < as &lt;."
        if "ntity '" in error.msg or "amplification" in error.msg:
            hint = spell_out
        elif "depth" in error.msg:
            hint = "Nest the elements less deeply."
        elif "only at the start" in error.msg:
            hint = "Remove the blank lines or text before <?xml."
        elif "encoding" in error.msg.lower():
            hint = "Save it as UTF-8, or name its encoding in the <?xml line."
        raise Unreadable("xml-syntax", file, error.lineno, f"The XML cannot be parsed: {error.msg}.", hint) from error


def read_csv(folder: Path, file: str) -> list[tuple[int, list[str]]]:
    """The rows that are not blank, each with its line."""
    text = read_text(folder, file)
    reader = csv.reader(io.StringIO(text))
    try:
        rows = [(reader.line_num, row) for row in reader if any(row)]
    except csv.Error as error:
        message, hint = f"The CSV cannot be parsed: {error}.", "End its lines with LF or CRLF, and close each quote."
        raise Unreadable("csv-syntax", file, reader.line_num, message, hint) from error
    if not rows:
        raise Unreadable("csv-syntax", file, 1, "The CSV file is empty.", "Add the header, or drop the file.")
    if rows[0][1][0].startswith("\ufeff"):
        message = "The file starts with a byte-order mark, which Odoo reads as part of the first column's name."
        raise Unreadable("csv-syntax", file, 1, message, "Save it as UTF-8 without the mark.")
    if "\0" in text:
        message, line = "The file has a NUL character, which no database takes.", text.count("\n", 0, text.index("\0"))
        raise Unreadable("csv-syntax", file, line + 1, message, "Remove it, and save the file as UTF-8.")
    header = rows[0][1]
    if len(header) == 1 and {";", "\t", "|"} & set(header[0]):
        raise Unreadable("csv-syntax", file, 1, "The columns are not separated by commas.", "Use commas.")
    if text[0] in "\r\n," or (not any(header[1:]) and len(rows) > 1 and "id" in rows[1][1]):
        message = "The first line is not the header, and Odoo takes it for one."
        raise Unreadable("csv-syntax", file, 1, message, "Remove the lines above the header.")
    return rows
