"""What memory adds to the look-up of a name: the company's nicknames, and the answers to earlier questions."""

from collections.abc import Callable, Set
from dataclasses import dataclass

from odoo import models

from teliti_agent.accounting.lookups import NOUNS
from teliti_agent.accounting.memories import Recalled
from teliti_agent.accounting.records import Match, Matches
from teliti_agent.questions import Meaning, NeedsAnswer, Question

from .desk import Desk


@dataclass(frozen=True)
class Found:
    """What the records themselves make of some words. `kind` is `partner` or `account`."""

    kind: str
    matches: Matches
    describe: Callable[[models.Model], tuple[Match, ...]]
    named: Set[int] = frozenset()
    """Those whose very name the words are."""
    alike: Set[int] = frozenset()
    """Those whose name they are but for its PT or CV."""


class Unconfirmed(str):
    """The note of a remembered choice that is good enough for a draft. A posting needs `question` answered."""

    question: Question


def with_memory(desk: Desk, text: str, found: Found) -> Matches:
    matches = found.matches
    if matches.sure and matches.sure.id in found.named:
        return matches
    for memory in desk.env["teliti.memory"]._about_name(found.kind, text):
        record = memory._meant()
        if passed_over(desk, memory) or (found.named and record.id not in found.named):
            continue
        match = next((each for each in matches.candidates if each.id == record.id), None) or found.describe(record)[0]
        rivals = tuple(each for each in matches.candidates if each != match)
        if matches.sure == match or (matches.sure and memory.kind == "answer"):
            return matches
        if memory.kind == "answer":
            # Whoever answered had not seen a record that came later.
            if any(each.create_date > memory.taught_on for each in record.browse(rival.id for rival in rivals)):
                continue
            open_choice = matches.candidates != (match,)
        elif matches.sure and matches.sure.id in found.alike:
            matches = Matches(candidates=(match, *rivals))
            continue
        else:
            open_choice = bool(matches.sure or (found.alike | found.named) - {match.id})
        if open_choice:
            return _choice(desk, text, found.kind, memory, (match, *rivals))
        desk.work.recalled.append(memory._used(desk.language))
        return _recalled(match, rivals)
    return matches


def passed_over(desk: Desk, memory: models.Model) -> bool:
    """Whether the memory has gone stale, which the answer then says."""
    if obstacle := memory._obstacle(desk.language):
        fact = memory._fact(desk.language)
        desk.work.recalled.append(desk.say("Memory not used", "Memori tidak dipakai") + f": {fact} {obstacle}")
    return bool(obstacle)


def confirm_choices(desk: Desk) -> None:
    for note in desk.work.recalled:
        if isinstance(note, Unconfirmed):
            raise NeedsAnswer(note.question)


def _choice(desk: Desk, text: str, kind: str, memory: models.Model, candidates: tuple[Match, ...]) -> Matches:
    """The run starts again once the question is answered, and so finds the answer here."""
    (english, indonesian), remembered = NOUNS[kind], candidates[0]
    question = Question(
        desk.say(
            f"From memory, “{text}” is {remembered.label}. Before I post: which {english} is it this time?",
            f"Menurut memori, “{text}” adalah {remembered.label}. Sebelum diposting: kali ini {indonesian} yang mana?",
        ),
        (*(each.label for each in candidates), desk.say("None of these", "Tidak ada di sini")),
    )
    try:
        label = desk.ask(question)
    except NeedsAnswer:
        note = Unconfirmed(memory._used(desk.language))
        note.question = question
        desk.work.recalled.append(note)
        return _recalled(remembered, candidates[1:])
    chosen = next((each for each in candidates if each.label == label), None)
    if chosen == remembered:
        desk.work.recalled.append(memory._used(desk.language))
        return _recalled(remembered, candidates[1:])
    if chosen and memory.kind == "answer":
        memory._keep_answer(Meaning(kind, text, chosen.id))
    return Matches(sure=chosen, candidates=(chosen,) if chosen else ())


def _recalled(match: Match, rivals: tuple[Match, ...]) -> Matches:
    return Matches(sure=Recalled(**dict(match)), candidates=(match, *rivals))
