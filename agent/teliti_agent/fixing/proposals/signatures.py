"""Methods and hooks with the parameters or decorators of an older Odoo."""

import ast
from collections.abc import Iterator

from teliti_agent.fixing import code
from teliti_agent.fixing.repair import CERTAIN, POSSIBLE, SURE, Repair, mends, repair
from teliti_agent.fixing.site import Site


@mends("decorator-arguments depends-on-id", r"(?:@api\.(\w+)|cannot depend on)")
def decorator_arguments(site: Site, kind: str | None) -> Iterator[Repair]:
    if not site.method or not site.model or not (node := code.decorator(site.method, kind or "depends")):
        return
    source, arguments = site.python, getattr(node, "args", [])
    if kind is None:
        ids = [each for each in arguments if getattr(each, "value", "") == "id"]
        yield repair("Do not depend on id", CERTAIN, *(code.remove_item(source, arguments, each) for each in ids[:1]))
    elif kind == "ondelete":
        yield repair(
            "Give @api.ondelete its argument", CERTAIN, code.replace(source, node, "api.ondelete(at_uninstall=False)")
        )
    elif lists := [each for each in arguments if isinstance(each, ast.List)]:
        yield repair(
            "Give the names without a list",
            CERTAIN,
            *(code.replace(source, each, source.written(each)[1:-1]) for each in lists),
        )
    elif read := [each for each in code.words_read(site.method) if each in site.model.fields and each != "id"]:
        is_plain = kind != "onchange" and not any(site.model.fields[each].comodel for each in read)
        text = f"api.{kind}({', '.join(code.quoted(source, each) for each in read)})"
        yield repair(f"Listen to {', '.join(read)}", SURE if is_plain else POSSIBLE, code.replace(source, node, text))


@mends("method-signature", "Remove the decorator|given its @api.model")
def not_for_the_model(site: Site) -> Iterator[Repair]:
    model = site.record.text("model") if site.record else site.model.name if site.model else ""
    name = site.method.name if site.method else site.finding.message.partition(" ")[0]
    for source, owner in site.classes(model):
        for method in (node for node in owner.body if isinstance(node, ast.FunctionDef) and node.name == name):
            if old := code.decorator(method, "model"):
                yield repair(f"Remove @api.model from {name}", SURE, source.remove_decorator(old))


@mends("method-signature", "passes to name_search")
def args_for_domain(site: Site) -> Iterator[Repair]:
    if (method := site.method) and not code.names(method, "domain"):
        nodes = [node for node in ast.walk(method) if isinstance(node, ast.arg | ast.keyword) and node.arg == "args"]
        starts = [site.python.span(node)[0] for node in (*nodes, *code.names(method, "args"))]
        yield repair(
            "Call the parameter domain", SURE, *(site.text.edit(at, at + len("args"), "domain") for at in starts)
        )


@mends("method-signature", "as (?:the )?group_expand")
def group_expand_without_order(site: Site) -> Iterator[Repair]:
    name = site.finding.message.partition(" ")[0]
    for source, owner in site.classes(site.model.name) if site.model else ():
        for method in (node for node in owner.body if isinstance(node, ast.FunctionDef) and node.name == name):
            if len(given := method.args.args) == 4:
                yield repair(
                    f"Let {name} do without an order", SURE, code.replace(source, given[3], f"{given[3].arg}=None")
                )


@mends("hook-signature")
def hook_with_env(site: Site) -> Iterator[Repair]:
    if site.method:
        yield hook_taking_env(site, site.method)


def hook_taking_env(site: Site, hook: ast.FunctionDef) -> Repair:
    source, given = site.python, hook.args.args
    made = [
        each
        for each in hook.body
        if isinstance(each, ast.Assign)
        and source.written(each.targets[0]) == "env"
        and "Environment(" in source.written(each)
    ]
    rest = [each for each in hook.body if each not in made]
    parts = [code.remove(source, each) for each in made]
    for parameter, member in zip(given, ("cr", "registry"), strict=False):
        parts += (
            code.replace(source, use, f"env.{member}") for each in rest for use in code.names(each, parameter.arg)
        )
    signature = source.edit(source.span(given[0])[0], source.span(given[-1])[1], "env") if given and rest else []
    return repair(f"Let {hook.name} take the environment", CERTAIN, signature, *parts)
