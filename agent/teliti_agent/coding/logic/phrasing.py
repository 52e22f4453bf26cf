"""Bring the ways in which people order a formula or a rule to the one that is parsed."""

import re
from dataclasses import replace

from teliti_agent.coding import naming
from teliti_agent.coding.logic.arithmetic import SYMBOLS
from teliti_agent.coding.logic.clauses import UNLESS, Clause, Token, Unreadable
from teliti_agent.coding.logic.conditions import COMPARISONS, PREDICATES


def in_order(clause: Clause) -> list[Token]:
    """A rule's marks, with each subject before what is said of it."""
    tokens = [replace(token, role="var") if token.role == "out" else token for token in clause.tokens]
    opening = tokens[0].role == "bad"
    if [token.role for token in tokens[opening:]][:2] in (["via", "if"], ["via", "neg"]):
        # "A line whose amount is ...", "a line with negative hours".
        del tokens[opening]
    if [token.role for token in tokens[opening:]][:2] == ["neg", "var"]:
        tokens[opening : opening + 2] = tokens[opening + 1], tokens[opening]
    if opening and tokens[1:] and UNLESS.search(tokens[1].text) and tokens[1].role == "if":
        del tokens[:2]
    named = [at for at, token in enumerate(tokens) if token.role == "var"]
    if named[1:] and named[-1] == len(tokens) - 1 and re.search(r"(?i)\b(juga|too|as well)$", clause.words):
        # "..., and the other too" repeats what was said of the first.
        tokens += tokens[named[-2] + 1 : -1 - (tokens[-2].role == "and")]
    if [token.role for token in tokens[:5]] in (["var", "not", "var", op, "var"] for op in COMPARISONS):
        # "An item cannot be sold before it was found" is about the two dates.
        tokens[:3] = tokens[2], tokens[1]
    if [token.role for token in tokens[:4]] in (["unit", "var", op, "num"] for op in COMPARISONS):
        # "len(code) == 11".
        tokens[:4] = *tokens[1:4], tokens[0]
    if any(token.makes_an_exception for token in tokens if token.role != "else"):
        raise Unreadable
    return tokens[:-1] if tokens[1:] and tokens[-1].role == "must" else tokens


def one_result(clause: Clause) -> tuple[Token, ...]:
    """A result that is named twice is one. A name with an operator right after it is an operand."""
    if len(clause.tokens) < 2 or clause.tokens[0].role != "out":
        return clause.tokens
    first, *rest = clause.tokens
    if rest[0].role == "out" and naming.likeness(rest[0].text, first.text) >= 0.6:
        return (first, *rest[1:])
    infix = rest[0].role in SYMBOLS and not re.search(r"[\w=:(]", rest[0].lead)
    if infix and not clause.subject and [token.role for token in rest].count("var") == 1:
        return (replace(first, role="var"), *rest)
    return clause.tokens


def apart(clause: Clause) -> list[Clause]:
    """A rule across records is read by itself, so one on the record's own values must be cut off from it."""
    if not (tokens := clause.tokens):
        raise Unreadable
    across = [at for at, token in enumerate(tokens) if token.role in ("together", "overlap")]
    own = [
        at
        for at, (token, following) in enumerate(zip(tokens, [*tokens[1:], None], strict=True))
        if token.role in PREDICATES
        and token.role != "eq"
        and not (following and re.fullmatch(r"(?i)1x?|one|once|satu|sekali", following.text))
    ]
    if not across or not own:
        return [clause]
    between = range(min(across[-1], own[-1]) + 1, max(across[0], own[0]) + 1)
    breaks = [at for at in between if tokens[at].follows_a_break]
    cuts = breaks or [at for at in between if tokens[at].role == "and" and tokens[at + 1].role != "num"]
    if len(cuts) != 1:
        raise Unreadable
    rest = tokens[cuts[0] + (tokens[cuts[0]].role == "and") :]
    return [replace(clause, tokens=tokens[: cuts[0]]), replace(clause, tokens=rest)]
