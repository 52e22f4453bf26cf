"""Finding Odoo, its Python, PostgreSQL and the system's programs."""

import os
import shutil
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from teliti_verifiers.environment.diagnosis import diagnose
from teliti_verifiers.environment.libraries import find_python, odoo_python
from teliti_verifiers.environment.odoo import find_odoo, odoo_source
from teliti_verifiers.environment.postgres import find_postgres, postgres
from teliti_verifiers.environment.system import require
from teliti_verifiers.errors import CannotJudge


def checkout(folder, major=19):
    for name in ("odoo/addons/base", "addons/web"):
        (folder / name).mkdir(parents=True)
    (folder / "odoo/release.py").write_text(f"version_info = ({major}, 0, 0, FINAL, 0, '')")
    return folder


@pytest.mark.parametrize("named", ["src", "src/odoo", "odoo.conf"])
def test_the_users_own_odoo(cache, tmp_path, monkeypatch, named):
    source = checkout(tmp_path / "src")
    (tmp_path / "custom").mkdir()
    (tmp_path / "odoo.conf").write_text("[options]\naddons_path = src/addons, custom")
    monkeypatch.setenv("TELITI_ODOO", str(tmp_path / named))
    odoo = odoo_source()
    assert odoo.own_addons_paths == (source / "odoo/addons", source / "addons")
    assert (tmp_path / "custom" in odoo.addons_paths) == (named == "odoo.conf")
    assert not cache.exists()


def test_another_series_is_refused(cache, tmp_path, monkeypatch):
    monkeypatch.setenv("TELITI_ODOO", str(checkout(tmp_path / "src", 17)))
    with pytest.raises(CannotJudge, match=r"is Odoo 17\.0"):
        odoo_source()


def test_an_archive_is_fetched_once_and_a_broken_one_is_not_kept(cache, tmp_path, monkeypatch):
    checkout(tmp_path / "src")
    shutil.make_archive(tmp_path / "good", "gztar", tmp_path, "src")
    (tmp_path / "cut.tar.gz").write_bytes((tmp_path / "good.tar.gz").read_bytes()[:100])
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for name in ("absent", "cut"):
            monkeypatch.setenv("TELITI_ODOO_ARCHIVE", f"http://127.0.0.1:{server.server_port}/{name}.tar.gz")
            with pytest.raises(CannotJudge, match="Could not fetch Odoo"):
                odoo_source()
            assert find_odoo() is None
        monkeypatch.setenv("TELITI_ODOO_ARCHIVE", f"http://127.0.0.1:{server.server_port}/good.tar.gz")
        fetched = odoo_source()
        server.shutdown()
    assert odoo_source() == fetched


def test_the_users_own_python(monkeypatch):
    own = odoo_python()
    monkeypatch.setenv("TELITI_ODOO_PYTHON", str(own.executable))
    assert find_python().executable == own.executable
    monkeypatch.setenv("TELITI_ODOO_PYTHON", sys.executable)
    with pytest.raises(CannotJudge, match="which lacks"):
        find_python()


def test_the_users_own_postgres(tmp_path, monkeypatch):
    found = postgres()
    for named in (found.binaries, found.binaries.parent, found.binaries / "initdb"):
        monkeypatch.setenv("TELITI_POSTGRES", str(named))
        assert find_postgres() == found
    monkeypatch.setenv("TELITI_POSTGRES", str(tmp_path))
    with pytest.raises(CannotJudge, match="initdb"):
        find_postgres()


def test_a_missing_program_is_one_line_that_says_what_to_run(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CannotJudge, match=r"^g\+\+ is missing: install it with your package manager\.$"):
        require("c++", "g++")
    (tmp_path / "apt-get").touch(0o755)
    with pytest.raises(CannotJudge, match=r"^g\+\+ is missing: run `sudo apt-get install g\+\+`\.$"):
        require("c++", "g++")
    (tmp_path / "c++").touch(0o755)
    assert require("c++", "g++") == tmp_path / "c++"


def test_diagnosis_sets_nothing_up_and_goes_on_after_a_fault(cache, tmp_path, monkeypatch):
    (tmp_path / "odoo.conf").write_text("[options]")
    monkeypatch.setenv("TELITI_ODOO", str(tmp_path / "odoo.conf"))
    monkeypatch.setenv("TELITI_POSTGRES", str(tmp_path))
    states = {row.part: row.state for row in diagnose()}
    assert (states["Odoo"], states["Odoo's Python"], states["PostgreSQL"]) == ("later", "later", "broken")
    assert "Sandbox" in states
    assert not cache.exists()
