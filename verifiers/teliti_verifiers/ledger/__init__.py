"""Verify the books: `verify(subjects, calculations, language)` recomputes what Odoo stored and returns each `Check`."""

from teliti_verifiers.ledger.chain import CHECKS, ENTRY_CHECKS, Subject, verify
from teliti_verifiers.ledger.outcome import Check, LedgerFinding

__all__ = ["CHECKS", "ENTRY_CHECKS", "Check", "LedgerFinding", "Subject", "verify"]
