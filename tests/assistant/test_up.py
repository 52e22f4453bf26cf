"""`teliti up`, from its start to its end."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest

from teliti_agent.hosting.child import TELITI, Up
from teliti_agent.hosting.database import Database
from teliti_agent.hosting.processes import free_port, reserve_port
from teliti_agent.hosting.rpc import OdooError
from teliti_agent.hosting.storage import kept_books
from teliti_agent.llm.choice import COMPACT
from teliti_agent.llm.server import ServerModel
from teliti_verifiers import CannotJudge
from teliti_verifiers.runtime.trial import Stack


def absent_model():
    return f"--model=http://127.0.0.1:{free_port()}"


def parameter(user, key):
    return user("ir.config_parameter", "get_param", key)


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def refusal(*options, env=None):
    done = subprocess.run([TELITI, "up", *options], capture_output=True, text=True, env=env)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    return done.stderr


def test_the_books_are_indonesian_and_the_admin_keeps_them(up):
    admin = up.login()
    (company,) = admin("res.company", "read", [admin.ref("base.main_company")], [])
    assert (company["country_code"], company["currency_id"][1], company["chart_template"]) == ("ID", "IDR", "id")
    (sales,) = admin("account.account", "search_read", [("code", "=", "41000010")], ["name"], context={"lang": "id_ID"})
    assert sales["name"] == "Penjualan"
    assert admin("res.users", "read", [admin.uid], ["tz"])[0]["tz"] == "Asia/Jakarta"
    for group in ("account.group_account_manager", "account.group_account_user", "teliti.group_approver"):
        assert admin("res.users", "has_group", [admin.uid], group)
    assert admin("ir.module.module", "search_count", [("demo", "=", True)]) == 0
    assert ServerModel(parameter(admin, "teliti.model_url")).describe() == COMPACT


def test_it_is_closed_to_all_but_its_users(up, family):
    with pytest.raises(OdooError, match="Access Denied"):
        up.login("admin", "admin")
    with pytest.raises(OdooError, match="Access Denied"):
        up.login().post("/web/database/list")
    listening = set()
    for process in family(up):
        with suppress(psutil.NoSuchProcess):
            listening |= {each.laddr.ip for each in process.net_connections() if each.status == psutil.CONN_LISTEN}
    assert listening == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--database=../books", "letters, digits"),
        ('--database=a"b', "letters, digits"),
        ("--database=postgres", "PostgreSQL's own"),
        ("--admin-password= ", "printable characters"),
        ("--model=no/such.gguf", "No model no/such.gguf"),
        ("--model=http://", "URL is not valid"),
    ],
)
def test_bad_input_is_one_line(option, words):
    assert words in refusal("--temporary", f"--port={free_port()}", option)


def test_a_busy_port_is_one_line():
    with reserve_port() as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal("--temporary", f"--port={port}")


def test_sigterm_leaves_nothing_and_copies_share_no_secret(up, family, tmp_path):
    with Up("--temporary", "--model=compact", env={**os.environ, "TELITI_DATA": str(tmp_path / "data")}) as other:
        for key in ("database.secret", "database.uuid"):
            assert parameter(other.login(), key) not in (False, parameter(up.login(), key))
        parts, folder = family(other), Path(other.announced["Log"]).parent
        assert other.stop() == 0
    assert not alive(parts) and not folder.exists() and not (tmp_path / "data").exists()


def test_sigkill_leaves_nothing_of_a_multi_worker_odoo(family, until):
    with Up("--temporary", "--workers=2", absent_model()) as up:
        parts, folder = family(up), Path(up.announced["Log"]).parent
        up.process.kill()
    until(lambda: not alive(parts) and not folder.exists(), 15)


def test_ctrl_c_during_the_start_leaves_nothing_and_admits_nobody(family, until):
    up = Up("--temporary", "--model=compact")
    until(lambda: any(process.name() == "postgres" for process in alive(family(up))), 600)
    with pytest.raises(httpx.ConnectError):
        up.login()
    parts = family(up)
    up.process.send_signal(signal.SIGINT)
    assert up.process.wait(60) == 130
    until(lambda: not alive(parts), 15)


def test_it_stops_when_a_part_dies(family):
    with Up("--temporary", "--model=compact") as up:
        parts = family(up)
        next(process for process in alive(parts) if "serve" in process.cmdline()).kill()
        assert up.process.wait(60) == 2
    assert up.errors.endswith("teliti: The model server stopped: killed by signal 9\n")
    assert not alive(parts)


def test_books_are_kept_and_upgraded_and_take_a_new_password(tmp_path):
    # Odoo would obey the last two, which name a database that is not Teliti's.
    env = {**os.environ, "TELITI_DATA": str(tmp_path), "PGHOST": str(tmp_path), "PGDATABASE": "other"}
    with Up(absent_model(), database="PT-Satu", password="", env=env) as first:
        made = first.announced["Password"]
        admin = first.login("admin", made)
        partner = admin("res.partner", "create", {"name": "PT Tetap Ada"})
        secret = parameter(admin, "database.secret")
        assert "Another `teliti up`" in refusal("--database=PT-Satu", f"--port={free_port()}", env=env)
        # As an older addon would have left them.
        admin("ir.config_parameter", "set_param", "teliti.addon_digest", "older")
        admin("ir.ui.menu", "unlink", admin("ir.ui.menu", "search", [("action", "!=", False), ("name", "=", "Rules")]))
        menus = admin("ir.ui.menu", "search_count", [])

    with Up(absent_model(), database="PT-Satu", password="yang baru é", env=env) as second:
        admin = second.login()
        assert admin("res.partner", "read", [partner], ["name"])[0]["name"] == "PT Tetap Ada"
        assert parameter(admin, "database.secret") == secret
        assert admin("ir.ui.menu", "search_count", []) == menus + 1
        with pytest.raises(OdooError, match="Access Denied"):
            second.login("admin", made)
    assert not (tmp_path / "PT-Satu/cluster/postmaster.pid").exists()


def test_books_of_a_newer_release_are_refused_by_up_and_by_odoos_own_upgrade(tmp_path, monkeypatch):
    monkeypatch.setenv("TELITI_DATA", str(tmp_path))
    stack, newer = Stack.set_up(), "19.0.99.0.0"
    with kept_books(stack, "baru") as books:
        Database(books)._execute("UPDATE ir_module_module SET latest_version = %s WHERE name = 'teliti'", newer)
        Database(books).note_addon("newer")
        before = Database(books)._execute("SELECT * FROM ir_config_parameter ORDER BY id")

    said = refusal("--database=baru", f"--port={free_port()}", absent_model())
    assert f"from a newer release of Teliti (addon {newer}" in said

    with kept_books(stack, "baru") as books:
        database = Database(books)
        assert database._execute("SELECT * FROM ir_config_parameter ORDER BY id") == before
        with pytest.raises(CannotJudge, match="from a newer release of Teliti"):
            books.install("teliti")
        assert database.has_addon("newer") and database.addon_version() == newer


def test_an_administrators_server_outlives_a_start_until_the_command_names_another(family, tmp_path):
    env, theirs = {**os.environ, "TELITI_DATA": str(tmp_path), "TELITI_API_KEY": "sk-secret"}, "http://127.0.0.1:1"
    with Up(f"{absent_model()}#small", env=env) as up:
        admin = up.login()
        settings = admin("res.config.settings", "create", {})
        (shown,) = admin("res.config.settings", "read", [settings], ["teliti_model_name", "teliti_has_key"])
        assert (shown["teliti_model_name"], shown["teliti_has_key"]) == ("small", True)
        admin("ir.config_parameter", "set_param", "teliti.model_url", theirs)

    with Up(env={name: value for name, value in env.items() if name != "TELITI_MODEL"}) as up:
        assert parameter(up.login(), "teliti.model_url") == theirs and "administrator" in up.announced["Model"]
        assert not any("serve" in process.cmdline() for process in alive(family(up)))

    with Up(option := absent_model(), env=env) as up:
        settings = [parameter(up.login(), f"teliti.model_{name}") for name in ("url", "name")]
        assert settings == [option.removeprefix("--model="), False]
