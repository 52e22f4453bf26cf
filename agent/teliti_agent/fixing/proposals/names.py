"""A method, model, choice, XML id or template that does not exist."""

import ast
import re
from collections.abc import Iterator

from teliti_agent.fixing import code
from teliti_agent.fixing.likeness import SAME, likeness, nearest, respellings, shortlist, words
from teliti_agent.fixing.repair import CERTAIN, LIKELY, POSSIBLE, SURE, Repair, mends, respelling
from teliti_agent.fixing.site import Site
from teliti_verifiers.stages.hints import REPLACED

RENAMED_MODELS = {"account.invoice": "account.move", "mail.channel.member": "discuss.channel.member"}
METHOD_FILLER = ("action", "button", "do", "cron")
ID_FILLER = ("view", "res", "action", "window", "menu", "model", "report", "group", "template")


@mends("method-unknown", r"^([\w.]+) has no method '(\w+)', named in (?:the (compute|inverse|search) of (\w+))?")
def unknown_method(site: Site, owner: str, name: str, role: str | None, field: str | None) -> Iterator[Repair]:
    if not (model := site.subject.scope.models.get(owner)) or "to _inherit" in site.finding.hint:
        return
    own = site.methods(owner)
    candidates = model.members - model.fields.keys() - {site.method.name if site.method else ""}
    # An override is called by Odoo, though nothing here names it.
    uncalled = {each for each in own if not site.subject.mentions[each] and len(model.signatures(each)) == 1}
    # `action_copy` may be `button_copy`, but it is not the `copy` that every model has.
    odds = {
        each: likeness(name, each, METHOD_FILLER if each in own or each.startswith(METHOD_FILLER) else ())
        for each in {*shortlist(name, candidates), *own} & candidates
    }
    for each in odds.keys() - uncalled:
        # Two buttons seldom share a method, so the one that is asked for may never have been written.
        odds[each] = odds[each] if odds[each] >= SURE else min(odds[each], POSSIBLE)
    for each in uncalled & odds.keys():
        is_same_kind = words(each)[:1] == words(name)[:1] and not own[each].decorator_list
        odds[each] = max(min(odds[each] + 0.2, SAME) if odds[each] >= LIKELY else odds[each], LIKELY * is_same_kind)
        stored = (
            node for node in ast.walk(own[each]) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        )
        if role == "compute" and field in {node.attr for node in stored}:
            odds[each] = CERTAIN if code.decorator(own[each], "depends") or "compute" in each else POSSIBLE
    yield from respellings(site, name, odds)


@mends("method-unknown", r"No parent of this class has a method '(\w+)'")
def super_of_another_name(site: Site, name: str) -> Iterator[Repair]:
    if site.method and site.method.name != name:
        yield respelling(site, name, site.method.name, max(likeness(name, site.method.name), POSSIBLE))


@mends("model-unknown", r"There is no model '([^']+)'")
def unknown_model(site: Site, name: str) -> Iterator[Repair]:
    models, filler = site.subject.scope.models, ["res", "ir", site.subject.name]
    odds = {each: likeness(name, each, filler) for each in shortlist(name, models)}
    if (new := REPLACED.get(name) or RENAMED_MODELS.get(name)) and new in site.subject.index.models:
        odds[new] = CERTAIN if name in REPLACED else LIKELY
    yield from respellings(site, name, odds)


@mends("choice-unknown", r"^'([^']+)', in .*, is no choice of ([\w.]+)\.(\w+)\.")
def unknown_choice(site: Site, value: str, owner: str, name: str) -> Iterator[Repair]:
    model = site.subject.scope.models.get(owner)
    choices = model.fields[name].selection or {} if model and name in model.fields else {}
    odds = {
        str(key): max(likeness(value, str(key)), SAME * (words(value) == words(label)), POSSIBLE)
        for key, label in choices.items()
    }
    if name == "license":
        odds = {key: SAME * (re.sub(r"\W|V|\.0", "", value.upper()) == key.replace("-", "")) for key in odds}
    yield from respellings(site, value, odds)


@mends("id-unknown id-wrong-model", r"(?:no record with the XML id|links to [\w.]+, but) (\w+\.[\w.-]*\w)")
def unknown_id(site: Site, xml_id: str) -> Iterator[Repair]:
    own, ids = site.subject.name, site.subject.scope.xml_ids
    addon, _, local = xml_id.partition(".")
    written = xml_id if site.respell(xml_id, "") else local
    kind = _expected_model(site, xml_id)
    here = site.record.id if site.record else ""
    fitting = [each for each, model in ids.items() if model.startswith(kind) and each not in (xml_id, here)]
    odds = {}
    for each in shortlist(xml_id, (each for each in fitting if each.startswith((f"{addon}.", f"{own}.")))):
        theirs, _, name = each.partition(".")
        odds[each] = likeness(local, name, [*ID_FILLER, own]) - (0 if theirs == addon or written == local else 0.2)
        if (
            theirs == own
            and kind not in ("", "res.groups")
            and site.subject.mentions[name] == 1
            and odds[each] >= LIKELY
        ):
            odds[each] = max(odds[each], SURE)
        if ids[each] == "res.groups" and odds[each] < SURE:
            odds[each] = min(odds[each], POSSIBLE)
    for each in (each for each in fitting if each.partition(".")[2] == local):
        # Many addons have a `group_user`, and the wrong one gives rights to the wrong people.
        is_clear = (
            each.startswith(f"{own}.") or ids[each] != "res.groups" or likeness(addon, each.partition(".")[0]) >= SURE
        )
        odds[each] = SAME if is_clear else POSSIBLE
    models = site.subject.scope.model_ids
    # Each addon that extends a model has an id for it, and they all mean the same.
    distinct = {
        models.get(each, each): each
        for each in sorted(odds, key=lambda each: (odds[each], each.startswith(("base.", f"{own}."))))
    }
    short = {each: each.removeprefix(f"{own}.") if written == local else each for each in distinct.values()}
    yield from respellings(site, written, {short[each]: odds[each] for each in short})


def _expected_model(site: Site, xml_id: str) -> str:
    record, models = site.record, site.subject.scope.models
    for name, value in record.values.items() if record and record.model in models else ():
        if record and xml_id in value.refs and (field := models[record.model].fields.get(name)):
            return "ir.actions." if name == "action" or field.comodel.startswith("ir.actions.") else field.comodel
    return "ir.actions." if re.search(r"%\(|_for_xml_id", site.text.line(site.line)) else ""


@mends("id-unknown template-unknown", r"^(?:'(\w+)' lacks its module|There is no template (\w+)\. Write it with)")
def without_module(site: Site, *written: str | None) -> Iterator[Repair]:
    name = next(filter(None, written))
    yield respelling(site, name, f"{site.subject.name}.{name}", CERTAIN)


@mends("template-unknown", r"There is no template (\w+)\.(\w+)")
def unknown_template(site: Site, addon: str, local: str) -> Iterator[Repair]:
    own = site.subject.name
    templates = [key for key, view in site.subject.scope.views.items() if view.type == "qweb" and view.primary]
    near = [key for key in templates if key.startswith((f"{addon}.", f"{own}.")) or key.endswith(f".{local}")]
    odds = {key: likeness(local, key.partition(".")[2], ["report", "template", own]) for key in near}
    yield from respellings(site, f"{addon}.{local}", odds)


@mends("sequence-unknown", r"No sequence has the code '([^']+)'")
def unknown_sequence(site: Site, name: str) -> Iterator[Repair]:
    codes = [each.text("code") for each in site.records if each.model == "ir.sequence"]
    unused = [
        each
        for each in codes
        if not any(
            f"next_by_code({quote}{each}{quote}".encode() in site.subject.sources.text(file).content
            for file in site.subject.addon.code["files"]
            for quote in "'\""
        )
    ]
    yield from respellings(
        site, name, {each: max(likeness(name, each, ["sequence"]), SURE * (unused == [each])) for each in codes}
    )


@mends(
    "view-mode view-type style-name js-import attribute-unknown route-invalid",
    r"(?:no '?|defines |^<)([$\w-]+)['>.].* Did you mean '([$\w-]+)'",
)
def as_hinted(site: Site, written: str, hinted: str) -> Iterator[Repair]:
    if site.finding.rule == "view-type":
        for node in (each for each in site.elements if each.tag == written):
            yield Repair(
                f"Write {hinted} for {written}",
                likeness(written, hinted),
                [site.markup.rename_tag(node, hinted)],
                hinted,
            )
    else:
        yield respelling(site, written, hinted, max(likeness(written, hinted), POSSIBLE))


@mends("label-target", r"is for '(\w+)'")
def label(site: Site, name: str) -> Iterator[Repair]:
    for node in site.elements[-1:]:
        yield from nearest(
            site, name, (each.get("name", "") for each in next(node.iterancestors("form"), node).iter("field"))
        )
