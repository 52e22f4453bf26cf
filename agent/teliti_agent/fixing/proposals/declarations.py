"""The declarations of fields."""

import ast
from collections.abc import Iterator

from teliti_agent.fixing import code
from teliti_agent.fixing.likeness import likeness, nearest, shortlist
from teliti_agent.fixing.proposals.fields import inverses
from teliti_agent.fixing.repair import CERTAIN, POSSIBLE, SURE, Repair, mends, repair, respelling
from teliti_agent.fixing.site import Site

# What a stored value would not follow.
CHANGES_BY_ITSELF = {"env", "today", "now", "context_today", "search", "search_count", "_read_group", "_context"}


def _set(site: Site, summary: str, odds: float, **values: str) -> Repair:
    return repair(summary, odds, code.set_keywords(site.python, site.declaration, **values) if site.declaration else [])


@mends("related-type", r"^(\w+) is .* Declare it as fields\.(\w+)")
def related_type(site: Site, name: str, kind: str) -> Iterator[Repair]:
    if (call := site.declaration) and isinstance(call.func, ast.Attribute):
        # A link that ends at a name may as well be a path that goes one step too far.
        is_link = "2" in kind or "2" in call.func.attr
        edits = site.python.rename_attribute(call.func, call.func.attr, kind)
        yield repair(
            f"Declare {name} as {kind}", POSSIBLE if is_link and not name.endswith(("_id", "_ids")) else SURE, edits
        )
        if site.model and kind == "Many2one" and call.func.attr == "Char" and name.endswith("name"):
            path = site.model.fields[name].text("related")
            yield respelling(site, path, f"{path}.name", SURE)


@mends("currency-missing", r"field (\w+) needs a currency, and ([\w.]+) has no (\w+)\.")
def currency(site: Site, name: str, owner: str, wanted: str) -> Iterator[Repair]:
    models = site.subject.scope.models
    if not (found := site.assignment(owner, name)) or not site.declaration:
        return
    fields, (source, statement) = models[owner].fields.values(), found
    if others := [each.name for each in fields if each.comodel == "res.currency"]:
        yield from (
            _set(site, f"Take the currency from {each}", SURE, currency_field=code.quoted(source, each))
            for each in others
        )
        return
    links = [each for each in fields if each.type == "many2one" and each.comodel in models]
    documents = [
        each.name
        for each in links
        if each.required
        and "currency_id" in models[each.comodel].fields
        and models[each.comodel].addon == site.subject.name
    ]
    for link in documents or [each.name for each in links if each.name == "company_id"] or [""]:
        how = (
            f"related={code.quoted(source, f'{link}.currency_id')}"
            if link
            else "default=lambda self: self.env.company.currency_id"
        )
        line = f"{wanted} = fields.Many2one({code.quoted(source, 'res.currency')}, {how})"
        yield repair(f"Add {wanted}, from {link or 'the company'}", SURE, code.line_before(source, statement, line))


@mends("inverse-missing", r"(?:inverse of|One2many) (\w+)")
def inverse(site: Site, name: str) -> Iterator[Repair]:
    field = site.model.fields.get(name) if site.model else None
    if field and (comodel := site.subject.scope.models.get(field.comodel)):
        for each in inverses(site, comodel):
            if old := field.text("inverse_name"):
                yield respelling(site, old, each, SURE)
            else:
                yield _set(site, f"Give {name} the inverse {each}", SURE, inverse_name=code.quoted(site.python, each))


@mends("comodel-missing", r"^(\w+) names no model")
def comodel(site: Site, name: str) -> Iterator[Repair]:
    models = [each for each, model in site.subject.scope.models.items() if not model.abstract]
    for each in shortlist(name, models):
        if likeness(name, each, ["res", each.partition(".")[0] * (each in _own_models(site))]) >= SURE:
            yield _set(site, f"Link {name} to {each}", SURE, comodel_name=code.quoted(site.python, each))


def _own_models(site: Site) -> set[str]:
    return {each["name"] for each in site.subject.addon.code["classes"]}


@mends("ondelete-invalid", r"(?:no ondelete policy '([^']*)'|cannot be set to null)")
def ondelete(site: Site, written: str | None) -> Iterator[Repair]:
    if written:
        yield from nearest(site, written, ["set null", "restrict", "cascade"])
    else:
        # It is Odoo's own choice for a required link, and deletes nothing.
        yield _set(
            site, "Refuse to delete a record that is linked to", SURE, ondelete=code.quoted(site.python, "restrict")
        )


@mends("many2many-table", r"^(\w+) ")
def own_table(site: Site, name: str) -> Iterator[Repair]:
    if site.model and name in site.model.fields and site.declaration and len(site.declaration.args) < 2:
        table, stem = site.model.name.replace(".", "_"), name.removesuffix("_ids")
        names = {"relation": f"{table[-(58 - len(stem)) :]}_{stem}_rel"}
        if site.model.fields[name].comodel == site.model.name:
            names |= {"column1": f"{table}_id", "column2": f"{stem}_id"}
        yield _set(
            site,
            f"Give {name} a table of its own",
            SURE,
            **{key: code.quoted(site.python, value) for key, value in names.items()},
        )


@mends("selection-invalid", "not pairs")
def choices_without_labels(site: Site) -> Iterator[Repair]:
    lists = [each for each in ast.walk(site.declaration) if isinstance(each, ast.List)] if site.declaration else []
    for items in (each.elts for each in lists[:1]):
        if all(isinstance(each, ast.Constant) and str(each.value).isidentifier() for each in items):
            labels = (
                code.quoted(site.python, code.strings(each)[0].replace("_", " ").capitalize())
                for each in items
                if code.strings(each)
            )
            pairs = (
                code.replace(site.python, each, f"({site.python.written(each)}, {text})")
                for each, text in zip(items, labels, strict=False)
            )
            yield repair("Give each choice a label", SURE, *pairs)


@mends("selection-invalid", "not pairs")
def pair_without_comma(site: Site) -> Iterator[Repair]:
    if site.declaration:
        edits = site.python.in_node(site.declaration, r"""(?<=\w['"])(?= +['"][^'"\n]*['"]\))""", ",")
        yield repair("Put a comma between the value and its label", CERTAIN, edits)


@mends("selection-ondelete", r"^(\w+) is required")
def policy_of_added_choices(site: Site, name: str) -> Iterator[Repair]:
    if site.model and name in site.model.fields and site.declaration:
        args = site.model.fields[name].args
        added = [pair[0] for pair in args.get("selection_add", ()) if isinstance(pair, list) and len(pair) > 1]
        # To cascade deletes the records when the module is uninstalled, which is for the user to choose.
        policy, odds = ("set default", SURE) if "default" in args else ("cascade", POSSIBLE)
        if "ondelete" not in (word.arg for word in site.declaration.keywords):
            pairs = ", ".join(f"{each!r}: {policy!r}" for each in added)
            yield _set(site, f"On uninstalling, {policy} for the added choices", odds, ondelete=f"{{{pairs}}}")


@mends("field-unsearchable", r"^(?:([\w.]+)\.)?(\w+) is computed and not stored")
def store(site: Site, owner: str | None, name: str) -> Iterator[Repair]:
    """Sure only if the stored value stays right: the method must declare all that it reads."""
    owner = owner or (site.model.name if site.model else site.record.text("model") if site.record else "")
    if not (found := site.assignment(owner, name)) or not isinstance(call := found[1].value, ast.Call):
        return
    models = site.subject.scope.models
    method = site.methods(owner).get(models[owner].fields[name].text("compute"))
    paths = code.strings(code.decorator(method, "depends"))
    steps = [field for path in paths for _, _, field in models[owner].follow(path) if field]
    reached = {owner, *(field.comodel for field in steps)} & models.keys()
    stored = (
        {node.attr for node in ast.walk(method) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)}
        if method
        else set()
    )
    read = set(code.words_read(method)) if method else set()
    undeclared = (
        {each for model in reached for each in read & models[model].fields.keys()}
        - {field.name for field in steps}
        - stored
        - {"id"}
    )
    calls_own = any(each in site.methods(owner) for each in read)
    holds = paths and all(field.stored for field in steps) and not (undeclared or calls_own or read & CHANGES_BY_ITSELF)
    yield repair(f"Store {name}", SURE if holds else POSSIBLE, code.set_keywords(found[0], call, store="True"))


@mends("stray-comma")
def stray_comma(site: Site) -> Iterator[Repair]:
    for node in site.around(ast.Assign)[:1]:
        if site.text.content.endswith(b",", 0, end := site.python.span(node)[1]):
            yield repair("Remove the comma that makes it a tuple", CERTAIN, site.text.edit(end - 1, end, ""))
