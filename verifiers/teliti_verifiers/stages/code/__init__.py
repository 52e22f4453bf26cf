"""Checks of Python wherever it stands: in methods, in the code of actions, and in templates."""
