"""Check a JavaScript file: one syntax error stops its whole bundle, and one bad import stops its module."""

import os
import re
from collections.abc import Container
from contextlib import suppress
from functools import cache

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from teliti_verifiers.index import Addon
from teliti_verifiers.index.client import static_files
from teliti_verifiers.index.files import Unreadable, read_bytes
from teliti_verifiers.stages.client.bundles import texts
from teliti_verifiers.stages.client.owl import Owl
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import depend_on, nearest

MAX_SCRIPT_BYTES = 8 * 2**20
ALIASES = re.compile(rb"@odoo-module\s+alias=([^\s*]+)"), re.compile(rb"""odoo\.define\(\s*["'`]([^"'`]+)""")


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_javascript.language()))


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


class Script:
    def __init__(self, exam: Examination, owl: Owl, file: str, bundled: Container[str] | None) -> None:
        """`bundled` are the module's files that load, or None if a faulty path leaves that unknown."""
        self.exam, self.subject, self.owl, self.file, self.bundled = exam, exam.subject, owl, file, bundled

    def check(self, content: bytes) -> None:
        root = _parser().parse(content).root_node
        if root.has_error:
            self._syntax(root)
            return
        header = re.match(rb"\s*/[*/].*@odoo-module(\s+ignore)?", content)
        is_module = not header[1] if header else self.file.startswith("static/src/")
        for node in root.named_children:
            if node.type in ("import_statement", "export_statement") and not is_module:
                message = "Odoo does not treat this file as a module, so it cannot import or export."
                self.exam.error("js-syntax", self._place(node), message, "Move it under static/src.")
                return
            if source := node.child_by_field_name("source"):
                self._import(node, _text(source)[1:-1])
            elif re.match(r"""odoo\.define\(\s*['"][^'"]*['"]\s*,\s*(async\s+)?(function|\()""", _text(node)[:300]):
                message = "Odoo 19 has no odoo.define with require(), nor the web.* modules that it loaded."
                self.exam.error("js-import", self._place(node), message, 'Write `import { ... } from "@web/...";`.')
            elif node.type in ("class_declaration", "export_statement"):
                self._template(node)

    def _place(self, node: Node) -> Place:
        return Place(self.file, node.start_point.row + 1)

    def _syntax(self, node: Node) -> None:
        while child := next((each for each in node.children if each.has_error), None):
            node = child
        what = f"{node.type!r} is missing" if node.is_missing else f"it cannot go on at {_text(node).strip()[:30]!r}"
        message = f"The JavaScript cannot be parsed: {what}."
        self.exam.error("js-syntax", self._place(node), message, "Correct the syntax: it stops the whole web client.")

    def _template(self, node: Node) -> None:
        if found := re.search(r"""(?m)^\s*static template\s*=\s*["']([\w.-]+)["']""", text := _text(node)):
            line = node.start_point.row + 1 + text.count("\n", 0, found.start(1))
            self.owl.require(found[1], Place(self.file, line))

    def _import(self, node: Node, source: str) -> None:
        subject, place = self.subject, self._place(node)
        if source.startswith("."):
            name, path = subject.name, os.path.normpath(f"{self.file}/../{source}")
        elif found := re.fullmatch(r"@(\w+)(/.*)?", source):
            name, path = found[1], os.path.normpath(f"static/src{found[2] or ''}")
        else:
            name, path = "", ""
        addon = subject.addon if name == subject.name else subject.index.find(name)
        candidates = (
            (path, f"{path}.js", f"{path}/index.js") if source.startswith(".") else (f"{path}.js", f"{path}/index.js")
        )
        file = next((each for each in candidates if addon and os.path.isfile(f"{addon.path}/{each}")), "")  # noqa: PTH113
        if not addon or not file:
            # A library can give itself any name, as @odoo/owl does.
            if name != "odoo" and not self._is_alias(source) and self.exam.first("import", source):
                files = (
                    (each.rpartition("/")[2].removesuffix(".js") for each in static_files(addon.path)) if addon else ()
                )
                hint = nearest(
                    source.rpartition("/")[2], files, "Import from @module/path, for module/static/src/path.js."
                )
                self.exam.error("js-import", place, f"There is no JavaScript module {source!r}.", hint)
        elif name not in subject.scope.addons:
            if not self.owl.is_optional(self.file) and self.exam.first("depends", name):
                message = f"This imports from {name}, which the module does not depend on."
                self.exam.error("dependency-undeclared", place, message, depend_on(name), self.exam.depending_on(name))
        elif addon is subject.addon and self.bundled is not None and file not in self.bundled:
            message = f"{file} is in no bundle, so it cannot be imported."
            self.exam.error("js-import", place, message, "List it in the manifest's assets.")
        else:
            self._names(node, addon, file)

    def _is_alias(self, source: str) -> bool:
        if (key := ("aliases", "")) not in self.subject.notes:
            scripts = texts(self.subject.scope.addons.values())
            self.subject.notes[key] = {name for text in scripts for each in ALIASES for name in each.findall(text)}
        return source.encode() in self.subject.notes[key]

    def _names(self, node: Node, addon: Addon, file: str) -> None:
        clause = next((each for each in node.named_children if each.type == "import_clause"), None)
        groups = (each for each in (clause.named_children if clause else ()) if each.type == "named_imports")
        names = [_text(each.child_by_field_name("name")) for group in groups for each in group.named_children]
        with suppress(Unreadable):
            text = read_bytes(addon.path, file, MAX_SCRIPT_BYTES).decode(errors="replace") if names else ""
            words = set(re.findall(r"[\w$]+", text))
            for name in names if "export *" not in text else ():
                # Importing a name that is not there only gives undefined, which harms where it is used.
                if name and name != "default" and name not in words and self._uses(node, name):
                    hint = nearest(
                        name, re.findall(r"export (?:async )?\w+ ([\w$]+)", text), "Import it from where it is."
                    )
                    self.exam.error("js-import", self._place(node), f"{addon.name}/{file} has no {name!r}.", hint)

    def _uses(self, node: Node, name: str) -> bool:
        rest = self.subject.sources.text(self.file).content[node.end_byte :].decode(errors="replace")
        return bool(re.search(rf"\b{re.escape(name)}\s*[(.]|extends {re.escape(name)}\b", rest))
