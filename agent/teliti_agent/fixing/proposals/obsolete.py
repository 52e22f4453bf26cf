"""What Odoo 19 passes over in silence: `name_get`, and the `states` of a field."""

import ast
from collections.abc import Iterator

from teliti_agent.fixing import code
from teliti_agent.fixing.repair import SURE, Draft, Repair, mends, repair
from teliti_agent.fixing.site import Site
from teliti_verifiers.index.data import arch_of
from teliti_verifiers.sources import PythonSource
from teliti_verifiers.sources.python import Node


@mends("method-obsolete", "never calls name_get")
def display_name(site: Site) -> Iterator[Repair]:
    if not (method := site.method) or not site.model or "_compute_display_name" in site.methods(site.model.name):
        return
    source = site.python
    if not (parts := _assigning(source, method)):
        return
    read = [each for each in code.words_read(method) if each in site.model.fields.keys() - {"id", "display_name"}]
    calls = (node for node in ast.walk(method) if isinstance(node, ast.Call))
    keys = [key for call in calls if ast.unparse(call.func).endswith("context.get") for key in code.strings(call)[:1]]
    for kind, names in (("depends", read), ("depends_context", keys)):
        if names and not code.decorator(method, kind):
            listed = ", ".join(code.quoted(source, name) for name in names)
            parts.append(code.line_before(source, method, f"@api.{kind}({listed})"))
    start = source.content.index(b"name_get", source.span(method)[0])
    parts.append(source.edit(start, start + len("name_get"), "_compute_display_name"))
    yield repair("Compute display_name, as name_get did", SURE, *parts)


def _assigning(source: PythonSource, method: ast.FunctionDef) -> list[Draft]:
    """Make each `(record.id, text)` an assignment. The method returns a comprehension, or a list that it appends to."""

    def assignment(pair: ast.AST) -> str:
        match pair:
            case ast.Tuple([ast.Attribute(ast.Name(record), "id"), text]):
                written = source.written(text)
                return f"{record}.display_name = " + (f"({written})" if "\n" in written else written)
        return ""

    match body := code.body_of(method):
        case [ast.Return(ast.ListComp(pair, [ast.comprehension(ast.Name(record), ast.Name("self"), [])]))]:
            indent = code.indent_of(source, body[0]) + code.step_of(source, method)
            loop = f"for {record} in self:\n{indent}{assignment(pair)}"
            return [code.replace(source, body[0], loop)] if assignment(pair) else []
        case [ast.Assign([ast.Name(result)], ast.List([])), *_, ast.Return(ast.Name())]:
            parts: list[Draft] = [code.remove(source, body[0]), code.remove(source, body[-1])]
            for node in ast.walk(method):
                match node:
                    case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [pair])) if name == result:
                        parts += [code.replace(source, node, assignment(pair))] if assignment(pair) else []
            return parts if len(code.names(method, result)) == len(parts) > 2 else []
    return []


@mends("argument-ignored", "^states= has no effect")
def states_of_a_field(site: Site) -> Iterator[Repair]:
    """Otherwise a field that was read-only but for drafts would be read-only for good."""
    call, model, source = site.declaration, site.model, site.python
    name = next((getattr(each.targets[0], "id", "") for each in site.around(ast.Assign)), "")
    if not call or not model or model.addon != site.subject.name or name not in model.fields:
        return
    states = _states(source, call)
    if not states or any(changes.keys() != {"readonly"} for changes in states.values()):
        return
    is_locked = model.fields[name].args.get("readonly") is True
    others = [state for state, changes in states.items() if bool(changes["readonly"]) != is_locked]
    condition = f"state {'not in' if is_locked else 'in'} {others!r}"
    gone = [word for word in call.keywords if word.arg in ("states", "readonly")]
    arguments: list[Node] = [*call.args, *call.keywords]
    parts: list[Draft] = [code.remove_item(source, arguments, each) for each in gone]
    # Two arguments at the start of a line share the comma between them.
    if len(parts) > 1 and parts[0][0].end > parts[1][0].start:
        kept = ", ".join(source.written(each) for each in arguments if each not in gone)
        parts = [code.replace(source, call, f"{source.written(call.func)}({kept})")]
    parts += _in_the_views(site, model.name, name, condition)
    yield repair(f'Make {name} readonly="{condition}" in its views', SURE, *parts)


def _states(source: PythonSource, call: ast.Call) -> dict[str, dict[str, object]]:
    """As written in the call, or in the constant that it names."""
    value = next((word.value for word in call.keywords if word.arg == "states"), call)
    for node in ast.walk(source.tree):
        match node, value:
            case ast.Assign([ast.Name(constant)], given), ast.Name(name) if name == constant:
                value = given
    try:
        return {state: dict(changes) for state, changes in ast.literal_eval(value).items()}
    except (ValueError, TypeError, AttributeError):
        return {}


def _in_the_views(site: Site, model: str, name: str, condition: str) -> Iterator[Draft]:
    """Wherever the field can be edited: in the module's views of its model, and in lines of that model."""
    models = site.subject.scope.models
    for record in (each for each in site.records if each.model == "ir.ui.view"):
        arch = arch_of(record)
        for node in [] if arch is None else arch.iterfind(f".//field[@name='{name}']"):
            outer = [each.get("name", "") for each in node.iterancestors("field") if "position" not in each.attrib]
            owner = models.get(record.text("model"))
            for link in (each for each in reversed(outer) if each != "arch"):
                owner = models.get(owner.fields[link].comodel) if owner and link in owner.fields else None
            view = next(node.iterancestors("form", "list", "kanban", "search", "graph", "pivot", "calendar"), None)
            is_editable = view is None or view.tag == "form" or view.get("editable") or view.get("multi_edit")
            if owner is models[model] and is_editable and {"readonly", "position"}.isdisjoint(node.attrib):
                yield Site.at_the_top(site.subject, record.file).set_attribute(node, "readonly", condition)
