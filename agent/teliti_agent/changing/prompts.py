"""The narrow questions that the language model answers about a change."""

from collections.abc import Sequence

from teliti_agent.coding.prompts import NONE
from teliti_agent.llm.interface import Prompt

KIND_WORDS = {
    "add": "new",
    "required": "required",
    "optional": "optional",
    "unique": "unique",
    "repeatable": "duplicates",
    "readonly": "lock",
    "editable": "editable",
    "label": "label",
    "help": "help",
    "default": "default",
    "undefault": "default",
    "choice": "choice",
    "relabel": "label",
    "show": "show",
    "hide": "hide",
    "move": "move",
    "remove": "erase",
    "retype": "type",
    "other": NONE,
}
_KIND_EXAMPLES = (
    ("merek jangan sampai kosong", "required"),
    ("we also need to record the rack", "new"),
    ("merek tidak usah tampil", "hide"),
    ("people may skip the brand", "optional"),
    ("nomor rak tidak boleh kembar", "unique"),
    ("call the rack Shelf", "label"),
    ("merek tidak bisa diubah", "lock"),
    ("tambah opsi Biru di warna", "choice"),
    ("the brand belongs under the rack", "move"),
    ("merek dimunculkan di daftar", "show"),
    ("warna awalnya Merah", "default"),
    ("let people change the rack", "editable"),
    ("buang field merek", "erase"),
    ("rak boleh sama", "duplicates"),
    ("tooltip for rack: by the door", "help"),
    ("merek dijadikan angka", "type"),
    ("print it on Fridays", NONE),
)


def kind(clause: str) -> Prompt:
    options = tuple(dict.fromkeys(KIND_WORDS.values()))
    return Prompt(f"Say what the user wants done to a field: {', '.join(options)}.", _KIND_EXAMPLES, clause, options)


def earlier_field(past: str, clause: str, fields: Sequence[str]) -> Prompt:
    """`past` is the log and a compact diff, which stand in for the module's files."""
    examples = (
        (
            "Log:\n2. Add ship.flag (char)\n3. Add ship.draught (float)\nRequest: jadikan wajib\nFields: draught, flag",
            "draught",
        ),
        ("Log:\n2. Add cage.size (int)\n3. Make cage.keeper unique\nRequest: hide it\nFields: keeper, size", "keeper"),
    )
    instruction = f"The request follows up on the steps in the log. Say which field it means, or {NONE}."
    return Prompt(instruction, examples, f"{past}\nRequest: {clause}\nFields: {', '.join(fields)}", (*fields, NONE))
