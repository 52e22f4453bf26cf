from decimal import Decimal

from odoo import Command

from teliti_agent.accounting.job import CallJob
from teliti_agent.controller import Controller
from teliti_agent.questions import NeedsAnswer
from teliti_agent.rules import Refusal
from teliti_agent.tools import Call

from .common import TelitiCase

ALL_PASSED = dict.fromkeys(("balance", "tax", "accounts", "partner", "request"), "passed")


def line(price, **more):
    return {"description": "Jasa", "price": Decimal(str(price)), **more}


class BooksCase(TelitiCase):
    """Uses the tools as the clerk, who gives `answers` to their questions in turn."""

    def books(self, answers=(), language="en", user=None, context=None):
        self.questions, waiting, given = [], list(answers), {}

        def ask(question):
            if question.text not in given:
                self.questions.append(question)
                if not waiting:
                    raise NeedsAnswer(question)
                given[question.text] = waiting.pop(0)
                self.assertIn(given[question.text], question.options or [given[question.text]])
            return given[question.text]

        run = self.new_run(user=user, language=language)
        return run.env["teliti.tools"].with_context(**context or {})._books(run, ask, language, [])

    def use(self, tool, answers=(), language="en", user=None, context=None, **arguments):
        """The tool's result. What the verifier said is left in `checks` and `findings`."""
        books = self.books(answers, language, user, context)
        with books.attempt():
            result = books.tools[tool](books.tools[tool].arguments(**arguments))
            checks = books.verify()
        self.checks = {check.name: check.status for check in checks}
        self.findings = [finding for check in checks for finding in check.findings]
        return result

    def control(self, tool, **arguments):
        """The result of the whole loop, replans included."""
        return Controller(CallJob(Call(tool, arguments), self.books(), "en"), lambda step: None).run()

    def invoice(self, *lines, tool="create_invoice", **arguments):
        return self.use(tool, **{"partner_id": self.partner.id, "lines": list(lines), **arguments})

    def stopped(self, by, action, *arguments, **options):
        before = self.env["account.move"].search([])
        with self.assertRaises(by) as caught:
            action(*arguments, **options)
        self.assertEqual(self.env["account.move"].search([]), before)
        return caught.exception

    def refusal(self, action, *arguments, **options):
        return str(self.stopped(Refusal, action, *arguments, **options))

    def question(self, action, *arguments, **options):
        return self.stopped(NeedsAnswer, action, *arguments, **options).question

    def move(self, document):
        return self.env["account.move"].browse(document.id)

    def chart(self, name):
        return self.env["account.chart.template"].with_company(self.company).ref(name)

    def account(self, code):
        return self.chart(f"l10n_id_{code}")

    def by_hand(self, *lines, **values):
        """A draft of (price, taxes, other values) lines."""
        items = [
            Command.create({"name": "Jasa", "price_unit": price, "tax_ids": [Command.set(taxes.ids)], **dict(*more)})
            for price, taxes, *more in lines
        ]
        return self.draft_invoice(invoice_line_ids=items, **values)

    def usd_rate(self, date, rupiah):
        usd = self.env.ref("base.USD")
        usd.active = True
        self.env["res.currency.rate"].create({"name": date, "currency_id": usd.id, "rate": 1 / rupiah})
        return usd

    def assert_figures(self, document, base, ppn, total):
        self.assertEqual(
            (document.base, document.ppn, document.total), tuple(Decimal(str(x)) for x in (base, ppn, total))
        )

    def assert_sound(self):
        self.assertEqual(self.findings, [])
        self.assertNotIn("failed", self.checks.values())

    def rules(self):
        return [(finding.rule, finding.severity) for finding in self.findings]
