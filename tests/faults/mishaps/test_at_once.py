"""Four `teliti verify` at once."""

import shutil

import pytest

FAILING = """\
from odoo.tests import TransactionCase


class TestIt(TransactionCase):
    def test_it(self):
        self.assertEqual(self.env.user.login, "nobody")
"""


def four(desk, *arguments):
    return list(map(desk.finish, [desk.start("verify", *arguments, desk.module) for _ in range(4)]))


def test_on_an_empty_cache_one_fetches_odoo_and_all_pass(desk, server):
    ends = four(desk, "--static")
    assert ([status for status, _ in ends], server.downloads) == ([0] * 4, 1), ends
    assert desk.leftovers() == []
    assert not list(desk.cache.rglob(".teliti-*"))


@pytest.mark.full_size
def test_modules_of_one_name_each_get_their_own_verdict(warm):
    faulty = shutil.copytree(warm.module, warm.folder / "others/note_pad")
    (faulty / "tests").mkdir(exist_ok=True)
    (faulty / "tests/__init__.py").write_text("from . import test_it\n")
    (faulty / "tests/test_it.py").write_text(FAILING)
    ends = list(map(warm.finish, [warm.start("verify", module) for module in (warm.module, faulty) * 2]))
    assert [(status, "test-failure" in output) for status, output in ends] == [(0, False), (1, True)] * 2, ends
    assert warm.leftovers() == []
