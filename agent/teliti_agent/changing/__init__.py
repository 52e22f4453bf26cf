"""Changing a module that exists: read the request, edit a few bytes, and prove the upgrade."""
