"""The views that put new fields on one of Odoo's models."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from lxml import etree
from lxml.builder import E

from teliti_agent.coding.form import Form, holds_fields
from teliti_agent.coding.render import views
from teliti_agent.coding.spec import FieldSpec, ModelSpec, Place
from teliti_verifiers.index import Scope, View
from teliti_verifiers.index.files import Element


def root_views(scope: Scope, model: str, kind: str) -> list[View]:
    """Each menu may open a list or search view of its own, and all of them are built on one of these."""
    return [v for v in scope.views.values() if (v.model, v.type, v.parent, v.active) == (model, kind, "", True)]


def records(module: str, model: ModelSpec, form: Form) -> list[Element]:
    together: dict[Place, list[FieldSpec]] = defaultdict(list)
    for field in model.fields:
        # A new tab is made once, whatever sections it has.
        together[field.place.model_copy(update={"new_section": None}) if field.place.new_tab else field.place] += [
            field
        ]
    # Last place first, so that what one adds cannot shift a node that the next finds by its position.
    order = {node: position for position, node in enumerate(form.arch.iter())}
    places = sorted(together, key=lambda place: -order.get(_target(form, place), 0))
    written = [_inherit(module, form.view, [_insertion(place, together[place], form) for place in places])]
    currency = "currency_id" in form.model.fields and any(field.type == "money" for field in model.fields)
    if currency and not form.arch.xpath("//field[@name='currency_id'][not(ancestor::field or @groups)]"):
        written[0][-1].append(E.xpath(E.field(name="currency_id", invisible="1"), expr="/form", position="inside"))
    if listed := [field for field in model.fields if field.in_list]:
        for view in root_views(form.scope, model.name, "list"):
            nodes = [views.list_field(field, optional="show") for field in listed]
            written.append(_inherit(module, view, [E.xpath(*nodes, expr="/list", position="inside")]))
    if searched := [field for field in model.fields if field.in_search]:
        for view in root_views(form.scope, model.name, "search"):
            nodes = views.search_nodes(searched)
            written.append(_inherit(module, view, [E.xpath(*nodes, expr="/search", position="inside")]))
    return written


def _inherit(module: str, parent: View, changes: Sequence[Element]) -> Element:
    # The XPaths were found in the view with all its other extensions, so this one must come after them.
    settings = E.field(name="inherit_id", ref=parent.id), E.field("999", name="priority")
    return views.view(parent.id.replace(".", "_") + f"_{module}", parent.model, changes, *settings)


def _target(form: Form, place: Place) -> Element:
    """The node that a place's XPath finds. One that finds none is written as it is, for the verifier to report."""
    with suppress(etree.XPathError):
        found = form.arch.xpath(place.xpath or "")
        if isinstance(found, list) and found and etree.iselement(found[0]):
            return found[0]
    return E.missing()


def _insertion(place: Place, fields: Sequence[FieldSpec], form: Form) -> Element:
    target = _target(form, place)
    position = "after" if place.after else "before" if place.before else "inside"
    if place.new_tab:
        content = [views.page(place.new_tab, views.sections(fields))]
        content = content if target.tag in ("notebook", "page") else [E.notebook(*content)]
    else:
        position = "before" if target.tag == "notebook" else position
        parent = target if position == "inside" else target.getparent()
        if place.new_section:
            content = [views.section(place.new_section, fields)]
        elif holds_fields(parent) or parent is None:
            content = [views.form_field(field) for field in fields]
        elif (position != "inside" and target.tag != "notebook") or parent.tag == "group":
            content = [E.group(*map(views.form_field, fields))]
        else:
            content = views.columns(fields)
    return E.xpath(*content, expr=place.xpath or "", position=position)
