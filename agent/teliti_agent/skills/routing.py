"""Whether a request is for a skill by one of its examples, or is an ordinary one."""

from collections.abc import Sequence
from dataclasses import dataclass

from teliti_agent.accounting.doubts import LIKELY
from teliti_agent.accounting.marks import Marks
from teliti_agent.judge import Judge
from teliti_agent.skills import prompts
from teliti_agent.skills.likeness import Gist, gist, gist_of_example
from teliti_agent.skills.skill import Skill

# Of closeness: enough to take a request that nothing else wants, and enough to be worth a second reading.
CLOSE, NEAR = 0.8, 0.6
MARGIN = 0.08
# Below these odds for the request's intent, memory takes the example to ask for something else.
KINDRED = 0.1


@dataclass(frozen=True)
class Match:
    skill: Skill
    example: str
    closeness: float
    contained: bool
    """All of the example's words are in the request."""
    echoed: bool
    """They are, and it has no others."""
    told_apart: bool


def route(skills: Sequence[Skill], marks: Marks) -> Match | None:
    if not any(skill.examples for skill in skills):
        return None
    judge, request = marks.judge, gist(marks.tagging)
    intent, odds = next(iter(request.intent.items()))
    matches = [match for skill in skills for text in skill.examples if (match := _match(skill, text, request))]
    if not matches:
        return None
    best, *rest = sorted(matches, key=lambda match: (match.echoed, match.closeness), reverse=True)
    if intent in best.skill.intents and odds >= LIKELY:
        return None
    rivals = [each for each in rest if each.echoed == best.echoed and best.closeness - each.closeness < MARGIN]
    if rival := next((each for each in rivals if each.skill != best.skill), None):
        return _ask(judge, best, rival)
    if (best.echoed and not best.told_apart) or (best.closeness >= CLOSE and not _is_ordinary(request)):
        return best
    if best.contained:
        return _ask(judge, best)
    if not judge.model:
        return None if _is_ordinary(request) and best.closeness < CLOSE else _ask(judge, best)
    agrees = judge.vote(prompts.same_work(best.example, marks.text))[prompts.SAME] > 0.5
    return _ask(judge, best) if agrees else None


def _is_ordinary(request: Gist) -> bool:
    intent, odds = next(iter(request.intent.items()))
    return odds >= LIKELY and intent not in ("other", "off")


def _match(skill: Skill, text: str, request: Gist) -> Match | None:
    example = gist_of_example(text)
    meaning, wording = example.meaning(request), example.found_in(request)
    contained, within = wording == 1, request.found_in(example) == 1
    # Phrase vectors hardly tell "repeat the last invoice" from "delete the last invoice". Memory's intents do.
    told_apart = _is_ordinary(request) and example.intent[next(iter(request.intent))] < KINDRED
    if told_apart and not (contained and len(example.words) > 1):
        return None
    if _is_ordinary(request) and len(request.words) < len(example.words):
        return None  # A bare "repeat" lacks just what makes the example the skill's.
    closeness = max(meaning, (meaning + wording) / 2)
    return Match(skill, text, closeness, contained, contained and within, told_apart) if closeness >= NEAR else None


def _ask(judge: Judge, *matches: Match) -> Match | None:
    options = {str(place): f"{match.skill.name} (“{match.example}”)" for place, match in enumerate(matches)}
    options[""] = judge.say("No, something else", "Bukan, yang lain")
    choice = judge.choose("Is this what you want me to do?", "Apakah ini yang Anda maksud?", options)
    return matches[int(choice)] if choice else None
