import io

import openpyxl
from odoo import Command

from .books_case import BooksCase

DAY = "2025-06-10"


class AuditCase(BooksCase):
    """Each test has one sound invoice and one sound bill beside what it seeds."""

    def setUp(self):
        super().setUp()
        self.sound = self.posted() | self.posted(move_type="in_invoice", ref="SEHAT-1")
        self.all_findings = self.env["teliti.finding"].with_user(self.manager)

    def posted(self, price=1_000_000, tax=None, **values):
        values = {"invoice_date": DAY, **values}
        move = self.by_hand((price, tax), **values) if tax else self.draft_invoice(price, **values)
        move.action_post()
        return move

    def entry(self, *lines, post=True, **values):
        """Of (account, balance, other values) lines."""
        items = [Command.create({"account_id": a.id, "balance": balance, **dict(*more)}) for a, balance, *more in lines]
        move = self.runs.env["account.move"].create({"date": DAY, "line_ids": items, **values})
        if post:
            move.action_post()
        return move

    def sql(self, records, assignments):
        self.env.flush_all()
        self.env.cr.execute(f"UPDATE {records._table} SET {assignments} WHERE id = ANY(%s)", [records.ids])
        self.env.invalidate_all()

    def line(self, move, kind):
        return move.line_ids.filtered(lambda line: line.display_type == kind)[:1]

    def unbalance(self, move, by=500):
        self.sql(self.line(move, "payment_term"), f"debit = debit + {by}, balance = balance + {by}")

    def finish(self, run):
        while run.state == "queued":
            self.work()
        return run

    def audit(self, period=None, user=None):
        run = self.finish(self.call("audit_books", user or self.manager, **({"period": period} if period else {})))
        self.assertEqual(run.state, "done", run.answer)
        return run.audit_ids

    def open_findings(self, *domain):
        return self.all_findings.search([("state", "=", "open"), *domain], order="id")

    def found(self, code=None):
        """What an audit of all entries leaves open, of one check or of all."""
        self.assertNotEqual(self.audit().state, "incomplete")
        findings = self.open_findings(*([("check_id.code", "=", code)] if code else []))
        return [(each.rule, each.severity, each.move_id, each.expected, each.found) for each in findings]

    def states(self, audit):
        return {step.check_id.code: step.state for step in audit.step_ids}

    def activities(self, user):
        return self.env["mail.activity"].search([("user_id", "=", user.id)])

    def sheets(self, raw):
        return openpyxl.load_workbook(io.BytesIO(raw)).worksheets
