"""Install this checkout into a virtual environment: bootstrap.py FOLDER [EXTRA...].

It runs before any library is there, so it has the standard library only. FOLDER/installed/ holds, for `base` and
for each extra, the pyproject.toml that it was installed from; environment.sh compares those.
"""

import fcntl
import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import IO, NoReturn

ROOT = Path(__file__).resolve().parent.parent


def fail(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)


def run(description: str, command: list[str], log: IO[str]) -> None:
    """The log is also the lock, so a command that outlives this process still holds it."""
    terminal = sys.stderr.isatty()
    if not terminal:
        print(f"{description}...", file=sys.stderr)
    started = time.monotonic()
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
    try:
        while process.poll() is None:
            if terminal:
                seconds = time.monotonic() - started
                print(
                    f"\r{'⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'[int(seconds * 10) % 10]} {description} {seconds:.0f} s", end="", file=sys.stderr
                )
            time.sleep(0.1)
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        if terminal:
            print("\r\033[K", end="", file=sys.stderr)
    if process.returncode and shutil.disk_usage(log.name).free < 2**20:  # The log could not take the reason.
        fail(f"{description} failed. The disk that holds the cache is full: free some space, or set TELITI_CACHE.")
    if process.returncode:
        last = Path(log.name).read_text(errors="replace").strip().rpartition("\n")[2]
        fail(f"{description} failed: {last[:200]} (log: {log.name})")


def create(venv: Path, log: IO[str]) -> None:
    if not importlib.util.find_spec("ensurepip"):
        package = f"python3.{sys.version_info.minor}-venv"
        if os.geteuid() != 0 or not shutil.which("apt-get"):
            fail(f"Python's venv module is missing: run `sudo apt-get install {package}`.")
        run(f"Installing {package}", ["sh", "-c", f"apt-get update && apt-get install --yes {package}"], log)
    run("Creating the Python environment", [sys.executable, "-m", "venv", "--clear", str(venv)], log)


def install(venv: Path, extras: set[str], log: IO[str]) -> None:
    project = (ROOT / "pyproject.toml").read_bytes()
    markers, python = venv / "installed", venv / "bin/python"
    command = venv / "bin/teliti"
    # An empty script would exit with 0, which is PASS.
    whole = python.exists() and command.exists() and command.stat().st_size > 0
    have = {path.name: path.read_bytes() for path in markers.glob("*")} if whole else {}
    if all(have.get(name) == project for name in {"base", *extras}):
        return
    log.truncate(0)
    # Without markers the environment counts as broken, so an interrupted pip is never built upon.
    shutil.rmtree(markers, ignore_errors=True)
    if not have:
        create(venv, log)
    extras = (extras | set(have)) - {"base"}
    target = f"{ROOT}[{','.join(sorted(extras))}]" if extras else str(ROOT)
    run("Installing Teliti's libraries", [str(python), "-m", "pip", "install", "--no-compile", "-e", target], log)
    markers.mkdir()
    for name in {"base", *extras}:
        (markers / name).write_bytes(project)


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(130))
    venv = Path(sys.argv[1])
    try:
        venv.parent.mkdir(parents=True, exist_ok=True)
        with venv.with_suffix(".log").open("a") as log:
            try:
                fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                print("Waiting for another run to set up the Python environment...", file=sys.stderr)
                fcntl.flock(log, fcntl.LOCK_EX)
            install(venv, set(sys.argv[2:]), log)
    except OSError as error:
        fail(f"Cannot set up {venv} ({error.strerror}): set TELITI_CACHE to a folder that you can write to.")


if __name__ == "__main__":
    main()
