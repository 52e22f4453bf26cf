"""What a deployment has under way, written down before it is done, and the way to end it from any point.

Run as a program, this is the watcher: it waits for the deployment's process to end, however that happens, and settles.
"""

import json
import os
import shutil
import signal
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from teliti_agent.deploying.folders import exchange, flush
from teliti_agent.deploying.server import Declined, Server
from teliti_verifiers.errors import CannotJudge

FORMAT = 1
STAGE = ".teliti-deploy"


@dataclass(frozen=True)
class Journal:
    addons: str
    module: str
    address: str
    database: str
    copy: str
    """The name of the database that is upgraded, of its filestore, and of the sessions that work on it."""
    filestores: str
    draft_backup: str
    inode: int = 0
    """Of the new version's folder, wherever that is."""
    oid: int = 0
    """Of the upgraded copy, whatever it is called."""

    @property
    def live(self) -> Path:
        return Path(self.addons, self.module)

    @property
    def staged(self) -> Path:
        # Odoo takes any folder of `addons` that has a manifest for an addon, so this lies deeper.
        return Path(self.addons, STAGE, "module", self.module)

    @property
    def retired(self) -> str:
        return f"{self.copy}_old"

    def save(self) -> None:
        draft = Path(self.addons, STAGE, "journal.new")
        draft.write_text(json.dumps({"format": FORMAT, **asdict(self)}), encoding="utf-8")
        flush(draft)
        draft.replace(draft.with_suffix(".json"))
        flush(draft.parent, draft.parent.parent)


def read_journal(addons: Path) -> Journal | None:
    file = addons / STAGE / "journal.json"
    try:
        written = json.loads(file.read_text(encoding="utf-8"))
        if written.pop("format") == FORMAT and written["copy"].startswith("teliti_deploy_"):
            return Journal(**written | {"addons": str(addons)})
    except FileNotFoundError:
        return None
    except (ValueError, TypeError, KeyError, AttributeError):
        pass
    raise CannotJudge(f"{file} is damaged, or from another release of Teliti: see docs/deploy.md.")


def settle(journal: Journal, server: Server) -> bool:
    """Make the folder agree with the database, open that, and clear the rest away. True if the new version stands.

    It may itself be cut short, and run again.
    """
    with server.connect() as session:
        session.end_sessions_of(journal.copy)
        if not (standing := session.oid(journal.database)):
            raise CannotJudge(f"{journal.database} has gone since a deployment was cut short: see docs/deploy.md.")
        is_new = standing == journal.oid
        if is_new != (journal.live.exists() and journal.live.stat().st_ino == journal.inode):
            exchange(journal.staged, journal.live)
        session.admit(journal.database, True)
        session.drop(journal.copy)
        session.drop(journal.retired)
    for folder in (Path(journal.filestores, journal.copy), Path(journal.draft_backup), journal.staged):
        shutil.rmtree(folder, ignore_errors=True)
    Path(journal.addons, STAGE, "journal.json").unlink()
    shutil.rmtree(Path(journal.addons, STAGE), ignore_errors=True)
    return is_new


def outcome(journal: Journal, is_new: bool) -> str:
    state = "have the new version" if is_new else "are as they were before it"
    return f"A deployment of {journal.module} was cut short. {journal.database} and {journal.addons} {state}."


def _watch(addons: Path) -> None:
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    if os.fork():  # The parent's end tells the deployment that it is watched, and takes the watcher out of its tree.
        os._exit(0)
    sys.stdin.buffer.read()
    try:
        said = outcome(journal, settle(journal, Server({}))) if (journal := read_journal(addons)) else ""
    except (CannotJudge, Declined, OSError) as error:
        said = f"A deployment was cut short, and the next one to {addons} will clear up after it: {error}"
    with suppress(OSError):
        os.write(2, f"teliti: {said}\n".encode() * bool(said))


if __name__ == "__main__":
    _watch(Path(sys.argv[1]))
