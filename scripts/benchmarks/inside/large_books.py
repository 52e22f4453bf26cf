"""Runs inside Odoo: multiplies sound books by SQL, and times audits of them through the real worker."""

import resource
import statistics
import time
from typing import Any

from odoo.addons.teliti.tests.sound_books import make_sound_books
from odoo.tools import SQL

DOCUMENTS, FAULTS, SECURED = 200, 100, 10_000
BALANCE = ("entry_balance", "totals", "trial_balance")
PLAIN = "SELECT move_id FROM account_move_line GROUP BY move_id HAVING sum(balance) != 0"
# A copy's ids are the original's plus a multiple of these, which are a little above the original's highest.
MOVES, LINES = 500, 2_500
COPIED = {
    "account_move": (
        f"id < {MOVES}",
        {
            "id": f"id + copy * {MOVES}",
            "name": "copy || name",
            "sequence_prefix": "copy || sequence_prefix",
            "ref": "ref || 'C' || copy",
        },
    ),
    "account_move_line": (f"id < {LINES}", {"id": f"id + copy * {LINES}", "move_id": f"move_id + copy * {MOVES}"}),
    "account_move_line_account_tax_rel": (
        f"account_move_line_id < {LINES}",
        {"account_move_line_id": f"account_move_line_id + copy * {LINES}"},
    ),
}

_steps: dict[str, float] = {}


def begin(env: Any) -> None:
    make_sound_books(env, DOCUMENTS, seed=1)
    # Checking each copy's foreign keys would take most of the benchmark's time.
    keys = "SELECT conrelid::regclass::text, conname FROM pg_constraint WHERE contype = 'f'"
    for table, name in env.execute_query(SQL(keys)):
        if table in COPIED:
            env.cr.execute(SQL("ALTER TABLE %s DROP CONSTRAINT %s", SQL.identifier(table), SQL.identifier(name)))


def grow(env: Any, lines: int) -> None:
    """To at least this many lines, with a stale total on `FAULTS` entries."""
    env.cr.execute(f"SELECT count(*) FILTER (WHERE id < {LINES}), max(id) / {LINES} FROM account_move_line")
    each, last = env.cr.fetchone()
    for table, (original, changed) in COPIED.items():
        env.cr.execute(f"SELECT * FROM {table} LIMIT 0")
        values = ", ".join(changed.get(column.name, f'"{column.name}"') for column in env.cr.description)
        copies = f"generate_series({last + 1}, {lines // each}) copy"
        env.cr.execute(f"INSERT INTO {table} SELECT {values} FROM {copies}, {table} WHERE {original} ORDER BY 1")
    if not last:
        some = f"SELECT id FROM account_move WHERE id > {MOVES} ORDER BY md5(id::text) LIMIT {FAULTS}"
        env.cr.execute(f"UPDATE account_move SET amount_total_signed = amount_total_signed + 5 WHERE id IN ({some})")
    env.cr.commit()
    env.cr._cnx.autocommit = True
    env.cr.execute("VACUUM ANALYZE")
    env.cr._cnx.autocommit = False


def measure(env: Any) -> None:
    others = [code for code in env["teliti.audit.check"].search([]).mapped("code") if code != "hash_chain"]
    rounds = [(_plain(env), _audit(env, BALANCE, FAULTS), _audit(env, others, FAULTS)) for _round in range(3)]
    plain, balance, everything = map(statistics.median, zip(*rounds, strict=True))
    env.cr.execute("SELECT count(*), count(DISTINCT move_id) FROM account_move_line")
    lines, entries = env.cr.fetchone()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(
        f"{lines} lines in {entries} entries: GROUP BY {plain:.2f} s,"
        f" balance checks {balance:.2f} s ({balance / plain:.1f}x),"
        f" all checks {everything:.2f} s ({everything / plain:.1f}x), Odoo's peak {peak:.0f} MB"
    )
    print("  " + ", ".join(f"{code} {seconds:.2f}" for code, seconds in _steps.items()))


def measure_hash_chain(env: Any) -> None:
    moves = env["account.move"].search([], order="id", limit=SECURED)
    for chain in moves.grouped(lambda move: (move.journal_id.id, move.sequence_prefix)).values():
        for move, digest in chain.sorted("sequence_number")._calculate_hashes("").items():
            env.cr.execute("UPDATE account_move SET inalterable_hash = %s WHERE id = %s", [digest, move.id])
    env.cr.commit()
    env.invalidate_all()
    print(f"hash chain: {len(moves)} secured entries in {_audit(env, ['hash_chain'], errors=0):.1f} s")


def _plain(env: Any) -> float:
    started = time.perf_counter()
    env.execute_query(SQL(PLAIN))
    return time.perf_counter() - started


def _audit(env: Any, codes: Any, errors: int) -> float:
    for check in env["teliti.audit.check"].search([]):
        check.enabled = check.code in codes
    runs, started = env["teliti.run"].with_user(env.ref("base.user_admin")), time.perf_counter()
    run = runs.browse(runs.call_tool("audit_books")["id"])
    env.cr.commit()
    while run.state == "queued":
        env["teliti.run"]._work()
    seconds = time.perf_counter() - started
    if (run.audit_ids.state, run.audit_ids.errors) != ("fail" if errors else "pass", errors):
        raise AssertionError(f"{errors} faults were seeded.\n{run.answer}")
    _steps.update((step.check_id.code, step.seconds) for step in run.audit_ids.step_ids if step.seconds)
    return seconds
