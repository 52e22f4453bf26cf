"""Which of Odoo's languages names and labels are read in."""

from odoo import api

from teliti_agent.language import Language

_LOCALES = {"en": "en_US", "id": "id_ID"}


def all_locales(env: api.Environment) -> list[str]:
    """English is there even where it is not installed, as Odoo's source is written in it."""
    return list(dict.fromkeys(("en_US", *_installed(env))))


def spoken_locales(env: api.Environment) -> list[str]:
    """The installed ones that requests are written in."""
    return [locale for locale in _LOCALES.values() if locale in _installed(env)]


def locale_for(env: api.Environment, language: Language) -> str:
    return _LOCALES[language] if _LOCALES[language] in _installed(env) else "en_US"


def _installed(env: api.Environment) -> dict[str, str]:
    return dict(env["res.lang"].get_installed())
