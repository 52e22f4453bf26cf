"""Requests against books that only note the calls. What the tools then store is tested on Odoo, in the addon."""

from contextlib import nullcontext
from datetime import date
from decimal import Decimal
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from teliti_agent.accounting import job as jobs
from teliti_agent.accounting import ppn, recall
from teliti_agent.accounting.books import Message, Request
from teliti_agent.accounting.calculator import calculate
from teliti_agent.accounting.names import match_partner
from teliti_agent.accounting.plans import PLANS, plan_request
from teliti_agent.accounting.records import Document, EntryLine, Line, Match, Matches
from teliti_agent.accounting.subjects import subjects
from teliti_agent.controller import Budget, Controller
from teliti_agent.judge import Judge
from teliti_agent.language import detect
from teliti_agent.memory.markup import parse_example
from teliti_agent.memory.tagger import Tagging
from teliti_agent.memory.words import Words
from teliti_agent.questions import NeedsAnswer
from teliti_agent.tools import toolbox
from teliti_verifiers.ledger.outcome import Check

TODAY = date(2026, 6, 15)
PARTNERS = {1: "PT Angsa", 2: "PT Bangau Laut", 3: "PT Bangau Darat", 4: "CV Camar"}


def document(id, kind="invoice", partner="PT Angsa", base=1000, tax=110, state="draft", day=TODAY):
    return Document(
        **{"id": id, "kind": kind, "label": f"D{id}", "state": state, "partner": partner, "date": day, "lines": ()},
        partner_id=next((key for key, name in PARTNERS.items() if name == partner), None),
        **{"reference": "", "currency": "IDR", "company_currency": "IDR"},
        **{"base": base, "ppn": tax, "total": base + tax},
    )


class PaperBooks:
    rules = ()

    def __init__(self, documents=(), partners=PARTNERS):
        self.documents, self.partners = {each.id: each for each in documents}, partners
        self.created, self.posted, self.next_id = [], [], 99
        finding = [self.find_partner, self.find_account, self.find_documents, self.show_document]
        writing = [self.create_invoice, self.create_bill, self.create_entry, self.revise_draft, self.post_document]
        self.tools = toolbox([calculate, self.calculate_ppn, *finding, *writing])

    def calculate_ppn(self, lines: list[Line], date: date | None = None):
        return ppn.calculate_ppn(lines, date or TODAY)

    def find_partner(self, name: str):
        ranking = match_partner(name, self.partners)
        matches = {key: Match(id=key, name=text, label=text) for key, text in self.partners.items()}
        return Matches(sure=matches.get(ranking.sure), candidates=[matches[key] for key in ranking.candidates])

    def find_account(self, name: str):
        return Matches(sure=Match(id=1, name=name, label=name, code=name))

    def find_documents(self, partner_id: int | None = None, reference: str | None = None, state: str | None = None):
        return [
            each
            for each in self.documents.values()
            if self.partners.get(partner_id) in (None, each.partner)
            and reference in (None, each.label)
            and state in (None, each.state)
        ]

    def show_document(self, document_id: int):
        return self.documents[document_id]

    def create_invoice(
        self,
        partner_id: int,
        lines: list[Line],
        date: date | None = None,
        due_date: date | None = None,
        reference: str = "",
        currency: str | None = None,
        exchange_rate: Decimal | None = None,
        ppn_adjustment: Decimal = Decimal(0),
    ):
        return self._create("invoice", **{name: value for name, value in locals().items() if name != "self"})

    def create_bill(
        self,
        partner_id: int,
        lines: list[Line],
        date: date | None = None,
        due_date: date | None = None,
        reference: str = "",
        currency: str | None = None,
        exchange_rate: Decimal | None = None,
    ):
        return self._create("bill", **{name: value for name, value in locals().items() if name != "self"})

    def create_entry(self, lines: list[EntryLine], date: date | None = None, memo: str = ""):
        legs = [(line.account, line.debit, line.credit) for line in lines]
        self.created.append(SimpleNamespace(kind="entry", legs=legs, date=date, memo=memo))
        return self.documents.setdefault(99, document(99, "entry"))

    def revise_draft(
        self,
        document_id: int,
        partner_id: int,
        lines: list[Line],
        date: date | None = None,
        due_date: date | None = None,
        reference: str = "",
        currency: str | None = None,
        exchange_rate: Decimal | None = None,
    ):
        figures, kind = self.calculate_ppn(lines, date), self.documents[document_id].kind
        self.documents[document_id] = document(document_id, kind, self.partners[partner_id], figures.base, figures.ppn)
        return self.documents[document_id]

    def post_document(self, document_id: int):
        self.posted.append(document_id)
        return self.documents[document_id].model_copy(update={"state": "posted"})

    def _create(self, kind, **given):
        figures, partner = self.calculate_ppn(given["lines"], given["date"]), self.partners[given["partner_id"]]
        self.created.append(SimpleNamespace(kind=kind, partner=partner, **given, base=figures.base, ppn=figures.ppn))
        made = self.documents[self.next_id] = document(self.next_id, kind, partner, figures.base, figures.ppn)
        self.next_id += 1
        return made

    def attempt(self):
        return nullcontext()

    def verify(self):
        return [Check("request", "passed")]

    def recalled(self):
        return []

    def fingerprint(self):
        return repr(self.created)


class Marked:
    """Stands in for a trained tagger. `doubts` gives other odds for the words of a mark, or for the intent."""

    def __init__(self, example, doubts):
        self.names, self.words = recall.load_tagger().members[0].names, Words.split(example.text)
        self.tags = np.zeros((len(self.words.bounds), 1 + 2 * len(self.names["tag"])))
        for mark in example.marks:
            inside = [i for i, (start, end) in enumerate(self.words.bounds) if start < mark.end and end > mark.start]
            for tag, odds in doubts.get(example.text[mark.start : mark.end], {mark.tag: 1}).items():
                for word in inside:
                    self.tags[word, 1 + 2 * self.names["tag"].index(tag) + (word != inside[0])] = odds
        self.tags[:, 0] = np.maximum(0, 1 - self.tags.sum(axis=1))
        intents = doubts.get("@", {example.intent: 1})
        self.intents = np.array([intents.get(name, 0) for name in self.names["intent"]])

    def tag(self, text):
        return Tagging(self.words, [self], [self.tags])

    def marks(self, states):
        return self.tags

    def head(self, name, states):
        return self.intents


def carry_out(text, *answers, books=None, model=None, today=TODAY, **place):
    waiting, asked, books = list(answers), [], books or PaperBooks()

    def ask(question):
        asked.append(question)
        if not waiting:
            raise NeedsAnswer(question)
        return waiting.pop(0)

    planner = partial(plan_request, planners=PLANS)
    job = jobs.RequestJob(Request(text, today, **place), books, Judge(model, ask, detect(text)), planner)
    result = Controller(job, lambda step: None, Budget(steps=500)).run()
    return SimpleNamespace(state=result.state, reply=job.reply(result), asked=asked, books=books, result=result)


@pytest.fixture
def ask(monkeypatch):
    """Carry out a request. One in the bank's format skips the trained tagger, and so tests all that follows it."""

    def ask(text, *answers, doubts=None, documents=(), **settings):
        with monkeypatch.context() as patch:
            if text.startswith("@"):
                example = parse_example(text)
                text, tagger = example.text, Marked(example, doubts or {})
                patch.setattr(jobs, "load_tagger", lambda: tagger)
            settings.setdefault("books", PaperBooks([document(**each) for each in documents]))
            return carry_out(text, *answers, **settings)

    ask.books = PaperBooks
    return ask


@pytest.fixture
def talk(ask):
    """Carry out one request after another, in one conversation on the same books."""
    history = []

    def talk(text, *answers):
        last = next((each.document.id for each in subjects(history) if each.document), None)
        done = ask(text, *answers, books=talk.books, history=tuple(history), last_document_id=last)
        said, reply = parse_example(text).text, done.reply
        history.insert(0, Message(len(history) + 1, said, reply.text, done.state, reply.topic, reply.result))
        return done

    talk.books = PaperBooks()
    talk.books.next_id = 1
    return talk
