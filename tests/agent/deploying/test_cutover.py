"""The cutover, killed at each step. A few statements stand in for Odoo's upgrade, which the benchmark runs."""

import os
import signal
import sys
from dataclasses import replace

import psutil
import pytest

from teliti_agent.deploying.cutover import recover
from teliti_agent.deploying.journal import STAGE, read_journal
from teliti_agent.deploying.server import Declined
from teliti_agent.deploying.snapshot import digest_of
from teliti_agent.deploying.target import read_target

CUTOVER = """
import sys, tempfile
from pathlib import Path
from teliti_agent.deploying.cutover import open_cutover
from teliti_agent.deploying.folders import claim
from teliti_agent.deploying.snapshot import take_snapshot
from teliti_agent.deploying.target import read_target

site, module = map(Path, sys.argv[1:])
target = read_target(site / "addons", "small", site / "odoo.conf")
with claim(target.addons) as claimed, target.server.connect() as session:
    with open_cutover(target, "shelf", session.address, site / "backups", claimed) as cutover:
        cutover.prepare(take_snapshot(module, Path(tempfile.mkdtemp(dir=module.parent))))
        print("Upgrading", file=sys.stderr, flush=True)
        with target.server.connect(cutover.copy) as copy:
            session.rows("SELECT pg_advisory_lock(1)")  # A test may keep it waiting here.
            copy.rows("UPDATE version SET number = 2")
        (target.filestore.with_name(cutover.copy) / "two").touch()
        cutover.switch()
"""
STEPS = ["Closing", "Copying", "Upgrading", "Writing", "Switching the folder", "Switching the database", "Clearing"]


class Small:
    def __init__(self, site, write_shelf, folder):
        self.site, self.files = site, site.filestore.with_name("small")
        self.modules = {write_shelf(folder / str(number), number): number for number in (1, 2)}
        self.command = [sys.executable, "-c", CUTOVER, str(site.folder), str(folder / "2/shelf")]

    def version(self):
        """Once it is known that all of the site agrees."""
        [(number,)] = self.site.sql("SELECT number FROM version", "small")
        assert [folder.name for folder in self.site.addons.iterdir()] == ["shelf"]
        assert {digest_of(path): n for path, n in self.modules.items()}[digest_of(self.site.addons / "shelf")] == number
        assert {"one", *["two"][: number - 1]} <= {file.name for file in self.files.iterdir()}
        assert self.site.sql("SELECT 1 FROM pg_database WHERE datname LIKE 'teliti_deploy%'", "postgres") == []
        assert list(self.files.parent.glob("teliti_deploy*")) == []
        return number


@pytest.fixture(scope="module")
def blank(site):
    site.sql("CREATE DATABASE blank TEMPLATE teliti", "postgres")
    site.sql("DROP OWNED BY CURRENT_USER; CREATE TABLE version AS SELECT 1 AS number", "blank")
    site.sql("VACUUM FULL", "blank")


@pytest.fixture
def small(site, blank, write_shelf, tmp_path):
    site.sql("DROP DATABASE IF EXISTS small", "postgres")
    site.sql("CREATE DATABASE small TEMPLATE blank", "postgres")
    small = Small(site, write_shelf, tmp_path)
    for folder in (site.addons / "shelf", small.files):
        if folder.exists():
            folder.rename(tmp_path / folder.name)
    write_shelf(site.addons, 1)
    small.files.mkdir()
    (small.files / "one").touch()
    return small


@pytest.fixture
def hold(site):
    """A lock on the database's entry keeps the cutover waiting between its two switches."""
    with site.server.connect(application="site") as session:
        session.rows("SELECT pg_advisory_lock(1)")

        def hold(line):
            if line.startswith("Upgrading"):
                session.rows("BEGIN; COMMENT ON DATABASE small IS 'held'; SELECT pg_advisory_unlock(1)")

        yield hold


@pytest.mark.parametrize("step", STEPS)
def test_killed_at_a_step_it_is_old_or_new(small, step):
    small.site.kill_at(small.command, step)
    assert small.version() in ({2} if step == "Clearing" else {1, 2})


def test_killed_between_the_switches_the_folder_goes_back(small, hold):
    def wait(line):
        hold(line)
        if line.startswith("Switching the database"):
            assert (small.site.addons / "shelf/migrations").exists()

    small.site.kill_at(small.command, "Switching the database", wait)
    assert small.version() == 1


def test_a_first_install_that_is_killed_leaves_no_folder(small, hold, tmp_path):
    (small.site.addons / "shelf").rename(tmp_path / "gone")
    small.site.kill_at(small.command, "Switching the database", hold)
    assert list(small.site.addons.iterdir()) == []
    assert small.site.sql("SELECT number FROM version", "small") == [(1,)]


def test_after_a_power_cut_it_stays_closed_until_the_next_run(small, hold):
    site = small.site

    def cut(line):
        hold(line)
        if line.startswith("Switching the database"):
            own = ["teliti_agent.deploying.journal", str(site.addons)]
            [watcher] = [each for each in psutil.process_iter(["cmdline"]) if (each.info["cmdline"] or [])[-2:] == own]
            os.kill(watcher.pid, signal.SIGKILL)

    site.kill_at(small.command, "Switching the database", cut)
    assert site.sql("SELECT datallowconn FROM pg_database WHERE datname = 'small'", "postgres") == [(False,)]
    target, address = read_target(site.addons, "small", site.config), read_journal(site.addons).address
    with pytest.raises(Declined, match="Run that one again"):
        recover(replace(target, database="shop"), address)
    assert (site.addons / STAGE).exists()
    recover(target, address)
    assert small.version() == 1


def test_a_session_that_came_late_is_not_cut_off(small):
    with small.site.server.connect("small", "odoo-late") as late:
        done = small.site.run(small.command)
        assert late.rows("SELECT number FROM version") == [(1,)]
    assert "1 other session is using small" in done.stderr
    assert small.version() == 1


def test_the_copy_keeps_the_rights_and_settings(small):
    facts = """
        SELECT ARRAY(SELECT unnest(datacl)::text ORDER BY 1), datconnlimit, shobj_description(oid, 'pg_database'),
            ARRAY(SELECT setconfig::text FROM pg_db_role_setting WHERE setdatabase = pg_database.oid ORDER BY setrole)
        FROM pg_database WHERE datname = 'small'
    """
    settings = """
        REVOKE CONNECT ON DATABASE small FROM PUBLIC; GRANT CONNECT ON DATABASE small TO pg_monitor;
        ALTER DATABASE small CONNECTION LIMIT 40; COMMENT ON DATABASE small IS 'It''s 100% ours';
        ALTER DATABASE small SET search_path = "$user", public; ALTER ROLE odoo IN DATABASE small SET work_mem = '9MB'
    """
    small.site.sql(settings, "postgres")
    before = small.site.sql(facts, "postgres")
    assert small.site.run(small.command).returncode == 0
    assert small.version() == 2
    assert small.site.sql(facts, "postgres") == before
