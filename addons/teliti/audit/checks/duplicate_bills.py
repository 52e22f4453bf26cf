"""No vendor's bill is booked twice, however its reference is spelt."""

from collections.abc import Iterator, Sequence

from odoo import models
from odoo.tools import SQL

from teliti_agent.accounting.references import SKELETON_PATTERN, same_reference
from teliti_verifiers.ledger.faults import Fault
from teliti_verifiers.ledger.stored import ZERO

from ...books.stored import exact
from ..check import Check, Found, Row

# Vendors start their numbers again each year.
MOST_DAYS = 330


class DuplicateBills(Check):
    code = "duplicate_bills"
    whole = True

    def candidates(self) -> SQL:
        """A vendor goes by its name, as it may have been entered twice. A reference with no digit is a description."""
        return SQL(
            """SELECT id, earlier FROM (
                SELECT bill.id, bill.company_id, bill.state, bill.date, array_agg(bill.id) OVER (
                    PARTITION BY regexp_replace(lower(bill.ref), %s, '', 'g') COLLATE "C", vendor.name, bill.move_type
                    ORDER BY bill.id ROWS BETWEEN 20 PRECEDING AND 1 PRECEDING
                ) AS earlier
                FROM account_move bill JOIN (
                    SELECT id, regexp_replace(lower(name), '\\W', '', 'g') COLLATE "C" AS name FROM res_partner OFFSET 0
                ) vendor ON vendor.id = bill.commercial_partner_id
                WHERE bill.company_id = %s AND bill.move_type IN ('in_invoice', 'in_refund', 'in_receipt')
                    AND bill.state != 'cancel' AND bill.payment_state IS DISTINCT FROM 'reversed' AND bill.ref ~ '[0-9]'
                    AND COALESCE(bill.auto_post_origin_id, bill.id) = bill.id
            ) move WHERE earlier IS NOT NULL AND %s""",
            *(SKELETON_PATTERN, self.company.id, self.in_scope(("draft", "posted"))),
        )

    def judge(self, rows: Sequence[Row]) -> Iterator[Found]:
        moves = self.env["account.move"].with_prefetch([key for row in rows for key in (row["id"], *row["earlier"])])
        for row in rows:
            bill, *earlier = moves.browse([row["id"], *row["earlier"]]).with_prefetch(moves._prefetch_ids)
            faults = [fault for other in earlier if (fault := self._compare(bill, other))]
            if faults:
                yield Found(min(faults, key=lambda fault: fault.severity != "error"), bill.id)

    def _compare(self, bill: models.Model, other: models.Model) -> Fault | None:
        days = abs(((bill.invoice_date or bill.date) - (other.invoice_date or other.date)).days)
        if days > MOST_DAYS or not same_reference(bill.ref, other.ref):
            return None
        name = other.name or other.display_name
        english = f"Its reference “{bill.ref}” is that of {name} (“{other.ref}”), from the same vendor."
        indonesian = f"Referensinya “{bill.ref}” sama dengan {name} (“{other.ref}”), dari vendor yang sama."
        if bill.currency_id != other.currency_id or abs(bill.amount_total - other.amount_total) > 1:
            english, indonesian = f"{english} The totals differ.", f"{indonesian} Totalnya berbeda."
            return Fault("duplicate-bill", english, indonesian, severity="warning")
        # Monthly bills often carry one contract's number.
        certain = bill.state == other.state == "posted" and days < 7
        return Fault(
            "duplicate-bill",
            f"{english} The total is the same too.",
            f"{indonesian} Totalnya juga sama.",
            severity="error" if certain else "warning",
            expected=ZERO,
            found=exact(abs(bill.amount_total_signed), bill.company_currency_id),
        )
