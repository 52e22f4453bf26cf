"""Show a spec as a table: each field beside the words that it came from."""

from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from teliti_agent.cli.report import printable
from teliti_agent.coding.spec import FieldSpec, ModelSpec, ModuleSpec
from teliti_agent.language import Language, say


def show_spec(console: Console, spec: ModuleSpec, language: Language) -> None:
    for model in spec.models:
        what = say(language, "adds to", "menambah") if model.extends else say(language, "new model", "model baru")
        console.print(Text.assemble((spec.name, "bold"), printable(f": {what} {model.name} ({model.title})")))
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for heading in say(language, "Field,Type,Details,From the words", "Field,Tipe,Rincian,Dari kata").split(","):
            table.add_column(heading, overflow="fold")
        for field in model.fields:
            cells = field.name, field.type, ", ".join(_details(field, language)), field.source
            table.add_row(*(Text(printable(cell), style) for cell, style in zip(cells, _STYLES, strict=True)))
        console.print(table, soft_wrap=False)
        for note in notes(model, language):
            console.print(Text(note, "yellow"))
        console.print()


_STYLES = ("bold", "", "", "cyan")


def notes(model: ModelSpec, language: Language) -> Iterator[str]:
    """What the module will do that its user may not expect."""
    for field in model.fields:
        if model.extends and field.required and field.default is None:
            yield say(
                language,
                f"{field.name} is required on every {model.name}, also those that Odoo creates itself."
                " While older records leave it empty, only the form enforces that.",
                f"{field.name} wajib di semua {model.name}, juga yang dibuat sendiri oleh Odoo."
                " Selama data lama masih kosong, hanya form yang mewajibkannya.",
            )
        if field.required and field.type in ("int", "float", "money"):
            yield say(
                language, f"{field.name}: Odoo counts 0 as filled in.", f"{field.name}: Odoo menganggap 0 sudah terisi."
            )
    if model.document:
        yield say(
            language,
            "Invoices, bills and journal entries are one model, so all of them get these fields.",
            "Faktur, tagihan dan entri jurnal adalah satu model, jadi semuanya mendapat field ini.",
        )


def _details(field: FieldSpec, language: Language) -> Iterator[str]:
    if field.required:
        yield say(language, "required", "wajib")
    if field.unique:
        yield say(language, "unique", "unik")
    if field.choices:
        yield " / ".join(choice.label for choice in field.choices)
    if field.comodel:
        yield f"→ {field.comodel}"
    if field.default is not None:
        yield f"default {field.default}"
    places = {
        "tab": "tab",
        "new_tab": say(language, "new tab", "tab baru"),
        "section": say(language, "section", "bagian"),
        "new_section": say(language, "new section", "bagian baru"),
        "after": say(language, "after", "setelah"),
        "before": say(language, "before", "sebelum"),
    }
    yield from (f"{words} {getattr(field.place, key)}" for key, words in places.items() if getattr(field.place, key))
    yield from (kind for kind in ("list", "search") if getattr(field, f"in_{kind}"))
