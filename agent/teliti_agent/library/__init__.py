"""Uploaded documents: from a file to passages, and from a question to the passages that answer it."""
