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
        for what, source in _behaviour(model, language):
            console.print(Text.assemble(printable(what), (printable(f"  “{source}”" * bool(source)), "cyan")))
        for note in notes(model, language):
            console.print(Text(note, "yellow"))
        console.print()
    if access := spec.access:
        rights = (
            ", ".join(access.user_may or "-") + say(language, " (own records)", " (data sendiri)") * access.own_only
        )
        everything = say(language, "everything", "semua")
        console.print(Text(printable(f"{access.user}: {rights}; {access.manager}: {everything}\n")))
    if spec.translations:
        console.print(Text(printable("id.po: " + "; ".join(map(" = ".join, spec.translations.items())) + "\n")))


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


def _behaviour(model: ModelSpec, language: Language) -> Iterator[tuple[str, str]]:
    """Each rule and button, with the words that it came from."""
    for rule in model.rules:
        what = rule.check or f"unique({', '.join(rule.together)})"
        if rule.overlap:
            what = f"no_overlap({', '.join((rule.overlap.start, rule.overlap.end, *rule.overlap.per))})"
        yield f"{say(language, 'Rule', 'Aturan')}: {what}", rule.source
    for button in model.workflow.buttons if model.workflow else ():
        who = say(language, " (managers)", " (manajer)") * button.managers_only
        yield (
            f"{say(language, 'Button', 'Tombol')} {button.label}: {' / '.join(button.sources)} → {button.target}{who}",
            "",
        )
    if model.workflow and model.workflow.locked:
        yield f"{say(language, 'Locked', 'Terkunci')}: {', '.join(model.workflow.locked)}", ""
    features = {"chatter": model.chatter, "PDF": model.report, "multi-company": model.multi_company}
    if wanted := [name for name in features if features[name]]:
        yield f"{say(language, 'With', 'Dengan')}: {', '.join(wanted)}", ""


def _details(field: FieldSpec, language: Language) -> Iterator[str]:
    if field.required:
        yield say(language, "required", "wajib")
    if field.unique:
        yield say(language, "unique", "unik")
    if field.choices:
        yield " / ".join(choice.label for choice in field.choices)
    if field.comodel:
        yield f"→ {field.comodel}"
    if field.formula:
        yield f"= {field.formula}"
    if field.method:
        yield say(language, "by the model: ", "oleh model: ") + field.method.body
    if numbering := field.numbering:
        yield f"{numbering.prefix}{1:0{numbering.digits}}{numbering.suffix}"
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
