"""Trials that are made ready ahead: each is new, fits its module, and ends with the loop."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import psutil
import pytest

from teliti_verifiers import Options, Subject, verify
from teliti_verifiers.environment.progress import kill_group
from teliti_verifiers.runtime import stage
from teliti_verifiers.runtime.standby import Standby
from teliti_verifiers.runtime.trial import Trial

WAIT = """
import signal, sys
from pathlib import Path
from teliti_verifiers import Subject
from teliti_verifiers.runtime.standby import Standby
signal.signal(signal.SIGINT, signal.default_int_handler)
(standby := Standby()).prepare(Subject(Path(sys.argv[1])))
standby._waiting.trial.result()
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture
def standby():
    stage.template_for(stage.Stack.set_up(), [])
    with closing(Standby()) as opened:
        yield opened


def test_a_round_sees_the_module_as_it_is_now_and_nothing_of_the_round_before(addon, standby, monkeypatch):
    monkeypatch.setattr(stage, "open_sandbox", lambda _: pytest.fail("The trial was not made ready ahead."))
    tests = """
        def test_it(self):
            import odoo
            with self.registry.cursor() as cursor:
                cursor.execute("CREATE TABLE only_once ()")
            os.mkdir("/tmp/only_once")
            self.assertFalse(vars(odoo).pop("was_here", False))
            odoo.was_here = True
            self.assertEqual({}, 2)
    """
    before = set(psutil.Process().children(recursive=True))
    first, second = (verify(addon(tests=tests.format(n)), stages=["runtime"], standby=standby) for n in (1, 2))
    assert [(finding.rule, finding.line) for finding in first.findings] == [("test-failure", 11)]
    assert (second.verdict, second.stages[-1].note) == ("PASS", "installed, 1 test passed; 2 uses worked")
    standby.close()
    assert set(psutil.Process().children(recursive=True)) <= before


def test_the_next_trial_is_begun_while_the_failing_one_still_runs(addon, standby, monkeypatch):
    trials, run = [], Trial.run
    monkeypatch.setattr(Trial, "run", lambda trial, *job: trials.append(trial) or run(trial, *job))
    # The second test goes on until it is told that the next trial has been asked for.
    monkeypatch.setattr(standby, "note_failure", lambda _: (trials[0].addons / "go").touch())
    tests = """
        def test_1(self):
            self.fail()
        def test_2(self):
            while not os.path.exists(__file__.split("/sample/")[0] + "/go"):
                time.sleep(0.01)
    """
    report = verify(addon(tests=tests), stages=["runtime"], standby=standby, options=Options(timeout=120))
    assert [finding.rule for finding in report.findings] == ["test-failure"]


def test_a_trial_that_has_died_or_does_not_fit_is_not_used(addon, standby):
    subject = Subject(addon())
    others = Subject(addon("mailing", depends=["mail"])), Subject(subject.path, options=Options(sandbox=False))
    for asked in (*others, subject):
        standby.prepare(subject)
        trial = standby._waiting.trial.result()
        if asked is subject:
            kill_group(trial.cluster.process)
        with ExitStack() as cleanup:
            assert standby.take(asked, cleanup) is None
        assert not trial.sandbox.folder.exists()


def test_nothing_is_set_up_ahead(addon, standby, tmp_path, monkeypatch):
    subject = Subject(addon())
    assert subject.closure()
    monkeypatch.setenv("TELITI_CACHE", str(tmp_path / "cache"))
    standby.prepare(subject)
    assert standby._waiting is None
    assert {entry.name for entry in tmp_path.glob("cache/*")} <= {"index"}


@pytest.mark.usefixtures("standby")
@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGKILL])
def test_a_waiting_trial_ends_with_teliti(addon, ending):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with psutil.Popen(
            [sys.executable, "-c", WAIT, addon()], env={**os.environ, "TMPDIR": folder}, **streams
        ) as run:
            assert run.stdout.readline()
            family = run.children(recursive=True)
            if ending:
                run.send_signal(ending)
        assert len(family) > 5
        deadline = time.monotonic() + 30
        while any(Path(folder).iterdir()) or any(map(is_alive, family)):
            assert time.monotonic() < deadline
            time.sleep(0.05)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
