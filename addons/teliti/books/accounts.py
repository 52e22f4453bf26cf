"""Finding an account in the company's chart."""

from typing import Literal

from odoo import models

from teliti_agent.accounting.account_names import MISNAMED_OUTPUT, ChartAccount, match_account
from teliti_agent.accounting.memories import name_key
from teliti_agent.accounting.records import Match, Matches

from .desk import Desk
from .locales import all_locales
from .recall import Found, with_memory
from .taxes import PpnTaxes


def account_by_code(desk: Desk, code: str) -> models.Model:
    accounts = desk.env["account.account"]
    account = accounts.search([("code", "=", code), *accounts._check_company_domain(desk.env.company)], limit=1)
    if not (code and account):
        desk.refuse(
            f"This company has no active account with the code {code}.",
            f"Perusahaan ini tidak punya akun aktif dengan kode {code}.",
        )
    return account


def account_name(account: models.Model) -> str:
    misnamed = account.name == MISNAMED_OUTPUT and account.internal_group == "liability"
    return "PPN Keluaran" if misnamed else account.name or ""


def find_account(desk: Desk, text: str) -> Matches:
    return with_memory(desk, text, accounts_called(desk, text))


def accounts_called(desk: Desk, text: str) -> Found:
    """By the codes and names on record alone."""
    accounts = desk.env["account.account"]
    accounts = accounts.search(accounts._check_company_domain(desk.env.company)).filtered("code")
    chart, key = _chart(desk, accounts), name_key(text)
    ranking = match_account(text, chart)
    matches = _matches(accounts.browse(ranking.candidates))
    near = [account for account in chart if account.id in ranking.candidates]
    return Found(
        "account",
        Matches(sure=matches[0] if ranking.sure else None, candidates=matches),
        _matches,
        named={account.id for account in near if key in map(name_key, (account.code, *account.spellings()))},
    )


def _matches(accounts: models.Model) -> tuple[Match, ...]:
    return tuple(
        Match(id=each.id, name=account_name(each), label=f"{each.code} {account_name(each)}", code=each.code)
        for each in accounts
    )


def _chart(desk: Desk, accounts: models.Model) -> list[ChartAccount]:
    translations = [accounts.with_context(lang=locale).mapped("name") for locale in all_locales(desk.env)]
    ppn = PpnTaxes(desk.env.company).accounts
    sides: dict[int, Literal["input", "output"]] = dict.fromkeys(ppn["purchase"].ids, "input")
    sides |= dict.fromkeys(ppn["sale"].ids, "output")
    return [
        ChartAccount(account.id, account.code, tuple(dict.fromkeys(names)), account.account_type, sides.get(account.id))
        for account, *names in zip(accounts, *translations, strict=True)
    ]
