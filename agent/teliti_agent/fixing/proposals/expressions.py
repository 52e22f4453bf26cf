"""Python inside XML: modifiers, domains, `eval` and the code of actions."""

import ast
import re
from collections.abc import Iterator

from teliti_agent.fixing import code
from teliti_agent.fixing.proposals.syntax import closings, one_mark_changed
from teliti_agent.fixing.repair import CERTAIN, SURE, Repair, mends, repair, respelling
from teliti_agent.fixing.site import Site
from teliti_verifiers.findings import Edit
from teliti_verifiers.index.files import Element, parse_expression
from teliti_verifiers.index.records import INTERPOLATION, qualified

HOLDS_PYTHON = re.compile(
    r"(column_)?invisible|readonly|required|(filter_)?domain|context|eval|decoration-\w+|t-(if|elif|out|esc|value|foreach|att-.*)"
)
FROM_JAVASCRIPT = (
    (r"\s*\|\|\s*", " or "),
    (r"\s*&&\s*", " and "),
    ("!==", "!="),
    ("===", "=="),
    (r"!(?=[\w(])", "not "),
)
CONSTANTS = {"true": "True", "false": "False", "null": "None", "none": "None"}


def _holders(site: Site) -> Iterator[tuple[Element, str, str]]:
    """Each with its attribute, or the empty string for an element's text."""
    for node in site.elements:
        yield from ((node, name, value) for name, value in node.items() if HOLDS_PYTHON.fullmatch(name))
        kind = node.get("name", "") if node.tag in ("field", "attribute") and not len(node) else ""
        if (node.text or "").strip() and (kind in ("code", "domain_force") or HOLDS_PYTHON.fullmatch(kind)):
            yield node, "", node.text or ""


def _put(site: Site, node: Element, name: str, text: str) -> list[Edit]:
    return site.set_attribute(node, name, text) if name else site.set_text(node, text)


def _reading(text: str) -> str:
    tree = parse_expression(INTERPOLATION.sub("0", text))
    return ast.dump(tree) if tree else ""


def _outside_strings(text: str, old: str, new: str) -> str:
    return re.sub(rf"""('[^']*'|"[^"]*")|{old}""", lambda found: found[1] or new, text)


@mends("expression-syntax domain-syntax code-syntax", "is no Python|cannot be parsed")
def unparsable(site: Site) -> Iterator[Repair]:
    for node, name, text in _holders(site):
        if _reading(text) or len(text) > 400:
            continue
        python = text
        # `!a == b` binds otherwise than `not a == b`.
        for old, new in FROM_JAVASCRIPT if not re.search(r"![\w.]+\s*[=<>!]", text) else ():
            python = _outside_strings(python, old, new)
        if not _reading(python) and not re.search(r"\w\(", python):
            python = _outside_strings(python, r"(?<![=!<>])=(?!=)", "==")
        variants = [*(each for closer in ")]}" for each in closings(text.rstrip(), closer)), *one_mark_changed(text)]
        readings: dict[str, tuple[str, float]] = {}
        for variant, odds in [(python, CERTAIN)] if _reading(python) else sorted(variants, key=lambda each: -each[1]):
            if reading := _reading(variant):
                readings.setdefault(reading, (variant, odds))
        for variant, odds in readings.values():
            edits, shown = _put(site, node, name, variant), variant.strip()
            yield Repair(f"Write `{shown}`", CERTAIN if len(readings) == 1 else odds, [edits] * bool(edits), shown)


@mends("expression-syntax", r"eval knows no name '(\w+)'")
def name_in_eval(site: Site, name: str) -> Iterator[Repair]:
    if name.lower() in CONSTANTS:
        yield respelling(site, name, CONSTANTS[name.lower()], CERTAIN)
        return
    for node in site.elements:
        if re.fullmatch(rf"{name}(\.\w+)?", text := node.get("eval", "")):
            if qualified(text, site.subject.name) in site.subject.scope.xml_ids:
                yield repair(f"Refer to the record {text}", SURE, site.markup.rename_attribute(node, "eval", "ref"))
            else:
                yield repair(f"Quote {text}", SURE if text == name else 0, site.set_attribute(node, "eval", repr(text)))


@mends("manifest-syntax", "not a Python literal")
def constant_in_manifest(site: Site) -> Iterator[Repair]:
    names = [each for each in code.names(site.python.tree) if each.id.lower() in CONSTANTS]
    parts = (code.replace(site.python, each, CONSTANTS[each.id.lower()]) for each in names)
    yield repair("Write True and False as Python does", CERTAIN, *parts)


@mends("domain-syntax", "is not a condition")
def bare_condition(site: Site) -> Iterator[Repair]:
    def is_bare(node: ast.AST | None) -> bool:
        parts = node.elts if isinstance(node, ast.List) else []
        return len(parts) == 3 and all(isinstance(each, ast.Constant) for each in parts[:2])

    summary = "Put the condition in brackets of its own"
    for node, name, text in _holders(site):
        if is_bare(parse_expression(text)):
            yield repair(summary, CERTAIN, _put(site, node, name, f"[({text.strip()[1:-1]})]"))
    for each in filter(is_bare, site.around(ast.List)):
        yield repair(summary, CERTAIN, code.replace(site.python, each, f"[({site.python.written(each)[1:-1]})]"))


@mends("domain-syntax", "'([^']+)' in .* is no operator")
def operator(site: Site, written: str) -> Iterator[Repair]:
    known = {"=>": ">=", "=<": "<=", "===": "=", "!==": "!=", "eq": "=", "is": "=", "is not": "!=", "contains": "ilike"}
    known |= {"not_in": "not in", "notin": "not in", "not_like": "not like", "not_ilike": "not ilike"}
    if written.lower() in known:
        yield respelling(site, written, known[written.lower()], SURE)


@mends("rule-name-unknown", r"cannot use '(\w+)'")
def name_in_rule(site: Site, name: str) -> Iterator[Repair]:
    known = {"uid": "user.id", "current_user": "user", "allowed_company_ids": "company_ids", "env": ""} | CONSTANTS
    if known.get(name):
        yield respelling(site, name, known[name], SURE)
    for whole in ("self.env.user", "env.user"):
        if whole.startswith(name):
            yield respelling(site, whole, "user", SURE)


@mends("name-undefined", r"'(\w+)' is not defined here")
def name_in_snippet(site: Site, name: str) -> Iterator[Repair]:
    model = site.record.model if site.record else ""
    offered = re.findall(r"\w+", site.finding.hint)
    if name == "self" and model in ("ir.cron", "ir.actions.server"):
        yield respelling(site, name, "model" if model == "ir.cron" else "records", SURE)
    elif name in CONSTANTS:
        yield respelling(site, name, CONSTANTS[name], SURE)
    elif name in (alike := ("o", "doc", "object", "record", "obj", "rec")):
        yield from (respelling(site, name, each, SURE) for each in alike if each != name and each in offered)


@mends("code-forbidden", "may not import")
def import_in_action(site: Site) -> Iterator[Repair]:
    """An action's code is given these modules."""
    for node, _, text in _holders(site):
        for found in re.finditer(
            r"(?m)^[ \t]*(?:import (datetime|time)|from (datetime) import (\w+(?:, \w+)*))\n", text
        ):
            rest = text[: found.start()] + text[found.end() :]
            if found[3]:
                used = "|".join(found[3].split(", "))
                rest = re.sub(
                    rf"""('[^']*'|"[^"]*")|(?<![\w.])({used})\b(?=[.(])""", lambda m: m[1] or f"datetime.{m[2]}", rest
                )
            yield repair(f"Use the {found[1] or found[2]} that an action is given", SURE, site.set_text(node, rest))
