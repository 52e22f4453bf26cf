"""Edits of views. What the module wrote is edited in place, and what another addon wrote is extended."""

import copy

from lxml import etree
from lxml.builder import E

from teliti_agent.changing.changes import Change
from teliti_agent.changing.editing.markup import Markup
from teliti_agent.changing.outline import Outline
from teliti_agent.changing.screens import ORIGIN, TRUE, Screen, is_hidden, origin, view_records
from teliti_agent.coding import naming
from teliti_agent.coding.form import cell_of, holds_fields
from teliti_agent.coding.render import views
from teliti_agent.coding.spec import Place
from teliti_verifiers.findings import Edit
from teliti_verifiers.index.files import Element
from teliti_verifiers.sources import ManifestSource
from teliti_verifiers.sources.markup import Tag


class Nowhere(Exception):
    """The screen has no such place, or its file cannot be edited."""


class ViewEditor:
    def __init__(self, outline: Outline, change: Change) -> None:
        self._outline, self._change = outline, change
        self._field = outline.field(change.model, change.field)

    def show(self, screen: Screen) -> list[Edit]:
        nodes = screen.nodes(self._change.field)
        if any(node.get("optional") == "hide" for node in screen.showing(self._change.field)):
            return self.set(screen, screen.showing(self._change.field)[0], "optional", "show")
        for node in nodes:
            hidden_by = [key for key in ("invisible", "column_invisible") if node.get(key) in TRUE]
            parent = node.getparent()
            if (
                hidden_by
                and parent is not None
                and not is_hidden(parent)
                and (screen.arch.tag != "form" or holds_fields(parent))
            ):
                return self.set(screen, node, hidden_by[0], None)
        return self._put(screen, self._nodes(screen))

    def hide(self, screen: Screen) -> list[Edit]:
        """The node stays, since a condition or another addon's XPath may need it."""
        key = "column_invisible" if screen.arch.tag == "list" else "invisible"
        return self.set(screen, screen.showing(self._change.field)[0], key, "1")

    def move(self, screen: Screen) -> list[Edit]:
        node = screen.showing(self._change.field)[0]
        if (
            node.tag != "field"
            or cell_of(node, False) is not node
            or screen.arch.xpath("//label[@for=$name]", name=node.get("name", ""))
        ):
            raise Nowhere
        if not origin(node):
            return self._put(screen, [E.xpath(expr=screen.path_to(node), position="move")], extend=True)
        markup, tag = self._tag(node)
        removal, text = markup.cut(tag)
        return [*removal, *self._put(screen, [text if origin(self._target(screen)[0]) else _plain(node)])]

    def set(self, screen: Screen, node: Element, name: str, value: str | None) -> list[Edit]:
        value = value and value.replace("%", "%%")
        if origin(node):
            markup, tag = self._tag(node)
            # An extension of the module's own may have set the attribute, and would set it again.
            if tag.attributes.get(name) == node.get(name):
                return markup.set(tag, name, value)
        return self._extend(
            screen, E.xpath(E.attribute(value or "", name=name), expr=screen.path_to(node), position="attributes")
        )

    def create(self) -> list[Edit]:
        """A list or search view for a model that has none. It keeps what Odoo's stand-in showed: the name."""
        kind, model = self._change.view, self._outline.scope.models[self._change.model]
        assert kind
        title = model.setting("_rec_name") or "name"
        first = [E.field(name=title)] if title in model.fields and title != self._field.name else []
        arch = E(kind, *first, self._node(kind))
        return self._add_record(views.view(self._new_id(f"{model.name}_view_{kind}"), model.name, [arch]))

    def _nodes(self, screen: Screen) -> list[Element | str]:
        kind = str(screen.arch.tag)
        nodes: list[Element | str] = [self._node(kind)]
        currency = self._field.text("currency_field") or "currency_id"
        if self._field.type == "monetary" and kind != "search" and not screen.nodes(currency):
            nodes.append(E.field({"column_invisible" if kind == "list" else "invisible": "1"}, name=currency))
        return nodes

    def _node(self, kind: str) -> Element:
        name, field = self._field.name, self._field
        if kind == "search" and field.type in ("boolean", "binary"):
            return E.filter(
                name=f"with_{name}", string=field.label.replace("%", "%%"), domain=f"[('{name}', '!=', False)]"
            )
        if kind != "search" and self._change.new:
            return (views.list_field if kind == "list" else views.form_field)(self._change.new)
        return E.field(
            name=name, **({"widget": "many2many_tags"} if kind == "list" and field.type == "many2many" else {})
        )

    def _target(self, screen: Screen) -> tuple[Element, str]:
        """With no field to stand by, it follows the module's last one in the first group that has any."""
        place, name = self._change.place, self._change.field
        if not (path := screen.locate(place)):
            raise Nowhere
        target = screen.arch.xpath(path)[0]
        if place.after or place.before:
            return target, "after" if place.after else "before"
        within = target if place.tab or place.section else screen.arch
        if not (place.new_tab or place.new_section):
            fields = [
                n
                for n in screen.nodes()
                if n in screen.fields and n.get("name") != name and within in n.iterancestors()
            ]
            if screen.arch.tag == "form":
                fields = [node for node in fields if holds_fields(node.getparent())] or [
                    node for node in fields if node.getparent() is screen.arch
                ]
            if fields := [node for node in fields if origin(node)] or fields:
                return [node for node in fields if node.getparent() is fields[0].getparent()][-1], "after"
        return target, "before" if target.tag == "notebook" and not place.new_tab else "inside"

    def _put(self, screen: Screen, nodes: list[Element | str], extend: bool = False) -> list[Edit]:
        place, (target, position) = self._change.place, self._target(screen)
        parent = target if position == "inside" else target.getparent()
        wrapped = _wrapped(place, nodes, target, screen.arch.tag == "form" and not holds_fields(parent))
        if origin(target) and not extend:
            markup, tag = self._tag(target)
            return markup.insert(tag, position, wrapped)
        return self._extend(screen, E.xpath(*wrapped, expr=screen.path_to(target), position=position))

    def _extend(self, screen: Screen, spec: Element) -> list[Edit]:
        """In the module's own last extension, if all that the XPath finds is there by then, or else in a new one."""
        outline, own = self._outline, view_records(self._outline.addon)
        if screen.embedded:
            raise Nowhere
        last = outline.scope.views.sequence(screen.view.id)[-1]
        if last.id in own and last.parent and not own[last.id].values.keys() & {"group_ids"}:
            holder = own[last.id].values["arch"].element
            assert holder is not None
            markup, tag = self._tag_of(own[last.id].file, holder[0][-1] if holder[0].tag == "data" else holder[-1])
            return markup.insert(tag, "after", [spec])
        settings = E.field(name="inherit_id", ref=screen.view.id), E.field("999", name="priority")
        xml_id = self._new_id(f"{screen.view.id.partition('.')[2]}_{outline.name}")
        return self._add_record(views.view(xml_id, screen.view.model, [spec], *settings))

    def _new_id(self, words: str) -> str:
        taken = {xml_id.partition(".")[2] for xml_id in self._outline.addon.data["ids"]}
        return naming.unused(words.replace(".", "_"), taken)

    def _add_record(self, record: Element) -> list[Edit]:
        """After the model's last view, or in a new file. An upgrade would pass over one under `noupdate`."""
        outline, model = self._outline, self._change.model
        for each in reversed(view_records(outline.addon).values()):
            assert each.element is not None
            if each.text("model") == model and not any(
                node.get("noupdate") in TRUE for node in each.element.iterancestors()
            ):
                markup, tag = self._tag_of(each.file, each.element)
                return markup.insert(tag, "after", [record])
        stem = naming.unused(f"{model.replace('.', '_')}_views", {path.stem for path in outline.folder.glob("views/*")})
        if not (listing := ManifestSource(outline.folder, "__manifest__.py").add("data", file := f"views/{stem}.xml")):
            raise Nowhere
        return [*listing, Edit(file, 0, 0, views.serialise([record]).encode())]

    def _tag(self, node: Element) -> tuple[Markup, Tag]:
        found = origin(node)
        assert found
        if not (markup := Markup(self._outline.folder, found[0])).tags:
            raise Nowhere
        return markup, markup.tags[found[1]]

    def _tag_of(self, file: str, written: Element) -> tuple[Markup, Tag]:
        number = list(written.getroottree().iter(etree.Element)).index(written)
        return self._tag(E.node({ORIGIN: f"{number} {file}"}))


def _wrapped(place: Place, nodes: list[Element | str], target: Element, needs_group: bool) -> list[Element | str]:
    """Only a group gives a field its label. A field that stands among others without one is left like them."""
    if not (place.new_tab or place.new_section) and (not needs_group or target.xpath("self::field/parent::form")):
        return nodes
    parser = etree.XMLParser(remove_blank_text=True)
    group = E.group(
        *(etree.fromstring(f"<x>{node}</x>", parser)[0] if isinstance(node, str) else node for node in nodes)
    )
    if title := place.new_section:
        group.attrib.update({"name": naming.identifier(title, "section"), "string": title.replace("%", "%%")})
    if not place.new_tab:
        return [group]
    page = views.page(place.new_tab.replace("%", "%%"), [group])
    return [page if target.tag in ("notebook", "page") else E.notebook(page)]


def _plain(node: Element) -> Element:
    plain = copy.deepcopy(node)
    etree.strip_attributes(plain, ORIGIN)
    plain.tail = None
    return plain
