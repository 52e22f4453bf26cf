"""An inheriting view that does not find its place in the parent."""

import re
from collections.abc import Iterator

from lxml import etree

from teliti_agent.fixing.likeness import likeness, nearest, respellings
from teliti_agent.fixing.proposals.syntax import closings, one_mark_changed
from teliti_agent.fixing.repair import CERTAIN, LIKELY, POSSIBLE, SURE, Repair, mends, repair, respelling
from teliti_agent.fixing.site import Site
from teliti_verifiers.index.data import entry_id
from teliti_verifiers.index.files import Element
from teliti_verifiers.index.inheritance import POSITIONS
from teliti_verifiers.stages.hints import REPLACED

STEP = re.compile(r"""(\w+|\*)\[@([\w-]+)\s*=\s*['"]([^'"]*)['"]\]""")
SYNONYMS = {
    "after": ("below", "under", "next", "behind"),
    "before": ("above", "previous"),
    "inside": ("in", "into", "within", "inner", "append"),
}


def _specs(site: Site) -> list[Element]:
    return [node for node in site.elements if node.tag == "xpath" or "position" in node.attrib]


def _parent(site: Site) -> Element | None:
    views = site.subject.scope.views
    view = views.get(entry_id(site.record)) if site.record else None
    return views.arch(view.id, without=view) if view and view.parent and views.lineage(view.id) else None


def _steps(spec: Element) -> list[tuple[str, str, str]]:
    if spec.tag == "xpath":
        return STEP.findall(spec.get("expr", ""))
    return [(str(spec.tag), name, value) for name, value in spec.items() if name != "position"]


def _select(site: Site, spec: Element, expression: str, odds: float) -> Repair:
    edits = site.set_attribute(spec, "expr", expression) if spec.tag == "xpath" else []
    return Repair(f"Select {expression}", odds, [edits] * bool(edits), expression)


@mends("xpath-syntax")
def unbalanced(site: Site) -> Iterator[Repair]:
    for spec in _specs(site):
        text = spec.get("expr", "")
        closed = (each for closer in "])" for each in closings(text, closer))
        variants = [text + "']", *(each for each, _ in (*closed, *one_mark_changed(text)))]
        valid = [each for each in dict.fromkeys(variants) if each != text and _is_valid(each)]
        # What is longer than this has swallowed a step of the path into a predicate, or a bracket into a name.
        plain = [
            each
            for each in valid
            if not re.search(r"[\[\]'\"]", STEP.sub("", re.sub(r"\[(\d+|hasclass\([^()]*\))\]", "", each)))
        ]
        yield from (_select(site, spec, each, SURE if plain else LIKELY) for each in (plain or valid)[:4])


def _is_valid(expression: str) -> bool:
    try:
        etree.XPath(expression)
    except (etree.XPathError, ValueError):
        return False
    return True


@mends("xpath-position", r"There is no position '([^']*)'")
def position(site: Site, written: str) -> Iterator[Repair]:
    yield from (respelling(site, written, name, SURE) for name, others in SYNONYMS.items() if written.lower() in others)
    yield from nearest(site, written, POSITIONS)


@mends("xpath-translated")
def by_name(site: Site) -> Iterator[Repair]:
    if (arch := _parent(site)) is None:
        return
    for spec in _specs(site):
        for tag, _, text in (step for step in _steps(spec) if step[1] == "string"):
            # Odoo takes the first that matches.
            node = next((each for each in arch.iter(tag) if each.get("string") == text), None)
            for key in [key for key in ("name", "id") if node is not None and node.get(key)][:1]:
                value = node.attrib[key] if node is not None else ""
                if spec.tag == "xpath":
                    old = rf"""@string\s*=\s*['"]{re.escape(text)}['"]"""
                    yield _select(site, spec, re.sub(old, f"@{key}={value!r}", spec.attrib["expr"]), CERTAIN)
                else:
                    yield repair(
                        f"Select it by its {key}",
                        CERTAIN,
                        site.markup.replace_attributes(spec, ["string"], {key: value}),
                    )


@mends("xpath-no-match", "matches nothing in the parent view")
def target(site: Site) -> Iterator[Repair]:
    if (arch := _parent(site)) is None:
        return
    for spec in _specs(site)[:1]:
        expression, steps = spec.get("expr", ""), _steps(spec)
        # Beside a similar node, a field is only in a slightly other place. To replace or hide that node is worse.
        most = CERTAIN if spec.get("position", "inside") in ("before", "after", "inside") else POSSIBLE
        absent = [step for step in steps if not any(each.get(step[1]) == step[2] for each in arch.iter(step[0]))]
        if "oe_chatter" in expression:
            yield _select(site, spec, "//chatter", min(most, SURE) if spec.get("position") != "inside" else POSSIBLE)
        for tag, key, value in absent[:1]:
            if key == "class":
                classes = ", ".join(map(repr, value.split()))
                yield _select(
                    site,
                    spec,
                    re.sub(r"""@class\s*=\s*['"][^'"]*['"]""", f"hasclass({classes})", expression, count=1),
                    CERTAIN,
                )
                continue
            present = {each.attrib[key] for each in arch.iter(tag) if each.get(key)}
            odds = {each: likeness(value, each, [tag, "tab", "info"]) for each in present}
            odds |= {each: min(most, SURE) for each in present if each == REPLACED.get(value)}
            yield from respellings(site, value, odds)
            for other in {str(each.tag) for each in arch.iter(etree.Element) if each.get(key) == value}:
                yield _select(site, spec, expression.replace(f"{tag}[@{key}", f"{other}[@{key}"), POSSIBLE)
            yield from _added_by_another(site, (tag, key, value))
        if steps and not absent and (last := list(STEP.finditer(expression))) and last[-1].end() == len(expression):
            # The node is there, and only the way to it has changed. Within the lines of a field, it stays within them.
            path = "".join(f"//{each[0]}" for each in last if each is last[-1] or each[1] == "field")
            is_one = _is_valid(path) and len(arch.xpath(path)) == 1
            yield _select(site, spec, path, SURE if is_one else POSSIBLE)


def _added_by_another(site: Site, step: tuple[str, str, str]) -> Iterator[Repair]:
    scope, index, (tag, key, value) = site.subject.scope, site.subject.index, step
    lineage = {view.id for view in scope.views.lineage(entry_id(site.record))} if site.record else set()
    adds = re.compile(rf"""<{re.escape(tag)}\b(?![^>]*\bposition=)[^>]*\s{key}="{re.escape(value)}\"""")
    apps = (addon for name, addon in index.core.items() if addon.application and name not in scope.addons)
    for addon in apps if value not in REPLACED else ():
        if any(view.get("parent") in lineage and adds.search(view.get("source", "")) for view in addon.data["views"]):
            edits = site.subject.sources.manifest.add("depends", addon.name)
            yield repair(f"Depend on {addon.name}, which adds {value}", SURE, edits)
