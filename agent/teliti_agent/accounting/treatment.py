"""How PPN stands to a request's prices: on top, inside or absent, and at which rate."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import cast

from teliti_agent.accounting import prompts
from teliti_agent.accounting.amounts import Number, figure
from teliti_agent.accounting.dates import spell_date
from teliti_agent.accounting.doubts import SURE, go_on, sure_of
from teliti_agent.accounting.marks import POSSIBLE, Marks
from teliti_agent.accounting.records import Line, Treatment
from teliti_verifiers.ledger.rates import rate_on

LABELS = {
    "excluded": ("PPN comes on top", "Belum termasuk PPN"),
    "included": ("PPN is included", "Sudah termasuk PPN"),
    "none": ("No PPN", "Tanpa PPN"),
}
CUES = ("incl", "inclline", "excl", "notax", "notaxline")
# How much likelier it is that a price includes PPN, when taking PPN out of it leaves round thousands.
ROUND_BASE = 10


def names_a_treatment(marks: Marks) -> bool:
    return marks.cue(*CUES, "lux") > 1 - SURE


def treat(
    marks: Marks, lines: Sequence[Line], rates: Sequence[Number], day: date, *, booking: bool, keeping: bool = False
) -> list[Line]:
    """The same lines, each with its treatment. With `keeping`, what the request does not speak of stays as it is."""
    luxury = _is_luxury(marks, len(lines)) or (keeping and _stays_luxury(marks, lines))
    stated = {reading for number in rates for reading in number.readings}
    unspoken = marks.cue(*CUES) <= 1 - SURE
    if (keeping and unspoken and stated != {0} and all(line.ppn != "none" for line in lines)) or (
        keeping and not stated and {line.ppn for line in lines} == {_likeliest(marks)}
    ):
        treatments = [line.ppn for line in lines]
    elif len(lines) > 1 and _is_mixed(marks):
        treatments = [_ask(marks, f"{at}. {line.description}".strip()) for at, line in enumerate(lines, 1)]
    elif keeping and not booking and marks.cue("notax") > 0.5:
        treatments = [_ask(marks, "")] * len(lines)
    else:
        treatments = [_treatment(marks, lines, day, booking) if stated != {0} else "none"] * len(lines)
    if set(treatments) != {"none"}:
        _check_rate(marks, stated, day, luxury)
    return [
        line.model_copy(update={"ppn": treatment, "luxury": luxury and treatment != "none"})
        for line, treatment in zip(lines, treatments, strict=True)
    ]


def _likeliest(marks: Marks) -> str:
    tags = {"included": "incl", "excluded": "excl", "none": "notax"}
    return max(tags, key=lambda treatment: marks.cue(tags[treatment]))


def _stays_luxury(marks: Marks, lines: Sequence[Line]) -> bool:
    question = "Is it still luxury goods?", "Apakah masih barang mewah?"
    return any(line.luxury for line in lines) and marks.judge.confirm(*question)


def _is_mixed(marks: Marks) -> bool:
    kinds = [marks.cue(tag) > 0.5 for tag in ("incl", "excl", "notax")]
    return marks.cue("inclline", "notaxline") > POSSIBLE or sum(kinds) > 1


def _treatment(marks: Marks, lines: Sequence[Line], day: date, booking: bool) -> Treatment:
    inside, absent, added = marks.cue("incl", "inclline"), marks.cue("notax", "notaxline"), marks.cue("excl")
    if not booking:
        # Who asks for the PPN on "a price without PPN" wants it added.
        absent, added = 0, max(absent, added)
    odds = {
        "excluded": (1 - inside) * (1 - absent),
        "included": inside * (1 - absent) * (1 - added),
        "none": absent * (1 - inside) * (1 - added),
    }
    odds["contradictory"] = max(0, 1 - sum(odds.values()))
    if all(line.price * 100 % (1000 * (100 + rate_on(day).effective)) == 0 for line in lines):
        odds["included"] *= ROUND_BASE
    prompt = prompts.treatment(marks.cue_words(*CUES))
    choice = sure_of(marks.judge, odds, prompt, prompts.TREATMENT_WORDS)
    treatment = cast(Treatment, choice) if choice in LABELS else _ask(marks, "")
    marks.assume(
        *{
            "excluded": ("The price excludes PPN.", "Harga belum termasuk PPN."),
            "included": ("The price includes PPN.", "Harga sudah termasuk PPN."),
            "none": ("No PPN is charged.", "Tidak dikenai PPN."),
        }[treatment]
    )
    return treatment


def _ask(marks: Marks, line: str) -> Treatment:
    about = f" ({line})" if line else ""
    options = {treatment: marks.judge.say(*label) for treatment, label in LABELS.items()}
    question = f"Does the price include PPN{about}?", f"Apakah harganya sudah termasuk PPN{about}?"
    return cast(Treatment, marks.judge.choose(*question, options))


def _is_luxury(marks: Marks, lines: int) -> bool:
    odds = marks.cue("lux")
    luxury = (odds >= SURE and lines == 1) or (
        odds > 1 - SURE
        and marks.judge.confirm(
            "Is all of it luxury goods, liable to PPnBM?", "Apakah semuanya barang mewah yang dikenai PPnBM?"
        )
    )
    if luxury:
        marks.assume(
            "Luxury goods, as you declared. PPnBM is not included.",
            "Barang mewah, sesuai permintaan. PPnBM tidak dihitung.",
        )
    return luxury


def _check_rate(marks: Marks, stated: set[Decimal], day: date, luxury: bool) -> None:
    rate, language = rate_on(day, luxury=luxury).effective, marks.judge.language
    for other in sorted(stated - {rate}):
        if other == 12 and rate == 11:
            marks.assume(
                "“PPN 12%” is the ordinary rate, which comes to 11% of the price.",
                "“PPN 12%” adalah tarif umum, yang efektifnya 11% dari harga.",
            )
            continue
        wrote, due, spelt = figure(other, language), figure(rate, language), spell_date(day, language)
        go_on(
            marks.judge,
            f"You wrote {wrote}%, but on {spelt} PPN is {due}% of the price. Use {due}%?",
            f"Anda menulis {wrote}%, tetapi pada {spelt} PPN adalah {due}% dari harga. Pakai {due}%?",
        )
