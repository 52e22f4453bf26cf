from pathlib import Path
from textwrap import dedent, indent

import pytest

from teliti_verifiers.chain import Options, verify

MODEL = """\
from odoo import fields, models


class Note(models.Model):
    _name = "sample.note"
    _description = "Note"

    name = fields.Char(required=True)
"""


@pytest.fixture
def addon(tmp_path):
    """Write a small addon. `tests` is the body of a TransactionCase, from line 4 of tests/test_it.py."""

    def write(name="sample", *, code="", tests="", files=None, **manifest) -> Path:
        manifest = {"name": name, "version": "1.0", "author": "T", "license": "LGPL-3", "depends": ["base"], **manifest}
        content = {"__manifest__.py": repr(manifest), "__init__.py": "from . import note\n"}
        content["note.py"] = MODEL + dedent(code)
        if tests:
            content["tests/__init__.py"] = "from . import test_it\n"
            header = "import os, time\nfrom odoo.tests import Form, HttpCase, TransactionCase, tagged\n"
            body = indent(dedent(tests).lstrip("\n"), "    ")
            content["tests/test_it.py"] = f"{header}class TestIt(TransactionCase):\n{body}"
        for file, text in {**content, **(files or {})}.items():
            path = tmp_path / "addons" / name / file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(dedent(text))
        return tmp_path / "addons" / name

    return write


@pytest.fixture
def runtime():
    return lambda module, **options: verify(module, stages=["runtime"], options=Options(**options))
