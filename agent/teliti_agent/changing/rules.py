"""Changes that would not do what they say, or would leave a record that nobody can save."""

from collections.abc import Sequence

from teliti_agent.changing.changes import Change
from teliti_agent.changing.editing.declarations import is_unique
from teliti_agent.changing.outline import Outline
from teliti_agent.coding.naming import plain
from teliti_agent.judge import Judge
from teliti_agent.rules import Refusal

_OF_VALUES = ("required", "unique", "default", "editable")
_WITHOUT_COLUMN = ("one2many", "many2many", "binary", "boolean")


def allow(change: Change, outline: Outline, judge: Judge) -> None:
    """Before one change. Raises `Refusal`."""
    if change.kind != "add" and (reason := _obstacle(change, outline)):
        label = outline.field(change.model, change.field).label
        raise Refusal(
            judge.say(f"“{label}” {reason[0]}. Nothing was changed.", f"“{label}” {reason[1]}. Tidak ada yang diubah.")
        )


def leave_usable(changes: Sequence[Change], outline: Outline, judge: Judge) -> None:
    """After all of them, since a later one may give what an earlier one needs. Raises `Refusal`."""
    for change in changes:
        field = outline.field(change.model, change.field)
        is_filled = field.args.keys() & {"default", "compute", "related"}
        forms = outline.screens(change.model, "form")[:1]
        is_out_of_reach = field.args.get("readonly") or any(not form.showing(field.name) for form in forms)
        matters = change.kind in ("required", "readonly", "default") or (change.kind, change.view) == ("hide", "form")
        if matters and field.required and is_out_of_reach and not is_filled:
            raise Refusal(
                judge.say(
                    f"“{field.label}” would be required, yet nobody could fill it in on the form. Give it a default.",
                    f"“{field.label}” akan wajib, padahal tidak bisa diisi di form. Beri juga nilai defaultnya.",
                )
            )
        is_constant = isinstance(field.args.get("default"), str | int | float) and field.args["default"] is not False
        if (
            change.kind in ("add", "unique", "default")
            and is_constant
            and has_unique(outline, change.model, field.name)
        ):
            raise Refusal(
                judge.say(
                    f"“{field.label}” cannot be unique and have a default, which every record would share.",
                    f"“{field.label}” tidak bisa unik sekaligus punya default, karena semua data akan bernilai sama.",
                )
            )


def has_unique(outline: Outline, model: str, name: str) -> bool:
    layers = outline.scope.models[model].layers
    return any(is_unique(sql, name) for _, declared in layers for sql in declared["constraints"].values())


def _obstacle(change: Change, outline: Outline) -> tuple[str, str] | None:
    field, kind = outline.field(change.model, change.field), change.kind
    is_derived = (field.args.get("compute") or field.args.get("related")) and field.args.get("readonly") is not False
    if not change.view and (field.args.get("inherited") or "**" in field.args):
        return (
            "is declared elsewhere, or in a way that I cannot read",
            "dideklarasikan di tempat lain, atau tidak terbaca",
        )
    if kind in _OF_VALUES and (is_derived or not field.stored):
        return "is computed, and nobody types it in", "dihitung otomatis, bukan diisi pengguna"
    if (kind == "unique" and field.type in _WITHOUT_COLUMN) or (
        kind == "required" and field.type in ("boolean", "one2many")
    ):
        return (
            f"is of type {field.type}, which cannot be {kind}",
            f"bertipe {field.type}, jadi tidak bisa diberi aturan itu",
        )
    if kind == "repeatable" and not has_unique(outline, change.model, change.field):
        return "has no unique constraint of its own", "tidak punya constraint unik sendiri"
    if change.choice and (field.selection is None or field.args.get("related")):
        return "has no list of choices of its own", "tidak punya daftar pilihan sendiri"
    if choice := change.choice:
        # A choice may be given its own label in other capitals, but never that of another.
        others = [text for key, text in (field.selection or {}).items() if key != choice.key or text == choice.label]
        if plain(choice.label) in map(plain, others):
            return f"has the choice “{choice.label}” already", f"sudah punya pilihan “{choice.label}”"
    if change.view == "search" and kind == "show" and not field.searchable:
        return (
            "is computed and not stored, so it cannot be searched",
            "dihitung dan tidak disimpan, jadi tidak bisa dicari",
        )
    screens = outline.screens(change.model, change.view) if change.view else []
    if kind == "move" and not any(screen.showing(change.field) for screen in screens):
        return f"is not in the {change.view} view", f"tidak ada di tampilan {change.view}"
    if kind == "hide" and not screens:
        return f"is in no {change.view} view that is written down", f"tidak ada di tampilan {change.view} yang tertulis"
    if not change.choice and change.field in (change.place.after, change.place.before):
        return "cannot be placed by itself", "tidak bisa diletakkan di samping dirinya sendiri"
    return None
