"""Edits of an XML file that follow its indentation, quotes and way of closing a tag."""

import re
from collections.abc import Sequence
from functools import cached_property
from xml.sax.saxutils import escape

from teliti_verifiers.findings import Edit
from teliti_verifiers.index.files import Element
from teliti_verifiers.sources import MarkupSource
from teliti_verifiers.sources.markup import ATTRIBUTE, Tag


class Markup(MarkupSource):
    @cached_property
    def tags(self) -> list[Tag]:
        """In the order of the file. There are none if their offsets cannot be known."""
        return [tag for line in range(1, len(self.lines) + 1) for tag in self.tags_at(line)]

    @cached_property
    def _step(self) -> str:
        return next(filter(None, (self.indent(tag.start) for tag in self.tags)), "    ")

    @cached_property
    def _quote(self) -> str:
        marks = [found[2][:1] for tag in self.tags for found in ATTRIBUTE.finditer(self.content, tag.start, tag.opened)]
        return "'" if marks.count(b"'") > marks.count(b'"') else '"'

    def write(self, node: Element, indent: str) -> str:
        """A node as this file would have it, without the first line's indentation."""
        head = str(node.tag) + "".join(f" {self._attribute_text(name, value)}" for name, value in node.items())
        if not len(node) and not node.text:
            return f"<{head}{' ' * (len(re.findall(rb'[^ ] />', self.content)) * 2 > self.content.count(b'/>'))}/>"
        inner = indent + self._step
        children = "".join(f"\n{inner}{self.write(child, inner)}" for child in node)
        content = f"{children}\n{indent}" if children else self._encodable(escape(node.text or ""))
        return f"<{head}>{content}</{node.tag!s}>"

    def insert(self, tag: Tag, position: str, nodes: Sequence[Element | str]) -> list[Edit]:
        """Before, after or inside a tag. A string is markup that is moved here, without its indentation."""
        indent = self.indent(tag.start) + self._step * (position == "inside")
        texts = [
            node.replace("\n", f"\n{indent}") if isinstance(node, str) else self.write(node, indent) for node in nodes
        ]
        lines = "".join(f"\n{indent}{text}" for text in texts)
        if position == "inside" and tag.closing == tag.end:
            opening = self.content[tag.start : tag.end - 2].rstrip()
            return self.edit(tag.start + len(opening), tag.end, f">{lines}\n{self.indent(tag.start)}</{tag.name}>")
        at = {"before": tag.start, "after": tag.end, "inside": tag.closing}[position]
        if not self._leads(tag.closing if position == "inside" else tag.start):
            return self.edit(at, at, "".join(texts))
        if position == "after":
            return self.edit(end := self._with_comment(tag), end, lines)
        return self.edit(start := self.starts[self.line_at(at) - 1], start, f"{lines[1:]}\n")

    def cut(self, tag: Tag) -> tuple[list[Edit], str]:
        """Take a tag out with the comment beside it, and return their text."""
        end = self._with_comment(tag) if self._leads(tag.start) else tag.end
        text = self.content[tag.start : end].decode().replace("\r\n", "\n")
        return self.remove(tag.start, end), text.replace(f"\n{self.indent(tag.start)}", "\n")

    def set(self, tag: Tag, name: str, value: str | None) -> list[Edit]:
        """With None, the attribute goes."""
        written = list(ATTRIBUTE.finditer(self.content, tag.start, tag.opened))
        if found := next((each for each in written if each[1] == name.encode()), None):
            start = found.start(1) if value else found.start()
            return self.edit(start, found.end(), self._attribute_text(name, value) if value else "")
        end = written[-1].end() if written else tag.start + 1 + len(tag.name)
        gap = self.content[written[-1].start() : written[-1].start(1)].decode() if written else " "
        return self.edit(end, end, gap + self._attribute_text(name, value)) if value else []

    def _attribute_text(self, name: str, value: str) -> str:
        entities = {self._quote: "&quot;" if self._quote == '"' else "&apos;", "\n": "&#10;"}
        return f"{name}={self._quote}{self._encodable(escape(value, entities))}{self._quote}"

    def _encodable(self, text: str) -> str:
        other = re.match(rb"""(?i)<\?xml[^>]*encoding=['"](?!utf-8)""", self.content)
        return text.encode("ascii", "xmlcharrefreplace").decode() if other else text

    def _leads(self, offset: int) -> bool:
        return not self.content[self.starts[self.line_at(offset) - 1] : offset].strip()

    def _with_comment(self, tag: Tag) -> int:
        comment = re.compile(rb"[ \t]*<!--(?:(?!-->)[^\n])*-->").match(self.content, tag.end)
        return comment.end() if comment else tag.end
