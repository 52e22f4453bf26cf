"""What Odoo 16 and 17 wrote otherwise, where the verifier has no safe fix."""

import ast
import re
from collections.abc import Iterator
from itertools import chain
from xml.sax.saxutils import escape

from lxml import etree

from teliti_agent.fixing import code
from teliti_agent.fixing.proposals.methods import hook_taking_env
from teliti_agent.fixing.repair import CERTAIN, SURE, Repair, mends, repair
from teliti_agent.fixing.site import Site
from teliti_verifiers import Finding, Subject
from teliti_verifiers.findings import Edit
from teliti_verifiers.index import Model
from teliti_verifiers.index.data import arch_of
from teliti_verifiers.index.files import Element, parse_expression
from teliti_verifiers.index.records import Record
from teliti_verifiers.stages.modifiers import as_expressions


def _site(subject: Subject, file: str) -> Site:
    return Site(subject, Finding("manifest", "series", "error", file, 1, ""))


def silent_changes(subject: Subject) -> Iterator[Repair]:
    """What Odoo 17 gave another meaning. No finding tells of it, so it is done while the version still says 16."""
    if not subject.other_series or float(subject.other_series.removeprefix("saas~")) >= 17:
        return
    if edits := [*_hidden_columns(subject), *_hook_that_takes_a_cursor(subject)]:
        yield repair("Keep the meaning that hidden columns and hooks had in Odoo 16", CERTAIN, edits)


def _hidden_columns(subject: Subject) -> Iterator[Edit]:
    for record in (each for file in subject.addon.data_files for each in file.records if each.model == "ir.ui.view"):
        arch, source = arch_of(record), subject.sources.markup(record.file)
        for parent in [] if arch is None else arch.iter("tree", "xpath"):
            if parent.tag == "tree" or re.search(r"/tree(/+field\[[^\]]*\])?$", parent.get("expr", "")):
                for node in parent.iterfind("field[@invisible]"):
                    yield from source.rename_attribute(node, "invisible", "column_invisible")


def _hook_that_takes_a_cursor(subject: Subject) -> Iterator[Edit]:
    for file in subject.addon.code["files"]:
        for node in subject.sources.python(file).tree.body:
            match node:
                case ast.FunctionDef(name, ast.arguments(args=[ast.arg("cr")])):
                    if name == subject.addon.manifest.get("pre_init_hook"):
                        yield from chain.from_iterable(hook_taking_env(_site(subject, file), node).drafts)


def _model_of(site: Site, record: Record | None) -> Model | None:
    return site.subject.scope.models.get(record.text("model")) if record else None


@mends("attrs-removed", "Join states and attrs")
def states_with_attrs(site: Site) -> Iterator[Repair]:
    """Odoo 16 added the states to the end of the domain of attrs."""
    for node in (each for each in site.elements if {"attrs", "states"} <= set(each.attrib)):
        table, model = parse_expression(node.attrib["attrs"]), _model_of(site, site.record)
        states = parse_expression(repr(("state", "not in", re.findall(r"[^,\s]+", node.attrib["states"]))))
        if isinstance(table, ast.Dict) and model and states:
            for key, domain in zip(table.keys, table.values, strict=True):
                if getattr(key, "value", "") == "invisible" and isinstance(domain, ast.List):
                    domain.elts.append(states)
            others = {name: value for name, value in node.items() if name != "states"}
            if new := as_expressions(etree.Element("field", others | {"attrs": ast.unparse(table)}), model):
                old = [each for each in ("attrs", "states", *new) if each in node.attrib]
                yield repair(
                    "Join states and attrs as Odoo 16 did", CERTAIN, site.markup.replace_attributes(node, old, new)
                )


@mends("attrs-removed")
def attrs_of_an_inherited_node(site: Site) -> Iterator[Repair]:
    for node in (each for each in site.elements if each.tag == "attribute" and each.get("name") in ("attrs", "states")):
        model, tag = _model_of(site, site.record), site.markup.find(node)
        if (
            model
            and tag
            and (new := as_expressions(etree.Element("field", {node.attrib["name"]: node.text or ""}), model))
        ):
            lines = (f'<attribute name="{name}">{escape(text)}</attribute>' for name, text in new.items())
            text = f"\n{site.text.indent(tag.start)}".join(lines)
            yield repair(f"Set {' and '.join(new)} instead", SURE, site.markup.replace_element(node, text))


@mends("kanban-card", "kanban_image")
def images_of_a_card(site: Site) -> Iterator[Repair]:
    parts = []
    for node in (each for templates in site.elements[:1] for each in templates.iter("img")):
        if found := re.fullmatch(
            r"""\s*kanban_image\(['"]([\w.]+)['"], *['"](\w+)['"], *record\.id\.\w+\)\s*""", node.get("t-att-src", "")
        ):
            kept = {name: value for name, value in node.items() if name in ("class", "t-if", "alt")}
            field = etree.Element("field", {"name": found[2], "widget": "image", **kept})
            is_own = site.record is not None and found[1] == site.record.text("model")
            parts.append(site.markup.replace_element(node, etree.tostring(field).decode()) * is_own)
    yield repair("Show the card's picture with the image widget", SURE, *parts)


@mends("method-obsolete", "never calls name_get")
def display_name(site: Site) -> Iterator[Repair]:
    if not (method := site.method) or not site.model or "_compute_display_name" in site.methods(site.model.name):
        return
    source, body, parts = site.python, code.body_of(method), []
    match body:
        case [
            ast.Return(
                value=ast.ListComp(
                    elt=ast.Tuple(elts=[_, text]),
                    generators=[ast.comprehension(target=ast.Name(id=record), iter=ast.Name(id="self"), ifs=[])],
                )
            )
        ]:
            inner = code.indent_of(source, body[0]) + code.step_of(source, method)
            parts.append(
                code.replace(
                    source, body[0], f"for {record} in self:\n{inner}{record}.display_name = {_bare(site, text)}"
                )
            )
        case [
            ast.Assign(targets=[ast.Name(id=result)], value=ast.List(elts=[])),
            *middle,
            ast.Return(value=ast.Name()),
        ]:
            parts += code.remove(source, body[0]), code.remove(source, body[-1])
            for node in (node for each in middle for node in ast.walk(each)):
                match node:
                    case ast.Expr(
                        value=ast.Call(
                            func=ast.Attribute(value=ast.Name(id=name), attr="append"),
                            args=[ast.Tuple(elts=[ast.Attribute(value=ast.Name(id=record), attr="id"), text])],
                        )
                    ) if name == result:
                        parts.append(code.replace(source, node, f"{record}.display_name = {_bare(site, text)}"))
            parts *= len(code.names(method, result)) == len(parts) > 2
    read = [
        code.quoted(source, each)
        for each in code.words_read(method)
        if each in site.model.fields and each not in ("id", "display_name")
    ]
    asked = (
        call.args
        for call in ast.walk(method)
        if isinstance(call, ast.Call) and re.search(r"context\.get$", ast.unparse(call.func))
    )
    keys = [source.written(arguments[0]) for arguments in asked if arguments]
    given = [
        f"@api.{kind}({', '.join(names)})" for kind, names in (("depends", read), ("depends_context", keys)) if names
    ]
    start = source.content.index(b"name_get", source.span(method)[0])
    if parts and not code.decorator(method, "depends"):
        parts += (code.line_before(source, method, each) for each in given)
    if parts:
        yield repair(
            "Compute display_name, as name_get did",
            SURE,
            *parts,
            source.edit(start, start + len("name_get"), "_compute_display_name"),
        )


def _bare(site: Site, node: ast.expr) -> str:
    written = site.python.written(node)
    return f"({written})" if "\n" in written else written


@mends("argument-ignored", "^states= has no effect")
def states_of_a_field(site: Site) -> Iterator[Repair]:
    """Otherwise a field that was read-only but for drafts would be read-only for good."""
    call, model = site.declaration, site.model
    name = next((getattr(each.targets[0], "id", "") for each in site.around(ast.Assign)), "")
    if not call or not model or model.addon != site.subject.name:
        return
    words = {word.arg: word for word in call.keywords}
    value = words["states"].value if "states" in words else None
    shared = [
        node.value
        for node in ast.walk(site.python.tree)
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", 0) == getattr(value, "id", 1)
    ]
    try:
        states = {state: dict(changes) for state, changes in ast.literal_eval(next(iter(shared), value) or "").items()}
    except (ValueError, TypeError, AttributeError, SyntaxError):
        return
    is_locked = model.fields[name].args.get("readonly") is True
    if not states or any(changes.keys() != {"readonly"} for changes in states.values()):
        return
    others = [state for state, changes in states.items() if bool(changes["readonly"]) != is_locked]
    condition = f"state {'not in' if is_locked else 'in'} {others!r}"
    gone = [word for key, word in words.items() if key in ("states", "readonly")]
    kept = ", ".join(site.python.written(each) for each in (*call.args, *call.keywords) if each not in gone)  # type: ignore[arg-type]
    removals = [code.remove_item(site.python, [*call.args, *call.keywords], each) for each in gone]
    overlap = (
        len(removals) > 1 and removals[0][0].end > removals[1][0].start and removals[1][0].end > removals[0][0].start
    )
    parts = [code.replace(site.python, call, f"{site.python.written(call.func)}({kept})")] if overlap else removals
    for record in (each for each in site.records if each.model == "ir.ui.view" and each.text("model") == model.name):
        arch = arch_of(record)
        nodes: list[Element] = (
            [] if arch is None or not (arch.tag == "form" or arch.get("editable")) else list(arch.iter("field"))
        )
        own = (
            node
            for node in nodes
            if node.get("name") == name and all(each.get("name") == "arch" for each in node.iterancestors("field"))
        )
        parts += (
            _site(site.subject, record.file).set_attribute(node, "readonly", condition)
            for node in own
            if "readonly" not in node.attrib
        )
    yield repair(f'Make {name} readonly="{condition}" in its views', SURE, *parts)
