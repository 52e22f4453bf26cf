"""A new model's list, form, search view, action and menu. lxml writes them, so a label stays text."""

from collections.abc import Iterable, Sequence

from lxml import etree
from lxml.builder import E

from teliti_agent.coding import naming
from teliti_agent.coding.render.declarations import adds_currency, record_name
from teliti_agent.coding.spec import FieldSpec, ModelSpec
from teliti_verifiers.index.files import Element

WIDE = ("text", "html")
FILTERED = ("bool", "image", "file")
"""Nothing can be typed to search these, so they get a filter."""
LIST_COLUMNS = 8
_WIDGETS = {"image": "image", "links": "many2many_tags"}


def serialise(records: Iterable[Element]) -> str:
    root = E.odoo(*records)
    etree.indent(root, "    ")
    for record in root[:-1]:
        record.tail = "\n\n    "
    return f'<?xml version="1.0" encoding="utf-8" ?>\n{etree.tostring(root, encoding="unicode")}\n'


def view(xml_id: str, model: str, arch: Sequence[Element], *settings: Element) -> Element:
    for node in (node for root in arch for node in root.iter()):
        # Odoo reads `%(name)d` in an arch as a reference, and `%%` as a per cent sign.
        node.attrib.update({key: value.replace("%", "%%") for key, value in node.items()})
    fields = [E.field(xml_id.replace("_", "."), name="name"), E.field(model, name="model"), *settings]
    return E.record(*fields, E.field(*arch, name="arch", type="xml"), id=xml_id, model="ir.ui.view")


def form_field(field: FieldSpec, image_height: int = 128, **attributes: str) -> Element:
    node = E.field(name=field.name, **attributes)
    if field.type in _WIDGETS:
        node.set("widget", _WIDGETS[field.type])
    if field.type == "image":
        node.set("options", f"{{'size': [0, {image_height}]}}")
    return node


def columns(fields: Sequence[FieldSpec]) -> list[Element]:
    """Short fields in two columns, and long texts below them at full width."""
    short = [form_field(field) for field in fields if field.type not in WIDE]
    wide = [form_field(field) for field in fields if field.type in WIDE]
    half = len(short) if len(short) < 4 else (len(short) + 1) // 2
    halves = [E.group(*nodes) for nodes in (short[:half], short[half:]) if nodes]
    return [E.group(*nodes) for nodes in (halves, wide) if nodes]


def section(title: str, fields: Sequence[FieldSpec]) -> Element:
    return E.group(*map(form_field, fields), name=naming.identifier(title, "section"), string=title)


def sections(fields: Sequence[FieldSpec]) -> list[Element]:
    titles = filter(None, dict.fromkeys(field.place.new_section for field in fields))
    titled = [section(title, [field for field in fields if field.place.new_section == title]) for title in titles]
    return columns([field for field in fields if not field.place.new_section]) + titled


def page(title: str, content: Sequence[Element]) -> Element:
    return E.page(*content, name=f"{naming.identifier(title, 'extra')}_page", string=title)


def list_field(field: FieldSpec, **attributes: str) -> Element:
    return form_field(field, 32, **attributes)


def search_nodes(fields: Sequence[FieldSpec]) -> list[Element]:
    nodes = [E.field(name=field.name) for field in fields if field.type not in FILTERED]
    for field in fields:
        name, label = field.name, field.label
        if field.type in FILTERED:
            nodes += [E.separator(), E.filter(name=f"with_{name}", string=label, domain=f"[('{name}', '!=', False)]")]
        elif field.type in ("date", "datetime"):
            nodes += [E.separator(), E.filter(name=f"by_{name}", string=label, date=name)]
        elif field.choices:
            nodes.append(E.separator())
            for choice in field.choices:
                domain = f"[('{name}', '=', '{choice.key}')]"
                nodes.append(E.filter(name=f"{name}_is_{choice.key}", string=choice.label, domain=domain))
    groupings = [
        E.filter(name=f"group_by_{field.name}", string=field.label, context=f"{{'group_by': '{field.name}'}}")
        for field in fields
        if field.type not in (*WIDE, "image", "file", "char", "float", "money") and not field.unique
    ]
    return [*nodes, E.group(*groupings)] if groupings else nodes


def records(model: ModelSpec) -> list[Element]:
    table, name = model.table, record_name(model)
    ordered = sorted(model.fields, key=lambda field: field != name)
    listed = [
        list_field(
            field, **({"optional": "hide"} if position >= LIST_COLUMNS or field.type in ("html", "file") else {})
        )
        for position, field in enumerate(model.fields)
    ]
    if adds_currency(model):
        listed.append(E.field(name="currency_id", column_invisible="1"))
    action = E.record(
        E.field(model.title, name="name"),
        E.field(model.name, name="res_model"),
        E.field("list,form", name="view_mode"),
        id=f"{table}_action",
        model="ir.actions.act_window",
    )
    menu = E.menuitem(id=f"{table}_menu", name=model.title, action=f"{table}_action", sequence="50")
    if model.parent_menu:
        menu.set("parent", model.parent_menu)
    return [
        view(f"{table}_view_list", model.name, [E("list", *listed)]),
        view(f"{table}_view_form", model.name, [_form(model)]),
        view(f"{table}_view_search", model.name, [E.search(*search_nodes(ordered))]),
        action,
        menu,
    ]


def _form(model: ModelSpec) -> Element:
    def content(tab: str | None) -> list[Element]:
        return sections([field for field in model.fields if field.place.new_tab == tab])

    sheet = E.sheet(*content(None))
    if adds_currency(model):
        sheet.append(E.field(name="currency_id", invisible="1"))
    if tabs := list(filter(None, dict.fromkeys(field.place.new_tab for field in model.fields))):
        sheet.append(E.notebook(*(page(title, content(title)) for title in tabs)))
    return E.form(sheet)
