"""A new model's list, form, search view, action and menu. lxml writes them, so a label stays text."""

import re
from collections.abc import Iterable, Sequence

from lxml import etree
from lxml.builder import E

from teliti_agent.coding import naming
from teliti_agent.coding.render.declarations import adds_company, adds_currency, record_name
from teliti_agent.coding.spec import NUMBERS, FieldSpec, ModelSpec, ModuleSpec, Place
from teliti_verifiers.index.files import Element

WIDE = ("text", "html")
FILTERED = ("bool", "image", "file")
"""Nothing can be typed to search these, so they get a filter."""
LIST_COLUMNS = 8
_WIDGETS = {"image": "image", "links": "many2many_tags"}


def serialise(records: Iterable[Element], **attributes: str) -> str:
    root = E.odoo(*records, **attributes)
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
    short = [form_field(field) for field in fields if field.type not in (*WIDE, "lines")]
    wide = [form_field(field) for field in fields if field.type in WIDE]
    half = len(short) if len(short) < 4 else (len(short) + 1) // 2
    halves = [E.group(*nodes) for nodes in (short[:half], short[half:]) if nodes]
    tables = [form_field(field) for field in fields if field.inverse]
    return [*(E.group(*nodes) for nodes in (halves, wide) if nodes), *tables]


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
    # A formula that is not stored cannot be searched.
    fields = [field for field in fields if not field.inverse and not field.formula]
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


def is_total(field: FieldSpec, model: ModelSpec) -> bool:
    """Whether it adds up the model's lines, or builds on a field that does, and so stands below them."""
    read = [
        each for each in model.fields if each.name in re.findall(r"(?<![.\w'\"])\w+\b(?! *\()", field.formula or "")
    ]
    return field.type in NUMBERS and any(each.inverse or is_total(each, model) for each in read)


def embed_lines(arch: Element, model: ModelSpec, spec: ModuleSpec) -> None:
    """Give each field of lines its columns."""
    for field in (field for field in model.fields if field.inverse):
        lines = spec.new_models[field.comodel or ""]
        # A line that has lines or buttons of its own needs its form.
        inline = {} if lines.workflow or any(each.inverse for each in lines.fields) else {"editable": "bottom"}
        for node in arch.xpath(".//field[@name=$name][not(*)]", name=field.name):
            node.append(_list(lines, field.inverse, **inline))


def menus(spec: ModuleSpec) -> list[Element]:
    """Several models share one app."""
    models = [model for model in spec.new_models.values() if not model.owner]
    shared = [model for model in models if not model.parent_menu or model is spec.models[0]]
    root = E.menuitem(id="root_menu", name=spec.title, sequence="50")
    items = [root] if len(shared) > 1 else []
    for position, model in enumerate(models):
        item = E.menuitem(id=f"{model.table}_menu", name=model.title, action=f"{model.table}_action")
        item.set("sequence", str(50 + position))
        is_inside = len(shared) > 1 and model in shared
        if model.parent_menu:
            (root if is_inside else item).set("parent", model.parent_menu)
        if is_inside:
            item.set("parent", "root_menu")
        items.append(item)
    return items


def records(model: ModelSpec, spec: ModuleSpec) -> list[Element]:
    table, name = model.table, record_name(model)
    form = view(f"{table}_view_form", model.name, [_form(model, spec)])
    if model.owner:
        return [form]
    action = E.record(
        E.field(model.title, name="name"),
        E.field(model.name, name="res_model"),
        E.field("list,form", name="view_mode"),
        id=f"{table}_action",
        model="ir.actions.act_window",
    )
    search = E.search(*search_nodes(sorted(model.fields, key=lambda field: field != name)))
    return [
        view(f"{table}_view_list", model.name, [_list(model)]),
        form,
        view(f"{table}_view_search", model.name, [search]),
        action,
    ]


def _list(model: ModelSpec, without: str | None = None, **attributes: str) -> Element:
    nodes = []
    for position, field in enumerate(each for each in model.fields if not each.inverse and each.name != without):
        if model.workflow and field.name == model.workflow.field:
            nodes.append(list_field(field, widget="badge"))
        elif (position >= LIST_COLUMNS or field.type in ("html", "file")) and not (without and field.required):
            nodes.append(list_field(field, optional="show" if without else "hide"))
        else:
            nodes.append(list_field(field))
    if adds_currency(model):
        nodes.append(E.field(name="currency_id", column_invisible="1"))
    return E("list", *nodes, **attributes)


def _form(model: ModelSpec, spec: ModuleSpec) -> Element:
    apart = (model.owner, model.workflow and model.workflow.field)
    shown = [field for field in model.fields if field.name not in apart]
    totals = [field for field in shown if is_total(field, model) and field.place == Place()]

    def content(tab: str | None) -> list[Element]:
        return sections([field for field in shown if field.place.new_tab == tab and field not in totals])

    sheet = E.sheet(*content(None))
    if adds_company(model):
        company = E.field(name="company_id", groups="base.group_multi_company")
        next(iter(sheet.xpath("group[1]/group[last()]")), sheet).append(company)
    if adds_currency(model):
        sheet.append(E.field(name="currency_id", invisible="1"))
    if tabs := list(filter(None, dict.fromkeys(field.place.new_tab for field in shown))):
        sheet.append(E.notebook(*(page(title, content(title)) for title in tabs)))
    if totals:
        sheet.append(E.group(*map(form_field, totals), {"class": "oe_subtotal_footer"}))
    if (flow := model.workflow) and flow.locked:
        for node in sheet.iter("field"):
            if any(field.name == node.get("name") and not field.derived for field in shown):
                node.set("readonly", f"{flow.field} in {list(flow.locked)}")
    embed_lines(sheet, model, spec)
    return E.form(*_header(model, spec.name), sheet, *([E.chatter()] if model.chatter else []))


def _header(model: ModelSpec, module: str) -> list[Element]:
    if not (flow := model.workflow):
        return []
    states = [choice.key for choice in model.field(flow.field).choices]
    header = E.header()
    for button in flow.buttons:
        node = E.button(name=f"action_{button.name}", string=button.label, type="object")
        node.set("invisible", f"{flow.field} not in {list(button.sources)}")
        if button.target not in flow.void and states.index(button.target) > states.index(button.sources[0]):
            node.set("class", "btn-primary")
        if button.managers_only:
            node.set("groups", f"{module}.group_manager")
        header.append(node)
    visible = ",".join(state for state in states if state not in flow.void)
    header.append(E.field(name=flow.field, widget="statusbar", statusbar_visible=visible))
    return [header]
