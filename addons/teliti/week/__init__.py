"""The week as one user sees it: the working days, the open work, and accepting a plan."""
