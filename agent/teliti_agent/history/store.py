"""A bare git repository, used through plumbing alone: no filter, hook, attribute or ignore file comes into play."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from teliti_agent.history.files import Files, changed
from teliti_agent.history.git import require_git
from teliti_verifiers.errors import CannotJudge

FORMAT = 1
MAIN, RUN, DELIVERY = "refs/heads/main", "refs/heads/run", "refs/heads/delivery"
MAX_SUMMARY = 200
_SETTINGS = ("core.attributesFile=/dev/null", "core.hooksPath=/dev/null", "core.quotePath=false", "core.fsync=all")


@dataclass(frozen=True)
class Checkpoint:
    """One step. `command` and `run` are empty for the module as the user left it."""

    id: str
    number: int
    time: int
    summary: str
    command: str
    request: str
    run: str
    notes: Mapping[str, Any]
    """Whatever the command kept with the step, to go on from it."""


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self._program = folder, require_git()

    def create(self) -> None:
        """Only for the holder of the lock, who may also clear away what a killed git left."""
        if not self.folder.exists():
            draft = self.folder.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            # HEAD names a branch that never exists, since some releases of git read attributes from it.
            Store(draft).git("init", "--bare", "--template=", "--initial-branch=none")
            draft.rename(self.folder)
        for stale in self.folder.rglob("*.lock"):
            stale.unlink()

    def tip(self, ref: str) -> str:
        return self.git("for-each-ref", "--format=%(objectname)", ref).decode().strip() if self.folder.exists() else ""

    def point(self, ref: str, commit: str) -> None:
        """With no commit, delete the ref."""
        self.git("update-ref", *([ref, commit] if commit else ["-d", ref]))

    def commit(self, ref: str, parent: str, files: Files, summary: str, **details: object) -> str:
        summary = " ".join(summary.split())[:MAX_SUMMARY] or "-"
        message = f"{summary}\n\n{json.dumps({'format': FORMAT, **details})}\n".encode(errors="replace")
        stream = [b"feature done\ncommit %s\ncommitter Teliti <> %d +0000\n" % (ref.encode(), time.time())]
        stream += [
            b"data %d\n" % len(message),
            message.replace(b"\0", b" "),
            b"from %s\n" % parent.encode() * bool(parent),
        ]
        old = self.files(parent)
        # Removals first, since a file may take the place of a folder.
        for name in sorted(changed(old, files), key=files.__contains__):
            path = b'"%s"' % b"".join(b"\\%03o" % byte for byte in os.fsencode(name))
            if name in files:
                stream += [b"M 100644 inline %s\ndata %d\n" % (path, len(files[name])), files[name], b"\n"]
            else:
                stream.append(b"D %s\n" % path)
        self.git("fast-import", "--quiet", "--force", stdin=b"".join([*stream, b"done\n"]))
        return self.tip(ref)

    def files(self, commit: str) -> Files:
        if not commit:
            return {}
        entries = [entry.split(b"\t", 1) for entry in self.git("ls-tree", "-rz", commit).split(b"\0") if entry]
        batch = self.git("cat-file", "--batch", stdin=b"".join(head.split()[2] + b"\n" for head, _ in entries))
        files, position = {}, 0
        for _, name in entries:
            start = batch.index(b"\n", position) + 1
            end = start + int(batch[position:start].split()[2])
            files[os.fsdecode(name)], position = batch[start:end], end + 1
        return files

    def steps(self, commit: str) -> list[Checkpoint]:
        """The first step comes first."""
        entries = self.git("log", "-z", "--reverse", "--format=%H%n%ct%n%s%n%b", commit, "--") if commit else b""
        steps = []
        for number, entry in enumerate(filter(None, entries.decode(errors="replace").split("\0")), 1):
            name, moment, summary, body = entry.split("\n", 3)
            if (details := json.loads(body)).get("format") != FORMAT:
                raise CannotJudge(f"The history in {self.folder} is of another release of Teliti. Use that release.")
            command, request, run = (details.get(key, "") for key in ("command", "request", "run"))
            steps.append(
                Checkpoint(name, number, int(moment), summary, command, request, run, details.get("notes", {}))
            )
        return steps

    def diff(self, first: Checkpoint, last: Checkpoint, context: int = 3) -> bytes:
        """What the steps from `first` to `last` changed."""
        before = f"{first.id}^" if first.number > 1 else self.git("mktree").decode().strip()
        return self.git("diff-tree", "-p", "--no-ext-diff", "--no-textconv", f"-U{context}", before, last.id)

    def git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        # No HOME and none of the user's GIT_* variables, so git sees nothing but this store.
        variables = {"GIT_DIR": str(self.folder), "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1", "LC_ALL": "C"}
        command = [str(self._program), *(part for setting in _SETTINGS for part in ("-c", setting)), *arguments]
        done = subprocess.run(command, input=stdin, capture_output=True, env=variables, cwd=self.folder.parent)
        if done.returncode:
            reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise CannotJudge(f"The history in {self.folder} cannot be used ({reason}). Remove it to start afresh.")
        return done.stdout
