"""Calls with the arguments of an older Odoo, and routes."""

import ast
from collections.abc import Iterator

from teliti_agent.fixing import code
from teliti_agent.fixing.repair import CERTAIN, SURE, Repair, mends, repair, respelling
from teliti_agent.fixing.site import Site
from teliti_verifiers.index.classes import last_name


def _calls(site: Site, name: str) -> list[ast.Call]:
    return [call for call in site.around(ast.Call) if last_name(call.func) == name]


@mends("call-arguments", "message_post does not take")
def body_by_name(site: Site) -> Iterator[Repair]:
    for call in (each for each in _calls(site, "message_post") if len(each.args) == 1):
        start = site.python.span(call.args[0])[0]
        yield repair("Pass the body by name", CERTAIN, site.text.edit(start, start, "body="))


@mends("call-arguments", "takes no subtype")
def subtype(site: Site) -> Iterator[Repair]:
    yield respelling(site, "subtype", "subtype_xmlid", CERTAIN)


@mends("call-arguments", "Use search_count")
def count(site: Site) -> Iterator[Repair]:
    for call in _calls(site, "search"):
        for word in (
            each for each in call.keywords if each.arg == "count" and getattr(each.value, "value", None) is True
        ):
            renamed = site.python.rename_attribute(call.func, "search", "search_count")
            yield repair(
                "Use search_count", CERTAIN, renamed, code.remove_item(site.python, [*call.args, *call.keywords], word)
            )


@mends("call-arguments value-invalid", r"^(\w+)(?:\(\))? takes an id for (\w+)")
def id_of_the_record(site: Site, method: str, name: str) -> Iterator[Repair]:
    pairs = [pair for table in site.around(ast.Dict) for pair in zip(table.keys, table.values, strict=True)]
    values = [value for key, value in pairs if getattr(key, "value", None) == name]
    for call in _calls(site, method) if not values else ():
        values += [word.value for word in call.keywords if word.arg == name] or call.args[:2]
    drafts = [
        code.replace(site.python, each, f"{site.python.written(each)}.id")
        for each in values
        if isinstance(each, ast.Name | ast.Attribute | ast.Call | ast.Subscript)
    ]
    yield Repair(f"Pass the id for {name}", CERTAIN, drafts)


@mends("operand-type", r"^(\w+) is a field, and cannot be called")
def field_is_no_method(site: Site, name: str) -> Iterator[Repair]:
    for call in (each for each in _calls(site, name) if not each.args and not each.keywords):
        yield repair(
            f"Read {name} without brackets", SURE, code.replace(site.python, call, site.python.written(call.func))
        )


@mends("attribute-unknown", r"The environment has no '(\w+)'")
def member_of_env(site: Site, name: str) -> Iterator[Repair]:
    known = {"company_id": "company", "user_id": "user", "current_user": "user", "cursor": "cr", "_context": "context"}
    if name in known:
        yield respelling(site, name, known[name], SURE)


@mends("route-invalid", r"The route '([^']+)' does not start")
def leading_slash(site: Site, path: str) -> Iterator[Repair]:
    yield respelling(site, path, f"/{path}", CERTAIN)


@mends("route-invalid", r"The route gives '(\w+)', but \w+ takes '(\w+)'")
def route_argument(site: Site, given: str, taken: str) -> Iterator[Repair]:
    if route := code.decorator(site.method, "route"):
        edits = site.python.in_node(route, rf"(?<=[:<]){given}(?=>)", taken)
        yield repair(f"Call it {taken} in the route too", CERTAIN, edits)
