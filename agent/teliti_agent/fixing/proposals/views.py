"""Tags and attributes of views and templates."""

import re
from collections.abc import Iterator

from teliti_agent.fixing.repair import CERTAIN, SURE, Repair, mends, repair
from teliti_agent.fixing.site import Site
from teliti_verifiers.findings import Edit
from teliti_verifiers.index.files import Element


def _tagged(site: Site, *tags: str) -> list[Element]:
    return [node for node in site.elements if node.tag in tags]


def _wrapped(site: Site, first: Element, last: Element, name: str) -> list[Edit]:
    start, end = site.markup.find(first), site.markup.find(last)
    if not start or not end:
        return []
    gap = f"\n{site.text.indent(start.start)}"
    return [
        *site.text.edit(start.start, start.start, f"<{name}>{gap}"),
        *site.text.edit(end.end, end.end, f"{gap}</{name}>"),
    ]


@mends("tag-misplaced", "A <page> must be")
def pages_in_a_notebook(site: Site) -> Iterator[Repair]:
    for node in _tagged(site, "page")[:1]:
        last = node
        while (following := last.getnext()) is not None and following.tag == "page":
            last = following
        yield repair("Put the page in a notebook", SURE, _wrapped(site, node, last, "notebook"))


@mends("attribute-invalid", r"editable='(?:1|[Tt]rue)'")
def editable(site: Site) -> Iterator[Repair]:
    for node in _tagged(site, "list"):
        yield repair("Add new lines at the bottom", SURE, site.set_attribute(node, "editable", "bottom"))


@mends("attribute-missing", "The <label> has no")
def label_of_the_next_field(site: Site) -> Iterator[Repair]:
    for node in _tagged(site, "label"):
        following = node.getnext()
        fields = [] if following is None or following.tag not in ("field", "div") else list(following.iter("field"))
        for name in (each.get("name", "") for each in fields[:1]):
            yield repair(f"Make it the label of {name}", SURE, site.set_attribute(node, "for", name))


@mends("view-schema", "filter")
def filter_without_name(site: Site) -> Iterator[Repair]:
    for node in (each for each in _tagged(site, "filter") if not each.get("name")):
        name = "_".join(["filter", *re.findall(r"[a-z0-9]+", node.get("string", str(site.line)).lower())])
        yield repair(f"Name the filter {name}", CERTAIN, site.set_attribute(node, "name", name))


@mends("view-mode", "no spaces, and no view twice")
def view_modes(site: Site) -> Iterator[Repair]:
    for node in (each for each in site.elements if each.get("name") == "view_mode"):
        modes = ",".join(dict.fromkeys(re.findall(r"\w+", node.text or "")))
        yield repair(f"Write {modes}", CERTAIN, site.set_text(node, modes))


@mends("id-unknown", "The button names no action: '([^']+)'")
def action_of_a_button(site: Site, name: str) -> Iterator[Repair]:
    model = site.subject.scope.models.get(site.record.text("model")) if site.record else None
    for node in (each for each in _tagged(site, "button") if each.get("name") == name):
        yield repair(f"Name the action as %({name})d", SURE, site.set_attribute(node, "name", f"%({name})d"))
        if model and name in model.members:
            yield repair(f"Let the button call the method {name}", SURE, site.set_attribute(node, "type", "object"))


@mends("method-private", r"private method (_\w+)")
def public_twin(site: Site, name: str) -> Iterator[Repair]:
    yield Repair(f"Call {name.lstrip('_')}", SURE, site.respell(name, name.lstrip("_")))


@mends("kanban-field", r"record\.(\w+)")
def field_of_a_card(site: Site, name: str) -> Iterator[Repair]:
    for templates in (each for node in site.elements[-1:] for each in node.iterancestors("templates")):
        if tag := site.markup.find(templates):
            line = f'<field name="{name}"/>\n{site.text.indent(tag.start)}'
            yield repair(f"Load {name} for the card", CERTAIN, site.text.edit(tag.start, tag.start, line))


@mends("qweb-directive", "t-(field|call) cannot be on")
def directive_on_a_child(site: Site, kind: str) -> Iterator[Repair]:
    for node in (each for each in site.elements if f"t-{kind}" in each.attrib):
        moved = [name for name in (f"t-{kind}", "t-options") if name in node.attrib]
        child = "span" if kind == "field" else "t"
        if node.tag == "t":
            yield repair("Put t-field on a span", CERTAIN, site.markup.rename_tag(node, "span"))
        elif (tag := site.markup.find(node)) and not len(node):
            given = (
                re.search(
                    rf"""\s{name}\s*=\s*("[^"]*"|'[^']*')""",
                    site.text.content[tag.start : tag.opened].decode(errors="replace"),
                )
                for name in moved
            )
            inner = f"<{child}{''.join(each[0] for each in given if each)}/>"
            is_empty = tag.end == tag.opened
            place = (tag.opened - 2, tag.opened) if is_empty else (tag.opened, tag.closing)
            inside = site.text.edit(*place, f">{inner}</{tag.name}>" if is_empty else inner)
            yield repair(
                f"Put t-{kind} on a <{child}> inside", CERTAIN, site.markup.replace_attributes(node, moved, {}), inside
            )


@mends("qweb-directive", "t-field needs a record")
def value_that_is_no_field(site: Site) -> Iterator[Repair]:
    for node in (each for each in site.elements if "t-field" in each.attrib):
        yield repair("Show it with t-out", SURE, site.markup.rename_attribute(node, "t-field", "t-out"))


@mends("placeholder-obsolete", r" in (\w+), and sends")
def placeholders(site: Site, name: str) -> Iterator[Repair]:
    value = site.record.values.get(name) if site.record else None
    if value and value.element is not None and (tag := site.markup.find(value.element)):
        content, parts = site.text.content, []
        for found in re.compile(rb"\$\{\s*([^}]*?)\s*\}").finditer(content, tag.opened, tag.closing):
            in_a_tag = content.rfind(b"<", 0, found.start()) > content.rfind(b">", 0, found.start())
            expression = found[1].decode(errors="replace")
            new = f'<t t-out="{expression}"/>' if name == "body_html" else f"{{{{ {expression} }}}}"
            # Jinja's filters and statements have no plain counterpart.
            is_plain = not in_a_tag and not set(expression) & set('|"') and not re.search(rb"(?m)^\s*% ", content)
            parts.append(site.text.edit(*found.span(), new) * is_plain)
        yield repair(f"Write the placeholders of {name} as Odoo 19 does", CERTAIN, *parts)
