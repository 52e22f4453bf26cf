"""The install or upgrade itself: rehearsed in the sandbox, and then made on the server's copy of the database."""

import configparser
import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from teliti_agent.deploying.backup import dump, run_client
from teliti_agent.deploying.inspection import Contents
from teliti_agent.deploying.snapshot import Snapshot
from teliti_agent.deploying.target import Target
from teliti_agent.hosting.addon import ADDON, addon_variables
from teliti_verifiers import CannotJudge, Finding, Options
from teliti_verifiers.environment.postgres import DATABASE, ROLE
from teliti_verifiers.environment.progress import kill_group, step
from teliti_verifiers.environment.sandbox import Process, copy, open_sandbox
from teliti_verifiers.index import Addon, Index
from teliti_verifiers.runtime.guests import run_guest
from teliti_verifiers.runtime.judgement import judge
from teliti_verifiers.runtime.limits import Limit
from teliti_verifiers.runtime.templates import template_for
from teliti_verifiers.runtime.trial import Stack, Trial

# The rehearsal gets no more of the odoo.conf, which holds passwords.
_SHAPING = ("server_wide_modules", "unaccent")
_NOT_FOR_AN_UPGRADE = ("db_", "log", "syslog", "test_", "addons_path", "data_dir", "admin_passwd", "max_cron_threads")
_GRACE = 30


@dataclass(frozen=True)
class Result:
    findings: list[Finding]
    losses: dict[str, int]
    """How many values each `model.field` has fewer than before. A model alone stands for its records."""

    @property
    def failed(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)


class Upgrade:
    def __init__(self, stack: Stack, target: Target, snapshot: Snapshot, contents: Contents, timeout: float) -> None:
        self._stack, self._target, self._snapshot = stack, target, snapshot
        self._contents, self._timeout = contents, timeout
        index = Index([snapshot.path.parent, *target.addons_paths])
        everywhere = (name.strip() for name in target.options.get("server_wide_modules", "").split(","))
        present = {*contents.versions, *filter(None, everywhere)} - {"studio_customization"}
        if missing := sorted(name for name in present if not index.find(name)):
            hint = "name their folders in --config or --addons-path"
            raise CannotJudge(
                f"{target.database} has addons that are not found here ({', '.join(missing[:8])}): {hint}."
            )
        # An addon that installs itself may be set off by this one.
        eager = [name for name, addon in index.addons.items() if addon.manifest.get("auto_install", False) is not False]
        needed = index.scope([*present, *eager, *Addon(snapshot.path).depends]).addons
        self._foreign = {name: addon.path for name, addon in needed.items() if not stack.ships(addon.path)}
        self._foreign[snapshot.name] = snapshot.path
        self._bystanders = [name for name in self._foreign if snapshot.name not in index.scope([name]).addons]
        self._variables = addon_variables() if ADDON in contents.versions else {}
        lent = filter(Path.is_dir, map(Path, self._variables.get("TELITI_LIBRARIES", "").split(os.pathsep)[1:]))
        self._stack = replace(stack, python=replace(stack.python, folders=(*stack.python.folders, *lent)))

    def rehearse(self) -> Result:
        """On a copy of the database and its files, in a cluster of its own. The original is only read."""
        target = self._target
        with open_sandbox() as sandbox:
            trial = Trial(self._stack, sandbox, template_for(self._stack, ()))
            with step(f"Copying {target.database} into the sandbox"):
                dump(target, target.database, file := sandbox.folder / "database.dump", "--compress=1")
                trial.cluster.create(cluster := sandbox.directory("cluster"), one_database=True)
                trial.cluster.add_extensions(cluster, self._contents.extensions)
                trial.cluster.start(cluster)
                plain = ["--no-owner", "--no-acl", "--no-comments", "--no-tablespaces", "--no-security-labels"]
                plain += ["--no-publications", "--no-subscriptions", "--exit-on-error"]
                address = {"PGHOST": str(trial.cluster.socket), "PGUSER": ROLE}
                run_client("pg_restore", [*plain, f"--dbname={DATABASE}", str(file)], address)
                file.unlink()
                filestores = sandbox.directory("data/filestore")
                if target.filestore.exists():
                    copy(target.filestore.resolve(), filestores / DATABASE)
                sandbox.hand_over(filestores)
            with step("Rehearsing"):
                _amend(trial.config, {key: target.options[key] for key in _SHAPING if key in target.options})
                return self._run(trial, self._variables, rehearsal=True)

    def perform(self, database: str) -> Result:
        """With the user's own rights, configuration and network, as `odoo -u` would run."""
        target = self._target
        with open_sandbox(confined=False) as sandbox:
            trial = Trial(self._stack, sandbox, template_for(self._stack, ()))
            options = {key: value for key, value in target.options.items() if not key.startswith(_NOT_FOR_AN_UPGRADE)}
            trial.config.chmod(0o600)
            _amend(trial.config, options | {"data_dir": str(target.data_dir), "db_host": "", "db_user": ""})
            variables = {**self._variables, **target.server.variables(), "PGDATABASE": database}
            return self._run(trial, variables | {"HOME": str(Path.home())}, rehearsal=False)

    def _run(self, trial: Trial, variables: Mapping[str, str], rehearsal: bool) -> Result:
        name = self._snapshot.name
        trial.add(self._foreign)
        job = {"addon": name, "rehearsal": rehearsal, "bystanders": self._bystanders, "variables": variables}
        transcript = run_guest(trial, "deployer", job | {"timeout": self._timeout}, partial(_wait, self._timeout))
        findings = judge(transcript, trial.addons / name, self._stack, Options(timeout=self._timeout)).findings
        lost = [event for event in transcript.events if event["event"] == "lost"]
        records = {event["model"]: event["count"] for event in lost if event["field"] == "id"}
        values = {f"{e['model']}.{e['field']}": e["count"] for e in lost if e["count"] > records.get(e["model"], 0)}
        return Result([finding for finding in findings if finding.rule != "not-exercised"], records | values)


def _amend(config: Path, options: Mapping[str, str]) -> None:
    parser = configparser.RawConfigParser()
    parser.read(config, encoding="utf-8")
    parser["options"].update(options)
    with config.open("w", encoding="utf-8") as file:
        parser.write(file)


def _wait(timeout: float, odoo: Process) -> Limit | None:
    """The verifier's caps on memory and disk are for an empty database."""
    try:
        odoo.wait(timeout + _GRACE)
    except subprocess.TimeoutExpired:
        kill_group(odoo)
        return "time"
    return None
