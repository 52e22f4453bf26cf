"""What a module has that no repair may take away, and what no repair may add. It is counted, not named, so that a
misspelt name can be corrected."""

import ast
import csv
import io
import posixpath
import re
import warnings
from collections import Counter
from collections.abc import Iterator

from lxml import etree

from teliti_agent.fixing.idioms import constraint_triples, searched_fields
from teliti_agent.history import Files
from teliti_verifiers.index.classes import last_name

Count = Counter[str]
TRUE = ("1", "True", "true")
FEATURE_TAGS = ("record", "field", "button", "filter", "page", "xpath", "menuitem", "template", "function", "chatter")
# What an old name became is the same feature.
SUCCESSORS = {"name_get": "_compute_display_name", "act_window": "record", "report": "record"}
NOT_FEATURES = ("Environment", "append", "returns", "name_get")
_LEAF = re.compile(r"""['"][\w.]+['"]\s*,\s*['"](?:[=!<>]+|(?:not )?(?:in|=?i?like|any)|\w+_of)['"]""")


def take(name: str, files: Files) -> tuple[Count, Count] | None:
    """One file's features, and its ways of switching a feature off. None if it cannot be parsed."""
    content = files.get(name, b"")
    try:
        if name.endswith(".py"):
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(content)
            return Counter(_python(tree, name, files)), Counter(_python_evasions(tree))
        if name.endswith(".xml"):
            parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
            root = etree.fromstring(content or b"<odoo/>", parser)
            return Counter(_markup(root)), Counter(_markup_evasions(root))
        if name.endswith(".csv"):
            rows = [row for row in csv.reader(io.StringIO(content.decode(errors="replace"))) if any(row)]
            return Counter({"a row": len(rows), "a column": len(rows[0]) if rows else 0}), Counter()
    except (SyntaxError, ValueError, RecursionError, MemoryError, csv.Error):
        return None
    return Counter(
        {"code": len(re.findall(rb"\w+\s*[({]|;", re.sub(rb"(?s:/\*.*?\*/)|//.*", b"", content)))}
    ), Counter()


def _python(tree: ast.Module, file: str, files: Files) -> Iterator[str]:
    for node in _nodes(tree):
        match node:
            case ast.ClassDef(name=owner):
                for member in node.body:
                    if searched := searched_fields(member):
                        yield from (f"the search by {each}" for each in searched)
                    elif isinstance(member, ast.FunctionDef):
                        yield f"the method {SUCCESSORS.get(member.name, member.name)}"
                    elif isinstance(member, ast.Assign) and (name := last_name(member.targets[0])):
                        # A stray comma makes a tuple of a field.
                        value = (getattr(member.value, "elts", None) or [member.value])[0]
                        if isinstance(value, ast.Call):
                            yield f"{name.lstrip('_')} of {owner}"
                        elif name == "_sql_constraints" and (triples := constraint_triples(member.value)):
                            for key, sql, _ in triples:
                                yield from (f"{key.value!s} of {owner}", f"the constraint {ast.unparse(sql)}", "a call")
                        elif name in ("_order", "_rec_name", "_inherits", "_sql_constraints"):
                            yield f"{name} of {owner}"
                        elif name == "_inherit":
                            yield from [f"a parent of {owner}"] * len(getattr(member.value, "elts", "x"))
            case ast.Raise() | ast.Assert() | ast.If() | ast.IfExp() | ast.Compare() | ast.BoolOp():
                yield "a check"
            case ast.keyword(arg="required", value=ast.Constant(value=True)):
                yield "a required field"
            case ast.keyword(arg="compute" | "related" | "groups" | "domain" | "default" | "tracking" | "inverse"):
                yield f"a field's {node.arg}="
            case ast.Call(func=function) if last_name(function) not in NOT_FEATURES:
                yield "a call"
                if last_name(function) in ("constrains", "depends", "onchange", "ondelete", "route") and node.args:
                    yield f"@{last_name(function)}"
                elif last_name(function) == "Constraint":
                    yield from (f"the constraint {ast.unparse(sql)}" for sql in node.args[:1])
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                yield "an assignment"
            case ast.Dict(keys=keys):
                yield from ["a value"] * len(keys)
            case ast.ImportFrom(level=1, module=module):
                paths = (posixpath.join(posixpath.dirname(file), module or each.name) for each in node.names)
                yield from {
                    f"the import of {path}" for path in paths if {f"{path}.py", f"{path}/__init__.py"} & files.keys()
                }
            case ast.Constant(value=str(text)) if file == "__manifest__.py" and posixpath.normpath(text) in files:
                yield f"the data file {text}"
    gone = sum(len(_LEAF.findall(ast.unparse(each))) for each in ast.walk(tree) if searched_fields(each))
    yield from ["a condition of a domain"] * (len(_LEAF.findall(ast.unparse(tree))) - gone)


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Without the insides of what Odoo 19 says in another way: the `states` of a field, and a plain `_name_search`."""
    if not searched_fields(node) and not (isinstance(node, ast.keyword) and node.arg == "states"):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _nodes(child)


def _python_evasions(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Try() | ast.Name(id="suppress") | ast.Attribute(attr="suppress"):
                yield "a handler that swallows errors"
            case ast.If(test=test) | ast.IfExp(test=test) | ast.While(test=test) if isinstance(test, ast.Constant):
                yield "a constant condition"
            case ast.BoolOp(op=ast.And(), values=values) if any(isinstance(each, ast.Constant) for each in values):
                yield "a constant condition"
            case ast.Dict(keys=keys, values=values):
                pairs = (
                    (getattr(key, "value", ""), getattr(value, "value", 1))
                    for key, value in zip(keys, values, strict=True)
                )
                yield from ("installable: False" for key, value in pairs if key == "installable" and not value)
        if isinstance(body := getattr(node, "body", None), list):
            leaves = (each for each in body[:-1] if isinstance(each, ast.Return | ast.Continue | ast.Break))
            yield from ("code that is never reached" for _ in leaves)


def _markup(root: etree._Element) -> Iterator[str]:
    for node in root.iter(etree.Element):
        if (tag := SUCCESSORS.get(str(node.tag), str(node.tag))) in FEATURE_TAGS:
            yield f"a <{tag}>"
        elif {"t-field", "t-out", "t-esc", "t-call"} & set(node.attrib):
            yield "a value of a template"
        if node.get("groups") or node.get("name") in ("groups", "group_ids", "groups_id"):
            yield "a limit to groups"
        for name, value in node.items():
            if name in ("invisible", "column_invisible", "readonly", "required") and value not in ("0", "False", ""):
                yield f"a node's {name.removeprefix('column_')}"
        texts = [node.text or "" if node.get("name") != "attrs" else "", *(v for k, v in node.items() if k != "attrs")]
        yield from ["a condition of a domain"] * len(_LEAF.findall(" ".join(texts)))


def _markup_evasions(root: etree._Element) -> Iterator[str]:
    for node in root.iter(etree.Element):
        value = (node.get("eval") or node.text or "").strip()
        if node.get("invisible") in TRUE or node.get("column_invisible") in TRUE or node.get("t-if") in ("0", "False"):
            yield "a node that is always hidden"
        if "False" in (node.get("active"), value.title() if node.get("name") == "active" else "") or (
            node.get("name") == "active" and value == "0"
        ):
            yield "a record that is switched off"
        if node.tag == "delete" or node.get("position") == "replace":
            yield "something that removes a record or a node"
