"""Uploaded documents, and the search through them."""
