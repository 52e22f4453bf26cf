"""What an addon's data files add to a database: ids, views, menus, reports and access rows, as plain data."""

import copy
import re
from collections.abc import Iterable
from typing import Any, TypedDict

from lxml import etree

from teliti_verifiers.index.files import Element
from teliti_verifiers.index.records import INTERPOLATION, DataFile, Record, qualified

PERMISSIONS = ("read", "write", "create", "unlink")


class Data(TypedDict):
    ids: dict[str, str]
    demo_ids: dict[str, str]
    sequences: list[str]
    """The codes of its `ir.sequence` records."""
    views: list[dict[str, Any]]
    menus: list[dict[str, Any]]
    reports: list[dict[str, Any]]
    access: list[dict[str, Any]]
    """Each entry of these four has an `id` and only the values that its record sets: it may update another."""


def read_data(files: Iterable[DataFile]) -> Data:
    data = Data(ids={}, demo_ids={}, sequences=[], views=[], menus=[], reports=[], access=[])
    for file in files:
        for record in file.records:
            if record.tag in ("function", "delete"):
                data["demo_ids" if file.demo else "ids"] |= dict.fromkeys(registered_ids(record), "")
                continue
            if record.id:
                data["demo_ids" if file.demo else "ids"][record.id] = record.model
            if file.demo:
                continue
            if record.model == "ir.ui.view":
                data["views"].append(view_entry(record))
            elif record.model == "ir.ui.menu":
                data["menus"].append(_menu(record))
            elif record.model == "ir.model.access":
                data["access"].append(_access(record))
            elif record.model == "ir.sequence":
                data["sequences"].append(record.text("code"))
            elif record.model == "ir.actions.report":
                values = {name: record.text(name) for name in ("model", "report_name") if record.text(name)}
                data["reports"].append({"id": entry_id(record), **values})
    return data


def arch_of(record: Record) -> Element | None:
    """A copy of a view record's arch, which keeps the lines of its file."""
    holder = record.values["arch"].element if "arch" in record.values else None
    if holder is None or (record.tag != "template" and not len(holder)):
        return None
    if record.tag != "template" and len(holder) == 1:
        arch = copy.deepcopy(holder[0])
    else:
        arch = copy.deepcopy(holder)
        arch.tag = "data"
        if record.tag == "template" and not record.ref("inherit_id"):
            arch.tag = "t"
            arch.set("t-name", record.id)
            arch.attrib.pop("id", "")
    arch.tail = None
    # Odoo puts the database id in place of each of these, so all spellings of one XML id are alike.
    for node in arch.xpath("descendant-or-self::*[@*[contains(., '%(')]]"):
        for name, text in node.items():
            node.set(name, INTERPOLATION.sub(lambda found: f"%({qualified(found[1], record.addon)})d", text))
    return arch


def registered_ids(record: Record) -> list[str]:
    """The ids that a `<function>` gives to existing records, by calling `_update_xmlids`."""
    expressions = " ".join(value.expression or "" for value in record.values.values())
    return re.findall(r"""['"]xml_id['"]\s*:\s*['"]([\w.]+)['"]""", expressions)


def entry_id(record: Record) -> str:
    return record.id or f"{record.file}:{record.line}"


def view_entry(record: Record) -> dict[str, Any]:
    view: dict[str, Any] = {name: record.text(name) for name in ("model", "type", "mode", "key") if record.text(name)}
    if "inherit_id" in record.values:
        view["parent"] = record.ref("inherit_id")
    if "active" in record.values:
        view["active"] = record.values["active"].flag
    if (value := record.values.get("priority")) and (number := (value.expression or value.text).strip()).isdecimal():
        view["priority"] = int(number)
    if (arch := arch_of(record)) is not None:
        view |= {"root": arch.tag, "source": etree.tostring(arch, encoding="unicode")}
    return {"id": entry_id(record), "name": record.text("name"), **view}


def _menu(record: Record) -> dict[str, Any]:
    menu = {
        "name": record.text("name"),
        "parent": record.ref("parent_id"),
        "action": record.ref("action"),
        "groups": [group for group in record.refs("group_ids") if f"-{group}" not in record.text("group_ids")],
    }
    return {"id": entry_id(record), **{name: value for name, value in menu.items() if value}}


def _access(record: Record) -> dict[str, Any]:
    row: dict[str, Any] = {
        name: record.values[f"perm_{name}"].flag for name in PERMISSIONS if f"perm_{name}" in record.values
    }
    if "model_id" in record.values:
        row["model"] = record.ref("model_id") or record.text("model_id")
    if "group_id" in record.values:
        row["group"] = record.ref("group_id")
    return {"id": entry_id(record), **row}
