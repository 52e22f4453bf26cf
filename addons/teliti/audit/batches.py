"""Takes a check through the books, in batches after each of which the work can stop and resume."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from odoo import api
from odoo.tools import SQL, split_every

from . import checks  # noqa: F401
from .check import Check, Found

IDS_AT_A_TIME = 200_000
CANDIDATES_AT_A_TIME = 10_000
JUDGED_AT_A_TIME = 200
# Odoo ends a cron worker after 120 s.
LONGEST_QUERY = "60s"


def batches(check: Check, after: int, last_id: int) -> Iterator[tuple[int, list[Found]]]:
    """What each batch found, with the id up to which the check is then done."""
    while check.whole or after < last_id:
        if not check.whole:
            check.ids = (after + 1, min(after + IDS_AT_A_TIME, last_id))
        with reading(check.env):
            # OFFSET 0 keeps the limit from tempting the planner into reading row by row, in the hope of an early end.
            query = "SELECT * FROM (%s OFFSET 0) candidates WHERE id > %s ORDER BY id + 0 LIMIT %s"
            rows = check.env.execute_query_dict(SQL(query, check.candidates(), after, CANDIDATES_AT_A_TIME))
        for some in split_every(JUDGED_AT_A_TIME, rows):
            with reading(check.env):
                found = list(check.judge(some))
            yield (after := some[-1]["id"]), found
        if len(rows) < CANDIDATES_AT_A_TIME:
            if check.whole:
                return
            yield (after := check.ids[1]), []


@contextmanager
def reading(env: api.Environment) -> Iterator[None]:
    """PostgreSQL refuses any write. The rollback at the end lifts that, and empties Odoo's cache."""
    with closing(env.cr.savepoint()):
        # Compiling a query takes longer than a batch does.
        settings = "SET LOCAL transaction_read_only = on; SET LOCAL jit = off; SET LOCAL work_mem = '32MB'"
        env.cr.execute(f"{settings}; SET LOCAL statement_timeout = %s", [LONGEST_QUERY])
        yield
