"""The views of a scope, and the arch that each has once its extensions are applied."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from lxml import etree

from teliti_verifiers.index.files import Element
from teliti_verifiers.index.inheritance import apply


@dataclass(eq=False)
class View:
    id: str
    addon: str
    name: str = ""
    model: str = ""
    type: str = ""
    parent: str = ""
    mode: str = ""
    priority: int = 16
    active: bool = True
    key: str = ""
    root: str = ""
    source: str = "<data/>"

    @property
    def primary(self) -> bool:
        return self.mode == "primary" or not self.parent

    def own_arch(self) -> Element:
        return etree.fromstring(self.source)


class Views(Mapping[str, View]):
    """Views by XML id, in load order."""

    def __init__(self) -> None:
        self._views: dict[str, View] = {}
        self._children: dict[str, list[View]] = {}

    def __getitem__(self, xml_id: str) -> View:
        return self._views[xml_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._views)

    def __len__(self) -> int:
        return len(self._views)

    def load(self, addon: str, entries: Iterable[dict[str, Any]]) -> None:
        for entry in entries:
            view = self._views.setdefault(entry["id"], View(entry["id"], addon))
            if view in (siblings := self._children.get(view.parent, [])):
                siblings.remove(view)
            vars(view).update(entry, name=entry["name"] or view.name)
            if view.parent:
                self._children.setdefault(view.parent, []).append(view)
            if parent := self._views.get(view.parent):
                view.type, view.model = view.type or parent.type, view.model or parent.model
            elif not view.parent:
                view.type = view.type or view.root

    def default(self, model: str, kind: str) -> View | None:
        """The view that Odoo opens when an action names none."""
        views = (view for view in self._views.values() if view.model == model and view.type == kind)
        usable = (view for view in views if view.primary and view.active)
        return min(usable, key=lambda view: (view.priority, view.name), default=None)

    def lineage(self, xml_id: str) -> list[View]:
        """The view and its ancestors, root first. Empty if one is missing, or they form a circle."""
        lineage: list[View] = []
        while (view := self._views.get(xml_id)) and view not in lineage:
            lineage.insert(0, view)
            xml_id = view.parent
        return [] if xml_id else lineage

    def sequence(self, xml_id: str) -> list[View]:
        """The root view, and then the views that change it on the way to this one, in Odoo's order."""
        lineage = self.lineage(xml_id)
        sequence, queue = [], deque(lineage[:1])
        while queue:
            sequence.append(view := queue.popleft())
            children = sorted(self._children.get(view.id, ()), key=lambda child: child.priority)
            applied = [child for child in children if child in lineage or (child.active and child.model == view.model)]
            queue.extendleft(child for child in reversed(applied) if not child.primary)
            queue.extend(child for child in children if child.primary and child in lineage)
        return sequence

    def arch(self, xml_id: str, without: View | None = None) -> Element:
        """A fresh copy of the combined arch. Raises `KeyError` if the view or an ancestor is not in scope."""
        sequence = [view for view in self.sequence(xml_id) if view is not without]
        if not sequence:
            raise KeyError(xml_id)
        arch = sequence[0].own_arch()
        for view in sequence[1:]:
            arch = apply(arch, view.own_arch())
        return arch
