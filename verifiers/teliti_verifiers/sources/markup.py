"""Edits of an XML file. lxml would write the whole file in its own way, so tags are found by expat's offsets."""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from xml.parsers import expat
from xml.sax.saxutils import quoteattr

from teliti_verifiers.findings import Edit
from teliti_verifiers.index.files import Element
from teliti_verifiers.sources.text import Source

START_TAG = re.compile(rb"""<[^\s/>]+(?:[^"'>]+|"[^"]*"|'[^']*')*+>""")
ATTRIBUTE = re.compile(rb"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")


@dataclass
class Tag:
    name: str
    attributes: dict[str, str]
    start: int
    opened: int
    """Where the start tag ends."""
    closing: int = 0
    """Where the end tag starts. For an empty tag, where that ends."""
    end: int = 0


class MarkupSource(Source):
    """An element is named by the node that lxml made of it, or by a copy of that node."""

    @property
    def comments(self) -> list[tuple[int, str]]:
        return self._parsed[1]

    @cached_property
    def _parsed(self) -> tuple[dict[int, list[Tag]], list[tuple[int, str]]]:
        """On first use, since a file with no finding needs no offsets."""
        tags: dict[int, list[Tag]] = defaultdict(list)
        comments: list[tuple[int, str]] = []
        # The tags of an entity have no place of their own, and those of UTF-16 are not these bytes.
        if b"<!ENTITY" not in self.content and b"\0" not in self.content:
            with suppress(expat.ExpatError, ValueError, LookupError):
                self._parse(tags, comments)
        return tags, comments

    def _parse(self, tags: dict[int, list[Tag]], comments: list[tuple[int, str]]) -> None:
        parser, open_tags = expat.ParserCreate(), list[Tag]()

        def start(name: str, attributes: dict[str, str]) -> None:
            found = START_TAG.match(self.content, parser.CurrentByteIndex)
            if not found or len(open_tags) > 256:  # The depth at which libxml2 stops.
                raise ValueError(name)
            open_tags.append(tag := Tag(name, attributes, *found.span()))
            tags[self.line_at(tag.opened - 1)].append(tag)

        def end(name: str) -> None:
            tag = open_tags.pop()
            empty = self.content.endswith(b"/>", 0, tag.opened)
            tag.closing = tag.opened if empty else parser.CurrentByteIndex
            tag.end = tag.opened if empty else self.content.index(b">", tag.closing) + 1

        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CommentHandler = lambda text: comments.append((self.line_at(parser.CurrentByteIndex), text))
        parser.Parse(self.content, True)

    def tags_at(self, line: int) -> list[Tag]:
        """Those whose start tag ends on this line."""
        return self._parsed[0].get(line, [])

    def lines_of_tag(self, line: int) -> range:
        """This line, and the other lines of any start tag that is on it."""
        tags = (tag for last in range(line, line + 100) for tag in self.tags_at(last)[:1])
        spans = [(self.line_at(tag.start), self.line_at(tag.opened - 1)) for tag in tags]
        ends = [line, *(end for span in spans if span[0] <= line for end in span)]
        return range(min(ends), max(ends) + 1)

    def find(self, node: Element) -> Tag | None:
        """None if another tag on its line is just like it."""
        tags = self._alike.get(_likeness(node.sourceline or 0, str(node.tag), dict(node.items())), [])
        return tags[0] if len(tags) == 1 and tags[0].end else None

    @cached_property
    def _alike(self) -> dict[object, list[Tag]]:
        alike = defaultdict(list)
        for line, tags in self._parsed[0].items():
            for tag in tags:
                alike[_likeness(line, tag.name, tag.attributes)].append(tag)
        return alike

    def _attribute(self, node: Element, name: str) -> re.Match[bytes] | None:
        tag = self.find(node)
        matches = ATTRIBUTE.finditer(self.content, tag.start, tag.opened) if tag else ()
        return next((found for found in matches if found[1] == name.encode()), None)

    def rename_tag(self, node: Element, name: str) -> list[Edit]:
        if not (tag := self.find(node)):
            return []
        starts = [tag.start + 1, *([tag.closing + 2] if tag.closing != tag.end else [])]
        return [edit for start in starts for edit in self.edit(start, start + len(tag.name), name)]

    def replace_element(self, node: Element, text: str) -> list[Edit]:
        if not (tag := self.find(node)):
            return []
        return self.edit(tag.start, tag.end, text) if text else self.remove(tag.start, tag.end)

    def rename_attribute(self, node: Element, old: str, new: str) -> list[Edit]:
        found = self._attribute(node, old)
        return self.edit(*found.span(1), new) if found and new not in node.attrib else []

    def replace_attributes(self, node: Element, old: list[str], new: Mapping[str, str]) -> list[Edit]:
        """The new attributes take the place of the first of the old."""
        matches = [found for name in old if (found := self._attribute(node, name))]
        if len(matches) != len(old):
            return []
        gap = self.content[matches[0].start() : matches[0].start(1)].decode()
        text = "".join(f"{gap}{name}={quoteattr(value)}" for name, value in new.items())
        texts = [text.encode("ascii", "xmlcharrefreplace").decode(), *[""] * len(old)]
        return [edit for found, each in zip(matches, texts, strict=False) for edit in self.edit(*found.span(), each)]

    def in_attribute(self, node: Element, name: str, pattern: str, text: str) -> list[Edit]:
        found = self._attribute(node, name)
        return self.substitute(found.start(2), found.end(2), pattern, text) if found else []

    def in_text(self, node: Element, pattern: str, text: str) -> list[Edit]:
        tag = self.find(node)
        return self.substitute(tag.opened, tag.closing, pattern, text) if tag else []


def _likeness(line: int, name: str, attributes: Mapping[str, str]) -> object:
    """The index spells each %(xml_id)d in full, so such a value cannot be compared."""
    return line, name, frozenset((key, "" if "%(" in value else value) for key, value in attributes.items())
