from odoo import Command, fields
from odoo.tests import TransactionCase, new_test_user

from teliti_agent.accounting.job import CallJob
from teliti_agent.tools import Tool, in_order

from ..running import jobs


class TelitiCase(TransactionCase):
    """The main company with the Indonesian chart, a clerk, two accounting managers and a customer."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.company = cls.env.ref("base.main_company")
        cls.company.teliti_limit = 50_000_000
        cls.admin = cls.env.ref("base.user_admin")
        cls.admin.write({"tz": "Asia/Jakarta", "lang": "en_US"})
        cls.clerk = cls.new_user("clerk", "account.group_account_user")
        cls.manager = cls.new_user("manager", "account.group_account_manager")
        cls.other_manager = cls.new_user("other_manager", "account.group_account_manager")
        cls.partner = cls.env["res.partner"].create({"name": "PT Uji Sentosa", "is_company": True})
        cls.env["ir.config_parameter"].set_param("teliti.model_url", False)
        cls.runs = cls.env["teliti.run"].with_user(cls.clerk)

    @classmethod
    def new_user(cls, login, groups, **values):
        return new_test_user(cls.env, f"teliti_{login}", groups, **{"tz": "Asia/Jakarta", "lang": "en_US"} | values)

    def new_run(self, text="A test", user=None, language="en", **values):
        """A running run, for tests that use the tools without the worker."""
        owner = {"user_id": (user or self.clerk).id, "company_id": self.company.id}
        conversation = self.env["teliti.conversation"]._enter(owner)
        values = {"state": "running", "conversation_id": conversation.id, **owner, **values}
        return self.runs.with_user(user or self.clerk)._enter({"text": text, "language": language, **values})

    def draft_invoice(self, price=1_000_000, move_type="out_invoice", **values):
        """A draft with ordinary PPN that the clerk typed in, so Teliti has not touched it."""
        tax = self.company.account_sale_tax_id if move_type.startswith("out") else self.company.account_purchase_tax_id
        line = {"name": "Jasa", "price_unit": price, "tax_ids": [Command.set(tax.ids)]}
        defaults = {
            "move_type": move_type,
            "partner_id": self.partner.id,
            "invoice_date": fields.Date.context_today(self.runs),
            "invoice_line_ids": [Command.create(line)],
        }
        return self.runs.env["account.move"].create(defaults | values)

    def call(self, tool, user=None, **arguments):
        """Call a tool as an outside agent would, and return its run."""
        runs = self.runs.with_user(user or self.clerk)
        return runs.browse(runs.call_tool(tool, arguments)["id"])

    def work(self):
        """One pass of the worker, on a cursor whose commits stay inside the test's transaction."""
        self.env.flush_all()
        with self.enter_registry_test_mode(), self.registry.cursor() as cr:
            self.env(cr=cr)["teliti.run"]._work()
        self.env.invalidate_all()

    def ask(self, text, record=None, user=None, **options):
        """Ask, let the worker work, and return the run."""
        runs = self.runs.with_user(user or self.clerk)
        run = runs.browse(runs.ask(text, record and record._name, record and record.id, **options))
        self.work()
        return run

    def held_invoice(self, price=100_000_000):
        """A draft that Teliti made for the clerk. At this price it is above the limit."""
        run = self.call("create_invoice", partner_id=self.partner.id, lines=[{"description": "Jasa", "price": price}])
        self.assertEqual(run.state, "done", run.answer)
        return run.move_ids

    def script(self, *calls, thinking=lambda: None):
        """Have the worker make these calls, whatever the request says. `thinking` runs where inference would."""

        class Scripted(CallJob):
            def __init__(job, request, books, judge, planner):
                super().__init__(calls[0], books, judge.language)
                self.request, self.judge = request, judge

            def _calls(job):
                thinking()
                return in_order(*calls)

        self.patch(jobs, "RequestJob", Scripted)
        self.patch(jobs, "encoder_is_ready", lambda: True)

    def add_tool(self, function):
        """Add a tool as another addon would. Its first argument is the requester's environment."""
        tools = type(self.env["teliti.tools"])
        original = tools._books

        def books_with_tool(model, *arguments):
            def extra() -> None:
                function(model.env)

            books = original(model, *arguments)
            books.tools = {**books.tools, "extra": Tool(extra)}
            return books

        self.patch(tools, "_books", books_with_tool)

    def log(self, run, *kinds):
        return [(e.kind, e.name or "", e.status) for e in run.sudo().event_ids if not kinds or e.kind in kinds]
