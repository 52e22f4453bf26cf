"""What the ORM and the web client make of the values that code hands them: fields, domains, commands and actions."""

from __future__ import annotations

import ast
import re
from functools import partial
from typing import TYPE_CHECKING

from astroid import nodes
from astroid.nodes import NodeNG

from teliti_verifiers.index import Field, Model
from teliti_verifiers.index.files import parse_expression
from teliti_verifiers.stages.code.trees import argument, called_name, is_super
from teliti_verifiers.stages.domains import check_domain

if TYPE_CHECKING:
    from teliti_verifiers.stages.code.body import Body

SEARCHES = (
    *("search", "search_count", "search_read", "search_fetch", "_search", "filtered_domain"),
    *("read_group", "_read_group", "formatted_read_group"),
)
# The position and name of each parameter that holds field names.
FIELD_NAMES = {
    "mapped": ((0, "func"),),
    "filtered": ((0, "func"),),
    "grouped": ((0, "key"),),
    "sorted": ((0, "key"),),
    "read": ((0, "fields"),),
    "search": ((3, "order"),),
    "search_read": ((1, "fields"), (4, "order")),
    "search_fetch": ((1, "field_names"), (4, "order")),
    "_read_group": ((1, "groupby"), (2, "aggregates")),
    "formatted_read_group": ((1, "groupby"), (2, "aggregates")),
}


class OrmCalls:
    def __init__(self, body: Body) -> None:
        self.body, self.exam, self.infer, self.models = body, body.exam, body.infer, body.scope.models

    def check(self, node: NodeNG) -> None:
        start = len(self.exam.findings)
        match node:
            case nodes.Call(func=nodes.Attribute(expr=owner, attrname=name)):
                model = self.infer.owner(node.frame()) if is_super(owner) else self.infer.model(owner)
                if model and model.complete:
                    self._arguments(model, name, node, is_super(owner))
                if model and not model.abstract:
                    self._call(model, name, node)
            case nodes.AssignAttr(parent=nodes.Assign(value=value)) if field := self._field(node):
                self._value(field, value)
            case nodes.Compare(left=left, ops=[("==" | "!=" | "in" | "not in", right)]) if field := self._field(left):
                for each in getattr(right, "elts", [right] if node.ops[0][0] in ("==", "!=") else []):
                    if isinstance(each, nodes.Const):
                        self.exam.choice(field, each.value, self.body.place(each), "the comparison", "warning")
            case nodes.Subscript(
                slice=nodes.Const(value="view_mode"), parent=nodes.Assign(value=nodes.Const() as value)
            ):
                if "tree" in str(value.value).split(","):
                    self.exam.view_mode(
                        "tree", self.body.place(value), self.body.source.in_node(value, r"\btree\b", "list")
                    )
            case nodes.Dict():
                self._action(node)
        # A name that another addon gives may be used only where that addon is installed.
        if any(finding.hint.endswith("__manifest__.py.") for finding in self.exam.findings[start:]):
            self.exam.soften(start)

    def _field(self, node: NodeNG) -> Field | None:
        model = self.infer.model(node.expr) if isinstance(node, nodes.Attribute | nodes.AssignAttr) else None
        return model.fields.get(node.attrname) if model and not model.abstract else None

    def _arguments(self, model: Model, method: str, call: nodes.Call, to_parent: bool) -> None:
        if call.starargs or call.kwargs or method in model.fields or model.abstract:
            return
        keywords = tuple(each.arg for each in call.keywords)
        signatures = model.signatures(method)
        if to_parent and method in call.frame().parent.locals:
            own = self.exam.subject.name, self.body.place(call).file, call.frame().parent.lineno
            without = next((c for addon, c in model.classes if (addon, c["file"], c["line"]) == own), None)
            signatures = model.signatures(method, without)
        # One that takes anything only passes it on.
        signatures = [each for each in signatures if not (each and each.takes_anything)]
        # Which override comes last depends on what else is installed, so any may be the one that takes the call.
        refusals = [each.refusal(len(call.args), keywords) if each else "" for each in signatures]
        # What goes into *args is passed on as well.
        if refusals and refusals[0] and all(each and each.places < len(call.args) for each in signatures):
            signatures, refusals = signatures[:1], refusals[:1]
        if refusals and all(refusals):
            hint = f"It is {method}{signatures[-1]}."
            if method == "search" and "count" in keywords:
                hint = "Use search_count()."
            message = f"{model.name}.{method} does not take these arguments: {refusals[-1]}."
            self.exam.error("call-arguments", self.body.place(call), message, hint)
        elif method == "message_post" and "subtype" in keywords:
            message = "message_post takes no subtype."
            self.exam.error("call-arguments", self.body.place(call), message, "Write subtype_xmlid=.")
        elif signatures and (first := signatures[0]):
            names = list(first.parameters.parameters)[1:]
            for name in {"res_id", *(["ids"] if method == "browse" else [])}.intersection(names):
                if self.infer.model(given := argument(call, names.index(name), name)) and given is not None:
                    message = f"{method} takes an id for {name}, and is given a record."
                    self.exam.error("call-arguments", self.body.place(given), message, "Add `.id`.")

    def _call(self, model: Model, method: str, call: nodes.Call) -> None:
        use = f"{method}()"
        if method in ("write", "create", "update", "new", "copy") and call.args:
            self._values(model, call.args[0], use)
        if method in SEARCHES:
            self._domain(model, argument(call, 0, "domain"), use, searched=method != "filtered_domain")
        for position, keyword in FIELD_NAMES.get(method, ()):
            for origin in self.infer.origins(argument(call, position, keyword)):
                for each in getattr(origin, "elts", [origin]):
                    text = each.value if isinstance(each, nodes.Const) and isinstance(each.value, str) else ""
                    if keyword == "aggregates" and text.isidentifier() and text in model.fields:
                        message = f"{use} takes the fields to group by, and then aggregates such as '{text}:sum'."
                        hint = "Write (domain, ['field'], ['__count']). Each row is a tuple."
                        self.exam.error("call-arguments", self.body.place(each), message, hint)
                    for path in re.findall(r"(?:^|,)\s*([a-zA-Z][\w.]*)", text):
                        if not self.body.probes(path):
                            searched = keyword == "order" and not model.sorts_by_own_sql
                            self.exam.path(model, path, self.body.place(each), use, searched=searched)

    def _domain(self, model: Model, node: NodeNG | None, use: str, searched: bool = True) -> None:
        for origin in self.infer.origins(node):
            # A list in a variable may be completed later, so its operators are not counted.
            whole = origin is node
            for part in [origin] if whole and origin.lineno == origin.end_lineno else getattr(origin, "elts", [origin]):
                if tree := parse_expression(part.as_string()):
                    tree = tree if part is origin else ast.List([tree], ast.Load())
                    place = self.body.place(part)
                    check_domain(self.exam, model, tree, place, use, searched=searched, whole=whole and part is origin)

    def _values(self, model: Model, node: NodeNG, use: str, depth: int = 4) -> None:
        pairs = self.infer.keys_set_before(node)
        for origin in self.infer.origins(node) if depth else ():
            match origin:
                case nodes.Dict(items=items):
                    pairs += items
                case nodes.List(elts=items):
                    for item in items:
                        self._values(model, item, use, depth - 1)
                case nodes.ListComp(elt=item):
                    self._values(model, item, use, depth - 1)
        for key, value in pairs:
            name = key.value if isinstance(key, nodes.Const) else None
            if not isinstance(name, str):
                continue
            if field := model.fields.get(name):
                self._value(field, value, use, depth)
            elif not self.body.probes(name) and not self.exam.taken_by_override(model, name):
                rename = partial(self.body.source.in_node, key, rf"\b{re.escape(name)}\b")
                self.exam.unknown_field(model, name, self.body.place(key), use, rename=rename)

    def _value(self, field: Field, node: NodeNG, use: str = "the code", depth: int = 4) -> None:
        comodel = self.models.get(field.comodel)
        for origin in self.infer.origins(node) if field.type == "selection" else ():
            if isinstance(origin, nodes.Const) and (origin is node or isinstance(node, nodes.IfExp)):
                self.exam.choice(field, origin.value, self.body.place(origin), "the code")
        if comodel and (given := self.infer.model(node)) and given is not comodel and not given.abstract:
            message = f"{field.name} links to {comodel.name}, and is given a record of {given.name}."
            self.exam.error("value-invalid", self.body.place(node), message, f"Give it a {comodel.name}.")
        elif comodel and field.type == "many2one" and field.stored and use == "create()" and self.infer.model(node):
            # An override of the model's own may take the id itself.
            if not field.args.get("compute") and not any(
                "create" in each["members"] for _, each in field.model.classes
            ):
                message = f"create() takes an id for {field.name}, and is given a record."
                self.exam.error("value-invalid", self.body.place(node), message, "Add `.id`.")
        elif comodel and not comodel.abstract and field.type != "many2one":
            commands = [node.elt] if isinstance(node, nodes.ListComp) else getattr(node, "elts", ())
            for command in commands:
                match command:
                    case nodes.Tuple(elts=[nodes.Const(value=0 | 1), _, values]):
                        self._values(comodel, values, f"a command for {field.name}", depth - 1)
                    case nodes.Call(func=nodes.Attribute(expr=owner, attrname="create" | "update"), args=[*_, values]):
                        if called_name(owner) == "Command":
                            self._values(comodel, values, f"a command for {field.name}", depth - 1)

    def _action(self, action: nodes.Dict) -> None:
        values = {key.value: value for key, value in action.items if isinstance(key, nodes.Const)}
        if self.infer.text(values.get("type")) != "ir.actions.act_window":
            return
        name = self.infer.text(values.get("res_model"))
        if name:
            self.body.model_name(name, values["res_model"])
        if model := self.models.get(name):
            self._domain(model, values.get("domain"), "the action's domain")
        views = (pair.elts[-1] for pair in getattr(values.get("views"), "elts", ()) if getattr(pair, "elts", None))
        # With `views`, the web client does not read `view_mode`.
        for node in views if "views" in values else filter(None, [values.get("view_mode")]):
            for mode in filter(None, self.infer.text(node).split(",")):
                fix = self.body.source.in_node(node, r"\btree\b", "list") if isinstance(node, nodes.Const) else []
                self.exam.view_mode(mode, self.body.place(node), fix)
