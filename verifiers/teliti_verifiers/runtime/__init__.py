"""Install a module on a real Odoo and run its tests, in a sandbox."""
