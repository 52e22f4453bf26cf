"""The plans that build on an earlier message: book it, repeat it, change it, or work it out anew."""

from teliti_agent.accounting.sequels.calculations import ppn
from teliti_agent.accounting.sequels.entries import entry
from teliti_agent.accounting.sequels.invoices import document

__all__ = ["document", "entry", "ppn"]
