"""Run through pytest-odoo, on a database whose main company has the Indonesian chart."""
