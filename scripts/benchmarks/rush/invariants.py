"""What must hold after any load or fault, read from the tables with none of Teliti's code."""

import json
from dataclasses import asdict

import psycopg2

from rush.errands import CHANGE, Errand
from rush.site import PARTNERS

# A run whose approval lapsed is cancelled, and its draft stays.
_TERMS = """
    WITH errand AS (SELECT * FROM json_to_recordset(%(errands)s) AS errand (kind text, price numeric, runs int[])),
    document AS (
        SELECT move.id, move.state, errand.*, move.amount_untaxed > price AS changed FROM account_move move
        JOIN errand ON move.amount_untaxed IN (price, price + %(change)s)
    ),
    booked AS (
        SELECT errand.* FROM errand JOIN teliti_run run ON run.id = runs[1] OR kind = 'twins' AND run.id = runs[2]
        WHERE run.state IN ('done', 'needs_approval') OR run.id IN (SELECT run_id FROM teliti_approval)
    ),
    done AS (SELECT id FROM teliti_run WHERE state = 'done')
"""
BREACHES = {
    "not durable": """SELECT name FROM pg_settings
        WHERE name IN ('fsync', 'synchronous_commit', 'full_page_writes') AND setting != 'on'""",
    "lost request": "SELECT run FROM errand, unnest(runs) run EXCEPT SELECT id FROM teliti_run",
    "lost entry": "SELECT price FROM booked EXCEPT SELECT price FROM document",
    "lost change": """SELECT id FROM document
        WHERE kind = 'change' AND changed != (runs[2] IN (TABLE done))""",
    "lost or unasked posting": """SELECT id FROM document WHERE (state = 'posted') != CASE kind
        WHEN 'change' THEN runs[3] IN (TABLE done) WHEN 'text' THEN FALSE
        ELSE EXISTS (SELECT FROM done WHERE done.id = ANY(runs)) END""",
    "doubled": "SELECT price FROM document GROUP BY price HAVING count(*) > 1",
    "booked by no finished run": """SELECT move.id FROM account_move move JOIN res_partner partner
        ON partner.id = move.partner_id AND partner.name IN %(partners)s
        EXCEPT SELECT id FROM document WHERE price IN (SELECT price FROM booked)""",
    "unbalanced": """SELECT move.id FROM account_move move LEFT JOIN account_move_line ON move_id = move.id
        GROUP BY move.id HAVING sum(balance) IS DISTINCT FROM 0 OR sum(debit) != move.amount_total""",
    "posted without approval": """SELECT move.id FROM account_move move
        WHERE state = 'posted' AND amount_total > 50000000 AND NOT EXISTS (
            SELECT FROM teliti_approval WHERE move_id = move.id AND state = 'approved'
            AND total = move.amount_total AND approver_id != requester_id
        )""",
    "posted twice": "SELECT move_id FROM teliti_posting GROUP BY move_id HAVING count(*) > 1",
    "executed twice": """SELECT run_id FROM teliti_event WHERE undone IS NOT TRUE
        AND (kind = 'end' OR kind = 'tool' AND name IN ('create_invoice', 'revise_draft', 'write_text'))
        GROUP BY run_id, kind, name HAVING count(*) > 1""",
    "out of order": """SELECT later.id FROM teliti_run earlier
        JOIN teliti_run later ON later.conversation_id = earlier.conversation_id AND later.id > earlier.id
        WHERE (SELECT min(id) FROM teliti_event WHERE run_id = later.id AND kind = 'recall')
        < (SELECT min(id) FROM teliti_event WHERE run_id = earlier.id AND kind IN ('end', 'question', 'approval'))""",
    "unfinished": "SELECT id FROM teliti_run WHERE state IN ('queued', 'running')",
}


def breaches(cursor: psycopg2.extensions.cursor, errands: list[Errand]) -> dict[str, list[object]]:
    """For each invariant that does not hold, the prices or ids that break it."""
    values = {"errands": json.dumps([asdict(errand) for errand in errands]), "change": CHANGE, "partners": PARTNERS}
    found = {}
    for name, query in BREACHES.items():
        cursor.execute(_TERMS + query, values)
        found[name] = [row[0] for row in cursor]
    return {name: rows for name, rows in found.items() if rows}
