"""What a Python class declares to the ORM, as plain data."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, TypedDict

from teliti_verifiers.index.signatures import encode

DYNAMIC = {"dynamic": True}
"""Stands for a value that only running the code would give."""

KINDS = {"Model": "model", "TransientModel": "transient", "AbstractModel": "abstract", "BaseModel": "abstract"}
POSITIONAL = {
    "Many2one": ("comodel_name", "string"),
    "One2many": ("comodel_name", "inverse_name", "string"),
    "Many2many": ("comodel_name", "relation", "column1", "column2", "string"),
    "Selection": ("selection", "string"),
    "Reference": ("selection", "string"),
    "Float": ("string", "digits"),
    "Monetary": ("string", "currency_field"),
}
TYPES = {"Image": "binary", "Id": "integer", "Many2oneReference": "many2one_reference"}
TABLE_OBJECTS = ("Constraint", "Index", "UniqueIndex")
# The methods that say which names a rule, an action's code, a template or a sequence may use.
CONTEXT_METHODS = (
    *("_eval_context", "_get_eval_context", "_render_eval_context"),
    *("_prepare_environment", "_render_template", "_get_rendering_context", "_get_prefix_suffix"),
)


class FieldDeclaration(TypedDict):
    type: str
    """Empty for a field class that is not Odoo's."""
    line: int
    args: dict[str, Any]


class ModelClass(TypedDict):
    name: str
    """Empty if it is computed."""
    parents: list[str]
    kind: str
    file: str
    line: int
    settings: dict[str, Any]
    """The attributes that start with an underscore, such as `_order`."""
    fields: dict[str, FieldDeclaration]
    members: dict[str, int]
    """The line of every name that the class binds."""
    methods: dict[str, str]
    """The encoded signature of each method that has a known one."""
    deprecated: dict[str, str]
    """What `@api.deprecated` says of a member."""
    offers: list[str]
    """The keys that its `CONTEXT_METHODS` set."""
    constraints: dict[str, str]
    """The SQL of each `models.Constraint` and index."""
    opaque: bool
    """Whether it may have fields or methods that reading it does not show."""


def last_name(node: ast.AST) -> str:
    """`Char` for both `fields.Char` and `Char`."""
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements that run with this body, through `if`, `try` and the like, but not inside definitions."""
    for node in body:
        yield node
        if isinstance(node, ast.If) and last_name(node.test) == "TYPE_CHECKING":
            yield from statements(node.orelse)
        elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            handlers = (handler.body for handler in getattr(node, "handlers", ()))
            for block in (*(getattr(node, part, []) for part in ("body", "orelse", "finalbody")), *handlers):
                yield from statements(block)


def assignments(body: list[ast.stmt]) -> Iterator[tuple[str, ast.expr, int]]:
    for node in statements(body):
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                if isinstance(target, ast.Name):
                    yield target.id, node.value, node.lineno
                elif isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                    for part, value in zip(target.elts, node.value.elts, strict=False):
                        yield last_name(part), value, node.lineno


def literal(node: ast.expr, constants: dict[str, Any]) -> Any:
    match node:
        case ast.Constant(value=None | bool() | int() | float() | str() as value):
            return value
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [literal(item, constants) for item in items]
        case ast.Dict(keys=keys, values=values):
            names = [literal(key, constants) if key else None for key in keys]
            if all(isinstance(name, str) for name in names):
                return {name: literal(value, constants) for name, value in zip(names, values, strict=True)}
        case ast.Name(id=name):
            return constants.get(name, DYNAMIC)
        case ast.Call(func=ast.Name(id="_" | "_lt"), args=[text], keywords=[]):
            return literal(text, constants)
    return DYNAMIC


def model_classes(tree: ast.Module, file: str) -> Iterator[ModelClass]:
    constants = _constants(tree)
    local: dict[str, ModelClass] = {}
    values = {name: (value, line) for name, value, line in assignments(tree.body)}
    for node in statements(tree.body):
        match node:
            # The way to declare a field whose name is a Python keyword.
            case ast.Expr(
                value=ast.Call(
                    func=ast.Name(id="setattr"),
                    args=[ast.Name(id=owner), ast.Constant(value=str(name)), ast.Name(id=source)],
                )
            ):
                if owner in local and source in values and (field := _field(name, *values[source], constants)):
                    local[owner]["fields"][name] = field
                elif owner in local:
                    local[owner]["members"][name] = node.lineno
            case ast.Expr(value=ast.Call(args=[ast.Name(id=owner), *_])) if owner in local:
                local[owner]["opaque"] = True  # A function that is handed the class may give it anything.
            case ast.Assign(targets=[ast.Attribute(value=ast.Name(id=owner), attr=name)]) if owner in local:
                local[owner]["members"][name] = node.lineno
        if isinstance(node, ast.ClassDef):
            declared = local[node.name] = describe(node, file, constants, local)
            declared["opaque"] |= bool(node.decorator_list)
            named = declared["settings"].keys() & {"_name", "_inherit"}
            if (declared["kind"] or (named and declared["opaque"])) and declared["settings"].get("_register", True):
                yield declared


def describe(node: ast.ClassDef, file: str, constants: dict[str, Any], local: dict[str, ModelClass]) -> ModelClass:
    declared = ModelClass(
        name="",
        parents=[],
        kind="",
        file=file,
        line=node.lineno,
        settings={},
        fields={},
        members={},
        methods={},
        deprecated={},
        offers=[],
        constraints={},
        opaque=False,
    )
    for base in reversed(node.bases):
        if isinstance(base, ast.Name) and (mixin := local.get(base.id)):
            declared["fields"] |= mixin["fields"]
            declared["members"] |= mixin["members"]
            declared["kind"] = mixin["kind"] or declared["kind"]
            declared["opaque"] |= mixin["opaque"]
        elif last_name(base) in KINDS:
            declared["kind"] = KINDS[last_name(base)]
        else:
            declared["opaque"] = True
    for statement in statements(node.body):
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            declared["members"][statement.name] = statement.lineno
            if not isinstance(statement, ast.ClassDef):
                _method(declared, statement)
        elif isinstance(statement, ast.AnnAssign):
            declared["members"][last_name(statement.target)] = statement.lineno
        elif isinstance(statement, ast.For | ast.While) or _writes_locals(statement):
            declared["opaque"] = True
    constants = dict(constants)
    for name, value, line in assignments(node.body):
        declared["members"][name] = line
        declared["methods"].pop(name, None)
        if field := _field(name, value, line, constants):
            declared["fields"][name] = field
        elif isinstance(value, ast.Call) and last_name(value.func) in TABLE_OBJECTS:
            definition = literal(value.args[0], constants) if value.args else ""
            declared["constraints"][name] = definition if isinstance(definition, str) else ""
        elif name.startswith("_"):
            declared["settings"][name] = literal(value, constants)
        constants[name] = literal(value, constants)
    _identify(declared, node.name)
    return declared


def _writes_locals(statement: ast.stmt) -> bool:
    calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
    return isinstance(statement, ast.Expr | ast.Assign) and any(
        last_name(call.func) in ("locals", "vars") for call in calls
    )


def _method(declared: ModelClass, method: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
    decorators = {last_name(getattr(each, "func", each)): each for each in method.decorator_list}
    declared["methods"].pop(method.name, None)
    if (signature := encode(method, list(decorators))) is not None:
        declared["methods"][method.name] = signature
    match decorators.get("deprecated"):
        case ast.Call(args=[ast.Constant(value=str(reason))]):
            declared["deprecated"][method.name] = reason
    for node in ast.walk(method) if method.name in CONTEXT_METHODS else ():
        match node:
            case ast.Constant(value=str(key)) | ast.keyword(arg=str(key)) if key.isidentifier():
                declared["offers"].append(key)


def _identify(declared: ModelClass, class_name: str) -> None:
    inherit, name = declared["settings"].get("_inherit") or [], declared["settings"].get("_name")
    if isinstance(inherit, str):
        name, inherit = name or inherit, [inherit]
    parents = inherit if isinstance(inherit, list) else [DYNAMIC]
    declared["parents"] = [parent for parent in parents if isinstance(parent, str)]
    declared["opaque"] |= declared["parents"] != parents
    if isinstance(name, str) or not (name or inherit == DYNAMIC):
        declared["name"] = name or re.sub(r"(?<=[^_])([A-Z])", r".\1", class_name).lower()


def _field(name: str, value: ast.expr, line: int, constants: dict[str, Any]) -> FieldDeclaration | None:
    if not isinstance(value, ast.Call):
        return None
    kind = last_name(value.func)
    from_odoo = isinstance(value.func, ast.Attribute) and last_name(value.func.value) == "fields"
    if kind in TABLE_OBJECTS or not (from_odoo or (name.islower() and not name.startswith("_"))):
        return None
    if kind in ("property", "staticmethod", "classmethod", "compile", "frozenset", "set", "dict", "list", "tuple"):
        return None
    args = dict(zip(POSITIONAL.get(kind, ("string",)), (literal(arg, constants) for arg in value.args), strict=False))
    args |= {word.arg or "**": literal(word.value, constants) for word in value.keywords if word.arg != "help"}
    if not from_odoo or any(isinstance(arg, ast.Starred) for arg in value.args):
        args["**"] = DYNAMIC
    known = from_odoo or kind in POSITIONAL
    return FieldDeclaration(type=TYPES.get(kind, kind.lower()) if known else "", line=line, args=args)


def _constants(tree: ast.Module) -> dict[str, Any]:
    """Module-level names that are bound once and not changed in place."""
    bound = Counter(name for name, _, _ in assignments(tree.body))
    for node in statements(tree.body):
        match node:
            case (
                ast.AugAssign(target=ast.Name(id=name))
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name))))
            ):
                bound[name] += 1
    constants: dict[str, Any] = {}
    for name, value, _ in assignments(tree.body):
        if bound[name] == 1:
            constants[name] = literal(value, constants)
    return constants
