"""Importing a check registers it."""

from . import (
    duplicate_bills,
    entry_balance,
    exchange_rate,
    hash_chain,
    luxury,
    numbering,
    plug_lines,
    ppn_amount,
    ppn_rate,
    split_postings,
    stale_drafts,
    suspense,
    totals,
    transaction_code,
    trial_balance,
    unapproved,
)
