"""Telling what a newer release of Teliti stored from what is damaged."""

import re


def is_newer_format(stored: object, known: int) -> bool:
    """Of a JSON object with a `format`."""
    return isinstance(stored, dict) and isinstance(number := stored.get("format"), int) and number > known


def newer_addon(stored: str, own: str) -> str:
    """Why the addon of version `own` must leave books of version `stored` alone, if it must."""
    if _numbers(stored) <= _numbers(own):
        return ""
    return f"These books are from a newer release of Teliti (addon {stored}, not {own}): upgrade Teliti to open them."


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
