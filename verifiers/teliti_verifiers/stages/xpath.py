"""The xpath stage: each inheriting view applies to its combined parent, and what it adds is valid there."""

import re

from lxml import etree

from teliti_verifiers.findings import Outcome
from teliti_verifiers.index import View, Views
from teliti_verifiers.index.data import arch_of, view_entry
from teliti_verifiers.index.files import Element
from teliti_verifiers.index.inheritance import Mismatch, Trace, apply
from teliti_verifiers.index.records import Record
from teliti_verifiers.module import Subject
from teliti_verifiers.stages.arch import ArchCheck, Level
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import nearest
from teliti_verifiers.stages.schemas import view_schema_fault


def check(subject: Subject) -> Outcome:
    exam = Examination(subject, "xpath")
    # Odoo checks a view as it loads it, so the module's own views are added one at a time.
    views = Views()
    for name, addon in subject.scope.addons.items():
        if addon is not subject.addon:
            views.load(name, addon.data["views"])
    unchecked = subject.obstacle("python")
    for record in (each for file in subject.addon.data_files if not file.demo for each in file.records):
        if record.model == "ir.ui.view" and record.tag in ("record", "template"):
            views.load(subject.name, [entry := view_entry(record)])
            view, specs = views[entry["id"]], arch_of(record)
            if view.parent and specs is not None:
                if not (lineage := views.lineage(view.id)):
                    unchecked = "a parent view is missing"
                # Odoo does not apply a view that is switched off, nor any that builds on it.
                elif all(each.active for each in lineage[1:]):
                    _extension(exam, views, view, record, specs)
    return exam.outcome(unchecked)


def _extension(exam: Examination, views: Views, view: View, record: Record, specs: Element) -> None:
    def at(node: Element) -> Place:
        return Place(record.file, node.sourceline or record.line)

    if not view.primary and record.refs("group_ids"):
        message = "A view that extends another cannot be limited to groups."
        exam.error("extension-groups", at(specs), message, 'Put groups="..." on the nodes that it adds.')
    if _selects_by_translation(exam, specs, record):
        return
    source = exam.subject.sources.markup(record.file)
    own = set(specs.iter(etree.Element))
    takes_away = bool(
        specs.xpath("descendant-or-self::*[@position='replace' or @position='move' or @position='attributes']")
    )
    root, *sequence = views.sequence(view.id)
    arch, trace = root.own_arch(), Trace()
    for each in sequence:
        before = arch
        arch = apply(arch, specs, trace) if each is view else apply(arch, each.own_arch())
        if each is view and arch is not before:
            own.update(arch.iter(etree.Element))
    for mismatch in trace.mismatches:
        # What a failed spec would have added is missing too, and is no second fault.
        if mismatch is trace.mismatches[0] or not _needs_earlier(mismatch, trace.mismatches):
            hint = mismatch.hint or nearest_target(mismatch.spec, arch if mismatch.arch is None else mismatch.arch)
            fix = source.in_attribute(mismatch.spec, "expr", r"(?<=/)tree\b", "list")
            fix += source.in_attribute(mismatch.spec, "expr", "kanban-box", "card")
            fix += source.rename_tag(mismatch.spec, "list") if mismatch.spec.tag == "tree" else []
            exam.error(mismatch.rule, at(mismatch.spec), mismatch.message, hint, fix)
    if takes_away and not trace.mismatches:
        _other_views(exam, views, view, at(specs))
    if (
        view.type == "qweb"
        or exam.subject.obstacle("python")
        or not (model := exam.subject.scope.models.get(view.model))
    ):
        return

    def locate(node: Element, attribute: str) -> Place | None:
        written = trace.changes.get((node, attribute), node)
        return at(written) if written in own else None

    start = len(exam.findings)
    ArchCheck(exam, locate).view(Level(arch, model))
    fault = view_schema_fault(exam, arch) if len(exam.findings) == start else None
    if fault and not view_schema_fault(exam, views.arch(view.parent, without=view)):
        message = f"With this change, the {view.type} view does not fit Odoo's schema: {fault[1]}."
        exam.error("view-schema", at(specs), message, "Remove or correct it.")


def _selects_by_translation(exam: Examination, specs: Element, record: Record) -> bool:
    translated = exam.subject.index.constant("tools/translate.py", "TRANSLATED_ATTRS")
    start = len(exam.findings)
    for node in specs.iter(etree.Element):
        used = (
            re.findall(r"@([\w-]+)", node.get("expr", ""))
            if node.tag == "xpath"
            else list(filter(node.get, node.attrib))
        )
        if "position" in node.attrib and (name := next((each for each in used if each in translated), "")):
            place = Place(record.file, node.sourceline or record.line)
            message = f"A view cannot be located by {name}, which is translated."
            exam.error("xpath-translated", place, message, "Select by @name, @id or hasclass().")
    return len(exam.findings) > start


def _needs_earlier(mismatch: Mismatch, mismatches: list[Mismatch]) -> bool:
    earlier = mismatches[: mismatches.index(mismatch)]
    added = {node.get(key) for each in earlier for node in each.spec.iterdescendants() for key in ("name", "id")}
    return any(name in added for name in re.findall(r"""['"]([\w.]+)['"]""", mismatch.message))


def _other_views(exam: Examination, views: Views, view: View, place: Place) -> None:
    """Removing a node breaks the views that are applied later and look for it."""
    tree = views.sequence(view.id)
    heirs = [each for each in views.values() if each.primary and each.parent and views.get(each.parent) in tree]
    for target in [view, *([] if view.primary else heirs)]:
        if failing := _failing(views.sequence(target.id)):
            before = _failing([each for each in views.sequence(target.id) if each is not view])
            for name, message in failing - before:
                if name != view.id and exam.first(view.id):
                    hint = 'Hide the node with invisible="1" rather than removing it.'
                    exam.error("xpath-breaks-view", place, f"This breaks the view {name}: {message}", hint)


def _failing(sequence: list[View]) -> set[tuple[str, str]]:
    arch, failing = sequence[0].own_arch(), set()
    for view in sequence[1:]:
        arch = apply(arch, view.own_arch(), trace := Trace())
        failing |= {(view.id, mismatch.message) for mismatch in trace.mismatches}
    return failing


def nearest_target(spec: Element, arch: Element) -> str:
    expression = spec.get("expr", "")
    if re.search(r"/tree\b", expression) or spec.tag == "tree":
        return "Odoo 19 calls the tree view `list`."
    if "kanban-box" in expression:
        return "Odoo 19 calls that template `card`."
    if "oe_chatter" in f"{expression} {spec.get('class')}":
        return "Odoo 19 has <chatter/> in its place: select //chatter."
    wanted = re.findall(r"""(\w+|\*)\[@([\w-]+)\s*=\s*['"]([^'"]*)""", expression)
    if spec.tag != "xpath":
        wanted = [(str(spec.tag), name, value) for name, value in spec.items() if name != "position"]
    for tag, attribute, value in wanted:
        present = [node.attrib[attribute] for node in arch.iter(tag) if attribute in node.attrib]
        if value not in present:
            examples = ", ".join(list(dict.fromkeys(present))[:8]) or "none"
            return nearest(value, present, f"The parent has these for {tag}/@{attribute}: {examples}.")
    return "Check each step of the path, or depend on the module that adds the node."
