"""Hold XML to one of Odoo's RELAX NG schemas."""

import copy
import re
from functools import cache
from pathlib import Path

from lxml import etree

from teliti_verifiers.index.files import Element
from teliti_verifiers.stages.examination import Examination

SUBVIEWS = ("form", "list", "graph", "kanban", "calendar")


@cache
def schema(path: Path) -> etree.RelaxNG | None:
    return etree.RelaxNG(etree.parse(path)) if path.is_file() else None


def schema_fault(rules: etree.RelaxNG | None, root: Element) -> tuple[int, str] | None:
    """The line and words of the most telling complaint. libxml2 also complains of every ancestor."""
    if rules is None or rules.validate(root):
        return None
    if not (errors := list(rules.error_log)):
        return root.sourceline or 1, f"Did not expect {root.tag!s} as the outermost element"
    telling = [
        error
        for error in errors
        if re.match("Invalid attribute|Did not expect|Element .* failed to validate attr", error.message)
    ]
    error = (telling or errors)[0]
    return error.line, error.message


def view_schema_fault(exam: Examination, arch: Element) -> tuple[int, str] | None:
    if not re.fullmatch(r"\w+", str(arch.tag)):
        return None
    # Odoo has taken these parts out by the time it applies the schema.
    arch = copy.deepcopy(arch)
    for path in (*(f".//field/{tag}" for tag in SUBVIEWS), "searchpanel", "groupby/*"):
        for node in arch.findall(path):
            if (parent := node.getparent()) is not None:
                parent.remove(node)
    return schema_fault(schema(exam.subject.index.core["base"].path / f"rng/{arch.tag!s}_view.rng"), arch)
