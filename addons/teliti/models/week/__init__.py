"""A plan for the user's week."""
