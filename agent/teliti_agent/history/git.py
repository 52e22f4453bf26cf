"""The system's git, and its merge of two edits to one file."""

import subprocess
import tempfile
from pathlib import Path

from teliti_verifiers.environment.system import require


def require_git() -> Path:
    return require("git", "git")


def merge(ours: bytes, base: bytes, theirs: bytes) -> bytes | None:
    """Both sides' changes to one file, or None if they clash."""
    with tempfile.TemporaryDirectory(prefix="teliti-") as scratch:
        sides = {"ours": ours, "base": base, "theirs": theirs}
        for name, content in sides.items():
            Path(scratch, name).write_bytes(content)
        # With no HOME, and a GIT_DIR that is no repository, git reads nobody's settings.
        variables = {"GIT_DIR": scratch, "GIT_CONFIG_NOSYSTEM": "1"}
        command = [str(require_git()), "merge-file", "--stdout", *sides]
        done = subprocess.run(command, capture_output=True, cwd=scratch, env=variables)
    return None if done.returncode else done.stdout
