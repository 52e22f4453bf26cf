"""Ship exactly the content that passed: as a zip, or into an addons folder and a database."""
