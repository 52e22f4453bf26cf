"""Replace a database by an upgraded copy of it, and a module's folder along with it.

The original is closed and never written, so there is nothing to undo. The folders are exchanged while it is closed, and
the transaction that gives its name to the copy is the one moment at which the new version comes to stand.
"""

import os
import secrets
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from teliti_agent.deploying.folders import exchange, link_new_files, own_like
from teliti_agent.deploying.journal import STAGE, Journal, outcome, read_journal, settle
from teliti_agent.deploying.server import Declined, Session
from teliti_agent.deploying.snapshot import Snapshot
from teliti_agent.deploying.target import Target
from teliti_verifiers import CannotJudge
from teliti_verifiers.environment.progress import step


def recover(target: Target, address: str) -> None:
    """End a deployment whose watcher died with it, as in a power cut."""
    if journal := read_journal(target.addons):
        if (journal.address, journal.database) != (address, target.database):
            where = f"{journal.database} at {journal.address}"
            raise Declined(f"A deployment from {target.addons} to {where} was cut short. Run that one again first.")
        print(f"teliti: {outcome(journal, settle(journal, target.server))}", file=sys.stderr)
    shutil.rmtree(target.addons / STAGE, ignore_errors=True)


class Cutover:
    def __init__(self, target: Target, journal: Journal, session: Session) -> None:
        self._target, self._journal, self._session = target, journal, session
        self.copy = journal.copy
        self.draft_backup = Path(journal.draft_backup)
        self._filestore = Path(journal.filestores, journal.copy)

    def prepare(self, snapshot: Snapshot) -> None:
        """Afterwards `copy` holds all that the database does, and nothing can be added to the original."""
        target, journal = self._target, self._journal
        with step(f"Closing {target.database} to connections"):
            journal.staged.parent.mkdir()
            own_like(
                snapshot.copy_into(journal.staged.parent), journal.live if journal.live.exists() else target.addons
            )
            (probe := journal.staged.parent.with_name("probe")).mkdir()
            for _ in range(2):  # Not every file system can.
                exchange(probe, journal.staged)
            self._session.admit(target.database, False)
            self._session.refuse_if_in_use(target.database)
        with step(f"Copying {target.database}"):
            self._session.clone(target.database, self.copy)
            if target.filestore.exists():
                shutil.copytree(target.filestore, self._filestore, symlinks=True, copy_function=os.link)

    def switch(self) -> None:
        with step("Writing to disk"):
            self._session.admit(self.copy, False)
            link_new_files(self._filestore, self._target.filestore)
            journal = replace(self._journal, inode=self._journal.staged.stat().st_ino)
            replace(journal, oid=self._session.oid(self.copy) or 0).save()
            os.sync()
        with step("Switching the folder"):
            exchange(journal.staged, journal.live)
        with step("Switching the database"):
            self._session.swap(journal.database, self.copy, journal.retired)


@contextmanager
def open_cutover(target: Target, module: str, address: str, backups: Path, claimed: int) -> Iterator[Cutover]:
    """However the block or this process ends, the target is settled. `claimed` is the addons folder's lock."""
    copy = f"teliti_deploy_{secrets.token_hex(6)}"
    places = str(target.filestore.parent), str(backups.absolute() / f".{copy}")
    journal = Journal(str(target.addons), module, address, target.database, copy, *places)
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "teliti_agent.deploying.journal", target.addons],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env={**os.environ, **target.server.variables()},
        pass_fds=[claimed],
        start_new_session=True,
    ) as watcher:
        if watcher.wait():
            raise CannotJudge("The process that watches over a deployment did not start.")
        (target.addons / STAGE).mkdir()
        journal.save()
        try:
            with target.server.connect(application=copy) as session:
                yield Cutover(target, journal, session)
        finally:
            with step("Clearing up"):
                settle(read_journal(target.addons) or journal, target.server)
