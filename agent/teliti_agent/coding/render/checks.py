"""What the generated tests try. They go by what was asked, and never by the XPath that was found for it."""

from dataclasses import dataclass

from teliti_agent.coding.form import Form
from teliti_agent.coding.render.extension import root_views
from teliti_agent.coding.render.samples import PIXEL, Samples
from teliti_agent.coding.render.views import FILTERED
from teliti_agent.coding.spec import WITHOUT_COLUMN, FieldSpec, ModelSpec
from teliti_verifiers.index import Scope

EMPLOYEE = "base.group_user"
_MAKE_A_CONTACT = ("res.company", "res.users")


@dataclass(frozen=True)
class Placement:
    field: str
    xpath: str
    titles: dict[str, str]


class Checks:
    def __init__(self, module: str, model: ModelSpec, scope: Scope, form: Form | None) -> None:
        self._model, self._scope, self._form = model, scope, form
        samples, fields = Samples(scope), model.fields
        self.pixel = PIXEL if any(field.type == "image" for field in fields) else None
        # A link to a model of this same module has no record to point at yet.
        given = [field for field in fields if not field.comodel or field.comodel in scope.models]
        self.needs = [samples.required(model.name) if form else {} for _ in range(2)]
        self.values = {field.name: samples.value(field, 1) for field in given}
        self.unique = [field.name for field in given if field.unique]
        self.other_values = {field.name: samples.value(field, 2) for field in given if field.unique}
        self.defaults = {field.name: _default(field) for field in fields if field.default is not None}
        self.required = [field.name for field in fields if field.required]
        # PostgreSQL enforces only these: Odoo's own tables may hold older rows, and a number is never empty.
        self.not_null = [
            field
            for field in fields
            if field.required
            and not form
            and field.type not in WITHOUT_COLUMN
            and (field.default is None or field.type not in ("int", "float", "money"))
        ]
        self.form_view = form.view.id if form else f"{module}.{model.table}_view_form"
        self.placements = [self._placement(field) for field in fields]
        self.other_views: dict[str, tuple[list[str], list[str]]] = {}
        for kind, hidden in ("list", ()), ("search", FILTERED):
            names = [f.name for f in fields if (not form or getattr(f, f"in_{kind}")) and f.type not in hidden]
            own = [f"{module}.{model.table}_view_{kind}"]
            if names:
                self.other_views[kind] = [v.id for v in root_views(scope, model.name, kind)] if form else own, names
        self.menu = None if form else f"{module}.{model.table}_menu"
        self.groups = ",".join(self._groups())

    def _groups(self) -> list[str]:
        """An employee, with the least that lets them create these records, pick the links and see the place."""
        groups = [EMPLOYEE]
        wanted = [(self._model.name, "create")] if self._form else []
        wanted += [("res.partner", "create")] if self._model.name in _MAKE_A_CONTACT else []
        for model, right in [*wanted, *((field.comodel, "read") for field in self._model.fields if field.comodel)]:
            allowed = [row.group for row in self._scope.access(model) if getattr(row, right)]
            allowed = [group for group in allowed if group not in ("base.group_portal", "base.group_public")]
            if allowed and not {"", *groups} & set(allowed):
                groups.append(min(allowed, key=lambda group: "system" in group or group.endswith("group_manager")))
        menu = self._scope.menus.get(self._model.parent_menu or "")
        groups += menu.groups[:1] if menu else ()
        for field in self._model.fields if self._form else ():
            assert self._form
            place = field.place
            anchors = [node for node in self._form.fields if node.get("name") in (place.after, place.before)]
            holders = self._form.arch.xpath(self._form.locate(place) or "/form")[:1]
            for node in (each for start in anchors[:1] + holders for each in [start, *start.iterancestors()]):
                groups += [group.strip() for group in node.get("groups", "").split(",") if "!" not in group][:1]
        return list(filter(None, dict.fromkeys(groups)))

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
