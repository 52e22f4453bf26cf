"""XML that does not parse: characters that need escaping, and tags that are not closed."""

import re
from collections.abc import Iterator
from html.entities import name2codepoint

from lxml import etree

from teliti_agent.fixing.likeness import likeness
from teliti_agent.fixing.repair import CERTAIN, LIKELY, SURE, Repair, applied, mends, repair
from teliti_agent.fixing.site import Site
from teliti_verifiers.findings import Edit
from teliti_verifiers.sources import Source

LITERAL = rb"(?s:<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>)"
TAG = re.compile(LITERAL + rb"""|<(/?)([\w:.-]+)(?:[^"'<>]|"[^"]*"|'[^']*')*?(/?)>""")
VOCABULARY = """
    odoo data record field template menuitem function delete value id model name ref eval type parent action groups
    sequence string noupdate inherit_id position expr xpath domain context search
"""
PREDEFINED = ("amp", "lt", "gt", "quot", "apos")


@mends("xml-syntax")
def escapes(site: Site) -> Iterator[Repair]:
    source, edits = site.text, []
    for found in re.finditer(LITERAL + rb"|&(?:(#?\w+);)?|<(?=[\s=\d'\"<])", source.content):
        name = (found[1] or b"").decode()
        if found[0] in (b"&", b"<"):
            edits += source.edit(*found.span(), "&amp;" if found[0] == b"&" else "&lt;")
        elif name in name2codepoint and name not in PREDEFINED:
            edits += source.edit(*found.span(), f"&#{name2codepoint[name]};")
    if any(source.line_at(edit.start) == site.line for edit in edits):
        yield repair("Escape the characters that XML reserves", CERTAIN, edits)


@mends("xml-syntax", "mismatch|Premature end|Extra content")
def nesting(site: Site) -> Iterator[Repair]:
    """Indentation shows where the author meant each element to end."""
    for summary, edits in _closings(site.text):
        if _reading(site.text, edits):
            yield repair(summary, SURE, edits)
            return


def _closings(source: Source) -> Iterator[tuple[str, list[Edit]]]:
    stack: list[re.Match[bytes]] = []
    previous = None
    for tag in (each for each in TAG.finditer(source.content) if each[2]):
        top = stack[-1] if stack else None
        mismatch = bool(tag[1]) and (not top or top[2] != tag[2])
        column, above = _column(source, tag), _column(source, top) if top else None
        is_outdented = column is not None and above is not None and column < above + (not tag[1])
        if top and (is_outdented or (mismatch and any(each[2] == tag[2] for each in stack) and column is None)):
            yield from _ends(source, top, tag, is_empty=previous is top)
        if mismatch:
            if top and (column is None or column == above):
                yield f"Close <{top[2].decode()}> by its own name", source.edit(*tag.span(2), top[2].decode())
            yield f"Remove a stray {tag[0].decode(errors='replace')}", source.remove(*tag.span())
            return
        stack = stack[:-1] if tag[1] else stack + [tag] * (not tag[3])
        previous = tag
    if stack:
        name = stack[-1][2].decode()
        yield f"Close <{name}>", source.append_line(f"</{name}>")


def _ends(
    source: Source, top: re.Match[bytes], following: re.Match[bytes], is_empty: bool
) -> Iterator[tuple[str, list[Edit]]]:
    name, inside = top[2].decode(), source.content[top.end() : following.start()]
    end = top.end() + len(inside.rstrip())
    # On one line, a field that is followed by another was meant to be empty.
    if not inside.strip() or (name == "field" and inside.startswith(b"<field")):
        yield f"Close <{name}>", source.edit(top.end() - 1, top.end() - 1, "/")
    gap = "" if is_empty or _column(source, following) is None else f"\n{source.indent(top.start())}"
    yield f"Close <{name}>", source.edit(end, end, f"{gap}</{name}>")


def _column(source: Source, tag: re.Match[bytes]) -> int | None:
    """None unless the tag starts its line."""
    before = source.content[source.starts[source.line_at(tag.start()) - 1] : tag.start()]
    return None if before.strip() else len(before.expandtabs(4))


@mends("xml-syntax", "^(?!.*(?:mismatch|Premature end|ntity))")
def inside_a_tag(site: Site) -> Iterator[Repair]:
    source, readings = site.text, dict[bytes, list[Edit]]()
    span = source.starts[max(site.line - 3, 0)], source.starts[min(site.line, len(source.lines))]
    changes = (
        (rb"""(?<=[^\s"'=/])(?=\s+[\w:-]+=["']|\s*/?>)""", ['"', "'"]),
        (rb"""(?<=["'\w/])(?=\s*<|\r?\n)""", [">", "/>"]),
        (rb"""(?<=["'])(?=[\w:-]+=["'])""", [" "]),
        (rb"""(?<=\w=)(?=[^\s"'=])""", ['"']),
        (rb"""(?<=\w)(?=")""", ["="]),
        (rb"""(?<=\w")(?=[^\s/>])""", [">"]),
    )
    drafts = [
        source.edit(*found.span(), mark)
        for pattern, marks in changes
        for found in list(re.compile(pattern).finditer(source.content, *span))[:40]
        for mark in marks
    ]
    for found in list(re.compile(rb"""(?<=\w=)[\w.]+(?=\s|/?>)""").finditer(source.content, *span))[:40]:
        drafts.append(source.edit(*found.span(), f'"{found[0].decode()}"'))
    for edits in drafts:
        if reading := _reading(source, edits):
            readings.setdefault(reading, edits)
    for edits in readings.values():
        lines = applied({source.file: source.content}, edits)[source.file].splitlines()
        line = lines[source.line_at(edits[0].start) - 1].decode(errors="replace").strip()
        yield Repair(f"Write `{line}`", CERTAIN if len(readings) == 1 else LIKELY, [edits], line)


@mends("data-schema attribute-missing")
def misspelt_markup(site: Site) -> Iterator[Repair]:
    """The schema blames a whole record, and not always the right one, for any tag or attribute."""
    known = VOCABULARY.split()
    outside_views = "descendant-or-self::*[not(ancestor::template | ancestor::field[@type='xml' or @type='html'])]"
    for node in () if site.root is None else site.root.xpath(outside_views):
        for written in {str(node.tag), *node.attrib} - {*known}:
            for name in (each for each in known if likeness(written, each) >= SURE):
                is_tag = written == node.tag
                edits = (
                    site.markup.rename_tag(node, name) if is_tag else site.markup.rename_attribute(node, written, name)
                )
                yield repair(f"Write {name} for {written}", SURE, edits)


def _reading(source: Source, edits: list[Edit]) -> bytes:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_blank_text=True)
    try:
        return etree.tostring(etree.fromstring(applied({source.file: source.content}, edits)[source.file], parser))
    except etree.XMLSyntaxError:
        return b""
