"""What a clause's names and pronouns stand for: a model, a field, a place, or what an earlier step changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from teliti_agent.changing import prompts
from teliti_agent.changing.anchors import Target
from teliti_agent.changing.outline import Outline
from teliti_agent.coding import lookup
from teliti_agent.coding.naming import likeness
from teliti_agent.judge import Judge, normalised
from teliti_agent.rules import Refusal

Field = tuple[str, str]
"""A model, and the name of one of its fields."""

SURE, SAME_MEANING = 0.8, 0.85
EARLIER = 0.04
"""The odds that a follow-up skips a step, and means the one before."""
PAST_CHARACTERS, PAST_STEPS = 700, 4


@dataclass(frozen=True)
class Past:
    steps: Sequence[Sequence[Field]]
    """The fields that each change that still stands was about, the latest first."""
    view: Callable[[int], str]


class Mentions:
    def __init__(self, outline: Outline, judge: Judge) -> None:
        self._outline, self._judge = outline, judge

    def model(self, words: str, named: Sequence[Target]) -> str:
        """With no words, the module's main model."""
        outline, models = self._outline, list(dict.fromkeys(target.model for target in named))
        exact = lookup.spelt_like(words, {name: [name, outline.models[name].description] for name in models}, 90)
        if len(models := exact or models) == 1:
            return models[0]
        if not words and outline.main_model:
            return outline.main_model
        options = {name: f"{outline.models[name].description} ({name})" for name in models or outline.models}
        question = f"Which of this module's models is “{words}”?", f"Model mana di modul ini yang dimaksud “{words}”?"
        return self._choose(question if words else ("On which model?", "Di model mana?"), options, words)

    def field(self, words: str, named: Sequence[Target], models: Sequence[str]) -> Field:
        """`named` holds the fields that are spelt so, and `models` those that the clause may be about."""
        found = [(each.model, each.field) for each in named if each.model in models] or self._alike(words, models)
        # "Name" is more likely the module's own than that of a form which it only extends.
        found = [each for each in found if self._outline.declares(*each)] or found
        if len(found := list(dict.fromkeys(found))) == 1:
            return found[0]
        return self._ask_field(words, found or self._closest(words, models))

    def earlier(self, clause: str, past: Past, several: bool) -> list[Field]:
        """Memory leans to the latest step. The model is shown the log and the compact diff."""
        models = self._outline.models
        steps = [
            [f for f in step if f[0] in models and f[1] in models[f[0]].fields] for step in past.steps[:PAST_STEPS]
        ]
        if not steps or not steps[0]:
            return [self._ask_unnamed(clause, self._closest(clause, list(models)))]
        if several:
            return steps[0]
        odds: dict[Field, float] = {}
        for age, step in enumerate(steps):
            odds = dict.fromkeys(step, EARLIER**age) | odds
        fields = {".".join(field): field for field in odds}
        weighed = normalised({key: odds[field] for key, field in fields.items()})
        if len(fields) > 1:
            names = {key: field[1] for key, field in fields.items()}
            prompt = prompts.earlier_field(past.view(PAST_CHARACTERS), clause, sorted(set(names.values())))
            weighed = self._judge.weigh(weighed, prompt, names)
        if (best := fields[next(iter(weighed))]) in steps[0] and len(steps[0]) == 1 and max(weighed.values()) >= SURE:
            return [best]
        return [self._ask_unnamed(clause, [fields[key] for key in weighed])]

    def with_choices(self, clause: str, latest: Sequence[Field], models: Sequence[str]) -> Field:
        """For a choice whose field goes unnamed: the one that was last changed, or else the module's only one."""
        outline = self._outline
        fields = [_field(key) for key in self._names(models)]
        fields = [each for each in fields if outline.field(*each).type == "selection" and outline.declares(*each)]
        found = [each for each in fields if each in latest] or fields
        return found[0] if len(found) == 1 else self._ask_unnamed(clause, found)

    def _ask_unnamed(self, clause: str, fields: Sequence[Field]) -> Field:
        """Without quotation marks, so that the answer is not remembered as the meaning of "it"."""
        question = f"Which field is this about: {clause}?", f"Untuk field yang mana: {clause}?"
        return _field(self._choose(question, self._options(fields), clause))

    def _options(self, fields: Sequence[Field]) -> dict[str, str]:
        return {" ".join(each): f"{self._outline.field(*each).label} ({'.'.join(each)})" for each in fields}

    def _names(self, models: Sequence[str]) -> dict[str, list[str]]:
        return {f"{model} {name}": said for model in models for name, said in self._outline.field_names(model).items()}

    def _alike(self, words: str, models: Sequence[str]) -> list[Field]:
        """Part of a label, or its translation. "End date" is near "start date" too, so the bar is high."""
        names = self._names(models)
        keys = [key for key, said in names.items() if any(likeness(words, each) > 0.75 for each in said)]
        if not keys and names and (key := lookup.agreed(words, names, self._judge)[0]):
            keys = [key] * (lookup.nearest(words, {key: names[key]})[key] >= SAME_MEANING)
        return [_field(key) for key in keys]

    def _closest(self, words: str, models: Sequence[str]) -> list[Field]:
        return [_field(key) for key in list(lookup.nearest(words, self._names(models)))[:5]]

    def _ask_field(self, words: str, fields: Sequence[Field]) -> Field:
        question = f"Which field is meant by “{words}”?", f"Field mana yang dimaksud dengan “{words}”?"
        return _field(self._choose(question, self._options(fields), words))

    def _choose(self, question: tuple[str, str], options: dict[str, str], words: str) -> str:
        if options and (
            key := self._judge.choose(*question, {**options, "": self._judge.say("none of these", "bukan semuanya")})
        ):
            return key
        raise Refusal(
            self._judge.say(
                f"{self._outline.name} has no {f'“{words}”' if words else 'such model'}. Give the technical name.",
                f"{f'“{words}”' if words else 'Model itu'} tidak ada di {self._outline.name}. Sebutkan nama teknisnya.",
            )
        )


def _field(key: str) -> Field:
    model, name = key.split()
    return model, name
