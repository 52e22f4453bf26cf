"""Infer which model an expression is a recordset of.

astroid says which assignments can reach a name. Its own inference stops there, since it would go on to import what the
module imports and knows nothing of the ORM: the index takes over.
"""

from collections import defaultdict
from collections.abc import Mapping

from astroid import nodes
from astroid.nodes import NodeNG

from teliti_verifiers.index import Model, Scope
from teliti_verifiers.stages.code.trees import argument, called_name, is_super, scopes

SAME_MODEL = {
    *("browse", "copy", "create", "ensure_one", "exists", "filtered", "filtered_domain", "new", "search"),
    *("search_fetch", "sorted", "sudo", "union", "with_company", "with_context", "with_env", "with_prefetch"),
    "with_user",
}
OF_ENV = {"user": "res.users", "company": "res.company", "companies": "res.company"}
# Looking a name up takes time with each of its assignments. One that has this many is left unknown.
MAX_BINDINGS = 100


def bindings(name: nodes.Name) -> list[NodeNG]:
    """The assignments that can reach this use of a name."""
    scope = next((each for each in scopes(name) if name.name in each.locals), None)
    every: list[NodeNG] = scope.locals[name.name] if scope else []
    if not scope or not 1 < len(every) <= MAX_BINDINGS or scope.frame() is not name.frame():
        return every
    # astroid does not follow a loop back to its start.
    loops = [each for each in name.node_ancestors() if isinstance(each, nodes.For | nodes.While)]
    reaching = list(name.lookup(name.name)[1])
    own = next((loop for loop in loops if any(each.parent is loop for each in reaching)), None)
    again = [each for each in every if loops and (own or loops[-1]).parent_of(each)]
    if any(isinstance(each.parent, nodes.AugAssign) for each in (*reaching, *again)):
        return every
    return list(dict.fromkeys([*reaching, *again])) or every


class Inference:
    """An expression has a model only if everything that can reach it has that model."""

    def __init__(
        self,
        scope: Scope,
        given: Mapping[str, Model | None] | None = None,
        classes: Mapping[nodes.ClassDef, Model] | None = None,
        hooks: tuple[object, ...] = (),
    ) -> None:
        self.scope, self._given, self._classes, self._hooks = scope, given or {}, classes or {}, hooks
        self._keys: dict[NodeNG, dict[NodeNG, list[tuple[NodeNG, NodeNG]]]] = {}
        self._models: dict[NodeNG, Model | None] = {}

    def origins(self, node: NodeNG | None, depth: int = 3) -> list[NodeNG]:
        """The expressions that a name, or a call of a method of the same class, can stand for."""
        found: list[NodeNG] = []
        match node:
            case None:
                return []
            case nodes.Name() if depth and len(reaching := bindings(node)) <= MAX_BINDINGS:
                found = [_assigned(each) or node for each in reaching]
            case nodes.IfExp() if depth:
                found = [node.body, node.orelse]
            case nodes.Call(func=nodes.Attribute(expr=owner, attrname=name)) if depth and (model := self.model(owner)):
                methods = (
                    each for cls in self._classes if self._classes[cls] is model for each in cls.locals.get(name, ())
                )
                found = [
                    each.value
                    for method in methods
                    if isinstance(method, nodes.FunctionDef) and len(model.signatures(name)) == 1
                    for each in method.nodes_of_class(nodes.Return, skip_klass=nodes.FunctionDef)
                    if each.value
                ]
        deeper = (self.origins(each, depth - 1) if each is not node else [node] for each in found[:10])
        return [origin for each in deeper for origin in each] or [node]

    def keys_set_before(self, node: NodeNG) -> list[tuple[NodeNG, NodeNG]]:
        """Each `values["name"] = ...` that comes before this use of `values`, or of the list that it is taken from."""
        if not isinstance(node, nodes.Name) or not isinstance(function := node.frame(), nodes.FunctionDef):
            return []
        if function not in self._keys:
            self._keys[function] = _keys_set_in(function)
        found = self._keys[function].get(reaching[0], []) if len(reaching := bindings(node)) == 1 else []
        return [(key, value) for key, value in found[:MAX_BINDINGS] if key.lineno < node.lineno]

    def text(self, node: NodeNG | None) -> str:
        """The one string that an expression is sure to be, or the empty string."""
        match self.origins(node):
            case [nodes.Const(value=str(text))]:
                return text
        return ""

    def is_env(self, node: NodeNG) -> bool:
        """A parameter that is called `env` may be anything, unless it is a hook's."""
        if isinstance(node, nodes.Name) and node.name == "env":
            reaching = bindings(node)
            hooked = (
                isinstance(each.parent, nodes.Arguments) and each.frame().name in self._hooks for each in reaching
            )
            return all(hooked) or all(called_name(_assigned(each)) == "env" for each in reaching)
        if isinstance(node, nodes.Attribute) and node.attrname == "env":
            owner = node.expr
            of_class = called_name(owner) in ("self", "cls") and any(
                isinstance(each, nodes.ClassDef) and (each in self._classes or "Controller" in str(each.basenames))
                for each in node.node_ancestors()
            )
            return of_class or called_name(owner) == "request" or self.model(owner) is not None
        return False

    def owner(self, function: NodeNG) -> Model | None:
        """The model that this is a method of."""
        is_method = isinstance(function, nodes.FunctionDef) and function.argnames()[:1] == ["self"]
        return self._classes.get(function.parent) if is_method else None

    def model(self, node: NodeNG | None) -> Model | None:
        if node not in self._models:
            self._models[node] = None  # Ends a circle.
            self._models[node] = self._infer(node)
        return self._models[node]

    def _infer(self, node: NodeNG | None) -> Model | None:
        models = self.scope.models
        match node:
            case nodes.Name(name=name):
                if not (every := bindings(node)):
                    return self._given.get(name)
                reaching = [each for each in every if not _says_nothing(each)]
                return (
                    _the_one([self._of_binding(each) for each in reaching]) if len(reaching) <= MAX_BINDINGS else None
                )
            case nodes.Subscript(value=owner, slice=key) if self.is_env(owner):
                return models.get(self.text(key))
            case nodes.Subscript(value=owner, slice=nodes.Const(value=int()) | nodes.Slice() | nodes.UnaryOp()):
                return self.model(owner)
            case nodes.Attribute(expr=owner, attrname=name) if name in OF_ENV and self.is_env(owner):
                return models.get(OF_ENV[name])
            case nodes.Attribute(expr=owner, attrname="_origin"):
                return self.model(owner)
            case nodes.Attribute(expr=owner, attrname=name):
                return self._through(self.model(owner), name)
            case nodes.Call(func=nodes.Attribute(expr=owner, attrname=name)):
                return self._result(owner, name, node)
            case (
                nodes.BinOp(op="|" | "&" | "+" | "-", left=first, right=second) | nodes.IfExp(body=first, orelse=second)
            ):
                return _the_one([self.model(first), self.model(second)])
            case nodes.BoolOp(op="or", values=values):
                return _the_one([self.model(each) for each in values])
        return None

    def _result(self, owner: NodeNG, method: str, call: nodes.Call) -> Model | None:
        if method == "ref" and self.is_env(owner):
            return self.scope.models.get(self.scope.xml_ids.get(self.text(argument(call, 0, "xml_id")), ""))
        if method == "mapped":
            return self._through(self.model(owner), self.text(argument(call, 0, "func")))
        if method in SAME_MODEL:
            return self.owner(call.frame()) if is_super(owner) else self.model(owner)
        return None

    def _through(self, model: Model | None, path: str) -> Model | None:
        steps = list(model.follow(path)) if model and path else []
        last = steps[-1][2] if len(steps) == path.count(".") + 1 else None
        return self.scope.models.get(last.comodel) if last else None

    def _of_binding(self, binding: NodeNG) -> Model | None:
        parent = binding.parent
        match parent:
            case nodes.Arguments(parent=nodes.FunctionDef() as function) if binding.name == "self":
                return self.owner(function)
            case nodes.Arguments(args=[_], parent=nodes.Lambda() as function):
                call = function.parent.parent if isinstance(function.parent, nodes.Keyword) else function.parent
                if isinstance(call, nodes.Call) and isinstance(call.func, nodes.Attribute):
                    each = call.func.attrname in ("filtered", "grouped", "mapped", "sorted")
                    return self.model(call.func.expr) if each else None
                # The default or the domain of a field.
                return self._classes.get(call.frame()) if binding.name == "self" else None
            case nodes.For(target=target) | nodes.Comprehension(target=target) if target is binding:
                return self.model(parent.iter)
        return self.model(_assigned(binding))


def _keys_set_in(function: nodes.FunctionDef) -> dict[NodeNG, list[tuple[NodeNG, NodeNG]]]:
    """By the binding of the dictionary, and by that of the list which a loop takes it from."""
    keys = defaultdict(list)
    for assignment in function.nodes_of_class(nodes.Assign):
        match assignment.targets:
            case [nodes.Subscript(value=nodes.Name() as target, slice=key)] if len(found := bindings(target)) == 1:
                match found[0].parent:
                    case nodes.For(iter=nodes.Name() as source) if len(outer := bindings(source)) == 1:
                        found = [*found, *outer]
                for binding in found:
                    keys[binding].append((key, assignment.value))
    return keys


def _assigned(binding: NodeNG) -> NodeNG | None:
    is_plain = isinstance(binding.parent, nodes.Assign | nodes.AnnAssign | nodes.NamedExpr)
    return binding.parent.value if is_plain and isinstance(binding, nodes.AssignName) else None


def _says_nothing(binding: NodeNG) -> bool:
    """`records |= more` keeps the model, and `record = None` is only a start."""
    value = _assigned(binding)
    return isinstance(binding.parent, nodes.AugAssign) or (isinstance(value, nodes.Const) and not value.value)


def _the_one(models: list[Model | None]) -> Model | None:
    return models[0] if len(set(models)) == 1 else None
