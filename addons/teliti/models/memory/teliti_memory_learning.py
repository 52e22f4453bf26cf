"""Learning vendors' usual accounts. It reads the bills afterwards, so a posting never waits for it or fails by it."""

import datetime
from collections import defaultdict
from typing import Self

from odoo import api, models
from odoo.fields import Domain
from odoo.tools import SQL, split_every

from teliti_agent.accounting.memories import LATEST_BILLS, side_of, usual_account

VENDORS_AT_ONCE = 500
# A bill bears the time at which its transaction began, which may be well before it could be seen.
OVERLAP = datetime.timedelta(hours=1)

_LATEST = """
    SELECT bill.vendor, min(line.account_id), count(DISTINCT line.account_id) = 1
           AND NOT bool_or(line.account_id IS NOT DISTINCT FROM journal.default_account_id)
           AND NOT bool_or(line.product_id IS NOT NULL AND NOT starts_with(account.account_type, 'expense'))
      FROM (SELECT *, row_number() OVER (PARTITION BY vendor ORDER BY date DESC, id DESC) AS age
              FROM (%(bills)s) AS readable
             WHERE NOT EXISTS (SELECT FROM teliti_forgetting WHERE company_id = %(company)s
                                  AND partner_id = readable.vendor AND last_move_id >= readable.id)) AS bill
      JOIN account_journal journal ON journal.id = bill.journal_id
      JOIN account_move_line line ON line.move_id = bill.id AND line.display_type = 'product' AND line.balance > 0
      JOIN account_account account ON account.id = line.account_id
     WHERE bill.age <= %(latest)s
  GROUP BY bill.vendor, bill.id
"""


class TelitiMemory(models.Model):
    _inherit = "teliti.memory"

    @api.model
    def _cron_learn(self) -> None:
        """The first time, this goes through the bills from before Teliti was installed."""
        for company in self.env["res.company"].search([]):
            self.with_company(company)._learn_lately()

    def _learn_lately(self) -> None:
        last = self.env(su=True).ref("teliti.cron_learn").lastcall
        changed = self._own(("move_type", "=", "in_invoice"), ("commercial_partner_id", "!=", False))
        if last:
            changed &= Domain("write_date", ">", last - OVERLAP)
        vendors = [vendor.id for (vendor,) in self.env["account.move"]._read_group(changed, ["commercial_partner_id"])]
        for some in split_every(VENDORS_AT_ONCE, vendors, self.env["res.partner"].browse):
            self._learn(some)

    def _learn(self, vendors: models.Model) -> Self:
        """Their usual accounts for bills, as they now stand. One that changed is a new record, as storing may fail."""
        known = {memory.partner_id.id: memory for memory in self._usual(vendors, "purchase")}
        vendors = vendors._filtered_access("read").filtered_domain(vendors._check_company_domain(self.env.company))
        vendors = vendors.filtered(lambda vendor: vendor.id not in known or known[vendor.id].source == "learnt")
        evidence, changes = self._evidence(vendors), {}
        for vendor in vendors.ids:
            memory = known.get(vendor, self.browse())
            account, bills = usual_account(evidence[vendor]) or (memory.account_id.id, 0)
            if (account, bills) != (memory.account_id.id, memory.bills):
                values = {"partner_id": vendor, "account_id": account, "bills": bills}
                changes[vendor] = values | {"kind": "usual", "source": "learnt", "taught_by_id": False}
        if changes:
            with self._in_passing() as free:
                for vendor, values in changes.items() if free else ():
                    known.get(vendor, self.browse())._teach(**values)
            known |= {key: self.new(values | {"company_id": self.env.company.id}) for key, values in changes.items()}
        return self.browse().concat(*known.values())

    def _evidence(self, vendors: models.Model) -> dict[int, list[int | None]]:
        """For each of a vendor's latest bills, the one account that somebody chose for its lines, or None.

        An account that Odoo filled in shows no choice: the journal's, the company's, or a product's stock account.
        """
        evidence: dict[int, list[int | None]] = defaultdict(list)
        if not vendors:
            return evidence
        for model in ("account.move", "account.move.line", "account.account", "teliti.forgetting"):
            self.env[model].flush_model()
        posted = [("move_type", "=", "in_invoice"), ("state", "=", "posted"), ("payment_state", "!=", "reversed")]
        query = self.env["account.move"]._search(self._own(*posted, ("commercial_partner_id", "in", vendors.ids)))
        id_, date, journal, partner = (
            SQL.identifier(query.table, name) for name in ("id", "date", "journal_id", "commercial_partner_id")
        )
        bills, company = query.select(id_, date, journal, SQL("%s AS vendor", partner)), self.env.company
        rows = self.env.execute_query(SQL(_LATEST, bills=bills, company=company.id, latest=LATEST_BILLS))
        accounts = self.env["account.account"]
        accounts = accounts.search([("id", "in", [row[1] for row in rows]), *accounts._check_company_domain(company)])
        fitting = {
            each.id for each in accounts - company.expense_account_id if side_of(each.account_type) == "purchase"
        }
        for vendor, account, chosen in rows:
            evidence[vendor].append(account if chosen and account in fitting else None)
        return evidence

    def unlink(self) -> bool:
        ((last,),) = self.env.execute_query(SQL("SELECT COALESCE(max(id), 0) FROM account_move"))
        forgotten = [
            {"company_id": memory.company_id.id, "partner_id": memory.partner_id.id, "last_move_id": last}
            for memory in self
            if memory.key == "purchase"
        ]
        done = super().unlink()
        self.env["teliti.forgetting"].sudo().create(forgotten)
        return done
