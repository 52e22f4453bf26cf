"""Uploaded documents, and the search through them."""

from . import teliti_document, teliti_document_reading, teliti_passage, teliti_run, teliti_shard, teliti_tools
