"""Trace a plan's amounts back to the user's own words. The ledger verifier traces what was stored to the plan."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from pydantic import TypeAdapter

from teliti_agent.accounting.amounts import find_numbers, money
from teliti_agent.accounting.books import Message
from teliti_agent.accounting.numerals import from_figures
from teliti_agent.accounting.records import EntryLine, Line
from teliti_agent.accounting.subjects import legs_of, lines_of
from teliti_agent.language import Language, say
from teliti_agent.tools import Call
from teliti_verifiers.ledger.outcome import LedgerFinding


def untraced(
    calls: Sequence[Call], said: Sequence[str], language: Language, earlier: Sequence[Message] = ()
) -> Iterator[LedgerFinding]:
    """`said` holds the request and each answer to a question, and `earlier` the messages that it refers to."""
    numbers = [number for text in said for number in find_numbers(text, language)]
    known = {Decimal(0), Decimal(1), *(abs(reading) for number in numbers for reading in number.readings)}
    known |= {r for n in numbers if len(n.scale) == 1 for r in from_figures(n.text.partition(n.scale)[0].strip())}
    known |= {amount for message in earlier for amount in _amounts_of(message)}
    for call in calls:
        strangers = []
        if call.tool in ("create_entry", "revise_entry"):
            legs = TypeAdapter(list[EntryLine]).validate_python(call.arguments["lines"])
            # One line may take what is left, which the balance check holds.
            strangers = [amount for leg in legs if (amount := leg.debit + leg.credit) not in known][1:]
        elif call.tool in ("create_invoice", "create_bill", "revise_draft"):
            lines = TypeAdapter(list[Line]).validate_python(call.arguments["lines"])
            amounts = (abs(amount) for line in lines for amount in (line.price, line.quantity, line.discount))
            strangers = [amount for amount in amounts if amount not in known]
        for amount in strangers:
            spelt = money(amount, "IDR")
            message = say(language, f"{spelt} is not in the request.", f"{spelt} tidak ada di permintaan.")
            yield LedgerFinding("request", "amount-not-asked", "error", call.tool, 0, message, found=amount)


def _amounts_of(message: Message) -> list[Decimal]:
    tool = message.topic.tool if message.topic else ""
    if tool in ("create_entry", "revise_entry"):
        return [leg.debit + leg.credit for leg in legs_of(message)]
    priced = tool in ("calculate", "calculate_ppn", "create_invoice", "create_bill", "revise_draft")
    lines = lines_of(message) if priced else []
    return [abs(amount) for line in lines for amount in (line.price, line.quantity, line.discount)]
