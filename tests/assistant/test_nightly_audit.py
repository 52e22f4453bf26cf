"""The audit through Odoo's real scheduler."""

REFS = ("AM/0077", "am-77")


def test_the_scheduler_runs_the_nightly_audit(up, until):
    admin = up.login()
    partner = admin("res.partner", "create", {"name": "CV Audit Malam", "is_company": True})
    line = {"name": "Kertas", "price_unit": 700_000}
    bill = {"move_type": "in_invoice", "partner_id": partner, "invoice_date": "2025-05-05"}
    bills = admin("account.move", "create", [{**bill, "ref": ref, "invoice_line_ids": [(0, 0, line)]} for ref in REFS])
    admin("account.move", "action_post", bills)
    before = admin("teliti.audit", "search", [])

    admin("ir.cron", "write", [admin.ref("teliti.cron_audit")], {"nextcall": "2025-01-01 18:00:00"})
    # A request wakes the scheduler, which would otherwise look within a minute.
    admin("teliti.run", "ask", "12 x 12")

    ended = [("id", "not in", before), ("state", "!=", "running"), ("company_id", "=", admin.ref("base.main_company"))]
    (audit,) = until(lambda: admin("teliti.audit", "search_read", ended, ["state", "activity_ids"]))
    assert (audit["state"], len(audit["activity_ids"])) == ("fail", 1)
    (finding,) = admin("teliti.finding", "search_read", [("move_id", "in", bills)], ["move_id", "severity", "state"])
    assert (finding["move_id"][0], finding["severity"], finding["state"]) == (bills[1], "error", "open")
