"""What to do about the errors that Odoo raises most."""

import re

_HINTS = {
    r"SyntaxError|IndentationError|TabError": "Mend the syntax at this line.",
    r"ModuleNotFoundError": "Check the name. A library belongs in the manifest's `external_dependencies`.",
    r"ImportError|(?<!'bool' object )has no attribute": "Check that the name exists in Odoo 19.",
    r"NameError": "Import or define the name.",
    r"FileNotFoundError": "Create the file, or take it out of the manifest.",
    r"External ID not found|No matching record found": (
        "Define the id in a file that the manifest lists earlier, or add the module that defines it to `depends`."
    ),
    r"cannot be located in parent view": "Point the locator at a node that the parent view has in Odoo 19.",
    r"does not exist in registry|non-existing model|unknown comodel|Model not found": (
        "Import the model's file in __init__.py, or add the module that defines the model to `depends`."
    ),
    r"(?i)(invalid|unknown) field|field .* (does not exist|not found)": (
        "Use a field that this model has in Odoo 19, and check that the file that defines it is imported."
    ),
    r"declared in .* does not exist on": "Name a Many2one of the other model that points back to this one.",
    r"Type of related field": "Give the related field the type of the field that its path ends at.",
    r"unknown currency_field": "Add `currency_id = fields.Many2one('res.currency')` to the model.",
    r"AccessError": "Give the user's group this right in ir.model.access.csv, or hide the field with groups=.",
    r"failed to assign": "Give the field a value on every path through its compute method.",
    r"because it is not stored": "Give the field store=True, or a search method.",
    r"'bool' object|'bool' and|and 'bool'|not .bool.|bool found": "An empty field is False: test for that first.",
    r"^Sass": "Correct the SCSS. Until then every page shows a style error.",
    r"Expected singleton": "The method was given several records: loop over `self`.",
    r"NotNullViolation": "Give the required field a value or a default.",
    r"BlockedRequest|Network is unreachable|name resolution": "Tests have no network: mock the call.",
    r"Read-only file system": "Only the temporary folder and Odoo's data folder can be written.",
    r"SystemExit": "A module must not end the process: raise an exception.",
    r"ValidationError|Invalid view": "Odoo rejects this record: compare it with one of its kind in Odoo 19's addons.",
}


def hint_for(error: str) -> str:
    matches = (hint for pattern, hint in _HINTS.items() if re.search(pattern, error))
    return next(matches, "The error arises at this line, or in the part of Odoo that it calls.")
