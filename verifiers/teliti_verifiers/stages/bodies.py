"""Follow recordsets through Python code, and check the models, fields, methods and choices that it names."""

import ast
from collections import defaultdict
from functools import cached_property

from teliti_verifiers.findings import Severity
from teliti_verifiers.index import Model
from teliti_verifiers.index.classes import last_name
from teliti_verifiers.stages.domains import check_domain
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import depend_on, is_obsolete, nearest

SAME_MODEL = {
    *("browse", "create", "exists", "filtered", "filtered_domain", "search", "sorted", "sudo"),
    *("with_company", "with_context", "with_env", "with_user"),
}


def check_method(exam: Examination, model: Model, method: ast.FunctionDef, module: ast.Module, file: str) -> None:
    is_bound = method.args.args and method.args.args[0].arg == "self"
    start = len(exam.findings)
    _Body(exam, method, module, Place(file, 0), {"self": model} if is_bound else {}).check()
    if len(exam.findings) > start and not _is_entry_point(exam, model, method):
        exam.soften(start)


def _is_entry_point(exam: Examination, model: Model, method: ast.FunctionDef) -> bool:
    """Whether a user, a field or a cron runs the method. Any other may be dead code, and so break nothing."""
    decorators = {last_name(getattr(each, "func", each)) for each in method.decorator_list}
    roles = (field.text(role) for field in model.fields.values() for role in ("compute", "inverse", "search"))
    code = (record.text("code") for file in exam.subject.addon.data_files for record in file.records)
    return (
        not method.name.startswith("_")
        or not decorators.isdisjoint(("constrains", "onchange", "ondelete"))
        or method.name in roles
        or any(f".{method.name}(" in text for text in code)
    )


def check_action_code(exam: Examination) -> None:
    """The code of crons and server actions."""
    scope = exam.subject.scope
    for record in (each for file in exam.subject.addon.data_files if not file.demo for each in file.records):
        if record.model in ("ir.cron", "ir.actions.server") and record.text("code"):
            value = record.values["code"]
            start = Place(record.file, value.line - 1 + value.text.count("\n", 0, value.text.find(record.text("code"))))
            try:
                tree = ast.parse(record.text("code"))
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                place = Place(record.file, start.line + (getattr(error, "lineno", None) or 1))
                exam.error("code-syntax", place, f"The code cannot be parsed: {error}.", "Correct the syntax.")
                continue
            model = scope.models.get(scope.model_ids.get(record.ref("model_id"), ""))
            _Body(
                exam, tree, tree, start, dict.fromkeys(("model", "record", "records"), model) if model else {}
            ).check()


class _Body:
    """A name has a model only if everything that is assigned to it has that model, whatever the order."""

    def __init__(
        self, exam: Examination, body: ast.AST, module: ast.AST, start: Place, given: dict[str, Model]
    ) -> None:
        self.exam, self.module, self.start, self.given = exam, module, start, given
        self.models = exam.subject.scope.models
        self.nodes = list(ast.walk(body))
        self.sources: dict[str, list[ast.expr | None]] = defaultdict(list)
        self.known: dict[str, Model | None] = {}
        values: dict[ast.AST, ast.expr] = {}
        first_argument = body.args.args[:1] if isinstance(body, ast.FunctionDef) and given else []
        for node in self.nodes:
            match node:
                case ast.Assign(targets=[target], value=value) | ast.For(target=target, iter=value):
                    values[target] = value
                case ast.comprehension(target=target, iter=value):
                    values[target] = value
                case ast.Call(
                    func=ast.Attribute(value=value, attr="filtered" | "mapped" | "sorted"),
                    args=[ast.Lambda(args=ast.arguments(args=[argument]))],
                ):
                    values[argument] = value
                case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) if node not in first_argument:
                    self.sources[name].append(values.get(node))

    def check(self) -> None:
        for node in self.nodes:
            match node:
                case ast.Subscript(value=owner, slice=ast.Constant(value=str(name))) if self._is_env(owner):
                    self._model_name(name, node)
                case ast.Attribute(value=owner, attr=name) if (model := self._model(owner)) and not name.startswith(
                    "__"
                ):
                    self._member(model, name, node)
                case ast.Assign(targets=[ast.Attribute(value=owner, attr=name)], value=ast.Constant() as value):
                    if (model := self._model(owner)) and name in model.fields:
                        self._value(model, name, value)
                case ast.Call(func=ast.Attribute(value=owner, attr=name)) if model := self._model(owner):
                    self._call(model, name, node)

    def _is_env(self, node: ast.expr) -> bool:
        """An argument or variable that is called `env` may be anything."""
        return last_name(node) == "env" and (isinstance(node, ast.Attribute) or not self.sources["env"])

    def _model(self, node: ast.expr | None, depth: int = 0) -> Model | None:
        if depth > 50:
            return None
        match node:
            case ast.Name(id=name):
                if name not in self.known:
                    self.known[name] = self.given.get(name)  # What `self = self.sudo()` starts from.
                    found = {self._model(source, depth + 1) for source in self.sources[name]}
                    found |= {self.given[name]} if name in self.given else set()
                    self.known[name] = found.pop() if len(found) == 1 else None
                return self.known[name]
            case ast.Subscript(value=owner, slice=ast.Constant(value=str(name))) if self._is_env(owner):
                return self.models.get(name)
            case ast.Attribute(value=owner, attr="user" | "company" as name) if self._is_env(owner):
                return self.models.get("res.users" if name == "user" else "res.company")
            case ast.Attribute(value=owner, attr=name):
                model = self._model(owner, depth + 1)
                return self.models.get(model.fields[name].comodel) if model and name in model.fields else None
            case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in SAME_MODEL:
                return self._model(owner, depth + 1)
        return None

    @cached_property
    def _probed(self) -> set[object]:
        """The strings that the file tests for or takes out of a dictionary: it expects that they may be no field."""
        probed: list[ast.expr] = []
        for node in ast.walk(self.module):
            match node:
                case ast.Compare(left=name, ops=[ast.In() | ast.NotIn()]):
                    probed.append(name)
                case ast.Call(func=function, args=names) if last_name(function) in ("hasattr", "getattr", "pop", "get"):
                    probed += names
        return {node.value for node in probed if isinstance(node, ast.Constant)}

    def _place(self, node: ast.expr) -> Place:
        return Place(self.start.file, self.start.line + node.lineno)

    def _model_name(self, name: str, node: ast.expr) -> None:
        if name in self.models or name in self._probed or not self.exam.first(name):
            return
        if any(f"{name!r}" in each.message or f" {name} " in each.message for each in self.exam.subject.references):
            return
        if elsewhere := self.exam.subject.index.models.get(name):
            message = f"{name} comes from {elsewhere.addon}, so this fails unless that is installed."
            self.exam.warning("model-unknown", self._place(node), message, depend_on(elsewhere.addon))
        elif self.exam.subject.scope.all_models_known:
            hint = nearest(name, self.models, "Define it, or depend on its module.")
            severity: Severity = "warning" if self._is_conditional(node) else "error"
            self.exam.add(severity, "model-unknown", self._place(node), f"There is no model {name!r}.", hint)

    def _member(self, model: Model, name: str, node: ast.Attribute) -> None:
        if name in model.fields or name in model.members or model.abstract or name in self._probed:
            return
        called = any(isinstance(each, ast.Call) and each.func is node for each in self.nodes)
        if name.startswith("_") and not called:
            return  # The ORM sets private attributes as it loads.
        # Another addon may give the name to a model that is not the module's own, and a condition may test for that.
        excused = (
            model.addon != self.exam.subject.name and self._is_conditional(node) and not is_obsolete(name, model.fields)
        )
        report = self.exam.unknown_method if called else self.exam.unknown_field
        report(
            model,
            name,
            self._place(node),
            "the code",
            "warning" if excused or self.exam.provider(model, name) else "error",
        )

    def _is_conditional(self, node: ast.expr) -> bool:
        branches: list[ast.AST] = []
        for each in self.nodes:
            match each:
                case ast.If(body=first, orelse=second):
                    branches += [*first, *second]
                case ast.IfExp(body=body, orelse=otherwise):
                    branches += [body, otherwise]
                case ast.BoolOp(values=[_, *rest]):
                    branches += rest
        return any(node in ast.walk(branch) for branch in branches)

    def _call(self, model: Model, method: str, call: ast.Call) -> None:
        if model.abstract or not call.args:
            return
        start, first = len(self.exam.findings), call.args[0]
        if method in ("write", "create"):
            for values in first.elts if isinstance(first, ast.List) else [first]:
                for key, value in zip(values.keys, values.values, strict=True) if isinstance(values, ast.Dict) else ():
                    if isinstance(key, ast.Constant) and isinstance(key.value, str) and key.value not in self._probed:
                        if key.value in model.fields:
                            self._value(model, key.value, value)
                        else:
                            self.exam.unknown_field(model, key.value, self._place(key), f"{method}()")
        elif method in ("search", "search_count", "search_read") and isinstance(first, ast.List):
            check_domain(self.exam, model, first, self._place(first), f"{method}()")
            if method == "search" and any(word.arg == "count" for word in call.keywords):
                self.exam.error("search-count", self._place(call), "search() takes no count.", "Use search_count().")
        elif method in ("mapped", "filtered") and isinstance(first, ast.Constant) and isinstance(first.value, str):
            self.exam.path(model, first.value, self._place(first), f"{method}()")
        if any(finding.hint.endswith("__manifest__.py.") for finding in self.exam.findings[start:]):
            self.exam.soften(start)

    def _value(self, model: Model, name: str, value: ast.expr) -> None:
        if (
            isinstance(value, ast.Constant)
            and value.value
            and value.value not in (model.fields[name].selection or [value.value])
        ):
            elsewhere = self.exam.subject.index.models.get(model.name)
            field = elsewhere.fields.get(name) if elsewhere else None
            if not field or value.value not in (field.selection or ()):
                self.exam.choice(model.fields[name], value.value, self._place(value), "the code")
