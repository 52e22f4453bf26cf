"""The baseline that the runtime stage is measured against."""

import subprocess
import time
from collections.abc import Iterable
from pathlib import Path

from teliti_verifiers.environment.sandbox import open_sandbox
from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.module import Subject
from teliti_verifiers.runtime.templates import template_for
from teliti_verifiers.runtime.trial import Stack, Trial


def time_stock_install(module: Path | str, addons_paths: Iterable[Path | str] = ()) -> float:
    """Return the seconds that `odoo -i MODULE`, with the module's tests, takes on a new database.

    It is given all that the runtime stage has but the template: the same Odoo, libraries and PostgreSQL settings,
    compiled bytecode, and a server that is already running. Raises `CannotJudge` if the install or a test fails.
    """
    subject = Subject(Path(module), tuple(map(Path, addons_paths)))
    with open_sandbox() as sandbox:
        stack = Stack.set_up()
        closure = {**subject.closure(), subject.name: subject.path}
        foreign = {name: path for name, path in closure.items() if not stack.ships(path)}
        trial = Trial(stack, sandbox, template_for(stack, closure.keys() - foreign.keys() - {subject.name}))
        trial.add(foreign)
        trial.cluster.create(data := sandbox.directory("cluster"))
        trial.cluster.start(data)
        paths = ",".join(map(str, [*stack.odoo.own_addons_paths, trial.addons]))
        tests = ["--test-enable", "--test-tags", f"/{subject.name}"]
        arguments = ["server", "--addons-path", paths, "-i", subject.name, *tests, "--stop-after-init"]
        started = time.perf_counter()
        if trial.start_python(["-m", "guest.launch", *arguments], stdin=subprocess.DEVNULL).wait():
            raise CannotJudge(f"Stock Odoo fails on {subject.name}: {trial.last_error()}")
        return time.perf_counter() - started
