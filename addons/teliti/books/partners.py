"""Finding a partner among those that the user may see."""

from collections import Counter

from odoo import models
from odoo.tools import SQL

from teliti_agent.accounting.names import Name, match_partner, words_of
from teliti_agent.accounting.records import Match, Matches

from .desk import Desk
from .recall import Found, with_memory

SHORTLIST = 500
_NOT_LETTERS = r"[\x01-/:-@\[-`{-\x7f\u0300-\u036f\u2000-\u206f]+"


def partner_by_id(desk: Desk, partner_id: int) -> models.Model:
    partners = desk.env["res.partner"]
    partner = partners.search([("id", "=", partner_id), *partners._check_company_domain(desk.env.company)])
    if not partner:
        desk.refuse(
            f"There is no active partner with id {partner_id} that you may use in this company.",
            f"Tidak ada rekanan aktif dengan ID {partner_id} yang boleh Anda pakai di perusahaan ini.",
        )
    return partner


def find_partner(desk: Desk, text: str) -> Matches:
    return with_memory(desk, text, partners_called(desk, text))


def partners_called(desk: Desk, text: str) -> Found:
    """By the names on record alone."""
    name = Name.read(text)
    if not name.words:
        return Found("partner", Matches(), _matches)
    rows = _shortlist(desk, name)
    found = desk.env["res.partner"].browse(row[0] for row in rows)
    # An address that repeats its company's name is that company.
    names = {p.id: p.name for p in found if not (p.parent_id in found and p.parent_id.name == p.name)}
    ranking = match_partner(text, names, complete=len(rows) < SHORTLIST or not rows[-1][1])
    matches = _matches(found.browse(ranking.candidates))
    return Found(
        "partner",
        Matches(sure=matches[0] if ranking.sure else None, candidates=matches),
        _matches,
        named={match.id for match in matches if "".join(words_of(match.name)) == "".join(words_of(text))},
        alike={match.id for match in matches if Name.read(match.name).letters == name.letters},
    )


def _shortlist(desk: Desk, name: Name) -> list[tuple[int, bool]]:
    """Ids, and whether each holds all the words. Equal names come first, then those, then the most alike."""
    partners = desk.env["res.partner"]
    query = partners._search([("name", "!=", False), *partners._check_company_domain(desk.env.company)])
    column = partners._field_to_sql(query.table, "name", query)
    letters = SQL("regexp_replace(lower(normalize(%s, NFKD)), %s, '', 'g') AS letters", column, _NOT_LETTERS)
    visible = query.select(SQL.identifier(query.table, "id"), letters)
    holds = SQL(" AND ").join(SQL("strpos(letters, %s) > 0", word) for word in name.words)
    shared = SQL(" + ").join(SQL("(strpos(letters, %s) > 0)::int", piece) for piece in name.fragments())
    # OFFSET 0 keeps PostgreSQL from working out `letters` again for each use.
    ranked = SQL("SELECT id, letters, %s AS holds, %s AS shared FROM (%s OFFSET 0) AS visible", holds, shared, visible)
    rows: list[tuple[int, bool]] = desk.env.execute_query(
        SQL(
            "SELECT id, holds FROM (%s OFFSET 0) AS ranked WHERE holds OR shared > 0"
            " ORDER BY holds AND letters ~ %s DESC, holds DESC, shared DESC, length(letters), id LIMIT %s",
            ranked,
            name.pattern(),
            SHORTLIST,
        )
    )
    return rows


def _matches(partners: models.Model) -> tuple[Match, ...]:
    uses = Counter(partners.mapped("display_name"))
    return tuple(
        Match(id=partner.id, name=partner.name, label=_label(partner, uses[partner.display_name] > 1))
        for partner in partners
    )


def _label(partner: models.Model, has_namesake: bool) -> str:
    if not has_namesake:
        return str(partner.display_name)
    details = filter(None, (partner.city, partner.email or partner.vat, f"#{partner.id}"))
    return f"{partner.display_name} ({', '.join(details)})"
