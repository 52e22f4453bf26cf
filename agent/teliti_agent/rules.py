"""Rules stand between the plan and the tools. They are code, so no wording of a request gets past them."""

from collections.abc import Callable

from pydantic import BaseModel


class Refusal(Exception):
    """Teliti will not or cannot do this. The message says which part, and why."""


Rule = Callable[[str, BaseModel], None]
"""Given a tool's name and its validated arguments, raises `Refusal` to forbid the call."""
