"""A field that its model does not have. What the code around it does says more than the spelling."""

import ast
import re
from collections.abc import Iterator

from teliti_agent.fixing import code
from teliti_agent.fixing.likeness import likeness, respellings, shortlist, words
from teliti_agent.fixing.repair import CERTAIN, LIKELY, POSSIBLE, SURE, Repair, mends, repair, respelling
from teliti_agent.fixing.site import Site
from teliti_verifiers.index import Field, Model
from teliti_verifiers.stages.hints import REMOVED, REPLACED
from teliti_verifiers.stages.modifiers import MODIFIERS

UNKNOWN = r"^([\w.]+) has no field '(\w+)', named in (.+?)\.(?: |$)"
FILLER = {
    "date": ["date", "on"],
    "datetime": ["date", "datetime", "time", "at", "on"],
    "boolean": ["is", "has"],
    "integer": ["count", "number", "of"],
    "char": ["number"],
}
WRITES = ("write()", "create()", "the data")
# Fields that Odoo gives a meaning by their name alone.
CONVENTIONAL = {
    "active": "active = fields.Boolean(default=True)",
    "sequence": "sequence = fields.Integer(default=10)",
    "parent_path": "parent_path = fields.Char(index=True)",
}
WITH_IMPLIED = {("res.users", "groups_id"): "all_group_ids", ("res.groups", "users"): "all_user_ids"}


@mends("field-unknown", UNKNOWN)
def unknown_field(site: Site, owner: str, name: str, use: str) -> Iterator[Repair]:
    if not (model := site.subject.scope.models.get(owner)) or "to _inherit" in site.finding.hint or name in REMOVED:
        return
    if use.startswith("the inverse of") and site.model:
        yield from (respelling(site, name, each, SURE) for each in inverses(site, model))
        return
    taken = _beside(site, use)
    odds = {each: _odds(site, name, model.fields[each]) for each in shortlist(name, model.fields) if each not in taken}
    is_written = (
        use in WRITES or use.startswith("a command") or re.search(rf"\.{name} *=[^=]", site.text.line(site.line))
    )
    # A model that has no `name` says in `_rec_name` which field stands for it.
    if name == "name" and (own := model.setting("_rec_name")) in odds and model.fields[own].type == "char":
        odds[own] = SURE if model.addon == site.subject.name or not is_written else POSSIBLE
    if model.addon in site.subject.index.core and (new := REPLACED.get(name, "")) in model.fields and new not in taken:
        # The phone takes the place of the mobile number, but to write there would lose a number.
        odds[new] = POSSIBLE if name == "category_id" or (name == "mobile" and is_written) else SURE
    if (owner, name) in WITH_IMPLIED and not is_written:
        odds = {WITH_IMPLIED[owner, name]: CERTAIN}
    # A related field is named after the last step of its path.
    is_last = site.declaration and any(text.endswith(f".{name}") for text in code.strings(site.declaration))
    for each in model.fields if use.startswith("related of") and is_last else ():
        if words(use)[-len(words(each)) :] == words(each) and words(each):
            odds[each] = max(odds.get(each, 0), SURE)
    if use.startswith("@api.") and site.method and name not in code.words_read(site.method):
        yield from _read_by_the_method(site, model, name, use, odds)
    yield from respellings(site, name, odds)
    if use in ("the view", "_rec_name", "_order"):
        own = (each for each in odds if model.fields[each].addon == site.subject.name)
        yield from respellings(site, name, dict.fromkeys(own, POSSIBLE))


def inverses(site: Site, comodel: Model) -> list[str]:
    links = [each for each in comodel.fields.values() if each.type == "many2one" and each.stored]
    return [
        each.name for each in links if site.model and each.comodel == site.model.name and not each.name.endswith("_uid")
    ]


def _odds(site: Site, name: str, field: Field) -> float:
    # `book_name` is the name of a book, but `book_id` of a book is not its id.
    odds = likeness(name, field.name, [*FILLER.get(field.type, ()), *field.model.name.split(".")[-1:]])
    if odds < SURE and field.addon != site.subject.name == field.model.addon:
        return 0  # The fields that a model gets from Odoo and its mixins are there whatever its author meant.
    is_link = name.endswith(("_id", "_ids"))
    is_other_number = is_link and field.name.endswith(("_id", "_ids")) and name[-1] != field.name[-1]
    # On Odoo's models, the name may be that of a field which is gone: a contact's title was not its name.
    if field.model.addon != site.subject.name != field.addon and (is_other_number or name == "title"):
        return min(odds, POSSIBLE)
    if is_link and not field.type.endswith(("2one", "2many")):
        return min(odds, POSSIBLE)
    if is_other_number:
        return min(odds, LIKELY)
    if words(name) == words(field.label):
        return max(odds, SURE)
    if odds < SURE and field.addon != site.subject.name:
        return min(odds, POSSIBLE)
    return max(odds, SURE) if odds > LIKELY and _is_unused(site, field) else odds


def _is_unused(site: Site, field: Field) -> bool:
    return field.addon == site.subject.name and site.subject.mentions[field.name] <= 1


def _beside(site: Site, use: str) -> set[str]:
    """The fields that the same view or record has already, so that this one cannot be meant as any of them."""
    if use == "the view":
        for node in site.elements[-1:]:
            is_root = ("form", "list", "kanban", "search", "graph", "pivot", "calendar", "field")
            root = next(node.iterancestors(*is_root), node)
            inner = {each for sub in root.iterfind(".//field/*") for each in sub.iter("field")}
            return {each.get("name", "") for each in root.iterdescendants("field") if each not in inner}
    if use == "the data" and site.file.endswith(".csv"):
        return set(re.findall(r"\w+", site.text.line(1)))
    if use == "the data" and site.record:
        return set(site.record.values)
    tables = site.around(ast.Dict)[:1] if use.endswith("()") or use.startswith("a command") else []
    return {str(getattr(key, "value", "")) for table in tables for key in table.keys}


def _read_by_the_method(site: Site, model: Model, name: str, use: str, odds: dict[str, float]) -> Iterator[Repair]:
    """What a compute method or a constraint must listen to is what it reads."""
    assert site.method
    call = code.decorator(site.method, use.removeprefix("@api."))
    paths = code.strings(call)
    before = next((path.partition(name)[0] for path in paths if name in path.split(".")), "")
    listed = {path.removeprefix(before).partition(".")[0] for path in paths if path.startswith(before)}
    computed = {each.name for each in model.fields.values() if each.text("compute") == site.method.name}
    read = [each for each in code.words_read(site.method) if each in model.fields.keys() - listed - computed - {"id"}]
    best = max(read, key=lambda each: odds.get(each, 0), default="")
    if len(read) == 1 or odds.get(best, 0) >= LIKELY:
        odds[best] = CERTAIN
    elif read and call:
        for node in (each for each in ast.walk(call) if isinstance(each, ast.Constant) and each.value == before + name):
            text = ", ".join(code.quoted(site.python, before + each) for each in read)
            yield repair(
                f"Listen to {', '.join(read)}, which the method reads", CERTAIN, code.replace(site.python, node, text)
            )
    elif before and use == "@api.depends" and max(odds.values(), default=0) < SURE:
        drafts = site.respell(before + name, before[:-1])
        yield Repair(f"Depend on {before[:-1]}: the method reads nothing of {name}", SURE, drafts)


@mends("field-unknown", UNKNOWN)
def field_of_a_neighbour(site: Site, owner: str, name: str, use: str) -> Iterator[Repair]:
    models = site.subject.scope.models
    if owner not in models:
        return
    links = [
        each for each in models[owner].fields.values() if each.type == "many2one" and each.addon == site.subject.name
    ]
    having = [each for each in links if each.comodel in models and name in models[each.comodel].fields]
    in_lines = any(
        each.tag == "field" and each.get("name") != "arch" for node in site.elements for each in node.iterancestors()
    )
    if use in MODIFIERS and in_lines and having:
        yield respelling(site, name, f"parent.{name}", SURE)
    elif use == "the rule" or "domain" in use or use.startswith("search"):
        for link in having:
            # A line has the company of its document.
            is_its_document = link.required and name == "company_id" and models[link.comodel].addon == site.subject.name
            yield respelling(site, name, f"{link.name}.{name}", SURE if is_its_document else POSSIBLE)


@mends("field-unknown method-unknown", r"^([\w.]+) has no .* Add '([\w.]+)' to _inherit")
def missing_mixin(site: Site, model: str, mixin: str) -> Iterator[Repair]:
    summary = f"Inherit {mixin} in {model}"
    if found := site.assignment(model, "_inherit"):
        source, value = found[0], found[1].value
        last = value.elts[-1] if isinstance(value, ast.List) and value.elts else value
        both = f"{source.written(last)}, {code.quoted(source, mixin)}"
        yield repair(summary, SURE, code.replace(source, last, f"[{both}]" if last is value else both))
    elif found := site.assignment(model, "_name"):
        yield repair(summary, SURE, code.line_after(*found, f"_inherit = [{code.quoted(found[0], mixin)}]"))


@mends("field-unknown method-unknown", r"'(\w+)'.* Add '(\w+)' to depends")
def from_another_addon(site: Site, name: str, addon: str) -> Iterator[Repair]:
    """Some addon has almost any name, so only an app, or a name too long for chance, is taken as meant."""
    found = site.subject.index.find(addon)
    is_meant = found and not addon.startswith("l10n_") and (found.application or len(name.split("_")) > 1)
    edits = site.subject.sources.manifest.add("depends", addon)
    yield repair(f"Depend on {addon}, which has {name}", SURE if is_meant and name not in REPLACED else POSSIBLE, edits)


@mends("field-unknown", rf"^([\w.]+) has no field '({'|'.join(CONVENTIONAL)})'")
def conventional_field(site: Site, owner: str, name: str) -> Iterator[Repair]:
    model = site.subject.scope.models.get(owner)
    declared = filter(None, (site.assignment(owner, each) for each in reversed(model.fields))) if model else ()
    if model and model.addon == site.subject.name and (last := next(iter(declared), None)):
        yield repair(f"Add `{CONVENTIONAL[name]}`", SURE, code.line_after(*last, CONVENTIONAL[name]))
