"""No entry balances only by the line that Odoo adds to an unbalanced draft."""

from odoo.tools import SQL

from teliti_verifiers.ledger.balance import check_balance

from ...books.stored import plug_labels
from ..check import EntryCheck


class PlugLines(EntryCheck):
    code = "plug_lines"
    rule = check_balance
    finds = ("plug-line",)

    def candidates(self) -> SQL:
        return self.with_line(SQL("line.name = ANY(%s) AND line.balance != 0", sorted(plug_labels(self.env))))
