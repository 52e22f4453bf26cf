"""`teliti deploy` on a real Odoo database that has version 1 of a module, with records."""

import json
import subprocess
from pathlib import Path

import pytest

from teliti_agent.deploying.snapshot import digest_of

NOTE = "    note = fields.Char()\n"


@pytest.fixture(scope="module")
def installed(site, write_shelf):
    done = site.run(site.command(write_shelf(site.folder / "one", 1, NOTE), "--yes"))
    assert done.returncode == 0, done.stdout + done.stderr
    site.sql("INSERT INTO shelf_book (name, note) VALUES ('twin', 'signed'), ('twin', NULL)")
    return site.save()


@pytest.fixture
def shop(site, installed):
    installed()
    return site


def deploy(site, module, *options):
    done = site.run(site.command(module, "--json", *options))
    return done.returncode, json.loads(done.stdout)


def test_an_upgrade_ships_what_passed_and_leaves_a_backup_that_restores(shop, write_shelf, tmp_path):
    module, before = write_shelf(tmp_path, 2, NOTE), shop.state()
    passed = digest_of(module)
    command = shop.command(module, "--yes", "--json")
    with subprocess.Popen(command, env=shop.env, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        next(line for line in process.stderr if line.startswith("Verifying"))
        (module / "book.py").write_text("An edit that came too late")
        result = json.loads(process.communicate()[0])

    assert (process.returncode, result["digest"], result["installed_version"]) == (0, passed, "19.0.1.0.0")
    assert shop.state() | {"dump": ""} == before | {"dump": "", "folders": {"shelf": passed}}
    assert shop.sql("SELECT code, note FROM shelf_book ORDER BY id") == [("TWIN", "signed"), ("TWIN", None)]
    [(stored,)] = shop.sql("SELECT store_fname FROM ir_attachment WHERE name = 'migrated'")
    assert (shop.filestore / stored).read_bytes() == b"by version 2"
    assert shop.sql("SELECT 1 FROM ir_config_parameter WHERE key = 'database.is_neutralized'") == []

    backup = Path(result["backup"])
    facts = {"database": "shop", "addons": str(shop.addons), "module": "shelf", "version": "19.0.1.0.0"}
    assert json.loads((backup / "backup.json").read_bytes()) == {"format": 1, **facts, "replaced_by": passed}
    assert digest_of(backup / "module") == before["folders"]["shelf"]
    shop.sql("CREATE DATABASE restored TEMPLATE teliti", "postgres")
    shop.sql("DROP OWNED BY CURRENT_USER", "restored")
    restore = [
        shop.binaries / "pg_restore",
        "--no-comments",
        "--exit-on-error",
        "-d",
        "restored",
        backup / "database.dump",
    ]
    subprocess.run(restore, env=shop.env | shop.server.variables(), check=True)
    assert shop.sql("SELECT * FROM shelf_book ORDER BY id", "restored") == shop.sql(
        "SELECT * FROM shelf_book ORDER BY id", "saved"
    )
    files = shop.sql("SELECT store_fname FROM ir_attachment WHERE store_fname IS NOT NULL", "restored")
    assert files
    assert all((backup / "filestore" / name).is_file() for (name,) in files)
    shop.sql("DROP DATABASE restored", "postgres")


def test_the_rehearsal_finds_what_only_the_records_show(shop, write_shelf, tmp_path):
    module, before = write_shelf(tmp_path, 2, NOTE + '    _once = models.Constraint("UNIQUE(name)")\n'), shop.state()
    status, result = deploy(shop, module, "--yes")
    assert (status, result["modules"][0]["verdict"], result["backup"]) == (1, "PASS", None)
    assert [finding["rule"] for finding in result["findings"]] == ["constraint-refused"]
    assert shop.state() == before


@pytest.mark.parametrize(
    ("options", "kept", "losses"), [([], NOTE, {}), (["--yes"], "", {"shelf.book.note": 1})], ids=["no yes", "a loss"]
)
def test_without_a_terminal_it_stops_at_the_question(shop, write_shelf, tmp_path, options, kept, losses):
    before = shop.state()
    status, result = deploy(shop, write_shelf(tmp_path, 2, kept), *options)
    assert (status, result["verdict"], result["losses"]) == (3, "QUESTION", losses)
    assert shop.state() == before


def test_a_real_run_that_fails_after_a_commit_changes_nothing(shop, write_shelf, tmp_path):
    module, before = write_shelf(tmp_path, 2, NOTE), shop.state()
    # It gets through the rehearsal only if that is neutralised and has the files.
    with (module / "migrations/19.0.2.0.0/post-code.py").open("a") as migration:
        migration.write(
            "    env = api.Environment(cr, SUPERUSER_ID, {})\n"
            "    assert env.ref('base.main_partner').image_1920\n"
            "    assert env['ir.config_parameter'].get_param('database.is_neutralized'), 'live'\n"
        )
    status, result = deploy(shop, module, "--yes")
    assert (status, result["reason"]) == (1, "The rehearsal passed, but the real run failed. Nothing was changed.")
    assert [(f["file"], f["line"]) for f in result["findings"]] == [("migrations/19.0.2.0.0/post-code.py", 10)]
    assert shop.state() == before


def test_a_module_that_fails_the_verifier_goes_nowhere(shop, write_shelf, tmp_path):
    before = shop.state()
    status, result = deploy(shop, write_shelf(tmp_path, 2, "    broken = (\n"), "--yes")
    assert (status, result["modules"][0]["verdict"]) == (1, "FAIL")
    assert shop.state() == before


def test_other_sessions_are_named(shop, write_shelf, tmp_path):
    with shop.server.connect("shop", "odoo-4711"):
        status, result = deploy(shop, write_shelf(tmp_path, 2), "--yes")
    assert (status, result["verdict"]) == (3, "DECLINED")
    assert "1 other session is using shop: odoo (odoo-4711, pid" in result["reason"]


@pytest.mark.parametrize(
    ("change", "status", "said"),
    [
        ("UPDATE ir_module_module SET state = 'to install' WHERE name = 'mail'", 3, "wait for Odoo"),
        ("UPDATE ir_module_module SET latest_version = '17.0.1.3' WHERE name = 'base'", 2, "not a database of Odoo 19"),
        ("UPDATE ir_attachment SET store_fname = 'no/such' WHERE store_fname IS NOT NULL", 2, "set data_dir"),
        ("INSERT INTO ir_module_module (name, state) VALUES ('lost_addon', 'installed')", 2, "lost_addon"),
    ],
)
def test_a_database_that_cannot_take_it(shop, write_shelf, tmp_path, change, status, said):
    shop.sql(change)
    found, result = deploy(shop, write_shelf(tmp_path, 2), "--yes")
    assert (found, said in result["reason"], result["modules"]) == (status, True, []), result["reason"]


def test_a_folder_that_holds_the_source_is_not_replaced(shop, write_shelf, tmp_path):
    assert deploy(shop, shop.addons / "shelf", "--yes")[0] == 3
    (shop.addons / "shelf/.git").mkdir()
    status, result = deploy(shop, write_shelf(tmp_path, 2), "--yes")
    assert (status, "git repository" in result["reason"]) == (3, True)
