"""All that is needed to go back by hand: the database, its filestore, and the module's old folder."""

import json
import os
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path

from teliti_agent.deploying.target import Target
from teliti_verifiers import CannotJudge
from teliti_verifiers.environment.postgres import OTHERWISE, postgres
from teliti_verifiers.environment.progress import dying_with_parent, last_error
from teliti_verifiers.environment.sandbox import copy

FORMAT = 1


def back_up(target: Target, module: str, twin: str, draft: Path, facts: Mapping[str, object]) -> Path:
    """`twin` is a copy of the closed database. The backup has its name only once it is whole."""
    draft.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft.mkdir(mode=0o700)
    dump(target, twin, draft / "database.dump")
    for folder, name in ((target.filestore, "filestore"), (target.addons / module, "module")):
        if folder.exists():
            copy(folder.resolve(), draft / name)
    described = {"format": FORMAT, "database": target.database, "addons": str(target.addons), **facts}
    (draft / "backup.json").write_text(json.dumps(described, indent=2) + "\n", encoding="utf-8")
    return draft.rename(draft.with_name(f"{target.database}-{time.strftime('%Y%m%d-%H%M%S')}-{module}"))


def dump(target: Target, database: str, file: Path, *options: str) -> None:
    variables = {**os.environ, **target.server.variables()}
    run_client("pg_dump", [f"--dbname={database}", "--format=custom", f"--file={file}", *options], variables)


def run_client(program: str, arguments: list[str], variables: Mapping[str, str]) -> None:
    command = dying_with_parent([postgres().binaries / program, "--no-password", *arguments])
    done = subprocess.run(command, env=variables, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        newer = f" Install the server's release of PostgreSQL here, or {OTHERWISE}." * ("mismatch" in done.stderr)
        raise CannotJudge(f"{last_error(done.stderr) or f'{program} failed'}.{newer}")
