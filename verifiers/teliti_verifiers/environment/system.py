"""Programs that come from the system's packages."""

import os
import shutil
from pathlib import Path

from teliti_verifiers.environment.cache import locked
from teliti_verifiers.environment.progress import run
from teliti_verifiers.errors import CannotJudge


def require(program: str, package: str, otherwise: str = "") -> Path:
    """Return a program on PATH. If it is missing, root gets Debian's `package`, and anyone else the line to run."""
    if not shutil.which(program):
        install(package, otherwise)
    if found := shutil.which(program):
        return Path(found)
    raise CannotJudge(f"{package} is installed, but {program} is not on PATH.")


def install(package: str, otherwise: str = "") -> None:
    """Install a system package as root, or say what to run. `otherwise` is the way to do without it."""
    check_installable(package, otherwise)
    options = ["--yes", "--no-install-recommends", "-o", "DPkg::Lock::Timeout=300"]
    # Killed halfway, dpkg would need repair by hand. So it is let finish, and the next run waits for its lock.
    with locked("apt"):
        run("Reading the system's package lists", ["apt-get", "update"])
        command = ["apt-get", "install", *options, package]
        run(f"Installing {package}", command, {"DEBIAN_FRONTEND": "noninteractive"}, killable=False)


def check_installable(package: str, otherwise: str = "") -> None:
    """Raise `CannotJudge`, with what to run, unless `install` can do it."""
    alternative = f", or {otherwise}" if otherwise else ""
    if not shutil.which("apt-get"):
        raise CannotJudge(f"{package} is missing: install it with your package manager{alternative}.")
    if os.geteuid() != 0:
        raise CannotJudge(f"{package} is missing: run `sudo apt-get install {package}`{alternative}.")
