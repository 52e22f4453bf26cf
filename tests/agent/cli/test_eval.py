import json

import pytest
from click.testing import CliRunner

from teliti_agent.cli import eval as command
from teliti_agent.evaluation.cases import TRADE, cases_digest, load_cases
from teliti_agent.evaluation.scoring import COMPACT_SCORE, compact_score
from teliti_agent.llm.choice import COMPACT
from teliti_agent.llm.interface import Reply, Vote
from teliti_agent.llm.schema import keeps_to

CASES = load_cases()


class Scripted:
    """Right on intents and fills, undecided on field types, and else sure of a wrong option."""

    name = "scripted"

    def vote(self, prompt):
        case = next(case for case in CASES if case.prompt == prompt)
        wrong = next(option for option in prompt.options if option != case.right)
        picked = {"intent": [case.right], "field type": prompt.options}.get(case.kind, [wrong])
        return Vote({option: (option in picked) / len(picked) for option in prompt.options}, 1)

    def fill(self, prompt, schema, limit):
        return Reply(json.dumps(next(case.right for case in CASES if case.prompt == prompt)), 1, 2)

    def close(self):
        pass


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr(command, "open_model", lambda choice: Scripted())
    return lambda *options: CliRunner().invoke(command.eval, options, catch_exceptions=False).stdout


def test_each_case_can_be_answered_and_is_no_example_of_its_prompt():
    assert len({case.prompt.question for case in CASES}) == len(CASES)
    for _, prompt, right in CASES:
        assert right in prompt.options if prompt.options else keeps_to(TRADE, json.dumps(right))
        assert not any(question.endswith(prompt.question) for question, _ in prompt.examples)


def test_the_stored_score_is_the_compact_models_on_these_cases():
    stored = json.loads(COMPACT_SCORE.read_text())
    assert (stored["model"], stored["cases"]) == (COMPACT, cases_digest())
    assert compact_score(CASES).total.asked == len(CASES)


def test_right_and_confidently_wrong_answers_are_counted_by_kind(run):
    score = json.loads(run("--json", "--quick"))
    counts = {kind: (each["right"], each["confidently_wrong"]) for kind, each in score["kinds"].items()}
    assert [counts[kind] for kind in ("intent", "field type", "posting", "fill")] == [(3, 0), (0, 0), (0, 3), (3, 0)]
    assert score["total"]["asked"] == score["compact"]["total"]["asked"] == 27


def test_the_table_has_the_compact_model_beside(run):
    compact = compact_score(CASES).total
    (row,) = (line.split() for line in run().splitlines() if line.startswith("all"))
    assert row[1:3] + row[4:] == ["20/94", "60", f"{compact.right}/94", str(compact.confidently_wrong)]
