from odoo import Command

from .books_case import BooksCase, line


class MemoryCase(BooksCase):
    """Two expense accounts and an income account, none of them Odoo's default."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.memories = cls.env["teliti.memory"].with_user(cls.clerk)
        kinds = {"Sewa Dermaga": "expense", "Umpan Pancing": "expense", "Hasil Tambak": "income"}
        cls.rent, cls.bait, cls.harvest = cls.env["account.account"].create(
            [{"code": f"7700000{n}", "name": name, "account_type": kinds[name]} for n, name in enumerate(kinds)]
        )
        cls.price = 1000

    def partners(self, *names):
        return self.env["res.partner"].create([{"name": name, "is_company": True} for name in names])

    def posted_bills(self, *accounts, partner=None):
        """A manager's. None leaves a bill to Odoo's default account, and a recordset gives it a line for each."""
        values = {"move_type": "in_invoice", "partner_id": (partner or self.partner).id, "invoice_date": "2025-03-03"}
        default = self.company.expense_account_id
        lines = [[{"name": "x", "price_unit": 500, "account_id": a.id} for a in each or default] for each in accounts]
        moves = self.env["account.move"].with_user(self.manager)
        moves = moves.create([values | {"invoice_line_ids": list(map(Command.create, each))} for each in lines])
        moves.action_post()
        return moves

    def draft(self, *lines, tool="create_bill", partner=None):
        self.price += 1000
        lines = [each | {"price": self.price} for each in lines or [line(0)]]
        run = self.call(tool, partner_id=(partner or self.partner).id, lines=lines)
        self.assertEqual(run.state, "done", run.answer)
        return run

    def booked_to(self, run):
        return [item.account_id for item in run.move_ids.invoice_line_ids]

    def recalled(self, run):
        return [note for note in run.assumptions or () if "emor" in note]
