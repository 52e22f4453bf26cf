"""Files as people save them. Each verdict is what a real Odoo does with that file."""

import pytest

MANIFEST, XML, CSV = "__manifest__.py", "views.xml", "ir.model.access.csv"


def replaced(old, new):
    return lambda text: text.replace(old, new).encode()


def prefixed(start):
    return lambda text: (start + text).encode()


def encoded(encoding):
    return lambda text: text.replace("Note", "Noté").replace(",note,", ",noté,").encode(encoding)


FORMS = {
    "manifest with CRLF": (MANIFEST, replaced("\n", "\r\n"), None),
    "manifest with CR": (MANIFEST, replaced("\n", "\r"), None),
    "manifest with single quotes": (MANIFEST, replaced('"', "'"), None),
    "manifest with a mark": (MANIFEST, encoded("utf-8-sig"), "manifest-syntax"),
    "manifest with curly quotes": (MANIFEST, replaced('"Note Pad"', "“Note Pad”"), "manifest-syntax"),
    "XML with a mark": (XML, encoded("utf-8-sig"), None),
    "XML as UTF-16": (XML, encoded("utf-16"), None),
    "XML as Windows-1252": (XML, encoded("cp1252"), "xml-syntax"),
    "XML with a line before its declaration": (XML, prefixed('\n<?xml version="1.0"?>'), "xml-syntax"),
    "XML with an entity": (
        XML,
        lambda text: b'<!DOCTYPE odoo [<!ENTITY n "N">]>' + replaced(">Notes", ">&n;")(text),
        "xml-syntax",
    ),
    "CSV with CRLF": (CSV, replaced("\n", "\r\n"), None),
    "CSV with empty rows": (CSV, replaced("\naccess_line", "\n,,,,,,,\n\naccess_line"), None),
    "CSV with CR": (CSV, replaced("\n", "\r"), "csv-syntax"),
    "CSV with a mark": (CSV, encoded("utf-8-sig"), "csv-syntax"),
    "CSV with tabs": (CSV, replaced(",", "\t"), "csv-syntax"),
    "CSV with a title": (CSV, prefixed("Access rights,,,,,,,\n"), "csv-syntax"),
    "CSV with a blank first line": (CSV, prefixed("\n"), "csv-syntax"),
    "CSV with spaces after commas": (CSV, replaced(",", ", "), "csv-syntax"),
    "CSV with a NUL": (CSV, replaced(",note,", ",no\0te,"), "csv-syntax"),
    "CSV with decimal points": (CSV, replaced(",1", ",1.0"), "value-invalid"),
    "CSV with a total": (
        CSV,
        lambda text: f"{text}Total,x,model_pad_note,base.group_user,3,3,3,3\n".encode(),
        "value-invalid",
    ),
}


@pytest.mark.parametrize(("file", "save", "rule"), FORMS.values(), ids=FORMS)
def test_it_passes_or_gives_one_finding(note_pad, file, save, rule):
    (note_pad.path / file).write_bytes(save(note_pad.read(file)))
    assert [(each.file, each.rule) for each in note_pad.verify().findings] == ([(file, rule)] if rule else [])
