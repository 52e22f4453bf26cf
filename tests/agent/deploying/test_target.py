"""Reading the target connects to nothing."""

import os

import pytest

from teliti_agent.deploying.target import read_target
from teliti_verifiers import CannotJudge


@pytest.fixture
def read(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("PG", "ODOO_"))]:
        monkeypatch.delenv(name)
    (tmp_path / "addons").mkdir()

    def read(config=None, database="shop", **variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        (tmp_path / "odoo.conf").write_text(config or "")
        return read_target(tmp_path / "addons", database, tmp_path / "odoo.conf" if config else None)

    return read


def test_the_config_names_the_server_and_the_folders(read, tmp_path):
    target = read(
        "[options]\ndb_host = db\ndb_port = False\ndb_password = 50%off\naddons_path = addons\ndata_dir = data"
    )
    assert target.server.variables() == {"PGHOST": "db", "PGPASSWORD": "50%off"}
    assert (target.addons_paths, target.filestore) == ((tmp_path / "addons",), tmp_path / "data/filestore/shop")
    assert "50%off" not in repr(target)


def test_or_the_variables_do(read):
    assert read(PGHOST="db").server.variables() == {"PGHOST": "db"}


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({}, "Name the server"),
        ({"PGUSER": "odoo"}, "Name the server"),
        ({"config": "[options]\ndb_host = db", "PGHOST": "other"}, "unset PGHOST"),
        ({"config": "[options]\ndb_host = db", "PGSERVICE": "other"}, "unset PGSERVICE"),
        ({"config": "[options]\naddons_path = elsewhere"}, "not in the addons_path"),
        ({"config": "db_host = db"}, "not an odoo.conf"),
        ({"database": "host=other dbname=shop", "PGHOST": "db"}, "not the name"),
        ({"database": "postgres", "PGHOST": "db"}, "not the name"),
    ],
)
def test_nothing_is_guessed(read, given, said):
    with pytest.raises(CannotJudge, match=said):
        read(**given)
