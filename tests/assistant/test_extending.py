"""The manual's page on extending shows the code that is tested, and its calls work as printed."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCKS = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/extending.md").read_text(encoding="utf-8"), re.DOTALL)


def block(start):
    (found,) = [each for each in BLOCKS if each.startswith(start)]
    return found


@pytest.mark.parametrize(
    "file", ["models/teliti_tools.py", "models/teliti_rule.py", "data/teliti_rule.xml", "data/teliti_skill.xml"]
)
def test_it_shows_the_example_addon_as_it_is(file):
    assert (ROOT / "fixtures/addons/teliti_example" / file).read_text(encoding="utf-8") in BLOCKS


def test_the_python_example(up, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    exec(block("import httpx"), names := {})
    outcome = names["call_tool"](up.url, up.database, "admin", up.password, "calculate", {"expression": "6 * 7"})
    assert (outcome["state"], outcome["result"]) == ("done", "42")


def test_the_curl_example(up):
    admin = up.login()
    form = admin("res.users.apikeys.description", "create", {"name": "Manual", "duration": "1"})
    check = admin("res.users.apikeys.description", "make_key", [form])["res_id"]
    key = admin("res.users.identitycheck", "run_check", [check], context={"password": up.password})
    variables = {"ODOO_URL": up.url, "DATABASE": up.database, "API_KEY": key["context"]["default_key"]}
    env = os.environ | variables | {"no_proxy": "127.0.0.1"}
    outcome = json.loads(subprocess.run(["sh", "-c", block("curl")], env=env, capture_output=True, check=True).stdout)
    assert (outcome["state"], float(outcome["result"]["ppn"])) == ("done", 1_100_000)
