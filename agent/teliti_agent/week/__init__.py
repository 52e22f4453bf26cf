"""A plan for the week: dates for the user's open activities and audit findings."""
