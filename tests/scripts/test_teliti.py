"""scripts/teliti, as a user runs it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx

from teliti_verifiers.environment.cache import cache_dir
from teliti_verifiers.environment.libraries import odoo_python
from teliti_verifiers.environment.odoo import odoo_source

ROOT = Path(__file__).parents[2]
TELITI = ROOT / "scripts/teliti"


def teliti(*arguments, program=TELITI, **env):
    return subprocess.run([program, *arguments], env={**os.environ, **env}, capture_output=True, text=True)


def test_it_runs_through_a_link_without_setting_up_again(tmp_path):
    (tmp_path / "link").symlink_to(TELITI)
    teliti("--version")
    done = teliti("--version", program=tmp_path / "link", TELITI_PYTHON="false")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_set_up_that_cannot_be_done_is_one_line_and_status_2(tmp_path):
    (tmp_path / "file").touch()
    for env, word in (({"TELITI_PYTHON": "false"}, "Python 3.11"), ({}, "TELITI_CACHE")):
        done = teliti("--help", TELITI_CACHE=str(tmp_path / "file/cache"), **env)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
        assert word in done.stderr


def test_an_emptied_command_is_no_pass(tmp_path):
    venv = tmp_path / "python" / Path(sys.prefix).name
    shutil.copytree(Path(sys.prefix, "installed"), venv / "installed")
    (venv / "bin").mkdir()
    (venv / "bin/python").symlink_to(sys.executable)
    (venv / "bin/teliti").touch(0o755)
    assert teliti("verify", "nothing", TELITI_CACHE=str(tmp_path), TELITI_PYTHON="false").returncode == 2


def test_doctor_names_what_is_broken(tmp_path):
    done = teliti("doctor", TELITI_ODOO=str(tmp_path))
    assert done.returncode == 2
    assert f"TELITI_ODOO is {tmp_path}" in done.stdout and "PostgreSQL" in done.stdout


def test_odoo_serves_with_the_repositorys_configuration(tmp_path):
    env = {
        **os.environ,
        "TELITI_CACHE": str(tmp_path),
        "TELITI_ODOO": str(odoo_source().package),
        "TELITI_ODOO_PYTHON": str(odoo_python().executable),
    }
    (tmp_path / "python").symlink_to(cache_dir() / "python")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [TELITI, "odoo", "-c", "odoo.conf", f"--http-port={port}"]
    with subprocess.Popen(command, cwd=ROOT, env=env) as odoo:
        try:
            page = None
            while not page and odoo.poll() is None:
                time.sleep(0.2)
                with suppress(httpx.TransportError):
                    page = httpx.get(f"http://127.0.0.1:{port}/web/login", trust_env=False, timeout=300)
            assert page and page.status_code == 200 and 'name="password"' in page.text
            second = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
            assert second.returncode == 2 and "Another" in second.stderr
        finally:
            odoo.terminate()
    assert not list(tmp_path.glob("development-*/cluster/postmaster.pid"))


def test_odoo_can_import_the_agent_but_the_verifiers_python_cannot(tmp_path):
    code = "import teliti_agent.accounting.job as job; print(job.__name__)"
    env = {**os.environ, "TELITI_CACHE": str(tmp_path), "TELITI_ODOO": str(odoo_source().package)}
    env["TELITI_ODOO_PYTHON"] = python = str(odoo_python().executable)
    (tmp_path / "python").symlink_to(cache_dir() / "python")
    lent = subprocess.run([TELITI, "odoo", "shell", "--no-http"], input=code, env=env, capture_output=True, text=True)
    assert lent.stdout == "teliti_agent.accounting.job\n"
    assert "No module named" in subprocess.run([python, "-I", "-c", code], capture_output=True, text=True).stderr
