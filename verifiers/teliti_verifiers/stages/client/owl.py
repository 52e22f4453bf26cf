"""Check OWL templates: their directives, and the templates that they call and extend."""

import copy
import re
from collections.abc import Iterator
from functools import cached_property

from lxml import etree

from teliti_verifiers.findings import Severity
from teliti_verifiers.index import Addon
from teliti_verifiers.index.client import OwlTemplate, templates_in
from teliti_verifiers.index.files import Element, Unreadable, read_xml
from teliti_verifiers.index.inheritance import Trace, apply
from teliti_verifiers.stages.client.bundles import texts
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import depend_on, nearest
from teliti_verifiers.stages.qweb import directive_fault
from teliti_verifiers.stages.xpath import nearest_target


class Owl:
    def __init__(self, exam: Examination, bundled: dict[str, set[str]]) -> None:
        self.exam, self.subject, self._bundled = exam, exam.subject, bundled
        self._roots: dict[tuple[str, str], Element] = {}
        self.unreadable = False
        """Whether a file of templates could not be read, so that any template may be in it."""

    def read(self, file: str) -> None:
        try:
            self._roots[self.subject.name, file] = read_xml(self.subject.path, file)
        except Unreadable as error:
            self.unreadable = True
            self.exam.fault(error.fault)

    def check(self) -> None:
        for (_, file), root in list(self._roots.items()):
            for position, template in enumerate(templates_in(root)):
                self._template(template, file, position)

    def is_optional(self, file: str) -> bool:
        """Whether the file is only in bundles of addons outside the scope, which load it only if installed."""
        owners = {bundle.partition(".")[0] for bundle in self._bundled[file]}
        return owners.isdisjoint(self.subject.scope.addons)

    def require(self, name: str, place: Place) -> bool:
        if self._find(name):
            return True
        if not self.unreadable and not self.is_optional(place.file) and self.exam.first("template", name):
            owner = self.subject.index.find(name.partition(".")[0])
            unlisted = [each["file"] for each in self.subject.addon.templates if each["name"] == name]
            if unlisted and unlisted[0] in self._bundled:
                message = f"{name} is an extension, which changes its parent and cannot be used by its own name."
                self.exam.warning(
                    "template-unknown", place, message, 'Use t-inherit-mode="primary", or name the parent.'
                )
                return False
            if unlisted:
                hint = f"List {self.subject.name}/{unlisted[0]} in the manifest's assets."
            elif owner and any(each["name"] == name for each in owner.templates):
                hint = depend_on(owner.name)
            elif name.encode() in self._in_scripts:
                return False
            else:
                hint = nearest(name, (each["name"] for _, each in self._all), 'Define it with <t t-name="...">.')
            self.exam.error("template-unknown", place, f"There is no OWL template {name}.", hint)
        return False

    @cached_property
    def _addons(self) -> list[Addon]:
        return list(self.subject.scope.addons.values())

    @cached_property
    def _in_scripts(self) -> set[bytes]:
        return {name for text in texts(self._addons) for name in re.findall(rb"""Template\(\s*["']([\w.-]+)""", text)}

    @cached_property
    def _own(self) -> list[tuple[Addon, OwlTemplate]]:
        return [(self.subject.addon, each) for each in self.subject.addon.templates if each["file"] in self._bundled]

    @cached_property
    def _all(self) -> list[tuple[Addon, OwlTemplate]]:
        others = (addon for addon in self._addons if addon is not self.subject.addon)
        return [*((addon, each) for addon in others for each in addon.templates), *self._own]

    def _find(self, name: str) -> list[tuple[Addon, OwlTemplate]]:
        def named(templates: list[tuple[Addon, OwlTemplate]]) -> list[tuple[Addon, OwlTemplate]]:
            return [(addon, each) for addon, each in templates if each["name"] == name and not each["extends"]]

        return named(self._own) or named(self._all)

    def _template(self, template: Element, file: str, position: int) -> None:
        def at(node: Element) -> Place:
            return Place(file, node.sourceline or 1)

        parent, mode = template.get("t-inherit", ""), template.get("t-inherit-mode", "primary")
        if parent and mode not in ("primary", "extension"):
            self.exam.error("owl-directive", at(template), f"There is no mode {mode!r}.", "Use primary or extension.")
        elif not template.get("t-name") and mode != "extension":
            self.exam.error("owl-directive", at(template), "The template has no name.", 'Add t-name="module.Name".')
        for node in template.iter(etree.Element):
            for name in map(str, node.attrib):
                # In a spec, the t-if may be in the parent, and an attribute may only be there to locate a node.
                if "position" in node.attrib or (parent and name != "t-foreach" and node.getprevious() is None):
                    continue
                if name == "t-foreach" and "t-key" not in node.attrib and node.get("t-as"):
                    hint = f'Add t-key="{node.attrib["t-as"]}_index", or a value that is unique.'
                    self.exam.error("owl-directive", at(node), "t-foreach has no t-key, which OWL requires.", hint)
                elif fault := directive_fault(node, name):
                    self.exam.error("owl-directive", at(node), *fault)
            if re.fullmatch(r"[\w.-]+", called := node.get("t-call", "")):
                self.require(called, at(node))
        if parent and self.require(parent, at(template)):
            self._inheritance(template, parent, file, position)

    def _inheritance(self, template: Element, parent: str, file: str, position: int) -> None:
        mismatch = None
        for arch in self._archs(parent, (file, position)):
            apply(arch, _specs(template), trace := Trace())
            if not trace.mismatches or trace.mismatches[0].rule != "xpath-no-match":
                return
            mismatch = trace.mismatches[0]
        if mismatch and mismatch.arch is not None:
            message = mismatch.message.replace("the parent view", parent)
            place = Place(file, mismatch.spec.sourceline or 1)
            # A primary template is built only when something renders it.
            severity: Severity = "error" if template.get("t-inherit-mode") == "extension" else "warning"
            self.exam.add(severity, mismatch.rule, place, message, nearest_target(mismatch.spec, mismatch.arch))

    def _archs(self, name: str, without: tuple[str, int], depth: int = 0) -> Iterator[Element]:
        """The template after each of its extensions in turn. Which of them a spec meets depends on the bundle."""
        for addon, template in self._find(name) if depth < 10 else ():
            node = self._node(addon, template)
            if template["parent"]:
                parents = list(self._archs(template["parent"], without, depth + 1))
                starts = [apply(each, _specs(node)) for each in dict.fromkeys([*parents[:1], *parents[-1:]])]
            else:
                starts = [copy.deepcopy(node)]
            for arch in starts:
                yield copy.deepcopy(arch)
                for owner, each in self._all:
                    is_other = owner is not self.subject.addon or (each["file"], each["position"]) != without
                    if each["extends"] and each["parent"] == name and is_other:
                        arch = apply(arch, _specs(self._node(owner, each)))
                        yield copy.deepcopy(arch)

    def _node(self, addon: Addon, template: OwlTemplate) -> Element:
        if (key := (addon.name, template["file"])) not in self._roots:
            self._roots[key] = read_xml(addon.path, template["file"])
        return templates_in(self._roots[key])[template["position"]]


def _specs(template: Element) -> Element:
    specs = copy.deepcopy(template)
    specs.tag = "data"
    # The web client's hasclass() also takes several classes in one string.
    for node in specs.iterfind(".//xpath[@expr]"):
        expression = re.sub(r"hasclass\([^)]*\)", lambda found: _each_class(found[0]), node.attrib["expr"])
        node.set("expr", expression)
    return specs


def _each_class(call: str) -> str:
    names = re.findall(r"""[^\s'",]+""", call[len("hasclass(") : -1])
    return f"hasclass({', '.join(map(repr, names))})"
