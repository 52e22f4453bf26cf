"""A routine as a job for the controller: its plan is its graph, and no model is asked."""

from dataclasses import replace
from datetime import date
from functools import reduce

from teliti_agent.accounting import replies
from teliti_agent.accounting.books import Books, Reply
from teliti_agent.accounting.job import LedgerJob
from teliti_agent.accounting.records import Document
from teliti_agent.controller import Result
from teliti_agent.language import Language, say
from teliti_agent.routines.graph import Graph, Step
from teliti_agent.routines.literals import read_literal
from teliti_agent.tools import Call, Plan
from teliti_verifiers.errors import CannotJudge


class RoutineJob(LedgerJob):
    def __init__(self, graph: Graph, today: date, books: Books, language: Language) -> None:
        super().__init__(books, language)
        self._graph, self._today = graph, today
        self._step: Step | None = None

    def recall(self) -> str:
        """The tools may have changed since it was published."""
        if problems := self._graph.problems(self.tools, self._today, self._language):
            raise CannotJudge("\n".join(problems))
        return " → ".join(step.name for step in self._graph.in_order())

    def tokens(self) -> int:
        return 0

    def reply(self, result: Result) -> Reply:
        reply = super().reply(result)
        if result.state == "refused" and self._step:
            name = self._step.name
            return replace(reply, text=say(self._language, f"Step “{name}”: ", f"Langkah “{name}”: ") + reply.text)
        if result.state != "passed":
            return reply
        told = [replies.finished([done], (), (), self._language).text.split("\n\n")[0] for done in self._done]
        warnings = [finding.message for check in reply.checks for finding in check.findings]
        documents = {each.id: each for _, each in self._done if isinstance(each, Document)}
        return replace(reply, text="\n".join(filter(None, [*told, *warnings])), documents=list(documents.values()))

    def _calls(self) -> Plan:
        results: dict[str, object] = {}
        for step in self._graph.in_order():
            self._step, fields = step, self.tools[step.tool].arguments.model_fields
            arguments = {
                name: reduce(getattr, given.path[1:], results[given.path[0]])
                if given.source
                else read_literal(given.text, fields[name], self._today, self._graph.language)
                for name, given in step.inputs.items()
            }
            results[step.key] = yield Call(step.tool, arguments)
        self._step = None
