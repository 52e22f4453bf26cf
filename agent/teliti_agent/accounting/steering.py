"""Hold a request to some intents, where something besides memory tells what it is for."""

from collections.abc import Sequence

from teliti_agent.judge import normalised
from teliti_agent.memory.tagger import Odds, Tagging

# The odds that a steered request keeps in doubt, so that memory alone never books on the strength of a hint.
DOUBT = 0.2


class Steered(Tagging):
    """The same marks, with the intent held to one of `intents`."""

    def __init__(self, tagging: Tagging, intents: Sequence[str]) -> None:
        vars(self).update(vars(tagging))
        self._intents = intents

    def intent(self) -> Odds:
        memory = super().intent()
        within = normalised({intent: memory.get(intent, 0) for intent in self._intents})
        shares = {intent: (1 - DOUBT) * odds + DOUBT / len(within) for intent, odds in within.items()}
        return normalised(dict.fromkeys(memory, 0.0) | shares)
