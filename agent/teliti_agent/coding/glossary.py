"""The Indonesian for a module's English labels, from Odoo's own translations."""

from collections.abc import Sequence

from teliti_agent.coding import lookup
from teliti_agent.judge import Judge
from teliti_verifiers.index import Index

# Where two translate a text differently, the later one counts.
ADDONS = ("fleet", "maintenance", "event", "project", "hr", "stock", "purchase", "sale", "account", "product", "base")


def translate(labels: Sequence[str], index: Index, judge: Judge) -> dict[str, str]:
    """A label that Odoo lacks is put together from its words, the last first. The user is asked for the rest."""
    addons = (index.addons[name].path for name in ADDONS if name in index.addons)
    known = {text.casefold(): indonesian for addon in addons for text, indonesian in lookup.indonesian(addon).items()}

    def look_up(text: str) -> str | None:
        return known.get(text.casefold()) or known.get(text.casefold().removesuffix("s"))

    found = {}
    for label in labels:
        name, bracket, unit = label.partition(" (")
        parts = [look_up(word) for word in reversed(name.split())]
        composed = " ".join(filter(None, parts)) if len(parts) == 2 and all(parts) else None
        if name.startswith("Mark as ") and (state := look_up(name.removeprefix("Mark as "))):
            composed = f"Tandai {state}"
        if indonesian := look_up(name) or composed:
            found[label] = f"{indonesian}{bracket}{unit}"[:200]
    missing = [label for label in labels if label not in found]
    while missing:
        listed = "; ".join(missing)
        answers = judge.ask(
            f"What is the Indonesian for these? Keep the order and the semicolons: {listed}",
            f"Apa bahasa Indonesianya? Pertahankan urutan dan titik komanya: {listed}",
        ).split(";")
        if len(answers) == len(missing) and all(map(str.strip, answers)):
            return found | {label: answer.strip()[:200] for label, answer in zip(missing, answers, strict=True)}
    return found
