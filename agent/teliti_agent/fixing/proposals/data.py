"""Records of XML and CSV files."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from xml.sax.saxutils import escape

from teliti_agent.fixing.likeness import nearest
from teliti_agent.fixing.repair import CERTAIN, POSSIBLE, SURE, Repair, mends, repair, respelling
from teliti_agent.fixing.site import Site
from teliti_verifiers.index.files import Element
from teliti_verifiers.index.records import qualified

DATES = ("%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d")
PLACEHOLDERS = {"yyyy": "year", "yy": "y", "Y": "year", "mm": "month", "m": "month", "dd": "day", "d": "day"}
SHORTCUTS = {
    "act_window": (
        "ir.actions.act_window",
        {
            "name": "name",
            "res_model": "res_model",
            "view_mode": "view_mode",
            "domain": "domain",
            "context": "context",
            "target": "target",
        },
    ),
    "report": (
        "ir.actions.report",
        {
            "string": "name",
            "model": "model",
            "name": "report_name",
            "file": "report_file",
            "report_type": "report_type",
            "print_report_name": "print_report_name",
        },
    ),
}


def _fields(site: Site, name: str) -> list[Element]:
    return [node for node in site.elements if node.tag == "field" and node.get("name") == name]


@mends("value-invalid", r"^'([^']+)' is no value for the (\w+) field (\w+)")
def value(site: Site, text: str, kind: str, name: str) -> Iterator[Repair]:
    if kind.startswith("date"):
        day, _, time = text.partition(" ")
        for shape in DATES:
            # 03/04/2025 fits two of these, and so becomes a question.
            with suppress(ValueError):
                new = datetime.strptime(re.sub("[-.]", "/", day), shape).date().isoformat()
                yield respelling(site, text, f"{new} {time}".strip(), SURE)
    elif kind in ("float", "monetary") and re.fullmatch(r"-?\d+,\d\d?", text):
        yield respelling(site, text, text.replace(",", "."), SURE)
    elif kind == "integer" and re.fullmatch(r"-?\d+\.0", text):
        yield respelling(site, text, text[:-2], CERTAIN)
    elif kind in ("many2one", "many2many") and qualified(text, site.subject.name) in site.subject.scope.xml_ids:
        link = f'ref="{text}"' if kind == "many2one" else f'eval="[Command.link(ref({text!r}))]"'
        for node in _fields(site, name):
            yield repair(
                f"Link to {text}", CERTAIN, site.markup.replace_element(node, f'<field name="{name}" {link}/>')
            )


@mends("value-invalid", r"^(\w+) (?:holds many records|takes a list of commands)")
def list_of_commands(site: Site, name: str) -> Iterator[Repair]:
    for node in _fields(site, name):
        old, link = ("ref", f"ref({node.get('ref')!r})") if node.get("ref") else ("eval", node.get("eval"))
        edits = site.markup.replace_attributes(node, [old], {"eval": f"[Command.link({link})]"})
        yield repair(f"Link {name} with a command", CERTAIN, edits)


@mends("value-invalid", r"^(\w+) holds one record")
def one_record(site: Site, name: str) -> Iterator[Repair]:
    for node in _fields(site, name):
        if len(refs := re.findall(r"""ref\(['"]([\w.]+)""", node.get("eval", ""))) == 1:
            yield repair(
                f"Link to {refs[0]}", CERTAIN, site.markup.replace_attributes(node, ["eval"], {"ref": refs[0]})
            )


@mends("value-invalid", r"The column (\w+) holds XML ids")
def column_of_ids(site: Site, name: str) -> Iterator[Repair]:
    yield respelling(site, name, f"{name}:id", CERTAIN)


@mends("value-invalid", r"no placeholder '(\w+)'")
def placeholder(site: Site, name: str) -> Iterator[Repair]:
    if new := PLACEHOLDERS.get(name) or PLACEHOLDERS.get(name.lower()):
        yield respelling(site, name, new, SURE)
    yield from nearest(site, name, ["year", "month", "day"])


@mends("value-missing", "The view has no model")
def model_of_the_parent(site: Site) -> Iterator[Repair]:
    parent = site.subject.scope.views.get(site.record.ref("inherit_id")) if site.record else None
    if (
        parent
        and site.record
        and (node := site.record.values["inherit_id"].element) is not None
        and (tag := site.markup.find(node))
    ):
        line = f'<field name="model">{escape(parent.model)}</field>\n{site.text.indent(tag.start)}'
        yield repair(f"Give the view the model {parent.model}", CERTAIN, site.text.edit(tag.start, tag.start, line))


@mends("data-schema")
def attribute_of_a_menu(site: Site) -> Iterator[Repair]:
    renamed = {
        "string": "name",
        "parent_id": "parent",
        "action_id": "action",
        "groups_id": "groups",
        "group_ids": "groups",
    }
    for node in (each for each in site.elements if each.tag == "menuitem"):
        for old in renamed.keys() & set(node.attrib):
            yield repair(
                f"Write {renamed[old]} for {old}", CERTAIN, site.markup.rename_attribute(node, old, renamed[old])
            )


@mends("id-invalid", r"XML id ([\w.]+) has more")
def dots_in_an_id(site: Site, xml_id: str) -> Iterator[Repair]:
    own = f"{site.subject.name}."
    yield respelling(site, xml_id, own * xml_id.startswith(own) + xml_id.removeprefix(own).replace(".", "_"), SURE)


@mends("id-duplicate", r"XML id \w+\.(\w+) already")
def id_of_its_own(site: Site, name: str) -> Iterator[Repair]:
    if (record := site.record) and record.element is not None:
        kind = "menu" if record.model == "ir.ui.menu" else record.model.rpartition(".")[2]
        # Whatever names the id further on might mean either record.
        later = (each for each in site.records[site.records.index(record) + 1 :])
        is_named = any(record.id in value.refs for each in later for value in each.values.values())
        yield repair(
            f"Call this one {name}_{kind}",
            POSSIBLE if is_named else SURE,
            site.set_attribute(record.element, "id", f"{name}_{kind}"),
        )


@mends("load-order", r"^([\w.]+) is used before .* Move the record")
def defined_further_down(site: Site, xml_id: str) -> Iterator[Repair]:
    needed = next((each.element for each in site.records if each.id == xml_id and each.file == site.file), None)
    user = site.record.element if site.record else None
    if needed is None or user is None:
        return
    user = [user, *user.iterancestors("menuitem", "record")][-1]
    moved, at = site.markup.find(needed), site.markup.find(user)
    # Under another <data> it might no longer be updated, and out of a menu it would lose its parent.
    if moved and at and _noupdate(needed) == _noupdate(user) and not list(needed.iterancestors("menuitem", "record")):
        first, second = (site.text.content[tag.start : tag.end].decode(errors="replace") for tag in (moved, at))
        if "\ufffd" not in first + second:
            up = site.text.edit(at.start, at.start, f"{first}\n{site.text.indent(at.start)}")
            # The record may itself need one that lies between the two.
            down = site.text.edit(moved.end, moved.end, f"\n{site.text.indent(moved.start)}{second}")
            drafts = [up + site.text.remove(moved.start, moved.end), down + site.text.remove(at.start, at.end)]
            yield Repair(f"Put {xml_id} before its first use", CERTAIN, drafts)


def _noupdate(node: Element) -> str:
    return next((each.attrib["noupdate"] for each in node.iterancestors() if "noupdate" in each.attrib), "0")


@mends("tag-removed", r"^<(act_window|report)>")
def shortcut_as_a_record(site: Site, tag: str) -> Iterator[Repair]:
    model, fields = SHORTCUTS[tag]
    ids = {name: key for key, name in reversed(site.subject.scope.model_ids.items())}
    for node in (each for each in site.elements if each.tag == tag):
        bound = node.get("model" if tag == "report" else "binding_model")
        if (
            set(node.attrib) - {"id", "binding_model", *fields}
            or (bound and bound not in ids)
            or not re.fullmatch(r"[\w.]+", node.get("id", ""))
        ):
            continue
        lines = [
            f'<field name="{fields[name]}">{escape(text)}</field>' for name, text in node.items() if name in fields
        ]
        lines += [f'<field name="binding_model_id" ref="{ids[bound]}"/>'] if bound else []
        lines += ['<field name="binding_type">report</field>'] * (tag == "report")
        indent = site.text.indent(site.text.starts[site.line - 1])
        text = (
            f"\n{indent}    ".join([f'<record id="{node.get("id")}" model="{model}">', *lines]) + f"\n{indent}</record>"
        )
        yield repair(f"Write <{tag}> as a record", CERTAIN, site.markup.replace_element(node, text))
