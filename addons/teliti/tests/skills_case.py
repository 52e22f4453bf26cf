import json

from teliti_agent.llm.interface import Reply, Vote
from teliti_agent.skills import writing

from ..running import jobs
from .common import TelitiCase


class ScriptedModel:
    """Writes and fills in what it is given, and abstains from votes. `between` runs after each word."""

    name = "scripted"

    def __init__(self, text, filled, between):
        self.text, self.filled, self.between = text, filled, between
        self.prompts, self.words = [], 0

    def count(self, text):
        return len(text) // 3

    def vote(self, prompt):
        return Vote(dict.fromkeys(prompt.options, 1 / len(prompt.options)), 1)

    def fill(self, prompt, schema, limit):
        self.prompts.append(prompt)
        return Reply(json.dumps(self.filled), 1, 2)

    def stream(self, prompt, limit):
        self.prompts.append(prompt)
        for word in self.text.split(" "):
            self.words += 1
            yield f"{word} "
            self.between(self.run)


class SkillsCase(TelitiCase):
    def use_model(self, text="", filled=None, between=lambda run: None):
        model = ScriptedModel(text, filled, between)

        def model_for(run, deadline):
            model.run = run
            return model

        self.patch(jobs, "model_for", model_for)
        self.patch(writing, "SHOW_EVERY_SECONDS", 0)
        return model

    def new_skill(self, examples, **values):
        skills = self.env["teliti.skill"].with_user(self.admin)
        return skills.create({"name": "Own", "examples": examples, **values})

    def answer(self, run, text):
        run.reply(text)
        self.work()
        return run
