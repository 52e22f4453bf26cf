"""How requests find an administrator's skills, and what the model fills in and writes for them."""

import datetime
import tomllib
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from teliti_agent.accounting.books import Message, Request
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.recall import load_tagger
from teliti_agent.accounting.records import Document, Match, Matches
from teliti_agent.accounting.reports import Span
from teliti_agent.judge import Judge
from teliti_agent.language import detect
from teliti_agent.llm.choice import open_model
from teliti_agent.llm.interface import LanguageModel
from teliti_agent.questions import Ask, NeedsAnswer, Question, nobody
from teliti_agent.rules import Refusal
from teliti_agent.skills import calling, writing
from teliti_agent.skills.facts import Particulars
from teliti_agent.skills.routing import route
from teliti_agent.skills.skill import Skill
from teliti_agent.tools import Call, Tool

CASES = Path(__file__).parents[2] / "fixtures/cases/skills.toml"
TODAY = datetime.date(2026, 6, 15)
ANSWERS = {
    "en": "PPN is Rp1.100.000 on a price of Rp10.000.000, for a total of Rp11.100.000.",
    "id": "PPN-nya Rp1.100.000 dari harga Rp10.000.000, sehingga totalnya Rp11.100.000.",
}
TEXTS = (
    "draft a payment reminder for this invoice",
    "write a short cover note for this invoice",
    "explain that answer",
    "buatkan email pengingat pembayaran untuk invoice ini",
    "tulis surat pengantar untuk invoice ini",
    "tolong jelaskan jawaban tadi",
)
CALLS = {
    "rekap ppn Januari 2026": Call("recap", {"period": "Januari 2026"}),
    "VAT recap for last month": Call("recap", {"period": "last month"}),
    "ulangi invoice terakhir CV Camar": Call("repeat_invoice", {"partner_id": 1}),
    "repeat the latest invoice of CV Camar": Call("repeat_invoice", {"partner_id": 1}),
    "catat deposit 2,5 juta dari CV Camar": Call("deposit", {"partner_id": 1, "amount": 2_500_000}),
    "CV Camar paid a deposit of 400k on 3 June": Call(
        "deposit", {"partner_id": 1, "amount": 400_000, "date": datetime.date(2026, 6, 3)}
    ),
}
model_option = click.option("--model", envvar="TELITI_MODEL", default="compact")


def _marks(text: str, model: LanguageModel | None, ask: Ask = nobody) -> Marks:
    return Marks(load_tagger().tag(text), Judge(model, ask, detect(text)))


@click.command()
@model_option
@click.option("--cases", type=click.Choice(["tuning", "unseen"]), default="unseen")
def skill_routes(model: str, cases: str) -> None:
    """Which skill each request comes to, among four with two examples each. `--model none` has memory alone."""
    stored, reader = tomllib.loads(CASES.read_text()), None if model == "none" else open_model(model)
    skills = [Skill(0, name, examples=tuple(examples)) for name, examples in stored["examples"].items()]
    outcomes: Counter[str] = Counter()
    for wanted, texts in stored[cases].items():
        for text in texts:
            try:
                match = route(skills, _marks(text, reader))
                outcome = "as usual" if not match else "taken" if match.skill.name == wanted else "TAKEN WRONGLY"
            except NeedsAnswer:
                outcome = "asked"
            outcomes[f"{'for a skill' if wanted else 'ordinary'}, {outcome}"] += 1
            print(f"{wanted:10}{outcome:14}{text}")
    print(*(f"{name}: {count}" for name, count in sorted(outcomes.items())), sep="\n")


def recap(period: Span) -> None:
    """Output, input and net PPN for each month of a period."""


def repeat_invoice(partner_id: int) -> None:
    """Make a new draft from the customer's latest posted invoice."""


def deposit(partner_id: int, amount: Decimal, date: datetime.date | None = None) -> None:
    """Record a customer's deposit."""


@click.command()
@model_option
def skill_calls(model: str) -> None:
    """The call that the model picks among three tools and fills in, for a user who names the tool if asked."""
    reader, tools, right = open_model(model), [Tool(each) for each in (recap, repeat_invoice, deposit)], 0
    for text, wanted in CALLS.items():
        asked: list[str] = []

        def ask(question: Question, tool: str = wanted.tool, asked: list[str] = asked) -> str:
            asked.append(question.text.splitlines()[0])
            answers = [each for each in question.options if each in ("yes", "ya") or each.startswith(tool)]
            return answers[0] if answers else nobody(question)

        made = None
        with suppress(NeedsAnswer, ValueError):
            plan = calling.call(Skill(0, "Own"), tools, (), _marks(text, reader, ask), Request(text, TODAY))
            made = next(plan)
            while made.tool == "find_partner":
                known = made.arguments["name"] == "CV Camar"
                made = plan.send(Matches(sure=Match(id=1, name="CV Camar", label="CV Camar") if known else None))
        right += made == wanted
        print(text, made, asked, sep="\n  ", flush=True)
    print(f"{right} of {len(CALLS)} right")


class _Page:
    text = ""

    def look(self, call: Call) -> Any:
        amounts = {"base": 10_000_000, "ppn": 1_100_000, "total": 11_100_000, "currency": "IDR", "lines": ()}
        heading = {"id": 1, "kind": "invoice", "label": "INV/2026/00042", "state": "posted", "partner": "PT Angsa"}
        return Document(**heading, **amounts, date=datetime.date(2026, 5, 4), reference="", company_currency="IDR")

    def particulars(self, document: Document) -> Particulars:
        return Particulars(document, document.label, "PT Jaya", datetime.date(2026, 6, 3), document.total, ("Jasa",))

    def show(self, text: str) -> None:
        self.text = text

    def has_time(self) -> bool:
        return True

    def log(self, kind: str, name: str, detail: str, *, passed: bool = True) -> None:
        print(f"[{name}] {detail}")


@click.command()
@model_option
def free_text(model: str) -> None:
    """Print what the model writes for six requests. Reading them is the measure."""
    reader, skill = open_model(model), Skill(0, "Writing", "Be brief and polite.", intents=("write",))
    for text in TEXTS:
        print(f"\n## {text}")
        page, earlier = _Page(), Message(1, "ppn 10 juta", ANSWERS[detect(text)], "done")
        request = Request(text, TODAY, document_id=1) if "invoice" in text else Request(text, TODAY, history=[earlier])
        try:
            writing.write(skill, page, _marks(text, reader), request)
            print(page.text, flush=True)
        except Refusal as refusal:
            print(refusal, flush=True)
