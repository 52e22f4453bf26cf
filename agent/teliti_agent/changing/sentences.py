"""Cut a request into clauses. A comma or an "and" may part two changes, or two fields of one."""

from collections.abc import Sequence
from functools import cache

from teliti_agent.changing.anchors import Anchor
from teliti_agent.changing.clauses import Clause, is_of_old_field, read_clause
from teliti_agent.changing.words import SEPARATORS, VOID, Token

MAX_PIECES = 8
FAIR, GOOD = 0.25, 0.45
# What the tagger reads of new fields by itself.
_OF_NEW_FIELDS = ("required", "optional", "unique", "default", "choice", "move", "retype")
_RETYPING = ("change", "convert", "make", "turn", "ubah", "ganti", "jadi", "menjadi", "buat")


def next_clause(request: str, tokens: Sequence[Token]) -> tuple[list[Token], list[Clause]]:
    """The tokens of the first clause, and its readings. The cut is the one that leaves the fewest words unused."""
    pieces = _pieces(tokens)

    @cache
    def readings(first: int, last: int) -> list[Clause]:
        return read_clause(request, [token for piece in pieces[first:last] for token in piece])

    def ends(first: int) -> list[int]:
        if _opening(pieces[first]) == "reason":
            return [first + 1]
        limit = next(
            (at for at in range(first + 1, len(pieces)) if _opening(pieces[at]) in ("reason", "purpose")), len(pieces)
        )
        stop = next((at + 1 for at in range(first, limit) if pieces[at][-1].sort == "stop"), limit)
        found = list(range(first + 1, min(stop, first + MAX_PIECES) + 1))
        if not adds(first):
            return found
        # "Add red and blue" may go on "to the colours". If not, it runs on until another change begins.
        others = [last for last in found[1:] if _is_of_old_field(readings(first, last))]
        return others or [next((at for at in range(first + 1, limit) if _stands_alone(readings(at, at + 1))), limit)]

    def adds(first: int) -> bool:
        return [clause.kind for clause in readings(first, first + 1)[:1]] == ["add"]

    def reading(first: int, last: int) -> list[Clause]:
        if adds(first) and (last > first + MAX_PIECES or not _is_of_old_field(readings(first, last))):
            return readings(first, first + 1)
        # "In the form, add ..." begins with a piece that only says where.
        says = any(is_whole(clause) for clause in readings(first, first + 1)[:1]) and last > first + 1
        return [clause for clause in readings(first, last) if clause.kind not in ("add", "other") or not says]

    @cache
    def best(first: int) -> tuple[float, int]:
        if first == len(pieces):
            return 0, first
        options = []
        for last in ends(first):
            found = reading(first, last)
            said = sum(token.sort not in VOID for piece in pieces[first:last] for token in piece)
            cost = 0.1 + found[0].cost if found and is_whole(found[0]) else 0.5 + 0.3 * min(said, 3 * (last - first))
            options.append((cost + best(last)[0], last))
        return min(options)

    last = best(0)[1]
    return [token for piece in pieces[:last] for token in piece], reading(0, last)


def is_whole(clause: Clause) -> bool:
    """Whether it says what to do, or at least where. Names alone are the rest of a list."""
    says = clause.wording.cues or clause.wording.negations or clause.places or "SEARCH" in clause.wording.stems
    # Any words at all can be the text of "something else", so that reading must be a likely one.
    return clause.score > FAIR * (clause.kind in ("other", "retype")) and bool(
        says or ((clause.subjects or clause.choices) and (clause.views or clause.text))
    )


def _is_of_old_field(readings: list[Clause]) -> bool:
    return bool(readings) and is_of_old_field(readings[0])


def _stands_alone(readings: list[Clause]) -> bool:
    if not readings or not is_whole(clause := readings[0]) or clause.unused or clause.score < GOOD:
        return False
    if clause.kind == "retype" and not any(token.stem in _RETYPING for token in clause.tokens):
        # "A checkbox for fragile items" names a type and a field too.
        return False
    if any(isinstance(token, Anchor) for token in (*clause.subjects, *clause.choices)):
        return True
    return clause.kind not in _OF_NEW_FIELDS and bool(
        clause.wording.cues or not any(t.sort == "loose" for t in clause.subjects)
    )


def _opening(piece: Sequence[Token]) -> str:
    return next((token.sort for token in piece if token.sort not in (*SEPARATORS, "filler")), "")


def _pieces(tokens: Sequence[Token]) -> list[list[Token]]:
    """Each has something to say, and nothing inside brackets is cut."""
    pieces: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth = max(depth + (token.text == "(") - (token.text == ")"), 0)
        has_said = any(each.sort not in VOID for each in pieces[-1])
        ended = pieces[-1] and pieces[-1][-1].sort == "stop" and token.sort != "stop"
        if has_said and not depth and (ended or token.sort in ("joiner", "comma", "reason", "purpose")):
            pieces.append([])
        pieces[-1].append(token)
    if len(pieces) > 1 and all(token.sort in VOID for token in pieces[-1]):
        pieces[-2:] = [pieces[-2] + pieces[-1]]
    return pieces
