"""What `teliti up` runs: PostgreSQL, the model server, and Odoo with the addon."""
