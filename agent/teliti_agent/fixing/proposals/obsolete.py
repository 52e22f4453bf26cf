"""What Odoo 19 passes over in silence: `name_get`, `_name_search`, `_sql_constraints` and `states`."""

import ast
import io
import tokenize
from collections.abc import Iterator

from teliti_agent.fixing import code
from teliti_agent.fixing.idioms import constraint_triples, searched_fields
from teliti_agent.fixing.repair import CERTAIN, SURE, Draft, Repair, mends, repair
from teliti_agent.fixing.site import Site, first_line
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
    yield repair("Compute display_name, as name_get did", SURE, *parts, *_names_read(site, method))


@mends("method-unknown", "has no method 'name_get'")
def name_of_a_record(site: Site) -> Iterator[Repair]:
    yield repair("Read display_name", CERTAIN, *_names_read(site))


def _names_read(site: Site, edited: ast.FunctionDef | None = None) -> Iterator[Draft]:
    """For each `record.name_get()[0][1]` of the module, but for those in a method that is being edited."""
    inside = set(ast.walk(edited)) if edited else set()
    for source in map(site.subject.sources.python, site.subject.addon.code["files"]):
        for node in (each for each in ast.walk(source.tree) if each not in inside):
            match node:
                case ast.Subscript(
                    ast.Subscript(ast.Call(ast.Attribute(record, "name_get"), []), ast.Constant(0)), ast.Constant(1)
                ) if "super(" not in source.written(record):
                    yield code.replace(source, node, f"{source.written(record)}.display_name")


@mends("method-obsolete", "never calls _name_search")
def names_searched(site: Site) -> Iterator[Repair]:
    method, model, source = site.method, site.model, site.python
    if method and model and (fields := searched_fields(method)) and not model.setting("_rec_names_search"):
        start, end = source.starts[first_line(method) - 1], source.span(method)[1]
        setting = f"_rec_names_search = [{', '.join(code.quoted(source, each) for each in fields)}]"
        lines = [*_comments(source, first_line(method), method.end_lineno or 0), setting]
        edits = source.edit(start, end, "\n".join(code.indent_of(source, method) + each for each in lines))
        yield repair(f"Search by {', '.join(fields)}, as _name_search did", SURE, edits)


@mends("constraint-ignored", "_sql_constraints")
def constraints_with_comments(site: Site) -> Iterator[Repair]:
    """The verifier's own fix leaves these, since it would lose the comments."""
    for statement in site.around(ast.Assign)[:1] if site.model else ():
        source, lines, line = site.python, [], statement.lineno
        for name, sql, message in constraint_triples(statement.value):
            if not site.model or f"_{name.value!s}" in site.model.members or not str(name.value).isidentifier():
                return
            lines += _comments(source, line, message.end_lineno or line)
            lines.append(f"_{name.value!s} = models.Constraint({source.written(sql)}, {source.written(message)})")
            line = (message.end_lineno or line) + 1
        if lines:
            lines += _comments(source, line, statement.end_lineno or 0)
            edits = code.replace(source, statement, f"\n{code.indent_of(source, statement)}".join(lines))
            yield repair("Declare each of _sql_constraints as a models.Constraint", CERTAIN, edits)


def _comments(source: PythonSource, first: int, last: int) -> list[str]:
    tokens = tokenize.tokenize(io.BytesIO(source.content).readline)
    return [each.string for each in tokens if each.type == tokenize.COMMENT and first <= each.start[0] <= last]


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
    states, args = _states(source, call), model.fields[name].args
    changed = {modifier for changes in states.values() for modifier in changes}
    # A column that is NOT NULL cannot be optional in some states, and a computed field is read-only by itself.
    is_plain = not ("required" in changed and args.get("required")) and not {"compute", "related"} & args.keys()
    if not states or not changed <= {"readonly", "required"} or not is_plain:
        return
    conditions = {}
    for modifier in sorted(changed):
        is_on = args.get(modifier) is True
        if others := [state for state, changes in states.items() if bool(changes.get(modifier, is_on)) != is_on]:
            conditions[modifier] = f"state {'not in' if is_on else 'in'} {others!r}"
    gone = [word for word in call.keywords if word.arg in ("states", *conditions)]
    arguments: list[Node] = [*call.args, *call.keywords]
    parts: list[Draft] = [code.remove_item(source, arguments, each) for each in gone]
    # Two arguments at the start of a line share the comma between them.
    if len(parts) > 1 and parts[0][0].end > parts[1][0].start:
        kept = ", ".join(source.written(each) for each in arguments if each not in gone)
        parts = [code.replace(source, call, f"{source.written(call.func)}({kept})")]
    parts += (draft for each in conditions.items() for draft in _in_the_views(site, model.name, name, *each))
    shown = " ".join(f'{modifier}="{condition}"' for modifier, condition in conditions.items())
    yield repair(f"Make {name} {shown} in its views" if shown else f"Drop the idle states of {name}", SURE, *parts)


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


def _in_the_views(site: Site, model: str, name: str, modifier: str, condition: str) -> Iterator[Draft]:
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
            if owner is models[model] and is_editable and {modifier, "position"}.isdisjoint(node.attrib):
                yield Site.at_the_top(site.subject, record.file).set_attribute(node, modifier, condition)
