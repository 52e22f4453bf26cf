"""The narrow questions that the language model answers. Each offers `none`."""

from collections.abc import Sequence

from teliti_agent.llm.interface import Prompt

NONE = "none"

# The answers start with different tokens, so that one step of the model tells them apart.
TYPE_WORDS = {
    "char": "text",
    "text": "paragraph",
    "int": "count",
    "float": "measure",
    "money": "money",
    "bool": "checkbox",
    "date": "date",
    "datetime": "timestamp",
    "image": "image",
    "file": "file",
}
_TYPE_EXAMPLES = (
    ("nomor rangka", "text"),
    ("number of bunk beds", "count"),
    ("tgl panen", "date"),
    ("biaya servis", "money"),
    ("is waterproof", "checkbox"),
    ("uraian kerusakan", "paragraph"),
    ("tank depth (m)", "measure"),
    ("waktu sandar", "timestamp"),
    ("foto kemasan", "image"),
    ("jumlah kandang", "count"),
    ("warranty ends", "date"),
    ("sudah dikalibrasi", "checkbox"),
    ("signed contract PDF", "file"),
    ("fax number", "text"),
    ("luas lahan", "measure"),
    ("deposit", "money"),
    ("remarks", "paragraph"),
    ("nama kapal", "text"),
)


def field_type(words: str) -> Prompt:
    options = (*TYPE_WORDS.values(), NONE)
    instruction = f"The user names a field of a form, in Indonesian or English. Give its type: {', '.join(options)}."
    return Prompt(instruction, _TYPE_EXAMPLES, words, options)


def same_meaning(words: str, names: Sequence[str]) -> Prompt:
    examples = (
        ("Options: Weight; Delivery Date; Barcode\nWords: tanggal kirim", "Delivery Date"),
        ("Options: Country; Employee; Product\nWords: staff list", "Employee"),
        ("Options: Currency; Website; Language\nWords: shoe size", NONE),
        ("Options: Warehouse; Contact; Bank\nWords: data gudang", "Warehouse"),
        ("Options: Manager; Source Document; Notes\nWords: warna cat", NONE),
    )
    instruction = f"Answer with the option that means the same as the words, or with {NONE}."
    return Prompt(instruction, examples, f"Options: {'; '.join(names)}\nWords: {words}", (*names, NONE))


ROLE_WORDS = {"f": "field", "req": "required", "uniq": "unique", "x": "feature"}
_ROLE_EXAMPLES = (
    ("ada merek, daya, sama tahun rakit\nWords: tahun rakit", "field"),
    ("we keep losing the paper forms\nWords: paper forms", NONE),
    ("the tag must differ on every record\nWords: must differ on every record", "unique"),
    ("sisa dihitung dari kuota dikurangi terpakai\nWords: dihitung dari kuota dikurangi terpakai", "feature"),
    ("merek jangan sampai kosong\nWords: jangan sampai kosong", "required"),
    ("itu saja, terima kasih\nWords: terima kasih", NONE),
    ("also note who signed for it\nWords: who signed for it", "field"),
    ("the score has to stay between 1 and 10\nWords: has to stay between 1 and 10", "feature"),
    ("colour can be left blank\nWords: can be left blank", NONE),
)


def role(sentence: str, words: str) -> Prompt:
    instruction = (
        "The user quotes a request for a form, then some of its words. Say what the words ask for: a field to fill in,"
        " that a field is required, that a field is unique, a feature such as a formula, check, button or table,"
        f" or {NONE}."
    )
    return Prompt(instruction, _ROLE_EXAMPLES, f"{sentence}\nWords: {words}", (*ROLE_WORDS.values(), NONE))


OPERATOR_WORDS = {
    "add": "plus",
    "sub": "subtract",
    "mul": "times",
    "div": "divide",
    "gt": "greater",
    "ge": "minimum",
    "lt": "less",
    "le": "at most",
    "eq": "equal",
    "ne": "different",
}
_OPERATOR_EXAMPLES = (
    ("melampaui", "greater"),
    ("dipotong", "subtract"),
    ("up to", "at most"),
    ("earlier than", "less"),
    ("dibagi rata", "divide"),
    ("sekurang-kurangnya", "minimum"),
    ("on top of", "plus"),
    ("yesterday", NONE),
    ("dikalikan", "times"),
    ("beda dengan", "different"),
    ("exactly", "equal"),
)


def operator(words: str) -> Prompt:
    options = (*OPERATOR_WORDS.values(), NONE)
    instruction = f"The user gives an operator in Indonesian or English words. Name it: {', '.join(options)}."
    return Prompt(instruction, _OPERATOR_EXAMPLES, words, options)
