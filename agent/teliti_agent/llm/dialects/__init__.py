"""How each kind of server is asked for the same things."""
