"""Runs inside Odoo: gives the company many memories by SQL, and times their recall."""

import statistics
import time
from typing import Any

from odoo.tools import SQL

# A usual account needs a partner of its own, so beyond this many the memories are nicknames and answers.
PARTNERS = 1000


def grow(env: Any, count: int) -> None:
    """The nth name is “alias n”, which no request holds by chance."""
    accounts = env["account.account"]
    expense = [("account_type", "=", "expense"), *accounts._check_company_domain(env.company)]
    account, usual = accounts.search(expense, limit=1), min(PARTNERS, count // 2) or 1
    first = env["teliti.memory"].search([], limit=1).id + 1
    env.flush_all()
    query = """
        WITH vendor AS (
            INSERT INTO res_partner (name, complete_name, active, is_company, type, autopost_bills)
            SELECT 'Pemasok Uji ' || n, 'Pemasok Uji ' || n, TRUE, TRUE, 'contact', 'ask'
              FROM generate_series(%(first)s, %(first)s + %(usual)s - 1) AS n RETURNING id)
        SELECT array_agg(id) FROM vendor"""
    ((vendors,),) = env.execute_query(SQL(query, first=first, usual=usual))
    env.cr.execute("UPDATE res_partner SET commercial_partner_id = id WHERE id = ANY(%s)", [vendors])
    query = """
        INSERT INTO teliti_memory
               (company_id, kind, words, key, partner_id, account_id, source, taught_by_id, taught_on, bills)
        SELECT %(company)s, kind, CASE WHEN kind != 'usual' THEN 'alias ' || n + %(first)s END,
               CASE WHEN kind = 'usual' THEN 'purchase' ELSE 'partner:alias' || n + %(first)s END,
               (%(vendors)s::int[])[n %% %(usual)s + 1], CASE WHEN kind = 'usual' THEN %(account)s END,
               CASE WHEN kind = 'answer' THEN 'answered' ELSE 'told' END, %(user)s, now() AT TIME ZONE 'UTC', 0
          FROM generate_series(0, %(count)s - 1) AS n,
               LATERAL (SELECT CASE WHEN n < %(usual)s THEN 'usual' WHEN n %% 2 = 0 THEN 'nickname' ELSE 'answer' END)
               AS its (kind)"""
    values = {"company": env.company.id, "user": env.uid, "account": account.id, "vendors": vendors}
    env.cr.execute(SQL(query, count=count, usual=usual, first=first, **values))
    env.cr.execute("ANALYZE teliti_memory, res_partner")


def time_recall(env: Any, times: int = 200) -> dict[str, float]:
    """The median of each look-up in milliseconds, as the user of `env` and with nothing cached."""
    memories = env["teliti.memory"]
    name = memories.search([("kind", "=", "nickname")], limit=1)
    words, partner = name.words, name.partner_id
    keys = [name.key.partition(":")[2], *(f"word{n}" for n in range(60))]
    look_ups = {
        "name": lambda: memories._about_name("partner", words),
        "usual account": lambda: memories._usual(partner, "purchase"),
        "nicknames in a request": lambda: memories._nicknames_among(keys),
    }
    medians = {}
    for what, look_up in look_ups.items():
        seconds = []
        for _ in range(times):
            memories.invalidate_model()
            started = time.perf_counter()
            found = look_up()
            seconds.append(time.perf_counter() - started)
            assert found
        medians[what] = round(statistics.median(seconds) * 1000, 2)
    return medians
