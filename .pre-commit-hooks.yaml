- id: teliti-verify
  name: teliti verify
  description: Check, without a database, that the changed Odoo modules install and work on Odoo 19.
  entry: teliti verify --static --files
  language: python
  files: \.(py|xml|csv|js|scss)$
  require_serial: true
