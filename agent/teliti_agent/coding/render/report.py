"""A record as a printed page: its fields, a table for each kind of lines, and the totals below."""

from collections.abc import Sequence

from lxml.builder import E

from teliti_agent.coding.render.declarations import record_name
from teliti_agent.coding.render.views import is_total
from teliti_agent.coding.spec import NUMBERS, FieldSpec, ModelSpec, ModuleSpec
from teliti_verifiers.index.files import Element


def records(spec: ModuleSpec, model: ModelSpec) -> list[Element]:
    name, template = record_name(model), f"{model.table}_document"
    heading = E.h2(E.span(_text(model.title), {"class": "me-2"}))
    heading.extend([_value("doc", name)] if name and name.type == "char" else [])
    fields = [field for field in printed(model) if not field.inverse]
    page = E.div(heading, _pairs([field for field in fields if not is_total(field, model)]), {"class": "page"})
    for field in (field for field in model.fields if field.inverse):
        page.extend([E.h5(_text(field.label), {"class": "mt-4"}), _table(field, spec.new_models[field.comodel or ""])])
    if totals := [field for field in fields if is_total(field, model)]:
        page.append(_pairs(totals, "w-50 ms-auto fw-bold", "text-end"))
    each = E.t(E.t(page, {"t-call": "web.external_layout"}), {"t-foreach": "docs", "t-as": "doc"})
    action = E.record(
        E.field(model.title, name="name"),
        E.field(model.name, name="model"),
        E.field("qweb-pdf", name="report_type"),
        E.field(f"{spec.name}.{template}", name="report_name"),
        E.field(name="binding_model_id", ref=f"model_{model.table}"),
        id=f"{model.table}_report",
        model="ir.actions.report",
    )
    return [E.template(E.t(each, {"t-call": "web.html_container"}), id=template), action]


def printed(model: ModelSpec) -> list[FieldSpec]:
    return [field for field in model.fields if field.type != "file" and field.name != model.owner]


def _text(label: str) -> str:
    return label.replace("%", "%%")


def _value(record: str, field: FieldSpec) -> Element:
    if field.type == "bool":
        return E.span({"t-out": f"'☑' if {record}.{field.name} else '☐'"})
    options = {"t-options": "{'widget': 'image', 'style': 'max-height: 120px'}"} if field.type == "image" else {}
    return E("div" if field.type == "html" else "span", {"t-field": f"{record}.{field.name}", **options})


def _pairs(fields: Sequence[FieldSpec], classes: str = "mt-3", align: str = "text-start") -> Element:
    rows = (E.tr(E.th(_text(f.label), {"class": "w-25"}), E.td(_value("doc", f), {"class": align})) for f in fields)
    return E.table(*rows, {"class": f"table table-sm table-borderless {classes}"})


def _table(field: FieldSpec, lines: ModelSpec) -> Element:
    columns = [each for each in printed(lines) if each.name != field.inverse and not each.inverse]
    sides = [{"class": "text-end" if each.type in NUMBERS else "text-start"} for each in columns]
    head = E.tr(*(E.th(_text(each.label), side) for each, side in zip(columns, sides, strict=True)))
    cells = (E.td(_value("line", each), side) for each, side in zip(columns, sides, strict=True))
    row = E.tr(*cells, {"t-foreach": f"doc.{field.name}", "t-as": "line"})
    return E.table(E.thead(head), E.tbody(row), {"class": "table table-sm"})
