"""Scripts that run in Odoo's Python, as a package named `guest`. They import nothing else of Teliti."""
