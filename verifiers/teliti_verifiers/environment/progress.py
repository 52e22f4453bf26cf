"""Progress of slow set-up steps, on standard error."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from teliti_verifiers.environment.cache import ELSEWHERE, cache_dir
from teliti_verifiers.environment.disk import is_full, no_room
from teliti_verifiers.errors import CannotJudge

Command = Sequence[str | Path]
Update = Callable[[float, float | None], None]


@contextmanager
def step(description: str) -> Iterator[Update]:
    """Show a spinner during a step. Calling what it yields with (done, total) fills a bar."""
    if not sys.stderr.isatty():
        print(f"{description}...", file=sys.stderr, flush=True)
        yield lambda done, total: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(description, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)


def run(
    description: str,
    command: Command,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    killable: bool = True,
) -> None:
    """Run a set-up command as a step, with `env` added to the environment. Its output goes to a log."""
    logs = cache_dir() / "logs"
    logs.mkdir(parents=True, exist_ok=True)
    prefix = re.sub(r"\W+", "-", description.lower())[:40]
    with (
        step(description),
        tempfile.NamedTemporaryFile(dir=logs, prefix=f"{prefix}-", suffix=".log", delete=False) as log,
    ):
        if not shutil.which(command[0]):
            raise CannotJudge(f"{description} failed: {command[0]} is not installed.")
        process = subprocess.Popen(
            dying_with_parent(command) if killable else command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env={**os.environ, **(env or {})},
            cwd=cwd,
            start_new_session=True,
            umask=0o022,  # Root's sandbox runs as another user, who must be able to read the result.
        )
        try:
            status = process.wait()
        except BaseException:
            if killable:
                kill_group(process)
                Path(log.name).unlink()
            raise
    if status and is_full(logs):
        Path(log.name).unlink()
        raise CannotJudge(f"{description} failed. {no_room(cache_dir(), ELSEWHERE)}")
    if status:
        reason = last_error(Path(log.name).read_text(errors="replace")) or f"exit status {status}"
        raise CannotJudge(f"{description} failed: {reason} (log: {log.name})")
    Path(log.name).unlink()


def dying_with_parent(command: Command, signal_name: str = "KILL") -> list[str]:
    """Have the kernel end the command if Teliti is killed, where util-linux is there to ask for it."""
    setpriv = shutil.which("setpriv")
    return [*([setpriv, "--pdeathsig", signal_name] if setpriv else []), *map(str, command)]


def kill_group(process: "subprocess.Popen[bytes]") -> None:
    """End a process that leads its own session, with its children."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def last_error(output: str) -> str:
    """Pick the line of a command's output that most likely says why it failed."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if re.search(r"(?i)^e:|error|fatal", line)]
    return (errors or lines or [""])[-1][:200]
