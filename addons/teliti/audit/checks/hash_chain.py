"""Each secured entry still has the hash that Odoo computes from it and from the one before it."""

from collections.abc import Iterator, Sequence

from odoo.addons.account.models.account_move import MAX_HASH_VERSION
from odoo.tools import SQL

from teliti_verifiers.ledger.faults import Fault

from ..check import Check, Found, Row, Words

BROKEN = Fault(
    "hash-broken",
    "Its hash no longer fits: it was changed after it was secured, or the entry before it is gone.",
    "Hash-nya tidak cocok lagi: jurnal ini diubah setelah dikunci, atau jurnal sebelumnya hilang.",
)


class HashChain(Check):
    code = "hash_chain"

    def skipped(self) -> Words | None:
        secured = [("company_id", "=", self.company.id), ("inalterable_hash", "!=", False)]
        if not self.env["account.move"].search_count(secured, limit=1):
            return "No entry is secured with a hash.", "Tidak ada jurnal yang dikunci dengan hash."
        return None

    def candidates(self) -> SQL:
        """In the order of Odoo's own report, which stops at a chain's first break and cannot be resumed."""
        return SQL(
            """SELECT id, previous FROM (
                SELECT id, company_id, state, date, CASE WHEN secure_sequence_number > 0
                    THEN lag(inalterable_hash) OVER (PARTITION BY journal_id ORDER BY secure_sequence_number)
                    ELSE lag(inalterable_hash) OVER (
                        PARTITION BY journal_id, sequence_prefix ORDER BY secure_sequence_number, sequence_number
                    ) END AS previous
                FROM account_move WHERE inalterable_hash IS NOT NULL
            ) move WHERE %s""",
            self.in_scope(("draft", "posted", "cancel")),
        )

    def judge(self, rows: Sequence[Row]) -> Iterator[Found]:
        moves = self.env["account.move"].browse(row["id"] for row in rows)
        for move, row in zip(moves, rows, strict=True):
            versions = (move.with_context(hash_version=version) for version in range(MAX_HASH_VERSION, 0, -1))
            if not any(each._calculate_hashes(row["previous"])[each] == move.inalterable_hash for each in versions):
                yield Found(BROKEN, move.id)
