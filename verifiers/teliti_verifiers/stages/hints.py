"""Hints that name the fix: Odoo 19's spelling, or the nearest name that exists."""

from collections.abc import Collection, Iterable

# Odoo's source does not say what a name used to be, so these are typed.
REPLACED = {
    "tree": "list",
    "groups_id": "group_ids",
    "users": "user_ids",
    "category_id": "privilege_id",
    "tax_id": "tax_ids",
    "taxes_id": "tax_ids",
    "product_uom": "product_uom_id",
    "mobile": "phone",
    "detailed_type": "type",
    "quantity_done": "quantity",
    "move_ids_without_package": "move_ids",
    "report_template": "report_template_ids",
    "hr.contract": "hr.version",
    "mail.channel": "discuss.channel",
    "stock.quant.package": "stock.package",
    "hr_contract": "hr",
    "web_editor": "html_editor",
    "Warning": "UserError",
    "SavepointCase": "TransactionCase",
    "String": "Char",
}
CHANGED = {
    "groups_id": "Odoo 19 calls it 'group_ids'. A user's implied groups are only in 'all_group_ids'.",
    "users": "Odoo 19 calls it 'user_ids'. Those in a group by implication are only in 'all_user_ids'.",
    "category_id": "Use 'privilege_id'. It links to a res.groups.privilege, which has the category.",
}
# Where writing the new field means just what writing the old one did, by model.
# The empty name stands for any of Odoo's models.
RENAMED = {
    "": ("groups_id",),
    "res.groups": ("users",),
    "sale.order.line": ("tax_id", "product_uom"),
    "purchase.order.line": ("taxes_id", "product_uom"),
}
REMOVED = {
    "multi": "Remove the decorator: every method takes a recordset.",
    "one": "Remove the decorator, and loop over self.",
    "returns": "Remove the decorator.",
    "numbercall": "Remove it: a cron runs for as long as it is active.",
    "doall": "Remove it.",
    "active_id": "Use `id`, or context.get('active_id').",
    "user_has_groups": "Use self.env.user.has_groups().",
    "name_get": "Use display_name, and compute it in _compute_display_name.",
    "get_module_resource": "Use odoo.tools.file_path.",
    "NewId": "Use odoo.api.NewId.",
}


def is_mistaken(name: str, current: Collection[str]) -> bool:
    """Whether it is an old name, or a slip of the finger away from one that exists."""
    return name in REMOVED or REPLACED.get(name, "") in current or bool(_closest(name, current, 88))


def nearest(name: str, names: Iterable[str], otherwise: str = "") -> str:
    known = set(names)
    if REPLACED.get(name) in known:
        return CHANGED.get(name, f"Odoo 19 calls it {REPLACED[name]!r}.")
    if name in REMOVED:
        return REMOVED[name]
    close = _closest(name, sorted(known - {name}), 68)
    return f"Did you mean {close!r}?" if close else otherwise


def _closest(name: str, names: Collection[str], percent: int) -> str:
    from rapidfuzz import fuzz, process  # A module with no fault needs no hint.

    found = process.extractOne(name[:200], list(names), scorer=fuzz.ratio, score_cutoff=percent)
    return found[0] if found else ""


def depend_on(addon: str) -> str:
    return f"Add {addon!r} to depends in __manifest__.py."
