"""What the generated tests expect of fields, views and rights. A place is as it was asked, whatever its XPath."""

from dataclasses import dataclass

from teliti_agent.coding.form import Form
from teliti_agent.coding.render import security
from teliti_agent.coding.render.declarations import company_field
from teliti_agent.coding.render.extension import root_views
from teliti_agent.coding.render.report import printed
from teliti_agent.coding.render.samples import PIXEL
from teliti_agent.coding.render.views import FILTERED
from teliti_agent.coding.spec import NUMBERS, WITHOUT_COLUMN, FieldSpec, ModelSpec, ModuleSpec
from teliti_verifiers.index import Scope

EMPLOYEE = "base.group_user"
_MAKE_A_CONTACT = ("res.company", "res.users")


@dataclass(frozen=True)
class Placement:
    field: str
    xpath: str
    titles: dict[str, str]


class Checks:
    def __init__(self, spec: ModuleSpec, model: ModelSpec, scope: Scope, form: Form | None) -> None:
        self._spec, self._model, self._scope, self._form = spec, model, scope, form
        module, fields = spec.name, [field for field in model.fields if field.name != model.owner]
        self.pixel = PIXEL if any(field.type == "image" for each in spec.models for field in each.fields) else None
        self.defaults = {field.name: _default(field) for field in fields if field.default is not None}
        self.required = [field for field in fields if field.required]
        held = {field.inverse for each in spec.models for field in each.fields if field.comodel == model.name}
        # PostgreSQL enforces only these: Odoo's own tables may hold older rows, and a number is never empty.
        self.not_null = [
            field
            for field in self.required
            if not (form or field.derived or field.name in held or field.type in WITHOUT_COLUMN)
            and (field.type not in NUMBERS or not (model.rules or field.default is not None))
        ]
        self.form_view = form.view.id if form else f"{module}.{model.table}_view_form"
        self.placements = [self._placement(field) for field in fields]
        self.other_views: dict[str, tuple[list[str], list[str]]] = {}
        for kind, hidden in () if model.owner else (("list", ("lines",)), ("search", (*FILTERED, "lines"))):
            shown = [field for field in fields if not form or getattr(field, f"in_{kind}")]
            names = [f.name for f in shown if f.type not in hidden and not (kind == "search" and f.formula)]
            own = [f"{module}.{model.table}_view_{kind}"]
            if names:
                self.other_views[kind] = [v.id for v in root_views(scope, model.name, kind)] if form else own, names
        self.menu = None if form or model.owner else f"{module}.{model.table}_menu"
        self.rights = sorted(right.replace("delete", "unlink") for right in security.user_may(spec, model))
        self.private = security.is_private(spec, model)
        document, path = security.document_of(spec, model)
        self.company = path + company_field(document) if document.multi_company else ""
        self.printed = [field.label for field in printed(model)]
        translations = spec.translations or {}
        self.translated = {f.name: translations[f.label] for f in fields if f.label in translations}

    def groups(self, role: str) -> str:
        """An employee, with the least that lets them create these records, pick the links and see the place."""
        groups = [EMPLOYEE, f"{self._spec.name}.group_{role}" if self._spec.access else ""]
        wanted = [(model.name, "create") for model in self._spec.models if model.extends]
        wanted += [("res.partner", "create") for model, _ in wanted if model in _MAKE_A_CONTACT]
        links = (field.comodel for model in self._spec.models for field in model.fields if field.comodel)
        for model, right in [*wanted, *((comodel, "read") for comodel in links)]:
            allowed = [row.group for row in self._scope.access(model) if getattr(row, right)]
            allowed = [group for group in allowed if group not in ("base.group_portal", "base.group_public")]
            if allowed and not {"", *groups} & set(allowed):
                groups.append(min(allowed, key=lambda group: "system" in group or group.endswith("group_manager")))
        menu = self._scope.menus.get(self._model.parent_menu or self._spec.models[0].parent_menu or "")
        groups += menu.groups[:1] if menu else ()
        for field in self._model.fields if self._form else ():
            assert self._form
            place = field.place
            anchors = [node for node in self._form.fields if node.get("name") in (place.after, place.before)]
            holders = self._form.arch.xpath(self._form.locate(place) or "/form")[:1]
            for node in (each for start in anchors[:1] + holders for each in [start, *start.iterancestors()]):
                groups += [group.strip() for group in node.get("groups", "").split(",") if "!" not in group][:1]
        return ",".join(filter(None, dict.fromkeys(groups)))

    def _placement(self, field: FieldSpec) -> Placement:
        place = field.place
        titles = place.model_dump(exclude_none=True, exclude={"xpath"})
        axis, key = ("following", "after") if place.after else ("preceding", "before")
        path = "//page[@string=$tab]" * bool(place.tab) + "//group[@string=$section or @name=$section]" * bool(
            place.section
        )
        if place.new_tab:
            beside = f"//page[@string=${key}]/{axis}-sibling::" if key in titles else "//"
            path += f"{beside}page{'[1]' * (key in titles)}[@string=$new_tab]"
        elif key in titles:
            # The anchor may stand in a row with others, and its label may stand before it.
            reach = sum(getattr(other.place, key) == titles[key] for other in self._model.fields)
            reach += 2 * bool(place.before)
            row = "*" if place.new_section else "*[not(descendant-or-self::group)]"
            path += f"//field[@name=${key}]/ancestor-or-self::{row}/{axis}-sibling::*[position() <= {reach}]"
        path += "/descendant-or-self::group[@string=$new_section]" * bool(place.new_section)
        own = f"field[@name='{field.name}']"
        return Placement(field.name, f"{path}/descendant-or-self::{own}" if path else f"//{own}", titles)


def _default(field: FieldSpec) -> str:
    """Source that compares equal to what `default_get` returns."""
    return {
        ("date", "today"): "fields.Date.context_today(self.model)",
        ("datetime", "now"): "fields.Datetime.now()",
        ("link", "user"): "self.model.env.user.id",
        ("link", "company"): "self.model.env.company.id",
        ("link", "employee"): "self.model.env.user.employee_id.id",
        ("link", "currency"): "self.model.env.company.currency_id.id",
    }.get((field.type, str(field.default))) or {
        "date": f"fields.Date.to_date({field.default!r})",
        "datetime": f"fields.Datetime.to_datetime({field.default!r})",
    }.get(field.type, repr(field.default))
