"""Two readers, memory and the language model, and the user when they are not sure."""

from collections.abc import Mapping

from teliti_agent.language import Language, say
from teliti_agent.llm.interface import LanguageModel, Prompt
from teliti_agent.memory.tagger import Odds
from teliti_agent.questions import Ask, Meaning, Question
from teliti_agent.rules import Refusal

# A small model is often sure and wrong, so no vote counts as more than this much against an option.
FLOOR = 0.02
TRUST = 0.5


class Judge:
    def __init__(self, model: LanguageModel | None, ask: Ask, language: Language) -> None:
        self.model, self._ask = model, ask
        self.language = language
        self.tokens = 0
        self.answers: list[str] = []
        self.meanings: list[Meaning] = []

    def vote(self, prompt: Prompt) -> Odds:
        assert self.model
        vote = self.model.vote(prompt)
        self.tokens += vote.tokens
        return dict(vote.shares)

    def write(self, prompt: Prompt, grammar: str, limit: int) -> str:
        assert self.model
        reply = self.model.write(prompt, grammar, limit)
        self.tokens += reply.tokens
        return reply.text

    def weigh(self, memory: Odds, prompt: Prompt, answers: Mapping[str, str]) -> Odds:
        """Memory's odds times the model's. `answers` names the prompt's option for each key of `memory`."""
        shares = self.vote(prompt)
        return together(memory, {key: shares[answers[key]] for key in memory})

    def say(self, english: str, indonesian: str) -> str:
        return say(self.language, english, indonesian)

    def ask(self, english: str, indonesian: str) -> str:
        return self._answer(Question(self.say(english, indonesian)))

    def choose(self, english: str, indonesian: str, options: Mapping[str, str]) -> str:
        """Ask the user, who sees the values of `options`. Returns the key."""
        shown = {text: key for key, text in options.items()}
        return shown[self._answer(Question(self.say(english, indonesian), tuple(shown)))]

    def confirm(self, english: str, indonesian: str) -> bool:
        return self.choose(english, indonesian, {"y": self.say("yes", "ya"), "n": self.say("no", "tidak")}) == "y"

    def cannot(self, words: str) -> Refusal:
        return Refusal(self.say(f"I cannot build “{words}”.", f"Saya belum bisa membuat “{words}”."))

    def _answer(self, question: Question) -> str:
        self.answers.append(self._ask(question))
        return self.answers[-1]


def together(memory: Odds, model: Odds) -> Odds:
    return normalised({key: odds * (model[key] + FLOOR) ** TRUST for key, odds in memory.items()})


def normalised(odds: Odds) -> Odds:
    """The same odds, adding up to one, the likeliest first."""
    total = sum(odds.values()) or 1
    return {key: odds[key] / total for key in sorted(odds, key=odds.__getitem__, reverse=True)}
