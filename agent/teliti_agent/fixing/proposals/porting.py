"""What Odoo 16 and 17 wrote otherwise, where the verifier has no safe fix."""

import ast
import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from lxml import etree

from teliti_agent.fixing.repair import CERTAIN, SURE, Repair, mends, repair, respelling
from teliti_agent.fixing.site import Site
from teliti_verifiers.index import Model
from teliti_verifiers.index.data import entry_id
from teliti_verifiers.index.files import parse_expression
from teliti_verifiers.index.records import Record
from teliti_verifiers.stages.modifiers import as_expressions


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


@mends("field-unknown", "has no field 'active_id'")
def active_id(site: Site) -> Iterator[Repair]:
    """In a record's own view it was that record. A search view has only the action's context."""
    for node in site.elements[-1:]:
        view = next(node.iterancestors("form", "list", "kanban", "search"), None)
        parents = site.subject.scope.views.lineage(entry_id(site.record)) if site.record else []
        is_search = (parents[0].type if view is None and parents else getattr(view, "tag", "")) == "search"
        yield respelling(site, "active_id", "context.get('active_id')" if is_search else "id", SURE)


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
