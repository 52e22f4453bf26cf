"""Read both versions' files, and find each change that was asked for and no other. It trusts nothing of the editor."""

import ast
import io
import re
import tokenize
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from lxml import etree

from teliti_agent.changing.changes import SWITCHES, VIEW_KINDS, Change
from teliti_agent.changing.outline import Outline
from teliti_agent.changing.rules import has_unique
from teliti_agent.changing.screens import TRUE, Screen
from teliti_agent.coding.render.declarations import DEFAULT_SOURCES
from teliti_agent.coding.spec import FIELD_CLASSES
from teliti_agent.history.files import changed, read_files
from teliti_verifiers import Finding
from teliti_verifiers.index.addon import MANIFEST
from teliti_verifiers.index.classes import assignments

STAGE = "requirement"
Facts = dict[tuple[str, str], dict[str, Any]]


def check(changes: Sequence[Change], old: Outline, new: Outline, regenerated: Sequence[str] = ()) -> list[Finding]:
    """`regenerated` names the files that describe the module, which its own tests and its spec's loader check."""
    messages = [
        *_fields(changes, old, new),
        *_screens(changes, old, new),
        *_overrides(changes, new),
        *_manifest(old, new),
    ]
    found = [(MANIFEST, message) for message in messages]
    before, after = read_files(old.folder), read_files(new.folder)
    names = {change.field for change in changes}
    for file in sorted(set(changed(before, after)) - {MANIFEST, *regenerated}):
        if not _keeps_the_rest(file, before.get(file), after.get(file), names):
            found.append((file, "More of this file changed than was asked for."))
    return [Finding(STAGE, "change-differs", "error", file, 1, message) for file, message in found]


def _facts(outline: Outline) -> Facts:
    facts: Facts = {}
    for model in outline.models.values():
        written: dict[tuple[str, str | None], ast.expr] = {}
        for declared in outline.classes(model.name):
            tree = ast.parse((outline.folder / declared["file"]).read_bytes())
            body = next(n.body for n in ast.walk(tree) if isinstance(n, ast.ClassDef) and n.lineno == declared["line"])
            written |= {
                (name, word.arg): word.value
                for name, value, _ in assignments(body)
                for word in getattr(value, "keywords", ())
            }
        for name, field in model.fields.items():
            given = {key: ast.unparse(written[name, key]) for key in ("help", "default") if (name, key) in written}
            rest = {
                key: value
                for key, value in field.args.items()
                if key not in ("string", "selection", "selection_add", "default")
            }
            facts[model.name, name] = rest | {
                "type": field.type,
                "comodel_name": field.comodel,
                "label": field.text("string") or (field.label if not field.args.get("related") else ""),
                "choices": list((field.selection or {}).items()) if not field.args.get("related") else [],
                "required": field.required,
                "readonly": field.args.get("readonly") is True,
                "unique": has_unique(outline, model.name, name),
                "help": given.get("help"),
                "default": given.get("default", "None"),
            }
    return facts


def _fields(changes: Sequence[Change], old: Outline, new: Outline) -> Iterator[str]:
    wanted, found = _facts(old), _facts(new)
    added = {(change.model, change.field) for change in changes if change.kind == "add"}
    for change in changes:
        _expect(change, wanted.setdefault((change.model, change.field), {}))
    own = {key for key in found if new.declares(*key) and not (key[0] in old.models and old.declares(*key))}
    # A new dependency, or a model that builds on a changed one, brings fields that no file of the module declares.
    for key in sorted({key for key in wanted if key in added or old.declares(*key)} | own):
        if key not in wanted or key not in found:
            yield f"{'.'.join(key)} {'is missing' if key in wanted else 'was not asked for'}."
            continue
        for fact in sorted(wanted[key].keys() | (found[key].keys() if key not in added else set())):
            if found[key].get(fact) != wanted[key].get(fact):
                yield f"{'.'.join(key)} has {fact} {found[key].get(fact)!r}, and should have {wanted[key].get(fact)!r}."


def _expect(change: Change, facts: dict[str, Any]) -> None:
    if change.kind == "add" and (field := change.new):
        facts |= {"type": FIELD_CLASSES[field.type].lower().replace("image", "binary"), "label": field.label}
        facts |= {"comodel_name": field.comodel or "", "choices": [(c.key, c.label) for c in field.choices]}
        facts |= {"required": field.required, "unique": field.unique, "readonly": False, "help": None}
        _expect(change.model_copy(update={"kind": "default", "default": field.default}), facts)
    elif change.kind in SWITCHES:
        facts.update([SWITCHES[change.kind]])
    elif change.kind in ("unique", "repeatable"):
        facts["unique"] = change.kind == "unique"
    elif change.kind in ("label", "help"):
        facts[change.kind] = change.text if change.kind == "label" else repr(change.text)
    elif change.kind == "default":
        kind = "link" if facts["type"] == "many2one" else facts["type"]
        facts["default"] = DEFAULT_SOURCES.get((kind, str(change.default)), repr(change.default))
    elif choice := change.choice:
        facts["choices"] = choices = list((dict(facts["choices"]) | {choice.key: choice.label}).items())
        if anchor := change.place.after or change.place.before:
            choices.insert([key for key, _ in choices].index(anchor) + bool(change.place.after), choices.pop())


def _order(screen: Screen) -> list[str]:
    return [node.get("name", "") for node in screen.nodes() if node in screen.showing(node.get("name", ""))]


def _screens(changes: Sequence[Change], old: Outline, new: Outline) -> Iterator[str]:
    has_new_apps = old.scope.addons.keys() != new.scope.addons.keys()
    for model, kind in product(old.models, VIEW_KINDS):
        asked = {change.field: change for change in changes if (change.model, change.view) == (model, kind)}
        screens = new.screens(model, kind)
        for before, after in zip(old.screens(model, kind), screens, strict=False):
            was, now = ([name for name in _order(each) if name not in asked] for each in (before, after))
            # A new dependency may put fields of its own in the view.
            if was != [name for name in now if name in was or not has_new_apps]:
                yield f"Other fields of {after.view.id} changed than were asked for."
        for change in asked.values():
            showing = next((screen for screen in screens if screen.showing(change.field)), None)
            if bool(showing) == (change.kind == "hide") or (showing and not _is_placed(change, showing, {*asked})):
                yield f"This is not so in the files: {change.summary()}."


def _overrides(changes: Sequence[Change], new: Outline) -> Iterator[str]:
    """What a view says of a field comes before what Python says. Of two changes to one setting, the last counts."""
    settings: dict[tuple[str, str, str], bool | None] = {}
    for change in (change for change in changes if change.kind in (*SWITCHES, "label", "help")):
        name, value = SWITCHES.get(change.kind) or (change.kind.replace("label", "string"), None)
        settings[change.model, change.field, name] = value
    for (model, field, name), wanted in settings.items():
        for screen in (*new.screens(model, "form"), *new.screens(model, "list")):
            if any(node.get(name) and (node.get(name) in TRUE) is not wanted for node in screen.nodes(field)):
                yield f"{screen.view.id} sets {name} of {field} otherwise."


def _is_placed(change: Change, screen: Screen, changed_too: set[str]) -> bool:
    place, node = change.place, screen.showing(change.field)[0]
    anchor, holders = place.after or place.before, list(node.iterancestors())
    titles = {title for each in holders for title in (each.get("string"), each.get("name"))}
    if {place.tab, place.section, place.new_tab, place.new_section} - {None} - titles:
        return False
    if not anchor or place.new_tab:
        return True
    # The anchor may stand in a row with others, and so be inside the block beside this field.
    for block in [node, *holders[: 1 + bool(place.new_section)]]:
        for other in block.itersiblings("field", "div", "group", "span", "h1", "h2", "h3", preceding=bool(place.after)):
            inside = {each.get("name") for each in other.iter("field") if each in screen.showing(each.get("name", ""))}
            if anchor in inside:
                return True
            if inside - changed_too:
                break
    return False


def _manifest(old: Outline, new: Outline) -> Iterator[str]:
    before, after = old.addon.manifest, new.addon.manifest
    if after.get("version") == before.get("version"):
        yield "The version is the same, so Odoo would not know that an upgrade is due."
    for key in sorted((before.keys() | after.keys()) - {"version"}):
        listed = list(before.get(key, ())) if key in ("depends", "data") else None
        if before.get(key) != after.get(key) and (listed is None or list(after.get(key, ()))[: len(listed)] != listed):
            yield f"The manifest's {key} changed."


def _keeps_the_rest(file: str, before: bytes | None, after: bytes | None, names: set[str]) -> bool:
    if after is None or not file.endswith((".py", ".xml")):
        return False
    if before is None:
        return file.endswith(".xml")
    if file.endswith(".py"):
        return _other_code(before, names) == _other_code(after, names)
    old, new = (_other_markup(content, names) for content in (before, after))
    return old <= new


def _other_code(content: bytes, names: set[str]) -> tuple[list[str], list[str]]:
    """The comments, and all the code but imports, these fields, their lists of choices and their constraints."""
    tree = ast.parse(content)
    bodies = [tree.body, *(node.body for node in ast.walk(tree) if isinstance(node, ast.ClassDef))]
    values = [value for body in bodies for name, value, _ in assignments(body) if name in names]
    bound = names | {node.id for value in values for node in ast.walk(value) if isinstance(node, ast.Name)}
    unique = re.compile(rf"""(?is)Constraint\(.unique\s*\("?({"|".join(names)})"?\)""")
    for body in bodies:
        own = [
            node
            for node in body
            if any(name in bound or unique.search(ast.unparse(node)) for name, *_ in assignments([node]))
        ]
        body[:] = [node for node in body if node not in own and getattr(node, "module", "") != "odoo"]
    tokens = tokenize.tokenize(io.BytesIO(content).readline)
    return [token.string for token in tokens if token.type == tokenize.COMMENT], [ast.dump(node) for node in tree.body]


def _other_markup(content: bytes, names: set[str]) -> Counter[object]:
    """Every comment and element but those about these fields. `_screens` compares their order."""
    root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    about = re.compile(rf"""['"]({"|".join(names)})['"]""")
    nodes = (node for node in root.iter() if not {node.get("name"), node.get("for"), node.get("date")} & names)
    kept = (node for node in nodes if node.tag != "filter" or not about.search(" ".join(node.values())))
    return Counter((str(node.tag), tuple(node.items()), (node.text or "").strip()) for node in kept)
