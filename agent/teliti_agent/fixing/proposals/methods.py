"""Methods that take one record, or give no value, where Odoo needs otherwise."""

import ast
from collections.abc import Iterator

from teliti_agent.fixing import code
from teliti_agent.fixing.repair import CERTAIN, POSSIBLE, SURE, Repair, mends, repair
from teliti_agent.fixing.site import Site
from teliti_verifiers.findings import Edit

EMPTY = {"integer": "0", "float": "0.0", "monetary": "0.0"}
SAME_FOR_ALL_RECORDS = ("env", "_name", "_fields", "_context", "_cr", "_uid")


def _returns(function: ast.FunctionDef) -> list[ast.Return]:
    return [node for node in ast.walk(function) if isinstance(node, ast.Return)]


def _calls_super(node: ast.AST | None, name: str) -> bool:
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Call(func=ast.Name(id="super")), attr=called)):
            return called == name
    return False


def _in_a_loop(site: Site, function: ast.FunctionDef, statements: list[ast.stmt], heading: str) -> list[Edit]:
    step = code.step_of(site.python, function)
    deeper = code.indented(site.python, statements, step) if step else []
    return deeper and [*code.line_before(site.python, statements[0], heading), *deeper]


@mends("create-takes-list")
def create_many(site: Site) -> Iterator[Repair]:
    if not (method := site.method):
        return
    source, old, values = site.python, code.decorator(method, "model"), method.args.args[1]
    marked = (
        []
        if code.decorator(method, "model_create_multi")
        else [
            code.replace(source, old, "api.model_create_multi")
            if old
            else code.line_before(source, method, "@api.model_create_multi")
        ]
    )
    if "Without its decorator" in site.finding.message:
        yield repair("Add @api.model_create_multi", CERTAIN, *marked)
        return
    *steps, last = body = code.body_of(method)
    if _returns(method) != [last] or not isinstance(last, ast.Return) or not last.value:
        return
    plural, summary = code.unused_name(method, "vals_list"), "Take a list of values in create, and treat each as before"
    parts = [*marked, code.replace(source, values, plural)]
    each = f"for {values.arg} in {plural}:"
    uses = code.names(last, values.arg)
    if (
        steps
        and _calls_super(last.value, "create")
        and len(code.names(last)) - len(uses) <= 3
        and getattr(last.value, "args", []) == uses
    ):
        yield repair(
            summary, CERTAIN, *parts, _in_a_loop(site, method, steps, each), code.replace(source, uses[0], plural)
        )
    else:
        # One at a time is just what the method did before.
        made, start = code.unused_name(method, "records"), source.span(last)[0]
        loop = _in_a_loop(site, method, body, f"{made} = self.browse()\n{code.indent_of(source, last)}{each}")
        gather = source.edit(start, start + len("return"), f"{made} |=")
        yield repair(summary, CERTAIN, *parts, loop, gather, code.line_after(source, last, f"return {made}"))


@mends("compute-one-record")
def for_each_record(site: Site) -> Iterator[Repair]:
    if not (method := site.method) or not site.model:
        return
    loops = [each for each in site.around(ast.For) if getattr(each.iter, "id", "") == "self"]
    body = loops[0].body if loops else code.body_of(method)
    nodes = [node for each in body for node in ast.walk(each)]
    shared = {node.value for node in nodes if isinstance(node, ast.Attribute) and node.attr in SAME_FOR_ALL_RECORDS}
    selves = [each for statement in body for each in code.names(statement, "self") if each not in shared]
    record = getattr(loops[0].target, "id", "") if loops else code.unused_name(method, "record")
    parts = [code.replace(site.python, each, record) * (site.python.written(each) == "self") for each in selves]
    if loops and record:
        yield repair(f"Use {record} in the loop, not self", SURE, *parts)
    elif not any(
        _calls_super(node, method.name) or getattr(getattr(node, "iter", None), "id", "") == "self" for node in nodes
    ):
        has_loop = any(isinstance(node, ast.For | ast.While) for node in nodes)
        parts += [
            [] if each.value or has_loop else code.replace(site.python, each, "continue") for each in _returns(method)
        ]
        yield repair("Do it for each record", CERTAIN, _in_a_loop(site, method, body, f"for {record} in self:"), *parts)


@mends("compute-unassigned", r"assigns (\w+) only under")
def value_otherwise(site: Site, name: str) -> Iterator[Repair]:
    if not site.method or not site.model:
        return
    kind = site.model.fields[name].type
    for test in (
        node for loop in site.method.body if isinstance(loop, ast.For) for node in loop.body if isinstance(node, ast.If)
    ):
        for each in (
            node
            for node in ast.walk(test)
            if isinstance(node, ast.Assign) and getattr(node.targets[0], "attr", "") == name
        ):
            empty = EMPTY.get(kind, "False")
            # If the condition's own value is the empty one, or it picks among choices, the other is anyone's guess.
            is_unknown = kind == "selection" or not getattr(each.value, "value", True)
            line = code.line_before(site.python, test, f"{site.python.written(each.targets[0])} = {empty}")
            yield repair(f"Set {name} to {empty} otherwise", POSSIBLE if is_unknown else SURE, line)


@mends("compute-unassigned", r"never assigns (\w+)")
def assigned_to_a_local(site: Site, name: str) -> Iterator[Repair]:
    for loop in site.method.body if site.method else ():
        match loop:
            case ast.For(ast.Name(record), ast.Name("self"), body) if code.names(loop, name):
                line = code.line_after(site.python, body[-1], f"{record}.{name} = {name}")
                yield repair(f"Put the value of {name} on the record", SURE, line)


@mends("return-missing")
def result_of_super(site: Site) -> Iterator[Repair]:
    if not (method := site.method):
        return
    source, last = site.python, method.body[-1]
    for each in (node for node in method.body if _calls_super(getattr(node, "value", None), method.name)):
        start = source.span(each)[0]
        if isinstance(each, ast.Assign):
            parts = [code.line_after(source, last, f"return {source.written(each.targets[0])}")]
        elif each is last:
            parts = [source.edit(start, start, "return ")]
        else:
            result = code.unused_name(method, "result")
            parts = [source.edit(start, start, f"{result} = "), code.line_after(source, last, f"return {result}")]
        yield repair(f"Return what the parent's {method.name} returns", SURE, *parts)
