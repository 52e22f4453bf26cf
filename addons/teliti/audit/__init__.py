"""The audit's checks. SQL picks the candidates, and a rule judges them."""
