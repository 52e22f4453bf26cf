"""Run through pytest-odoo exactly the tests that `odoo --test-tags /MODULE` would run."""

import compileall
import os
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest
import pytest_odoo
from odoo.modules.module import get_module_path
from odoo.tests import HttpCase, loader
from odoo.tools import config

from . import events

# Nothing in the module or in the environment may configure pytest: Odoo would not read it either.
_OPTIONS = f"""
    -c {os.devnull} --noconftest --assert=plain --tb=native --capture=no -q
    -p no:cacheprovider -p no:logging -p no:warnings -p no:faulthandler -p no:junitxml -p no:doctest
""".split()


class Reporter:
    def __init__(self, suite: list[Any]) -> None:
        self.order = {(type(test), test._testMethodName): position for position, test in enumerate(suite)}

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        for item in items:
            if not hasattr(item.cls, "test_tags") and item.function.__module__ == item.module.__name__:
                events.emit("ignored", name=item.name, places=[_place(item)])
        chosen = {(item.cls, item.name): item for item in items}
        items[:] = [chosen[test] for test in self.order if test in chosen]

    def pytest_exception_interact(self, call: pytest.CallInfo[Any], report: object) -> None:
        if isinstance(report, pytest.CollectReport) and call.excinfo:
            # Odoo's loader has already imported these files, so this is no fault of theirs.
            events.emit("pytest-broken", text=repr(call.excinfo.value))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Function) -> None:
        events.emit("started", name=_name(item), places=[_place(item)])

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Function, call: pytest.CallInfo[Any]) -> Generator[None, Any, Any]:
        report = yield
        if report.failed:
            error = events.describe(call.excinfo.value if call.excinfo else AssertionError(report.longreprtext))
            events.emit("failed", name=_name(item), **{**error, "places": [*error["places"], _place(item)]})
        elif report.skipped or report.when == "call":
            events.emit(report.outcome, name=_name(item))
        return report


def run_tests(addon: str, config_file: Path) -> None:
    folder = Path(get_module_path(addon))
    events.emit("testing")
    config["test_tags"] = f"/{addon}"
    suite = [test for phase in ("at_install", "post_install") for test in loader.make_suite([addon], phase)]
    suite = list({test.id(): test for test in suite}.values())
    files = [module.__file__ for module in loader.get_test_modules(addon)]
    for file in sorted(set(map(str, folder.glob("tests/test_*.py"))).difference(files)):
        events.emit("unimported", places=[(file, 1)])
    events.emit("collected", count=len(suite))
    if files:
        http = ["--odoo-http"] if any(isinstance(test, HttpCase) for test in suite) else []
        _pytest([*http, *files], folder, config_file, Reporter(suite))


def compile_ahead(addons: list[str], config_file: Path) -> None:
    """Leave bytecode for what a test run imports: the runs of others' code may not write any."""
    for addon in addons:
        compileall.compile_dir(Path(get_module_path(addon), "tests"), quiet=2)
    _pytest([__file__], Path(__file__).parent, config_file, Reporter([]))


def _pytest(arguments: list[str], root: Path, config_file: Path, reporter: Reporter) -> None:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    # Without the cut, pytest would list every folder from / down to the module.
    places = [f"--rootdir={root}", f"--confcutdir={root}", f"--odoo-config={config_file}"]
    status = pytest.main([*_OPTIONS, *places, *arguments], plugins=[pytest_odoo, reporter])
    if status in (pytest.ExitCode.INTERNAL_ERROR, pytest.ExitCode.USAGE_ERROR):
        events.emit("pytest-broken", text=f"exit status {int(status)}")


def _name(item: pytest.Function) -> str:
    return f"{item.module.__name__}:{item.cls.__name__}.{item.name}"


def _place(item: pytest.Function) -> events.Place:
    path, line, _ = item.reportinfo()
    return str(path), (line or 0) + 1
