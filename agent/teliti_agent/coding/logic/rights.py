"""From the words for roles and rights to two groups."""

import re
from collections.abc import Sequence

from teliti_agent.coding import naming
from teliti_agent.coding.logic.clauses import Clause, Token, Unreadable
from teliti_agent.coding.spec import Access, Right
from teliti_agent.judge import Judge

_RIGHTS: tuple[Right, ...] = ("read", "create", "write", "delete")
_ANYONE = ("everyone", "everybody", "anyone", "others", "other", "semua", "lain", "lainnya", "siapa", "rest", "each")


def read_access(clauses: Sequence[Clause], judge: Judge) -> Access:
    """Users start with all rights but deletion. Raises `Unreadable` for a third role, or a manager with limits."""
    may, own_only = {"read", "create", "write"}, False
    names: dict[str, list[str]] = {"user": [], "manager": []}
    for clause in clauses:
        for token in clause.only("role"):
            if not any(naming.likeness(token.text, known) >= 0.5 for known in names[token.value]):
                names[token.value] += [] if set(naming.plain(token.text).split()) & set(_ANYONE) else [token.text]
        if clause.has("only") and not clause.has("do", "button", "flow", "state", "into"):
            raise Unreadable
        for role, only, denied, rights in _statements(clause.only("role", "do", "only", "not")):
            named = {right for right in rights if right in _RIGHTS}
            if role == "manager" and (denied or "own" in rights):
                raise Unreadable
            if role == "manager":
                may -= named if only else set()
                own_only |= only and rights == ["all"]
            elif denied:
                may -= named - ({"read"} if "all" in rights else set())
                own_only |= "all" in rights
            elif "own" in rights:
                may, own_only = may | named, True
            else:
                may = {"read", *named} if only else may | named | (set(_RIGHTS) if rights == ["all"] else set())
    # In "the storekeeper gets the Manager group", the two are one.
    if len([name for name in names["manager"] if not re.fullmatch(r"(?i)mana[gj]ers?", name)]) > 1:
        raise Unreadable
    labels = {role: naming.label(said[0])[:200] for role, said in names.items() if len(said) == 1}
    return Access(
        user=labels.get("user", judge.say("User", "Pengguna")),
        manager=labels.get("manager", judge.say("Manager", "Manajer")),
        user_may=tuple(right for right in _RIGHTS if right in may and "read" in may),
        own_only=own_only,
        source=" … ".join(clause.quoted for clause in clauses),
    )


def _statements(tokens: Sequence[Token]) -> list[tuple[str, bool, bool, list[str]]]:
    """Each is a role, whether it says "only", whether it says "not", and the rights."""
    parts: list[list[Token]] = [[]]
    for at, token in enumerate(tokens):
        roles = [each.role for each in parts[-1]]
        complete = "role" in roles and "do" in roles
        following = tokens[at + 1].role if at + 1 < len(tokens) else ""
        opens = token.role in ("role", "not") or (
            token.role == "only" and following in ("role", "do") and token.follows_a_break
        )
        opens |= token.role == "only" and following == "role"
        opens |= (
            token.role == "do" and following in ("only", "role") and token.follows_a_break and roles[0] == "do"
            if roles
            else False
        )
        opens |= (
            token.role == "do"
            and following == "only"
            and [t.role for t in tokens[at + 2 : at + 3]] == ["role"]
            and token.follows_a_break
        )
        if (complete and opens) or (token.role == "role" and roles[-1:] == ["role"] and token.follows_a_break):
            parts.append([])
        parts[-1].append(token)
    statements, role = [], "user"
    for part in parts:
        role = next((token.value for token in reversed(part) if token.role == "role"), role)
        roles = [token.role for token in part]
        # "Deleting is for the manager" keeps it from the others as much as "only" does.
        only = "only" in roles or (role == "manager" and roles[:1] == ["do"])
        if rights := [token.value for token in part if token.role == "do"]:
            statements.append((role, only, "not" in roles, rights))
    return statements
