"""A skill as an administrator's record gives it."""

from dataclasses import dataclass

from teliti_agent.judge import Judge
from teliti_agent.llm.interface import LanguageModel
from teliti_agent.rules import Refusal

WRITING_TOOL = "write_text"
LOOKUPS = frozenset(("find_partner", "find_account", "find_documents", "show_document"))


@dataclass(frozen=True)
class Skill:
    id: int
    name: str
    instructions: str = ""
    examples: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    intents: tuple[str, ...] = ()
    """Only a built-in skill has any."""

    @property
    def callable_tools(self) -> set[str]:
        """For an administrator's skill, code also calls the look-ups, to turn names into ids."""
        return set(self.tools) if self.intents else {*(self.tools or [WRITING_TOOL]), *LOOKUPS}


def model_for(skill: Skill, judge: Judge) -> LanguageModel:
    if not judge.model:
        raise Refusal(
            judge.say(
                f"The skill “{skill.name}” needs a language model, and none is set. An administrator can set one.",
                f"Keahlian “{skill.name}” memerlukan model bahasa, yang belum diatur. Administrator bisa mengaturnya.",
            )
        )
    return judge.model
