"""Check a controller's routes, which Odoo looks at only when a request comes."""

import re

from astroid import nodes

from teliti_verifiers.stages.code.body import Body, is_conditional
from teliti_verifiers.stages.code.trees import argument, called_name, decorators
from teliti_verifiers.stages.hints import nearest


def check_route(body: Body, function: nodes.FunctionDef) -> None:
    route = decorators(function).get("route")
    if not isinstance(route, nodes.Call):
        return
    exam, place = body.exam, body.place(route)
    kind = argument(route, None, "type")
    if body.infer.text(kind) == "json":
        fix = body.source.in_node(kind, r"\bjson\b", "jsonrpc") if isinstance(kind, nodes.Const) else []
        exam.warning("deprecated", place, "type='json' is deprecated.", "Write type='jsonrpc'.", fix)
    elif (name := body.infer.text(kind)) and name not in (kinds := exam.subject.index.route_types):
        imported = (dotted for addon in body.scope.addons.values() for dotted, _, _ in addon.code["imports"])
        if not any("Dispatcher" in dotted for dotted in imported):
            exam.error("route-invalid", place, f"There is no route of type {name!r}.", f"Use {' or '.join(kinds)}.")
    http = body.scope.models["ir.http"]
    methods = [name.removeprefix("_auth_method_") for name in http.members if name.startswith("_auth_method_")]
    if (auth := body.infer.text(argument(route, None, "auth"))) and auth not in methods:
        hint = nearest(auth, methods, f"Use one of {', '.join(sorted(methods))}.")
        exam.error("route-invalid", place, f"There is no auth method {auth!r}.", hint)
    given = argument(route, 0, "route")
    for path in filter(None, map(body.infer.text, getattr(given, "elts", [given]))):
        _path(body, path, route, function)
    for call in function.nodes_of_class(nodes.Call):
        if called_name(call) == "render" and called_name(getattr(call.func, "expr", None)) == "request":
            exam.template(body.infer.text(argument(call, 0, "template")), body.place(call))
        elif auth == "public" and called_name(call) in ("search", "search_read", "search_count", "create"):
            _as_public(body, call)


def _as_public(body: Body, call: nodes.Call) -> None:
    owner = getattr(call.func, "expr", None)
    is_plain = isinstance(owner, nodes.Subscript) and owner.value.as_string().endswith("request.env")
    model = body.infer.model(owner) if is_plain and not is_conditional(call) else None
    if model and model.addon == body.exam.subject.name and not body.exam.subject.obstacle("data"):
        rows = body.scope.access(model.name)
        if rows and not any(row.group in ("", "base.group_public", "base.group_portal") for row in rows):
            message = f"This route is public, but no access row lets the public use {model.name}."
            body.exam.error(
                "access-missing", body.place(call), message, "Use auth='user', or add a row for the public."
            )


def _path(body: Body, path: str, route: nodes.Call, function: nodes.FunctionDef) -> None:
    place, arguments = body.place(route), function.args
    if not path.startswith("/"):
        message = f"The route {path!r} does not start with a slash, which breaks every page of the server."
        body.exam.error("route-invalid", place, message, f"Write '/{path}'.")
    for model in re.findall(r"""<models?\(\s*['"]([\w.]+)""", path):
        body.model_name(model, route)
    variables = re.findall(r"[<:](\w+)>", path)
    names = [each.name for each in arguments.args[1:]]
    unfilled = [name for name in names[: max(0, len(names) - len(arguments.defaults))] if name not in variables]
    if unfilled and (unused := [name for name in variables if name not in function.argnames()]):
        message = f"The route gives {unused[0]!r}, but {function.name} takes {unfilled[0]!r}."
        body.exam.error("route-invalid", place, message, "Use one name in both.")
