"""Checks of what a module sends to the browser. Odoo installs all of it unread."""
