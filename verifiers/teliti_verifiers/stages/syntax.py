"""The ast stage: the Python parses, and every name that it uses or imports exists."""

import builtins
import re
from collections.abc import Iterator

from astroid import MANAGER, nodes
from astroid.rebuilder import TreeRebuilder

from teliti_verifiers.findings import Outcome
from teliti_verifiers.index.code import read_code
from teliti_verifiers.index.exports import Exports, absolute
from teliti_verifiers.index.files import read_python
from teliti_verifiers.module import Subject
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import nearest

IMPLICIT = {*vars(builtins), "__file__", "__path__", "__class__", "__module__", "__qualname__", "__builtins__"}
CAUGHT = ("ImportError", "ModuleNotFoundError", "NameError", "AttributeError")
HOMES = ("odoo", "odoo.exceptions", "odoo.tools", "odoo.http", "odoo.fields", "odoo.tests")


def check(subject: Subject) -> Outcome:
    exam = Examination(subject, "ast")
    exports = Exports(subject.index, subject.addon)
    code, tests = subject.addon.code, read_code(subject.path, "tests/__init__.py")
    faults = {fault.file: fault for fault in (*code["faults"], *tests["faults"])}
    for file in dict.fromkeys([*code["files"], *tests["files"]]):
        if file in faults:
            exam.fault(faults[file])
            continue
        try:
            _Source(exam, exports, file).check()
        except RecursionError:
            exam.warning("python-nesting", Place(file, 1), "The code is nested too deeply for its names to be checked.")
    if not code["faults"]:
        for each in exam.unloaded_classes:
            if exam.first(each["file"]):
                message = f"Nothing imports this file, so Odoo never sees its {each['name']} class."
                exam.warning(
                    "file-not-imported", Place(each["file"], each["line"]), message, "Import it in __init__.py."
                )
    return Outcome(exam.findings)


class _Source:
    def __init__(self, exam: Examination, exports: Exports, file: str) -> None:
        self.exam, self.exports, self.file = exam, exports, file
        self.is_package = file.endswith("__init__.py")
        parts = file.removesuffix(".py").removesuffix("__init__").split("/")
        self.dotted = ".".join(["odoo", "addons", exam.subject.name, *filter(None, parts)])
        # astroid's builder would go on to import what the file imports. Its rebuilder only makes the tree.
        tree = read_python(exam.subject.path, file)
        self.tree = TreeRebuilder(MANAGER).visit_module(tree, self.dotted, file, self.is_package)
        self.modules: dict[nodes.NodeNG, dict[str, str]] = {}
        """The dotted name behind each name that an import binds."""
        self.starred: set[str] | None = set()

    def check(self) -> None:
        for node in self.tree.nodes_of_class((nodes.Import, nodes.ImportFrom)):
            self._import(node)
        for node in self.tree.nodes_of_class(nodes.Name):
            bindings: list[nodes.NodeNG] = next(
                (scope.locals[node.name] for scope in _scopes(node) if node.name in scope.locals), []
            )
            if not bindings:
                self._undefined(node)
            elif self._too_early(node) and self.exam.first(self.file, node.name):
                message = f"{node.name!r} is used before it is defined."
                self.exam.error("name-undefined", self._place(node), message, "Move its definition above this line.")
            elif len(bindings) == 1 and (dotted := self.modules.get(bindings[0], {}).get(node.name)):
                self._attributes(node, dotted)

    def _import(self, node: nodes.Import | nodes.ImportFrom) -> None:
        bound = self.modules[node] = {}
        if isinstance(node, nodes.Import):
            for name, alias in node.names:
                self._module(name, node)
                bound[alias or name.partition(".")[0]] = name if alias else name.partition(".")[0]
            return
        source = absolute(node.modname, node.level, self.dotted, self.is_package)
        found = self._module(source, node)
        for name, alias in node.names:
            if name == "*":
                names = self.exports.names(source)
                self.starred = None if names is None or self.starred is None else self.starred | names
                continue
            node.scope().set_local(alias or name, node)
            bound[alias or name] = f"{source}.{name}"
            if source == self.dotted and len(self.tree.locals.get(name, ())) <= 1:
                # A package that imports from itself can only be naming a file.
                self._module(f"{source}.{name}", node)
            elif found:
                self._member(source, name, node)

    def _module(self, dotted: str, node: nodes.NodeNG) -> bool:
        if self.exports.is_module(dotted) is not False:
            return True
        parent, _, name = dotted.rpartition(".")
        if not _guarded(node) and self.exam.first(dotted):
            hint = nearest(name, self.exports.names(parent) or (), "Create the file, or remove the import.")
            shown = dotted.removeprefix(f"odoo.addons.{self.exam.subject.name}.")
            self.exam.error("import-unknown", self._place(node), f"There is no Python module {shown}.", hint)
        return False

    def _member(self, dotted: str, name: str, node: nodes.NodeNG) -> None:
        names = self.exports.names(dotted)
        if names is None or name in names or name.startswith("__") or _guarded(node):
            return
        patch, addons = f"{dotted.rpartition('.')[2]}.{name}", self.exam.subject.scope.addons.values()
        if not any(patch in addon.code["patches"] for addon in addons) and self.exam.first(self.file, dotted, name):
            rule = "attribute-unknown" if isinstance(node, nodes.Attribute) else "import-unknown"
            hint = nearest(name, names) or self._home(name) or "Remove it: Odoo 19 has no such name."
            self.exam.error(rule, self._place(node), f"{dotted} has no {name!r}.", hint)

    def _attributes(self, node: nodes.NodeNG, dotted: str) -> None:
        while isinstance(node := node.parent, nodes.Attribute) and self.exports.is_module(dotted):
            # Below `odoo`, a package may bind the name of one of its files to something else.
            if dotted.count(".") > 1 and not dotted.startswith("odoo.tests."):
                return
            # Odoo sets attributes on its top package as it starts.
            if dotted != "odoo":
                self._member(dotted, node.attrname, node)
            dotted = f"{dotted}.{node.attrname}"
        if isinstance(node, nodes.Attribute) and dotted in ("odoo.fields.Date", "odoo.fields.Datetime"):
            members = self.exports.date_members(dotted.rpartition(".")[2])
            if node.attrname not in members and not node.attrname.startswith("__"):
                hint = nearest(node.attrname, members, "Use Date.today, Date.context_today or Datetime.now.")
                self.exam.error("attribute-unknown", self._place(node), f"{dotted} has no {node.attrname!r}.", hint)

    def _too_early(self, node: nodes.Name) -> bool:
        """Outside functions and loops, code runs from top to bottom."""
        deferred = (nodes.FunctionDef, nodes.Lambda, nodes.For, nodes.While, nodes.ComprehensionScope)
        if (
            node.name in IMPLICIT
            or self.starred != set()
            or any(isinstance(each, deferred) for each in node.node_ancestors())
        ):
            return False
        bindings = (each for scope in _scopes(node) for each in scope.locals.get(node.name, ()))
        return all(each.lineno > node.statement().end_lineno for each in bindings) and not _guarded(node)

    def _undefined(self, node: nodes.Name) -> None:
        name = node.name
        if name in IMPLICIT or self.starred is None or name in self.starred or _guarded(node):
            return
        if self.is_package and self.exports.is_module(f"{self.dotted}.{name}"):
            return
        if self.exam.first(self.file, name):
            visible = (each for scope in _scopes(node) for each in scope.locals)
            hint = self._home(name) or nearest(name, visible, "Define it or import it.")
            self.exam.error("name-undefined", self._place(node), f"{name!r} is not defined.", hint)

    def _home(self, name: str) -> str:
        homes = (home for home in HOMES if name in (self.exports.names(home) or ()))
        return next((f"Add `from {home} import {name}`." for home in homes), "")

    def _place(self, node: nodes.NodeNG) -> Place:
        return Place(self.file, node.lineno or 1)


def _scopes(node: nodes.NodeNG) -> Iterator[nodes.LocalsDictNodeNG]:
    """The scopes that a name can come from. The body of a function does not see its class."""
    inside_function = False
    for parent in node.node_ancestors():
        if isinstance(parent, nodes.LocalsDictNodeNG) and not (inside_function and isinstance(parent, nodes.ClassDef)):
            yield parent
        inside_function |= isinstance(parent, nodes.FunctionDef) and any(node is each for each in parent.body)
        node = parent


def _guarded(node: nodes.NodeNG) -> bool:
    """Whether a missing name here is caught, or never evaluated."""
    for parent in node.node_ancestors():
        if isinstance(parent, nodes.With) and any("suppress(" in item.as_string() for item, _ in parent.items):
            return True
        if isinstance(parent, nodes.Try) and node in parent.body and any(h.catch(CAUGHT) for h in parent.handlers):
            return True
        if isinstance(parent, nodes.If) and re.search(r"TYPE_CHECKING|hasattr\(", parent.test.as_string()):
            return True
        if isinstance(parent, nodes.AnnAssign | nodes.Arguments | nodes.FunctionDef):
            part = parent.locate_child(node)[0]
            if part == "returns" or "annotation" in part:
                # `from __future__ import annotations` binds that name.
                is_local = isinstance(parent, nodes.AnnAssign) and isinstance(parent.scope(), nodes.FunctionDef)
                return is_local or "annotations" in parent.root().locals
        node = parent
    return False
