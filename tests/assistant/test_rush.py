"""Runs side by side, and parts killed under them, on kept books with multi-worker Odoo and two scripted servers."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest.mock import Mock

import pytest
from rush import trials
from rush.errands import flood, insist, new_errand, rivals, send
from rush.invariants import breaches
from rush.site import open_site, until

from teliti_agent.hosting.rpc import OdooError


@pytest.fixture(scope="module")
def site():
    with open_site(clerks=2) as site:
        yield site


def states(site, *errands):
    runs = [run for errand in errands for run in errand.runs]
    return [state for (state,) in site.sql("SELECT state FROM teliti_run WHERE id = ANY(%s) ORDER BY id", runs)]


def settled(site, *errands):
    until(lambda: not site.runs_in("queued", "running"))
    with site.cursor() as cursor:
        assert breaches(cursor, site.errands) == {}
    return states(site, *errands)


def sent(site, kind, clerk=0):
    send(errand := new_errand(site, kind), site.clerks[clerk], site.clerks[clerk - 1])
    return errand


@contextmanager
def held_up(site, table, count):
    """On leaving, so many transactions have read the books and wait to write to the table."""
    with site.cursor() as cursor:
        cursor.execute(f"LOCK {table} IN SHARE MODE")
        yield lambda: until(lambda: len(site.sql("SELECT FROM pg_locks WHERE NOT granted")) >= count)


def test_a_slow_text_holds_up_nobody_else(site):
    site.front.writing.clear()
    slow = sent(site, "text")
    until(lambda: states(site, slow) == ["done", "running"])
    other = sent(site, "change", 1)
    until(lambda: states(site, other) == ["done"] * 3)
    assert states(site, slow) == ["done", "running"]
    site.front.writing.set()
    assert settled(site, slow) == ["done", "done"]


def test_of_two_equal_requests_at_once_one_is_asked_about(site):
    with held_up(site, "account_move", 2) as wait:
        twins = sent(site, "twins")
        wait()
    assert sorted(settled(site, twins)) == ["done", "needs_input"]


def test_two_postings_at_once_take_the_next_two_numbers(site):
    with held_up(site, "account_move", 2) as wait:
        one = sent(site, "post")
        send(other := new_errand(site, "post", "CV Saujana Kemasan"), site.clerks[1], site.clerks[0])
        wait()
    assert settled(site, one, other) == ["done", "done"]
    numbers = [number for (number,) in site.sql("SELECT sequence_number FROM account_move WHERE state = 'posted'")]
    assert sorted(numbers) == list(range(1, len(numbers) + 1))


def test_an_edit_during_approval_posts_what_was_approved_or_nothing(site):
    errand, clerk = sent(site, "edited in approval"), site.clerks[0]
    assert settled(site, errand) == ["needs_approval"]
    (approval,) = clerk("teliti.approval", "search_read", [("run_id", "in", errand.runs)], ["move_id"])
    with ThreadPoolExecutor() as pool, held_up(site, "account_move, account_move_line", 2) as wait:
        calls = [pool.submit(call) for call in rivals(site, errand, clerk, approval)]
        wait()
    assert [call.exception() is None for call in calls].count(True) == 1
    (move,) = site.sql(
        "SELECT state, amount_untaxed - %s FROM account_move WHERE id = %s", errand.price, approval["move_id"][0]
    )
    assert (*settled(site, errand), *move) in [("done", "posted", 0), ("cancelled", "draft", 500)]


def test_a_run_whose_worker_is_killed_halfway_through_an_invoice_goes_on_by_itself(site):
    with held_up(site, "account_move_line", 1) as wait:
        errand = sent(site, "change")
        wait()
        for worker in site.workers(cron=True):
            worker.kill()
    assert settled(site, errand) == ["done"] * 3
    assert site.sql("SELECT run_id FROM teliti_event WHERE name = 'restart'") == [(errand.runs[0],)]


def test_a_text_whose_model_server_is_killed_midway_is_not_given_as_whole(site):
    errand = sent(site, "text")
    until(lambda: site.front.midway, 0.02)
    trials.kill(site, "model server", random.Random(0))
    assert settled(site, errand) == ["done", "failed"]


def test_a_full_queue_refuses_clearly(site):
    assert flood(site) == ["You already have 10 requests waiting. Ask again when one ends."] * 2
    assert [bool(replies) for replies in site.front.served.values()] == [True, True]


def test_a_user_tries_again_when_the_database_dies_during_the_check_of_the_session():
    user = Mock(side_effect=[OdooError("odoo.exceptions.AccessDenied", "Access Denied"), 7])
    assert insist(user, "teliti.run", "ask", "1 + 1") == 7


def test_the_books_are_whole_after_kills(site):
    outcome = trials.kills(site, 11, ["HTTP worker", "model server", "PostgreSQL"], seed=8)
    assert (outcome.breaches, outcome.states.total()) == ({}, 11)
    assert outcome.states["done"] >= 6


@pytest.mark.parametrize(
    ("damage", "breach"),
    [
        ("DELETE FROM account_move WHERE state = 'draft'", "lost entry"),
        ("UPDATE account_move SET amount_untaxed = 2000000", "doubled"),
        ("UPDATE account_move_line SET balance = balance + 1", "unbalanced"),
        ("UPDATE account_move SET state = 'posted', name = id, amount_total = 7e7", "posted without approval"),
        ("UPDATE teliti_event SET id = -id", "out of order"),
        ("UPDATE teliti_event SET kind = 'end', name = 'done'", "executed twice"),
        ("UPDATE teliti_run SET state = 'running', fingerprint = NULL", "unfinished"),
    ],
)
def test_the_invariants_see_damage(site, damage, breach):
    if len(site.errands) < 2:
        settled(site, sent(site, "text"), sent(site, "post"))
    with site.cursor() as cursor:
        cursor.execute(damage)
        assert breach in breaches(cursor, site.errands)
