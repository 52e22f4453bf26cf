import json
from contextlib import contextmanager, nullcontext
from itertools import count

import pytest
from pydantic import ValidationError

from teliti_agent.controller import Budget, Controller
from teliti_agent.questions import Question, nobody
from teliti_agent.rules import Refusal
from teliti_agent.tools import Call, Tool, in_order, toolbox
from teliti_agent.trajectory import TrajectoryFile
from teliti_verifiers import Finding

TOO_LOW = Finding("sum", "too-low", "error", "-", 1, "Too low.")


class Counting:
    """Adds each of `plans` in turn, and passes at three."""

    def __init__(self, plans, rules=()):
        self.plans, self.rules, self.total, self.used, self.fed_back = iter(plans), rules, 0, 0, []
        self.tools = toolbox([self.add])

    def add(self, amount: int) -> int:
        """Add to the total."""
        self.total += amount
        return self.total

    def recall(self):
        return "nothing"

    def plan(self, findings):
        self.used += 7
        self.fed_back.append(list(findings))
        return in_order(Call("add", {"amount": next(self.plans)}))

    def attempt(self):
        return nullcontext()

    def verify(self):
        return [TOO_LOW] if self.total < 3 else [Finding("sum", "odd", "warning", "-", 1, "Odd.")]

    def fingerprint(self):
        return str(self.total)

    def tokens(self):
        return self.used


def run(job, **settings):
    return Controller(job, lambda step: None, **settings).run()


def test_findings_go_back_until_the_work_passes():
    job = Counting([1, 2])
    result = run(job)
    assert result.state == "passed"
    assert job.fed_back == [[], [TOO_LOW]]
    phases = "recall plan rules tool verify replan rules tool verify"
    assert [step.phase for step in result.steps] == phases.split()
    assert [step.tokens for step in result.steps] == [0, 7, 0, 0, 0, 7, 0, 0, 0]


@pytest.mark.parametrize("plans", [[1, 0], [1, 1, -1]])
def test_a_repair_that_changes_nothing_or_goes_back_ends_the_run(plans):
    result = run(Counting(plans))
    assert (result.state, result.reason, result.findings) == ("failed", "The repair changed nothing.", (TOO_LOW,))


def test_a_call_can_build_on_the_result_of_the_one_before():
    def doubling(findings):
        total = yield Call("add", {"amount": 2})
        yield Call("add", {"amount": total})

    job = Counting([])
    job.plan = doubling
    result = run(job)
    assert (result.state, job.total) == ("passed", 4)
    assert [(step.tool, step.detail) for step in result.steps[4:6]] == [("add", '{"amount":2}'), ("add", "4")]


@pytest.mark.parametrize(("plans", "state", "kept"), [([1, 2, 5], "passed", 5), ([1, 1], "failed", 0)])
def test_an_attempt_that_does_not_pass_is_undone(plans, state, kept):
    @contextmanager
    def undoing():
        before = job.total
        try:
            yield
        except Exception:
            job.total = before
            raise

    job = Counting(plans)
    job.attempt = undoing
    assert (run(job).state, job.total) == (state, kept)


def test_the_budget_of_steps():
    result = run(Counting(count(-1, -1)), budget=Budget(steps=11))
    assert (result.state, len(result.steps)) == ("out_of_budget", 11)


def test_the_budget_of_time():
    result = run(Counting(count(-1, -1)), budget=Budget(seconds=25), clock=count(0, 10).__next__)
    assert (result.state, [step.seconds for step in result.steps]) == ("out_of_budget", [10, 10, 10])


def test_a_rule_stops_the_call_before_it_runs():
    def small(tool, arguments):
        if arguments.amount > 5:
            raise Refusal("Too much.")

    job = Counting(["9"], [small])
    result = run(job)
    assert (result.state, result.reason, job.total) == ("refused", "Too much.", 0)


def test_a_question_ends_the_run():
    job = Counting([])
    job.recall = lambda: nobody(Question("Which?", ("a", "b")))
    assert (run(job).state, run(job).question.options) == ("needs_input", ("a", "b"))


def test_each_step_is_saved_as_it_ends_even_if_the_run_is_cut_off(tmp_path):
    def interrupted():
        raise KeyboardInterrupt

    job = Counting([1])
    job.verify = interrupted
    with pytest.raises(KeyboardInterrupt):
        Controller(job, TrajectoryFile(tmp_path / "run.jsonl", request="a\nb")).run()
    heading, *steps = map(json.loads, (tmp_path / "run.jsonl").read_text().splitlines())
    assert heading == {"format": 1, "request": "a\nb"}
    assert [(step["phase"], step["tokens"]) for step in steps][1::3] == [("plan", 7), ("verify", 0)]


def test_a_tool_is_declared_by_its_function_alone():
    tool = Tool(Counting([]).add)
    assert (tool.name, tool.description) == ("add", "Add to the total.")
    assert tool.arguments.model_json_schema()["properties"]["amount"]["type"] == "integer"
    for wrong in {}, {"amount": "many"}, {"amount": 1, "more": 2}:
        with pytest.raises(ValidationError):
            tool.arguments.model_validate(wrong)
