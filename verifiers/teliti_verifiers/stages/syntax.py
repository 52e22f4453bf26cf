"""The ast stage: the Python parses, and every name that it uses or imports exists."""

import builtins
import datetime
import json
import re
import warnings

from astroid import nodes

from teliti_verifiers.findings import Outcome
from teliti_verifiers.index.exports import Exports, absolute
from teliti_verifiers.module import Subject
from teliti_verifiers.stages.code.files import dotted_name, tree_of
from teliti_verifiers.stages.code.trees import is_under_version_test, scopes
from teliti_verifiers.stages.examination import Examination, Fix, Place
from teliti_verifiers.stages.hints import REPLACED, nearest

IMPLICIT = {*vars(builtins), "__file__", "__path__", "__class__", "__module__", "__qualname__", "__builtins__"}
CAUGHT = ("ImportError", "ModuleNotFoundError", "NameError", "AttributeError")
# Libraries that are the same in every Python that Odoo 19 runs on.
STANDARD = {"datetime": datetime, "json": json}
HOMES = ("odoo", "odoo.exceptions", "odoo.tools", "odoo.http", "odoo.fields", "odoo.tests")


def check(subject: Subject) -> Outcome:
    exam = Examination(subject, "ast")
    exports = Exports(subject.index, subject.addon)
    code, tests = subject.addon.code, subject.tests
    faults = {fault.file: fault for fault in (*code["faults"], *tests["faults"])}
    for file in dict.fromkeys([*code["files"], *tests["files"]]):
        if file in faults:
            exam.fault(faults[file])
            continue
        try:
            # Some faults, such as a `return` outside a function, pass the parser. Compiling runs nothing.
            with warnings.catch_warnings(action="ignore"):
                compile(subject.parsed(file), file, "exec", dont_inherit=True)
            _Source(exam, exports, file).check()
        except SyntaxError as error:
            message = f"Python cannot compile this: {error.msg}."
            exam.error("python-syntax", Place(file, error.lineno or 1), message, "Correct the syntax.")
        except RecursionError:
            exam.too_deep(file)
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
        self.dotted, self.tree = dotted_name(exam.subject, file), tree_of(exam.subject, file)
        self.source = exam.subject.sources.python(file)
        self.modules: dict[nodes.NodeNG, dict[str, str]] = {}
        """The dotted name behind each name that an import binds."""
        self.starred: set[str] | None = set()

    def check(self) -> None:
        for node in self.tree.nodes_of_class((nodes.Import, nodes.ImportFrom)):
            self._import(node)
        for node in self.tree.nodes_of_class(nodes.Name):
            bindings: list[nodes.NodeNG] = next(
                (scope.locals[node.name] for scope in scopes(node) if node.name in scope.locals), []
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
            bound[alias or name] = f"{source}.{name}"
            if source == self.dotted and all(map(_names_sibling, self.tree.locals.get(name, ()))):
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
        if any(patch in addon.code["patches"] for addon in addons):
            return
        rule = "attribute-unknown" if isinstance(node, nodes.Attribute) else "import-unknown"
        fix = self.exam.shared(rule, (self.file, dotted, name), self._modernised(dotted, name, node))
        if self.exam.first(self.file, dotted, name):
            hint = nearest(name, names) or self._home(name) or "Remove it: Odoo 19 has no such name."
            self.exam.error(rule, self._place(node), f"{dotted} has no {name!r}.", hint, fix)

    def _modernised(self, dotted: str, name: str, node: nodes.NodeNG) -> Fix:
        if (dotted, name) == ("odoo.api", "multi") and isinstance(node.parent, nodes.Decorators):
            return self.source.remove_decorator(node)
        if name in ("Warning", "SavepointCase") and REPLACED[name] in (self.exports.names(dotted) or ()):
            if isinstance(node, nodes.Attribute):
                return self.source.rename_attribute(node, name, REPLACED[name])
            return self.source.rename_word(name, REPLACED[name])
        return ()

    def _standard(self, node: nodes.NodeNG, dotted: str) -> None:
        """`datetime` names both a module and a class, and each is taken for the other."""
        library, *names = dotted.split(".")
        value: object = STANDARD[library]
        for name in names:
            value = getattr(value, name, None)
        while value is not None and isinstance(node := node.parent, nodes.Attribute):
            if (
                not hasattr(value, node.attrname)
                and not _guarded(node)
                and self.exam.first(self.file, dotted, node.attrname)
            ):
                hint = "`import datetime` gives the module, and `from datetime import datetime` only its class."
                hint = hint if library == "datetime" else nearest(node.attrname, dir(value), "Remove it.")
                self.exam.error("attribute-unknown", self._place(node), f"{dotted} has no {node.attrname!r}.", hint)
            value, dotted = getattr(value, node.attrname, None), f"{dotted}.{node.attrname}"

    def _attributes(self, node: nodes.NodeNG, dotted: str) -> None:
        if dotted.partition(".")[0] in STANDARD:
            self._standard(node, dotted)
            return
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
        """Outside loops, the code of one module, class or function runs from top to bottom."""
        frame = node.frame()
        deferred = any(isinstance(each, nodes.ComprehensionScope) for each in node.node_ancestors())
        if node.name in IMPLICIT or self.starred != set() or deferred:
            return False
        if isinstance(frame, nodes.FunctionDef):
            # A function's name is either its own or not, wherever it is assigned.
            bindings = frame.locals.get(node.name) if node.statement() is not frame else None
            if not bindings or any(each.lineno <= node.lineno for each in bindings):
                return False
            if any(frame.nodes_of_class((nodes.Nonlocal, nodes.Global))):
                return False
        elif any(isinstance(each, nodes.FunctionDef | nodes.Lambda) for each in node.node_ancestors()):
            return False
        else:
            bindings = [each for scope in scopes(node) for each in scope.locals.get(node.name, ())]
        in_loop = any(isinstance(each, nodes.For | nodes.While) for each in node.node_ancestors())
        return (
            not in_loop and all(each.lineno > node.statement().end_lineno for each in bindings) and not _guarded(node)
        )

    def _undefined(self, node: nodes.Name) -> None:
        name = node.name
        if name in IMPLICIT or self.starred is None or name in self.starred or _guarded(node):
            return
        if self.is_package and self.exports.is_module(f"{self.dotted}.{name}"):
            return
        if self.exam.first(self.file, name):
            visible = (each for scope in scopes(node) for each in scope.locals)
            hint = self._home(name) or nearest(name, visible, "Define it or import it.")
            home = re.match(r"Add `from (odoo|odoo.exceptions) ", hint)
            sure = home and (home[1] != "odoo" or name in ("_", "api", "fields", "models", "Command"))
            fix = self.source.add_import(home[1], name) if home and sure else []
            self.exam.error("name-undefined", self._place(node), f"{name!r} is not defined.", hint, fix)

    def _home(self, name: str) -> str:
        homes = (home for home in HOMES if name in (self.exports.names(home) or ()))
        return next((f"Add `from {home} import {name}`." for home in homes), "")

    def _place(self, node: nodes.NodeNG) -> Place:
        return Place(self.file, node.lineno or 1)


def _names_sibling(binding: nodes.NodeNG) -> bool:
    return isinstance(binding, nodes.ImportFrom) and not binding.modname


def _guarded(node: nodes.NodeNG) -> bool:
    """Whether a missing name here is caught, or never evaluated."""
    if is_under_version_test(node):
        return True
    # No object's attribute says that a plain name is defined.
    tests = "TYPE_CHECKING" if isinstance(node, nodes.Name) else r"TYPE_CHECKING|hasattr\("
    for parent in node.node_ancestors():
        if isinstance(parent, nodes.With) and any("suppress(" in item.as_string() for item, _ in parent.items):
            return True
        if isinstance(parent, nodes.Try) and node in parent.body and any(h.catch(CAUGHT) for h in parent.handlers):
            return True
        if isinstance(parent, nodes.If) and re.search(tests, parent.test.as_string()):
            return True
        if isinstance(parent, nodes.AnnAssign | nodes.Arguments | nodes.FunctionDef):
            part = parent.locate_child(node)[0]
            if part == "returns" or "annotation" in part:
                # `from __future__ import annotations` binds that name.
                is_local = isinstance(parent, nodes.AnnAssign) and isinstance(parent.scope(), nodes.FunctionDef)
                return is_local or "annotations" in parent.root().locals
        node = parent
    return False
