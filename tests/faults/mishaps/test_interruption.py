"""Ctrl-C, sent to the process group as a terminal sends it, at each line of progress."""

import os
import signal
import time
from contextlib import suppress

import psutil
import pytest

from teliti_verifiers.chain import STATIC_STAGES

SLOW = pytest.mark.full_size


def interrupt(desk, process, line, child=""):
    """When the line has been printed and, if one is named, that child has started."""
    assert any(line in each for each in iter(process.stderr.readline, "")), line
    family = process.children(recursive=True)
    while child and not any(child in words for words in command_lines(family)):
        assert process.poll() is None
        time.sleep(0.02)
        family = process.children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    status, output = desk.finish(process)
    assert desk.leftovers(family) == []
    return status, output


def command_lines(family):
    for process in family:
        with suppress(psutil.Error):
            yield " ".join(process.cmdline())


def moments(first, *quick):
    every = [(first, "")] * bool(first) + [(f" {stage} ", "") for stage in STATIC_STAGES]
    every += [(" dependency ", child) for child in ("postgres -k", "checkpointer")]
    return [pytest.param(*moment, marks=() if moment in quick else SLOW) for moment in every]


@pytest.mark.parametrize(("line", "child"), moments("note_pad", (" ast ", ""), (" dependency ", "checkpointer")))
def test_verify(warm, line, child):
    report = warm.out / "report.json"
    status, output = interrupt(warm, warm.start("verify", "--output", report, warm.module), line, child)
    assert (status, output.endswith("teliti: interrupted\n"), report.exists()) == (130, True, False), output


@pytest.mark.parametrize(("line", "child"), moments("", (" view ", "")))
def test_new(warm, line, child):
    status, output = interrupt(warm, warm.start("new", "--spec", warm.spec, "--out", warm.out), line, child)
    assert (status, "teliti: interrupted\n" in output, list(warm.out.iterdir())) == (130, True, []), output


@SLOW
@pytest.mark.parametrize(("line", "child"), [(" runtime ", ""), (" requirement ", ""), (" requirement ", "git")])
def test_new_at_its_end_writes_all_or_nothing_and_the_next_run_works(warm, line, child):
    command = "new", "--spec", warm.spec, "--out", warm.out
    status, output = interrupt(warm, warm.start(*command), line, child)
    if any(warm.out.iterdir()):  # It came too late.
        assert warm.run("verify", warm.out)[0] == 0
    else:
        assert (status, warm.run(*command)[0]) == (130, 0), output


@SLOW
def test_while_a_template_is_built(desk, template):
    desk.borrow("odoo-*", "index")
    status, output = interrupt(desk, desk.start("verify", desk.module), "Preparing a template", "checkpointer")
    assert (status, list(desk.cache.glob("templates/*/*/"))) == (130, []), output
