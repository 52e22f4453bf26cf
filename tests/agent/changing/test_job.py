"""A run's flow, with the history and the memory. The static stages stand in for the install and the upgrade."""

import pytest

from teliti_agent.changing import job
from teliti_agent.changing.run import change_module
from teliti_agent.history import History
from teliti_agent.memory.lessons import Lessons
from teliti_agent.questions import nobody
from teliti_verifiers import Finding, verify
from teliti_verifiers.chain import STATIC_STAGES
from teliti_verifiers.runtime import upgrade


@pytest.fixture
def change(store, listening, monkeypatch):
    monkeypatch.setattr(job, "verify", lambda folder, stages, **more: verify(folder, stages=STATIC_STAGES, **more))

    def run(request, ask=nobody, trial=lambda old, new: upgrade.Upgrade(())):
        monkeypatch.setattr(upgrade, "try_upgrade", trial)
        return change_module(store.path, request, listening, ask, job.Setup())

    return run


def test_a_follow_up_is_read_from_the_log_and_a_diff_and_not_the_files(store, change, listening):
    for request in ("make the notes required", "make the barcode unique", "show it in the list"):
        assert change(request).result.state == "passed"
    assert History(store.path).log()[-1].summary == "Show store.item.barcode in the list view"
    [shown] = [question for question in listening.shown if question.startswith("Log:")]
    assert "3. Make store.item.barcode unique" in shown
    assert "+ _barcode_unique = models.Constraint(" in shown
    assert "action_clear" not in shown


def test_a_follow_up_passes_over_what_was_taken_back(store, change):
    change("make the notes required")
    change("make the barcode unique")
    History(store.path).undo()
    assert [each.field for each in change("show it in the list").job.changes] == ["notes"]


def test_an_upgrade_that_loses_a_value_is_a_fail_and_nothing_is_written(store, change):
    before, loss = store.files(), Finding("upgrade", "value-lost", "error", "__manifest__.py", 1, "Lost.")
    outcome = change("make the notes required", trial=lambda old, new: upgrade.Upgrade((loss,)))
    assert (outcome.result.state, outcome.written, store.files()) == ("failed", [], before)
    assert History(store.path).runs() == []


def test_an_interrupted_run_resumes_without_asking_again(store, change):
    def interrupt(old, new):
        raise KeyboardInterrupt

    before = store.files()
    with pytest.raises(KeyboardInterrupt):
        change("show the weight", lambda question: "list", interrupt)
    assert store.files() == before
    assert change("show the weight").written == ["__manifest__.py", "views.xml"]
    assert [step.summary for step in History(store.path).log()[1:]] == ["Show store.item.weight in the list view"]


def test_an_answer_that_led_to_a_pass_is_remembered(store, change):
    assert change("show the weight").result.question.options == ("form", "list", "search", "none of these")
    change("show the weight", lambda question: "list")
    (step, *_), _ = History(store.path).undo()
    assert [each.view for each in change("show the weight").job.changes] == ["list"]
    assert Lessons().forget_run(step.run) == 1
    assert change("show the weight").result.state == "needs_input"


def test_an_edit_made_during_the_run_is_not_overwritten(store, change):
    def edit(old, new):
        store.rewrite("item.py", "Before tax.", "After tax.")
        return upgrade.Upgrade(())

    assert change("make the notes required", trial=edit).result.state == "refused"
    assert b"After tax." in store.files()["item.py"]
    assert b"19.0.1.2.3" in store.files()["__manifest__.py"]


def test_a_module_that_fails_already_is_sent_to_fix(store, change):
    store.rewrite("views.xml", '"price"', '"cost"')
    outcome = change("make the notes required")
    assert (outcome.result.state, "teliti fix" in outcome.result.reason) == ("refused", True)
    assert outcome.job.errors_before[0].file == "views.xml"


def test_what_is_so_already_is_declined(change):
    assert change("make the name required").result.reason == "That is so already: Make store.item.name required."


def test_a_name_that_suggests_no_type_is_a_short_text(store, change):
    assert change("tambahkan field garansi di form").result.state == "passed"
    assert b"garansi = fields.Char(" in store.files()["item.py"]
