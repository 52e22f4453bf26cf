"""The accounting tools. Another addon adds one by inheriting this model and marking a typed method with `@tool`."""

import datetime
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Literal

from odoo import models
from odoo.exceptions import UserError
from pydantic import Field

from teliti_agent.accounting import calculator
from teliti_agent.accounting.books import Books
from teliti_agent.accounting.records import MOST_LINES, Document, EntryLine, Kind, Line, Matches, Ppn, Text
from teliti_agent.language import Language
from teliti_agent.questions import Ask
from teliti_agent.rules import Rule
from teliti_agent.tools import Tool

from ..books import accounts, documents, duplicates, entries, invoices, partners, posting, pricing, revisions, tool
from ..books.declaration import declared_tools
from ..books.desk import Desk, at_work
from ..books.odoo_books import OdooBooks

Id = Annotated[int, Field(gt=0, lt=2**31)]
Lines = Annotated[list[Line], Field(min_length=1, max_length=MOST_LINES)]
EntryLines = Annotated[list[EntryLine], Field(min_length=2, max_length=MOST_LINES)]
Currency = Annotated[str | None, Field(pattern="^[A-Za-z]{3}$", description="An ISO code. Without it, the company's.")]
ExchangeRate = Annotated[Decimal | None, Field(gt=0, description="One unit of `currency`, in the company's currency.")]
Adjustment = Annotated[Decimal, Field(ge=-1, le=1, description="A rounding difference, added to PPN to keep a total.")]


class TelitiTools(models.AbstractModel):
    _name = "teliti.tools"
    _description = "Teliti Tools"

    def _books(self, run: models.Model, ask: Ask, language: Language, rules: Sequence[Rule]) -> Books:
        return OdooBooks(self.env, run, ask, language, rules)

    def _toolbox(self) -> Mapping[str, Tool]:
        """For listing. Only the tools of `_books` can be called."""
        return declared_tools(self)

    def _desk(self) -> Desk:
        """Within a tool: the run, its language, and the way to ask the user."""
        if desk := at_work.get():
            return desk
        raise UserError("Teliti's tools work only within a run. Use teliti.run.call_tool.")

    def _private_tools(self) -> set[str]:
        """Those that read what is the user's alone. Nobody else sees a run that called one."""
        return set()

    def _with_usual_account(self, move_type: str, partner: models.Model, lines: Sequence[Line]) -> Sequence[Line]:
        """Where lines that name no account may get one."""
        return lines

    @tool
    def calculate(self, expression: Text) -> Decimal:
        """Work out a sum of digits, "." for decimals, + - * / ( ) and %. As on a calculator, 200 + 10% is 220."""
        return calculator.calculate(expression, self._desk().language)

    @tool
    def calculate_ppn(self, lines: Lines, date: datetime.date | None = None, end_consumer: bool | None = None) -> Ppn:
        """Work out PPN at the rate of that date, or of today. It books nothing."""
        return pricing.calculate_ppn(self._desk(), lines, date, end_consumer)

    @tool
    def find_partner(self, name: Text) -> Matches:
        """Find a customer or vendor by the name that people use."""
        return partners.find_partner(self._desk(), name)

    @tool
    def find_account(self, name: Text) -> Matches:
        """Find an account by its code, or by its name in any installed language."""
        return accounts.find_account(self._desk(), name)

    @tool
    def find_documents(
        self,
        partner_id: Id | None = None,
        reference: Text | None = None,
        kind: Kind | None = None,
        state: Literal["draft", "posted"] | None = None,
        date: datetime.date | None = None,
    ) -> list[Document]:
        """List the newest 20 documents that fit, cancelled ones aside. `reference` is a number or a reference."""
        desk = self._desk()
        moves = documents.find_moves(desk, partner_id, reference, kind, state, date)
        return [documents.describe(desk, move) for move in moves]

    @tool
    def show_document(self, document_id: Id) -> Document:
        """Show a document with its journal entry, and check it. It changes nothing."""
        desk = self._desk()
        move = documents.move_by_id(desk, document_id)
        desk.work.shown.add(move.id)
        duplicates.note_duplicates(desk, move)
        return documents.describe(desk, move)

    @tool
    def create_invoice(
        self,
        partner_id: Id,
        lines: Lines,
        date: datetime.date | None = None,
        due_date: datetime.date | None = None,
        reference: Text = "",
        currency: Currency = None,
        exchange_rate: ExchangeRate = None,
        ppn_adjustment: Adjustment = Decimal(0),
    ) -> Document:
        """Create a draft customer invoice. An invoice is its own journal entry."""
        terms = (date, due_date, reference, currency, exchange_rate, ppn_adjustment)
        move = invoices.create_draft(self._desk(), "out_invoice", partner_id, lines, *terms)
        return documents.describe(self._desk(), move)

    @tool
    def create_bill(
        self,
        partner_id: Id,
        lines: Lines,
        date: datetime.date | None = None,
        due_date: datetime.date | None = None,
        reference: Text = "",
        currency: Currency = None,
        exchange_rate: ExchangeRate = None,
        ppn_adjustment: Adjustment = Decimal(0),
    ) -> Document:
        """Create a draft vendor bill. `reference` is the vendor's number for it."""
        terms = (date, due_date, reference, currency, exchange_rate, ppn_adjustment)
        move = invoices.create_draft(self._desk(), "in_invoice", partner_id, lines, *terms)
        return documents.describe(self._desk(), move)

    @tool
    def create_entry(self, lines: EntryLines, date: datetime.date | None = None, memo: Text = "") -> Document:
        """Create a draft journal entry. Its debits must equal its credits."""
        return documents.describe(self._desk(), entries.create_entry(self._desk(), lines, date, memo))

    @tool
    def revise_draft(
        self,
        document_id: Id,
        partner_id: Id,
        lines: Lines,
        date: datetime.date | None = None,
        due_date: datetime.date | None = None,
        reference: Text = "",
        currency: Currency = None,
        exchange_rate: ExchangeRate = None,
        ppn_adjustment: Adjustment = Decimal(0),
    ) -> Document:
        """Write anew, in full, a draft invoice or bill that Teliti made for you and that nobody has edited since."""
        draft = revisions.own_draft(self._desk(), document_id, "out_invoice", "in_invoice")
        terms = (date, due_date, reference, currency, exchange_rate, ppn_adjustment)
        move = invoices.create_draft(self._desk(), draft.move_type, partner_id, lines, *terms, replacing=draft)
        return documents.describe(self._desk(), move)

    @tool
    def revise_entry(
        self, document_id: Id, lines: EntryLines, date: datetime.date | None = None, memo: Text = ""
    ) -> Document:
        """Write anew, in full, a draft journal entry that Teliti made for you and that nobody has edited since."""
        draft = revisions.own_draft(self._desk(), document_id, "entry")
        return documents.describe(self._desk(), entries.create_entry(self._desk(), lines, date, memo, draft))

    @tool
    def post_document(self, document_id: Id) -> Document:
        """Post a draft. Above the approval limit it stays a draft, and an approver is asked."""
        posting.post(self._desk(), documents.move_by_id(self._desk(), document_id))
        return self.show_document(document_id)
