"""The steps of a deployment, in order. Up to the user's yes, the target is only read."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from teliti_agent.deploying.backup import back_up
from teliti_agent.deploying.cutover import open_cutover, recover
from teliti_agent.deploying.folders import claim
from teliti_agent.deploying.inspection import inspect_database, inspect_folder
from teliti_agent.deploying.server import Declined
from teliti_agent.deploying.snapshot import Snapshot, take_snapshot
from teliti_agent.deploying.target import Target
from teliti_agent.deploying.upgrading import Result, Upgrade
from teliti_verifiers import CannotJudge, Finding, Options, Report, Verdict, verify
from teliti_verifiers.environment.odoo import package_beside
from teliti_verifiers.environment.progress import step
from teliti_verifiers.environment.sandbox import temporary_folder
from teliti_verifiers.index import Addon
from teliti_verifiers.runtime.trial import Stack
from teliti_verifiers.settings import settings_for

_ONLY_DEPLOYMENT = "SELECT pg_try_advisory_lock(hashtext('teliti deploy'), hashtext(%s))"


class Failed(Exception):
    """The module did not pass, and nothing was shipped."""


@dataclass
class Deployment:
    """Its fields are filled in as it goes, so they also tell how far one came that raised."""

    module: Path
    version: str | None = None
    digest: str | None = None
    report: Report | None = None
    address: str | None = None
    installed_version: str | None = None
    findings: list[Finding] = field(default_factory=list)
    """On the target's records."""
    losses: dict[str, int] = field(default_factory=dict)
    backup: Path | None = None

    def to_zip(self, file: Path, addons_paths: Sequence[Path]) -> None:
        if file.resolve().is_relative_to(self.module.resolve()):
            raise CannotJudge(f"{file} is inside the module, and would be part of its next package.")
        file.parent.mkdir(parents=True, exist_ok=True)
        with self._snapshot() as snapshot:
            self._verify(snapshot, [self.module.parent, *addons_paths, *settings_for(self.module).addons_path])
            snapshot.write_zip(file)

    def to_target(
        self, target: Target, backups: Path, timeout: float, confirm: Callable[[], None], early: bool
    ) -> None:
        """`confirm` raises unless the user agrees. With `early`, other sessions are refused before the slow steps."""
        if package := package_beside(target.addons_paths):
            os.environ.setdefault("TELITI_ODOO", str(package))  # The Odoo that the target runs on.
        name = self.module.name
        with claim(target.addons) as claimed, target.server.connect() as session, self._snapshot() as snapshot:
            with step(f"Inspecting {target.database}"):
                self.address = session.address
                recover(target, session.address)
                if session.rows(_ONLY_DEPLOYMENT, target.database) != [(True,)]:
                    raise Declined(f"Another deployment to {target.database} is under way.")
                contents = inspect_database(target, session)
                self.installed_version = contents.versions.get(name)
                if early:
                    session.refuse_if_in_use(target.database)
            stack = Stack.set_up()
            inspect_folder(target, self.module, stack.odoo.own_addons_paths)
            upgrade = Upgrade(stack, target, snapshot, contents, timeout)
            # Against the addons that it will run with, not those beside it here.
            self._verify(snapshot, [each for each in target.addons_paths if each not in stack.odoo.addons_paths])
            self._take(upgrade.rehearse(), f"The rehearsal on a copy of {target.database} failed.")
            confirm()
            agreed = set(self.losses)
            with open_cutover(target, name, session.address, backups, claimed) as cutover:
                cutover.prepare(snapshot)
                with step("Backing up"):
                    facts = {"module": name, "version": self.installed_version, "replaced_by": self.digest}
                    self.backup = back_up(target, name, cutover.copy, cutover.draft_backup, facts)
                with step("Upgrading the copy" if self.installed_version else "Installing on the copy"):
                    self._take(upgrade.perform(cutover.copy), "The rehearsal passed, but the real run failed.")
                if more := self.losses.keys() - agreed:
                    raise Declined(f"The upgrade would lose more than its rehearsal did: {', '.join(sorted(more))}.")
                cutover.switch()

    def as_json(self) -> dict[str, Any]:
        return {
            "module": self.module.name,
            "version": self.version,
            "digest": self.digest,
            "installed_version": self.installed_version,
            "modules": [self.report.as_json()] if self.report else [],
            "findings": [finding.as_json() for finding in self.findings],
            "losses": self.losses,
            "backup": str(self.backup) if self.backup else None,
        }

    @contextmanager
    def _snapshot(self) -> Iterator[Snapshot]:
        with temporary_folder() as folder:
            with step(f"Taking a snapshot of {self.module.name}"):
                snapshot = take_snapshot(self.module, folder)
            self.digest, self.version = snapshot.digest, str(Addon(snapshot.path).manifest.get("version", "1.0"))
            yield snapshot

    def _verify(self, snapshot: Snapshot, addons_paths: Sequence[Path]) -> None:
        """The project's settings may suppress a rule, but leave no stage out."""
        settings = settings_for(self.module)
        options = Options(timeout=settings.timeout or Options.timeout, ignore=settings.ignored_in(self.module))
        with step("Verifying the snapshot"):
            self.report = verify(snapshot.path, addons_paths=addons_paths, options=options)
        if self.report.verdict == Verdict.ERROR:
            raise CannotJudge(self.report.error)
        if self.report.verdict == Verdict.FAIL:
            raise Failed(f"{snapshot.name} does not pass the verifier.")

    def _take(self, result: Result, failure: str) -> None:
        self.findings, self.losses = result.findings, result.losses
        if result.failed:
            raise Failed(failure)
