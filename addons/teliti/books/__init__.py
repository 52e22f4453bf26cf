"""The books as one run sees them: what the tools do in Odoo, and the reading back that the verifier checks."""

from .declaration import tool

__all__ = ["tool"]
