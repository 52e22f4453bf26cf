"""What Odoo 17 gave another meaning. No finding tells of it, so it is done before the safe fixes hide its age."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from teliti_agent.fixing import code
from teliti_agent.fixing.proposals.signatures import hook_taking_env
from teliti_agent.fixing.repair import CERTAIN, Repair, repair
from teliti_agent.fixing.site import Site
from teliti_verifiers import Finding, Subject
from teliti_verifiers.findings import Edit
from teliti_verifiers.index.classes import last_name
from teliti_verifiers.index.data import arch_of, entry_id
from teliti_verifiers.index.files import Element
from teliti_verifiers.index.inheritance import Mismatch, locate
from teliti_verifiers.index.records import Record

LISTS = ("tree", "list")
# In Odoo 16, `invisible` could not read the record.
STATIC = re.compile(r"\s*(?:[01]|[Tt]rue|[Ff]alse)\s*$|.*\bcontext\b")
HTML = re.compile(r"<(?:a|b|br|div|em|h\d|i|li|ol|p|span|strong|table|u|ul)(?:\s[^<>]*)?/?>")


def older_series(subject: Subject, findings: Sequence[Finding]) -> str:
    """The Odoo that the module was written for, if not this one. Where its version is like `0.1`, its views tell."""
    if subject.other_series or str(subject.addon.manifest.get("version")).startswith(subject.index.source.series):
        return subject.other_series
    if any(each.rule == "attrs-removed" for each in findings):
        return "16.0"
    return "17.0" * any(each.rule in ("view-type", "view-mode") and "tree" in each.message for each in findings)


def silent_changes(subject: Subject, series: str) -> Iterator[Repair]:
    if not series or float(series.removeprefix("saas~")) >= 17:
        return
    kinds = {
        "hidden columns": list(_hidden_columns(subject)),
        "hooks": list(_hook_that_takes_a_cursor(subject)),
        "HTML messages": list(_html_messages(subject)),
    }
    if found := {what: edits for what, edits in kinds.items() if edits}:
        yield repair(f"Keep the meaning that Odoo 16 gave to {', '.join(found)}", CERTAIN, *found.values())


def _hidden_columns(subject: Subject) -> Iterator[Edit]:
    for record in (each for file in subject.addon.data_files for each in file.records if each.model == "ir.ui.view"):
        arch, source = arch_of(record), subject.sources.markup(record.file)
        for parent in [] if arch is None else arch.xpath("descendant-or-self::*[self::tree|self::xpath|@position]"):
            hidden = [each for each in parent.findall("field") if STATIC.match(each.get("invisible", ""))]
            set_hidden = [
                each for each in parent.findall("attribute[@name='invisible']") if STATIC.match(each.text or "")
            ]
            if (hidden or set_hidden) and (parent.tag == "tree" or _selects_in_a_list(subject, record, parent)):
                for node in hidden:
                    yield from source.rename_attribute(node, "invisible", "column_invisible")
                for node in set_hidden:
                    yield from source.in_attribute(node, "name", "invisible", "column_invisible")


def _selects_in_a_list(subject: Subject, record: Record, spec: Element) -> bool:
    if re.search(r"/tree(/+field\[[^\]]*\])?$", spec.get("expr", "")):
        return True
    views = subject.scope.views
    if len(lineage := views.lineage(entry_id(record))) < 2:
        return False
    with suppress(Mismatch):
        if (target := locate(views.arch(lineage[-1].id, without=lineage[-1]), spec)) is not None:
            return getattr(target.getparent(), "tag", target.tag) in LISTS
    return lineage[0].type in LISTS


def _hook_that_takes_a_cursor(subject: Subject) -> Iterator[Edit]:
    for file in subject.addon.code["files"]:
        for node in subject.sources.python(file).tree.body:
            match node:
                case ast.FunctionDef(name, ast.arguments(args=[ast.arg("cr")])):
                    if name == subject.addon.manifest.get("pre_init_hook"):
                        yield from chain.from_iterable(hook_taking_env(Site.at_the_top(subject, file), node).drafts)


def _html_messages(subject: Subject) -> Iterator[Edit]:
    """Odoo 16 took any body as HTML. Now it shows the tags of one that is not `Markup`."""
    for source in map(subject.sources.python, subject.addon.code["files"]):
        methods = (node for node in ast.walk(source.tree) if isinstance(node, ast.FunctionDef))
        bodies = {body for method in methods for body in _bodies_with_tags(method)}
        is_imported = any(getattr(node, "name", "") == "Markup" for node in ast.walk(source.tree))
        imported = [] if is_imported else source.add_import("markupsafe", "Markup")
        if bodies and (is_imported or imported):
            yield from imported
            for body in bodies:
                yield from code.replace(source, body, f"Markup({source.written(body)})")


def _bodies_with_tags(method: ast.FunctionDef) -> Iterator[ast.expr]:
    assigned = [node for node in ast.walk(method) if isinstance(node, ast.Assign | ast.AugAssign)]
    for call in (node for node in ast.walk(method) if isinstance(node, ast.Call)):
        if last_name(call.func) in ("message_post", "message_notify", "_message_log"):
            for body in (word.value for word in call.keywords if word.arg == "body"):
                parts = [body, *(each for each in assigned if isinstance(body, ast.Name) and code.names(each, body.id))]
                has_tags = any(HTML.search(text) for part in parts for text in code.strings(part))
                if has_tags and not any(code.names(part, "Markup") for part in parts):
                    yield body
