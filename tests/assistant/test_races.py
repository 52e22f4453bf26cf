"""Things that happen at the same moment, in separate transactions of a real Odoo."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg2
import pytest

from teliti_agent.hosting.rpc import OdooError


def new_user(up, group):
    admin, login = up.login(), secrets.token_hex(6)
    admin("res.users", "create", {"name": login, "login": login, "password": login, "group_ids": [admin.ref(group)]})
    return up.login(login, login)


@pytest.fixture(scope="module")
def clerk(up):
    return new_user(up, "account.group_account_user")


@pytest.fixture(scope="module")
def partner(up):
    return up.login()("res.partner", "create", {"name": "PT Serempak Jaya", "is_company": True})


@contextmanager
def locked(up, until, table):
    """Keep everyone from writing to a table. Yields a function that waits until so many are held up."""
    socket = Path(up.announced["Log"]).with_name("socket")
    with closing(psycopg2.connect(host=socket, user="odoo", dbname=up.database)) as connection:
        cursor = connection.cursor()
        cursor.execute(f"LOCK {table} IN SHARE MODE")

        def waiting():
            cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()[0]

        yield lambda count: until(lambda: waiting() >= count)


def together(up, until, table, *calls):
    """Each call has read the database before any of them writes to the table."""
    with ThreadPoolExecutor() as pool:
        with locked(up, until, table) as held_up:
            futures = [pool.submit(call) for call in calls]
            held_up(len(calls))
        return [future.exception() or future.result() for future in futures]


def invoices(user, partner, total):
    return user("account.move", "search_read", [("partner_id", "=", partner), ("amount_total", "=", total)], ["state"])


def test_a_double_click_makes_one_run(up, clerk, until, ended):
    runs = together(up, until, "teliti_run", *[lambda: clerk("teliti.run", "ask", "Hitung PPN dari Rp7.000.000")] * 2)
    assert runs[0] == runs[1]
    assert ended(clerk, runs[0])["figures"]["ppn"] == 770_000


def test_a_retry_that_overtakes_its_call_books_once(up, clerk, partner, until):
    def call():
        arguments = {"partner_id": partner, "lines": [{"price": 3_000_000}]}
        return clerk("teliti.run", "call_tool", "create_invoice", arguments, key="order-3")

    first, second = together(up, until, "teliti_run", call, call)
    assert first == second and first["state"] == "done"
    assert len(invoices(clerk, partner, 3_330_000)) == 1


def test_two_approvals_at_once_post_once(up, clerk, partner, until):
    arguments = {"partner_id": partner, "lines": [{"price": 100_000_000}]}
    draft = clerk("teliti.run", "call_tool", "create_invoice", arguments)["result"]["id"]
    run = clerk("teliti.run", "call_tool", "post_document", {"document_id": draft})["id"]
    approval = clerk("teliti.approval", "search", [("run_id", "=", run)])
    managers = [new_user(up, "account.group_account_manager") for _ in range(2)]
    calls = [lambda user=user: user("teliti.approval", "action_approve", approval) for user in managers]
    outcomes = together(up, until, "account_move", *calls)
    (late,) = [outcome for outcome in outcomes if outcome is not True]
    assert isinstance(late, OdooError) and "no longer open" in str(late)
    assert invoices(clerk, partner, 111_000_000) == [{"id": draft, "state": "posted"}]
    assert clerk("teliti.event", "search_count", [("run_id", "=", run), ("kind", "=", "end")]) == 1


def test_a_run_cancelled_halfway_through_an_invoice_leaves_none_of_it(up, clerk, partner, until):
    with locked(up, until, "account_move_line") as held_up:
        run = clerk("teliti.run", "ask", "Buatkan invoice untuk PT Serempak Jaya, jasa konsultasi Rp4.000.000")
        held_up(1)
        clerk("teliti.run", "cancel", [run])
    undone = [("run_id", "=", run), ("kind", "=", "tool"), ("name", "=", "create_invoice"), ("undone", "=", True)]
    until(lambda: clerk("teliti.event", "search_count", undone))
    assert clerk("teliti.run", "read", [run], ["state", "move_ids"]) == [
        {"id": run, "state": "cancelled", "move_ids": []}
    ]
    assert invoices(clerk, partner, 4_440_000) == []
