"""From what the model filled in to a call's arguments. Each number, date and name must be words of the request."""

import re
from decimal import Decimal
from typing import Any

from teliti_agent.accounting.amounts import Number, figure, find_numbers
from teliti_agent.accounting.books import Request
from teliti_agent.accounting.dates import find_dates, parse_due, parse_period, spell_date
from teliti_agent.accounting.doubts import amount_of, insist
from teliti_agent.accounting.existing import existing_document
from teliti_agent.accounting.lookups import Lookup, identify, names
from teliti_agent.accounting.marks import Marks
from teliti_agent.skills.slots import Slot

_TAGS = {"partner": "partner", "account": "acct"}


def _holds(text: str, words: str) -> bool:
    return bool(re.search(rf"(?<![\w.,]){re.escape(words)}(?!\w|[.,]\d)", text))


class Arguments:
    """Reads one call. What is required and cannot be traced is asked for, and what is optional is left out."""

    def __init__(self, marks: Marks, request: Request) -> None:
        self._marks, self._request, self._judge = marks, request, marks.judge
        self.numbers = {number.text: number for number in marks.numbers}
        written = [marks.text[start:end] for start, end in find_dates(marks.text)]
        self.dates = list(dict.fromkeys([*written, *(span.text for span in marks.spans("date", "due"))]))
        self.shown: list[str] = []
        """A line for each value, as the user is to see it."""
        self._taken: list[str] = []
        self._guesses = 0

    def read(self, slot: Slot, filled: object, place: str = "") -> Lookup[Any]:
        """None where there is no value."""
        if slot.kind == "object":
            return (yield from self._object(slot, filled, place))
        if slot.kind == "list":
            items = []
            for count, item in enumerate(filled if isinstance(filled, list) and filled else [None] * slot.required, 1):
                items.append((yield from self.read(slot.parts[0], item, f"{place} {count}")))
            return items or None
        value: object
        if slot.kind == "document":
            value, shown = yield from self._document(slot)
        elif slot.kind in _TAGS:
            value, shown = yield from self._record(slot, filled)
        else:
            value, shown = self._value(slot, filled, place)
        if value is not None:
            self.shown.append(f"{place}: {shown}")
        return value

    def unused(self) -> list[str]:
        """The request's numbers and dates that are in no argument."""
        within = [*self._taken, *names(self._marks, "ref")]
        loose = [text for text in self.numbers if not any(_holds(day, text) for day in self.dates)]
        return [text for text in (*loose, *self.dates) if not any(_holds(words, text) for words in within)]

    def is_plain(self) -> bool:
        """Whether the model had no way to mix values up."""
        figures = [text for text in self._taken if text in self.numbers or text in self.dates]
        return not self._guesses and len(figures) < 2 and not self.unused()

    def _object(self, slot: Slot, filled: object, place: str) -> Lookup[dict[str, Any] | None]:
        if not isinstance(filled, dict) and not slot.required:
            return None
        values = {}
        for part in slot.parts:
            given = filled.get(part.word) if isinstance(filled, dict) else None
            label = ", ".join(filter(None, (place, part.word.replace("_", " "))))
            if (value := (yield from self.read(part, given, label))) is not None:
                values[part.name] = value
        return values

    def _document(self, slot: Slot) -> Lookup[tuple[int | None, str]]:
        if not (slot.required or self._marks.spans("ref", "this")):
            return None, ""
        document = yield from existing_document(self._marks, self._request, posting=False)
        return document.id, document.label

    def _record(self, slot: Slot, filled: object) -> Lookup[tuple[int | str | None, str]]:
        judge, marked = self._judge, names(self._marks, _TAGS[slot.kind])
        copied = self._copied(filled)
        # Half of one partner's name can be the whole of another's.
        name = next((whole for whole in marked if copied.casefold() in whole.casefold()), copied)
        if not copied and len(marked) > 1:
            name = ""
        if not name and slot.required and slot.kind == "partner" and self._request.partner_id:
            return self._request.partner_id, judge.say("the contact that you have open", "kontak yang Anda buka")
        if not name and not slot.required:
            return None, ""
        if not name and slot.kind == "partner":
            name = judge.ask("Who is the customer or vendor?", "Siapa pelanggan atau vendornya?")
        self._taken.append(name := name or judge.ask("Which account?", "Akun yang mana?"))
        match = yield from identify(judge, slot.kind, name)
        return match.code if slot.name == "account" else match.id, match.label

    def _value(self, slot: Slot, filled: object, place: str) -> tuple[object, str]:
        judge, question = self._judge, (f"What should “{place}” be?", f"“{place}” diisi apa?")
        if slot.kind == "choice":
            self._guesses += 1
            if filled not in slot.options and slot.required:
                options = {str(option): option for option in slot.options}
                filled = options[judge.choose(*question, {text: text for text in options})]
            return filled if filled in slot.options and filled != slot.default else None, str(filled)
        periods = self._marks.spans("date") if slot.name == "period" else []
        words = periods[0].text if len(periods) == 1 else self._copied(filled)
        if slot.kind != "text" and words not in (self.numbers if slot.kind == "number" else self.dates):
            words = ""
        if words and (found := self._parse(slot, words)):
            self._taken.append(words)
            return found
        return insist(judge, *question, lambda answer: self._parse(slot, answer)) if slot.required else (None, "")

    def _parse(self, slot: Slot, words: str) -> tuple[object, str] | None:
        language, today = self._judge.language, self._request.today
        if slot.kind == "text":
            return words, f"“{words}”"
        if slot.kind == "date":
            period = parse_period(words, today)
            day = period.first if period and period.first == period.last else parse_due(words, today, today)
            return (day, spell_date(day, language)) if day else None
        numbers = [self.numbers[words]] if words in self.numbers else find_numbers(words, language)
        if len(numbers) != 1:
            return None
        # The tool takes a bare number, so a foreign currency would be lost unseen.
        self._guesses += numbers[0].currency not in (None, "IDR")
        value = self._amount(numbers[0])
        return value, figure(value, language)

    def _amount(self, number: Number) -> Decimal:
        return number.readings[0] if len(number.readings) == 1 and not number.rough else amount_of(self._judge, number)

    def _copied(self, filled: object) -> str:
        """The request's own words that the model copied, or nothing."""
        words = filled.strip() if isinstance(filled, str) else ""
        bounds, text = self._marks.tagging.words.bounds, self._marks.text
        ends = {end for _, end in bounds}
        copies = (text[start : start + len(words)] for start, _ in bounds if start + len(words) in ends)
        if words in self.numbers:
            return words
        return next((copy for copy in copies if copy.casefold() == words.casefold()), "")
