"""Create and read records of a model, two at a time, as a list or an import does."""

from functools import partial
from typing import Any

from . import screens
from .attempts import NOWHERE
from .visit import Visit

# Making one of these sets up far more than a record.
NOT_MADE = ("res.company", "res.users", "res.groups", "res.lang")


def create(visit: Visit, model: Any) -> None:
    if not model._auto or (not visit.defines(model) and (model._name in NOT_MADE or model._name.startswith("ir."))):
        return
    shown, required = _form_fields(visit, model)
    own = {name for name, field in model._fields.items() if visit.samples.is_own(field)}
    maker = model if model.has_access("create") else model.sudo()

    def make(names: set[str], count: int) -> None:
        made = maker.create([visit.samples.values(maker, names) for _ in range(count)])
        maker.env.flush_all()
        visit.samples.made.setdefault(model._name, made.ids)

    # A wizard is made one at a time.
    count = 1 if model._transient else 2
    full = visit.attempt(partial(make, (shown & own) | required or own, count), keep=True)
    bare = visit.attempt(partial(make, required, count), keep=bool(full))
    if full and bare and bare.blame == "refused" and count > 1:
        bare = visit.attempt(partial(make, required, 1), keep=True)
    failure = full if full and full.blame == "certain" else bare if bare and (full or bare.blame != "refused") else None
    # A crash is the module's fault if a user can fill in the form just so, and no made-up value has a part in it.
    by_hand = failure and shown and not model._transient and visit.attempt.is_in_module(failure)
    is_alike = not full or not failure or full.error["places"][:1] == failure.error["places"][:1]
    faults = ("certain", "crash") if by_hand and is_alike else ("certain",)
    visit.report(failure, f"creating {model._name}", [*visit.declared(model), NOWHERE][0], faults, model)


def _form_fields(visit: Visit, model: Any) -> tuple[set[str], set[str]]:
    """What a user can fill in to make a record, and what the form insists on. Nothing if only code makes them."""
    shown, required = set[str](), set[str]()

    def look() -> None:
        for view in visit.views.filtered(lambda view: view.model == model._name and view.type in ("form", "list")):
            if screens.can_create(model, arch := screens.arch_of(model, screens.primary(view).id, view.type)):
                nodes = [node for node in screens.field_nodes(arch) if node.get("readonly") not in ("1", "True")]
                shown.update(node.get("name") for node in nodes)
                required.update(node.get("name") for node in nodes if node.get("required"))

    visit.attempt(look)
    return shown, required


def read(visit: Visit, model: Any) -> None:
    names = [name for name, field in model._fields.items() if visit.samples.is_own(field)]
    is_empty = model._auto and model._name not in visit.samples.made and not model.sudo().search_count([], limit=1)
    if is_empty or not (names or visit.defines(model)):
        return

    def look(reader: Any) -> None:
        allowed = [name for name in names if reader._has_field_access(reader._fields[name], "read")]
        visit.records(reader).read([*allowed, "display_name"])

    failure = visit.attempt(partial(look, model))
    # Rights are a matter for the views, which may hide a field from this user.
    if failure and "AccessError" in failure.error["kinds"]:
        failure = visit.attempt(partial(look, model.sudo()))
    visit.report(failure, f"reading {model._name}", [*visit.declared(model), NOWHERE][0], ("certain",), model)
