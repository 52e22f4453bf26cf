"""A model's views with every extension applied, in which each node that the module wrote knows its place in a file."""

import copy

from lxml import etree

from teliti_agent.changing.changes import ViewKind
from teliti_agent.coding.form import Form, main_form
from teliti_verifiers.index import Addon, Scope, View
from teliti_verifiers.index.data import arch_of
from teliti_verifiers.index.files import Element
from teliti_verifiers.index.inheritance import apply
from teliti_verifiers.index.records import Record

ORIGIN = "teliti-origin"
TRUE = ("1", "True", "true")

Origin = tuple[str, int]
"""A file of the module, and an element's number in it."""


class Screen(Form):
    """A form, list or search view, or one that lies inside a field of another model's form."""

    def __init__(self, scope: Scope, model: str, view: View, arch: Element, embedded: bool = False) -> None:
        self.scope, self.model, self.view, self.arch, self._known = scope, scope.models[model], view, arch, {}
        self.embedded = embedded

    def nodes(self, name: str | None = None) -> list[Element]:
        """The fields of this model, without those of the views inside them."""
        found = self.arch.xpath("//field[not(ancestor::field or ancestor::searchpanel)]")
        return [node for node in found if name in (None, node.get("name"))]

    def showing(self, name: str) -> list[Element]:
        """The nodes in which a user can see or search the field, if only for some records."""
        quoted = f"'{name}'", f'"{name}"'
        filters = [
            node
            for node in self.arch.iter("filter")
            if node.get("date") == name
            or any(each in node.get("domain", "") + node.get("context", "") for each in quoted)
        ]
        return [node for node in (*self.nodes(name), *filters) if not is_hidden(node)]


def is_hidden(node: Element) -> bool:
    chain = (node, *node.iterancestors())
    return any(each.get(key) in TRUE for each in chain for key in ("invisible", "column_invisible"))


def origin(node: Element) -> Origin | None:
    number, _, file = node.get(ORIGIN, "").partition(" ")
    return (file, int(number)) if file else None


def view_records(addon: Addon) -> dict[str, Record]:
    records = (record for file in addon.data_files if not file.demo for record in file.records)
    return {each.id: each for each in records if each.model == "ir.ui.view" and arch_of(each) is not None}


def screens(scope: Scope, addon: Addon, model: str, kind: ViewKind) -> list[Screen]:
    """Those that the module writes or extends, or else the one that Odoo opens. That one comes first."""
    views, own = scope.views, view_records(addon)
    default = main_form(scope, model) if kind == "form" else views.default(model, kind)
    primaries = {
        primary.id: primary
        for xml_id in own
        for primary in [view for view in views.lineage(xml_id) if view.primary][-1:]
        if primary.type == kind and primary.active
    }
    chosen = [view for view in primaries.values() if view.model == model] or list(filter(None, [default]))
    # What is put in a view also reaches the primary views that build on it.
    chosen = [view for view in chosen if not any(parent in chosen for parent in views.lineage(view.id)[:-1])]
    chosen.sort(key=lambda view: view is not default)
    found = [Screen(scope, model, view, _combined(scope, own, view)) for view in chosen]
    return found or _embedded(scope, own, model, kind)


def _embedded(scope: Scope, own: dict[str, Record], model: str, kind: str) -> list[Screen]:
    found = []
    for view in {view.id: view for xml_id in own for view in scope.views.lineage(xml_id)[:1]}.values():
        if view.type == "form" and view.model in scope.models:
            fields = scope.models[view.model].fields
            for node in _combined(scope, own, view).xpath(f"//field[not(ancestor::field)]/{kind}"):
                holder = fields.get(node.getparent().get("name"))
                if holder and holder.comodel == model and origin(node):
                    found.append(Screen(scope, model, view, copy.deepcopy(node), embedded=True))
    return found


def _combined(scope: Scope, own: dict[str, Record], view: View) -> Element:
    root, *extensions = (_traced(own[v.id]) if v.id in own else v.own_arch() for v in scope.views.sequence(view.id))
    for extension in extensions:
        root = apply(root, extension)
    return root


def _traced(record: Record) -> Element:
    arch, holder = arch_of(record), record.values["arch"].element
    assert arch is not None and holder is not None
    numbers = {node: number for number, node in enumerate(holder.getroottree().iter(etree.Element))}
    written = holder[0] if len(holder) == 1 else holder
    for node, original in zip(arch.iter(etree.Element), written.iter(etree.Element), strict=True):
        # A locator must match by its own attributes alone.
        is_locator = record.ref("inherit_id") and (node is arch or (arch.tag == "data" and node.getparent() is arch))
        if not is_locator and node.tag != "attribute" and not node.get("position"):
            node.set(ORIGIN, f"{numbers[original]} {record.file}")
    return arch
