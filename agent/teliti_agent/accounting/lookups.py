"""From the names that people use to one partner or account, through the look-up tools."""

import re
from collections.abc import Generator
from itertools import product
from typing import Any, TypeVar

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.doubts import tries
from teliti_agent.accounting.marks import POSSIBLE, Marks
from teliti_agent.accounting.memories import Recalled, can_be_a_name
from teliti_agent.accounting.names import is_distinctive, words_of
from teliti_agent.accounting.records import Match, Matches
from teliti_agent.judge import Judge
from teliti_agent.memory.tagger import Span
from teliti_agent.questions import Meaning
from teliti_agent.tools import Call

Found = TypeVar("Found")
Lookup = Generator[Call, Any, Found]

NOUNS = {"partner": ("contact", "kontak"), "account": ("account", "akun")}
_OR = re.compile(r",? ?(?:atau|ato|atw|apa|or|/) ?", re.IGNORECASE)


def names(marks: Marks, tag: str) -> list[str]:
    odds = marks.tagging.odds(tag)
    # A name that was more likely taken back is no stand-in for the one that is missing.
    spans = marks.spans(tag) or marks.tagging.runs(
        tag, ((odds > POSSIBLE) & (odds > marks.tagging.odds("old"))).tolist()
    )
    found = (_whole_name(marks, span) if tag == "partner" else span.text for span in spans)
    return list(dict.fromkeys(name for name in found if tag != "ref" or re.search(r"\d", name)))


def _whole_name(marks: Marks, span: Span) -> str:
    """With the next word, if that might belong to it: half of one partner's name can be the whole of another's."""
    end = marks.bounds(span)[1]
    following = re.compile(r" ([^\W\d]\w+)\b(?!\s*[:.]\s*\w)").match(marks.text, end)
    if not following or following[1][0].isupper() != span.text.split()[-1][0].isupper():
        return span.text
    odds, rest = marks.tagging.roles(*following.span(1)), marks.text[end:].split()
    stands_out = following[1].istitle() and sum(word[0].isupper() for word in rest) < len(rest) / 2
    return span.text + following[0] if odds["partner"] > POSSIBLE or (stands_out and odds[""] > 0.5) else span.text


def identify(judge: Judge, kind: str, name: str) -> Lookup[Match]:
    """`kind` is `partner` or `account`. What the user says that the name means is left in `judge.meanings`."""
    answered = len(judge.answers)
    match = yield from _identify(judge, kind, name)
    # "The vendor" means another one tomorrow. "Sentosa" is as common a word, but it is in the name that was chosen.
    words = words_of(name)
    lasting = is_distinctive(words) or set(words) <= set(words_of(match.name))
    if len(judge.answers) > answered and lasting and can_be_a_name(name):
        judge.meanings.append(Meaning(kind, name, match.id))
    return match


def _identify(judge: Judge, kind: str, name: str) -> Lookup[Match]:
    english, indonesian = NOUNS[kind]
    for ending in tries(judge):
        matches: Matches = yield Call(f"find_{kind}", {"name": name[:200]})
        if matches.sure:
            return matches.sure
        if matches.candidates:
            options = {match.label: match.label for match in matches.candidates}
            label = judge.choose(
                f"Which {english} is “{name}”?{ending}",
                f"“{name}” itu {indonesian} yang mana?{ending}",
                {**options, "": judge.say("None of these", "Tidak ada di sini")},
            )
            if label:
                return next(match for match in matches.candidates if match.label == label)
        name = judge.ask(
            f"I know no {english} “{name}”. Type its name as it is in Odoo, after creating it if it is new.{ending}",
            f"Saya tidak menemukan {indonesian} “{name}”. Ketik namanya seperti di Odoo; buat dulu bila baru.{ending}",
        )
    raise AssertionError("unreachable")


def _alternatives(marks: Marks) -> list[str]:
    """Memory may take one name of "PT A or PT B" as withdrawn."""
    return [
        old.text
        for old, partner in product(marks.spans("old"), marks.spans("partner"))
        if _OR.fullmatch(marks.tagging.between(*sorted((old, partner), key=lambda span: span.first)))
    ]


def named_partner(marks: Marks) -> Lookup[Match | None]:
    matches = {}
    for name in [*names(marks, "partner"), *_alternatives(marks)]:
        match = yield from identify(marks.judge, "partner", name)
        matches[match.label] = match
        if name.casefold() != match.name.casefold() and not isinstance(match, Recalled):
            marks.assume(f"“{name}” is {match.label}.", f"“{name}” adalah {match.label}.")
    if len(matches) < 2:
        return next(iter(matches.values()), None)
    question = "One document has one partner. Which is it?", "Satu dokumen hanya untuk satu rekanan. Yang mana?"
    return matches[marks.judge.choose(*question, {label: label for label in matches})]


def document_partner(marks: Marks, request: Request) -> Lookup[int]:
    if request.same_partner and request.partner_id:
        return request.partner_id
    match = yield from named_partner(marks)
    if not match and request.partner_id:
        marks.assume("It is for the contact that you have open.", "Dokumen ini untuk kontak yang sedang Anda buka.")
        return request.partner_id
    if not match:
        name = marks.judge.ask("Who is the customer or vendor?", "Siapa pelanggan atau vendornya?")
        match = yield from identify(marks.judge, "partner", name)
    return match.id
