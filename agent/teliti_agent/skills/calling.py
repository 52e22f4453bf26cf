"""An administrator's skill that has tools: the model picks one and fills it in, and code checks all that it gave.

Its prompts hold the request, the skill's instructions and the tools' declarations, and nothing that is stored.
"""

import json
import math
from collections.abc import Collection, Sequence

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.doubts import SURE, go_on, stopped
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.prompts import NONE
from teliti_agent.accounting.records import Document
from teliti_agent.judge import normalised
from teliti_agent.llm.interface import REPLY_TOKENS, LanguageModel
from teliti_agent.rules import Refusal
from teliti_agent.skills import prompts
from teliti_agent.skills.arguments import Arguments
from teliti_agent.skills.likeness import gist, gist_of_example
from teliti_agent.skills.skill import Skill, model_for
from teliti_agent.skills.slots import Slot, Unfillable, asking_schema, legend, read_slots
from teliti_agent.tools import Call, Plan, Tool

FILL_TOKENS = 300
# Turns likeness into odds: a tool that is 0.15 closer in meaning is ten times as likely.
SHARPNESS = 15


def call(skill: Skill, tools: Sequence[Tool], reading: Collection[str], marks: Marks, request: Request) -> Plan:
    """`reading` names the tools that are known to write nothing."""
    judge = marks.judge
    model = model_for(skill, judge)
    tool, arguments = _pick(skill, tools, model, marks), Arguments(marks, request)
    try:
        slots = read_slots(tool.arguments.model_json_schema())
    except Unfillable as argument:
        raise Refusal(
            judge.say(
                f"The tool {tool.name} needs “{argument}”, which I cannot take from words.",
                f"Alat {tool.name} memerlukan “{argument}”, yang tidak bisa saya ambil dari kata-kata.",
            )
        ) from None
    filled = _fill(skill, tool, slots, arguments, model, marks)

    def calls() -> Plan:
        values = yield from arguments.read(slots, filled)
        tool.arguments.model_validate(values)
        unused = [judge.say(f"“{words}” is not used.", f"“{words}” tidak dipakai.") for words in arguments.unused()]
        if tool.name not in reading or not arguments.is_plain():
            shown = "\n".join([f"{tool.name}: {tool.description}", *arguments.shown, *unused])
            go_on(
                judge,
                f"The skill “{skill.name}” would make this call. Go on?\n{shown}",
                f"Keahlian “{skill.name}” akan menjalankan ini. Lanjutkan?\n{shown}",
            )
        used = "; ".join([tool.name, *arguments.shown])
        marks.assume(f"The skill “{skill.name}” called {used}.", f"Keahlian “{skill.name}” menjalankan {used}.")
        result = yield Call(tool.name, values)
        if isinstance(result, Document) and tool.name != "show_document":
            # So that "post it" means this document, whichever tool made it.
            yield Call("show_document", {"document_id": result.id})

    return calls()


def _pick(skill: Skill, tools: Sequence[Tool], model: LanguageModel, marks: Marks) -> Tool:
    judge, by_name = marks.judge, {tool.name: tool for tool in tools}
    if len(tools) == 1:
        return tools[0]
    prompt = prompts.fitted(judge, model, prompts.tool_choice(skill, tools, marks.text), REPLY_TOKENS).prompt
    request = gist(marks.tagging)
    described = {tool.name: gist_of_example(f"{tool.name.replace('_', ' ')}. {tool.description}") for tool in tools}
    memory = normalised({name: math.exp(SHARPNESS * request.meaning(described[name])) for name in described})
    odds = judge.weigh(memory | {NONE: 1 - SURE}, prompt, {name: name for name in prompt.options})
    name, share = next(iter(odds.items()))
    if name not in by_name or share < SURE:
        options = {tool.name: f"{tool.name}: {tool.description}" for tool in tools}
        options[""] = judge.say("None of these", "Tidak ada di sini")
        name = judge.choose("Which of these should I do?", "Mana yang perlu saya kerjakan?", options)
    if not name:
        raise stopped(judge)
    return by_name[name]


def _fill(skill: Skill, tool: Tool, slots: Slot, arguments: Arguments, model: LanguageModel, marks: Marks) -> object:
    if not (schema := asking_schema(slots, list(arguments.numbers), arguments.dates)):
        return None
    prompt = prompts.arguments(skill, tool, legend(slots), marks.text)
    reply = model.fill(prompts.fitted(marks.judge, model, prompt, FILL_TOKENS).prompt, schema, FILL_TOKENS)
    marks.judge.tokens += reply.tokens
    try:
        return json.loads(reply.text)
    except ValueError:
        # The model ran on. Each required value is then asked for.
        return None
