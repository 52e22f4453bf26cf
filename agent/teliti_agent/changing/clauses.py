"""The ways to read one clause: which words are names, which are a new text, and what kind of change the rest says."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice, product, takewhile

from teliti_agent.changing.anchors import Anchor, Target
from teliti_agent.changing.examples import Wording, load_examples
from teliti_agent.changing.outline import SOME_CONTACTS
from teliti_agent.changing.words import FIELD_WORDS, OPTION_WORDS, SEPARATORS, VIEWS, VOID, Token, joined

WITH_TEXT = ("label", "help", "default", "choice", "relabel")
WITH_VIEW = ("show", "hide", "move", "add", "choice", "other")
WITH_PLACE = ("show", "move", "choice", "add", "other")
OPEN = ("add", "other", "retype")
"""Kinds whose text is not a value, but whatever words are left."""
UNUSED, LOOSE, SWALLOWED = 0.3, 0.04, 0.15
MAX_MASKINGS, MAX_MENTION = 48, 4


@dataclass
class Clause:
    """A mention is an `Anchor` with the targets of one role, or a plain token whose meaning is yet to be found."""

    tokens: Sequence[Token]
    kind: str = ""
    subjects: list[Token] = field(default_factory=list)
    choices: list[Anchor] = field(default_factory=list)
    models: list[Anchor] = field(default_factory=list)
    views: list[str] = field(default_factory=list)
    places: list[tuple[str, Token]] = field(default_factory=list)
    text: list[Token] = field(default_factory=list)
    unused: list[Token] = field(default_factory=list)
    wording: Wording = field(default=Wording((), "", frozenset(), 0))
    cost: float = 0
    score: float = 0


def read_clause(request: str, tokens: Sequence[Token]) -> list[Clause]:
    """The best reading for each kind that has one, the best first."""
    examples, best = load_examples(), dict[str, Clause]()
    for kind in dict.fromkeys(kind for kind, _ in examples.cues):
        for first, last in _texts(kind, tokens):
            text = [Token(tokens[first].start, tokens[last - 1].end, "", "text")] if first < last else []
            for masked in _maskings([*tokens[:first], *text, *tokens[last:]]):
                clause = Clause(tokens, kind, text=list(tokens[first:last]))
                if _fill(clause, request, masked) and _fits(clause):
                    clause.cost += _cost_of_text(clause) + sum(
                        UNUSED + SWALLOWED * (t.stem in examples.all_cues) for t in clause.unused
                    )
                    clause.score = examples.nearest(kind, clause.wording)[0] - clause.cost
                    best[kind] = max(best.get(kind, clause), clause, key=lambda each: each.score)
    if "add" in best and any(map(is_of_old_field, best.values())):
        best["add"].cost += UNUSED
        best["add"].score -= UNUSED
    return sorted(best.values(), key=lambda clause: -clause.score)


def is_of_old_field(clause: Clause) -> bool:
    """Whether "add" is said of a field that is there: to a view, or of its choices, its help or its default."""
    named = any(isinstance(token, Anchor) for token in clause.subjects)
    return (
        named and clause.kind not in OPEN and not clause.unused and clause.score > 0.45 and not is_bare_choice(clause)
    )


def is_bare_choice(clause: Clause) -> bool:
    """ "Tambah status garansi" may ask for a choice of the status, or for a field."""
    follows = clause.kind == "choice" and all(token.start < clause.text[0].start for token in clause.subjects)
    return follows and clause.wording.cues <= load_examples().cues["add", 0]


def _texts(kind: str, tokens: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """Where a text may stand: in quotes, or between words that the kind's examples have around theirs."""
    examples = load_examples()
    if kind not in WITH_TEXT:
        yield 0, 0
    if kind not in examples.borders:
        return
    quoted = [at for at, token in enumerate(tokens) if token.sort == "quoted" and kind in WITH_TEXT]
    yield from ((at, at + 1) for at in quoted)
    said = [at for at, token in enumerate(tokens) if token.sort not in VOID or _is_name(token, tokens)]
    borders = [{""}, *(_borders(tokens[at]) for at in said), {""}]
    before, after = examples.borders[kind]
    for start, first in enumerate(said):
        opens = tokens[first].sort not in ("small", "preposition") or kind == "help" or _is_name(tokens[first], tokens)
        if (borders[start] & before or kind in OPEN) and opens and tokens[first].text != ":":
            for end in range(start, len(said)):
                if (borders[end + 2] & after or kind in OPEN) and not any(first <= at <= said[end] for at in quoted):
                    yield first, said[end] + 1


def _is_name(token: Token, tokens: Sequence[Token]) -> bool:
    """A capital in mid-sentence, as in "Tanggal Kembali", or the end of "hari ini"."""
    return token is not tokens[0] and token.text.istitle() and token.sort != "joiner"


def _borders(token: Token) -> set[str]:
    roles = {target.role.upper() for target in getattr(token, "targets", ())}
    return {
        token.stem,
        *roles,
        *(["FIELD"] if token.sort in ("it", "") else []),
        *(["PLACE"] if token.sort in ("after", "before") else []),
    }


def _maskings(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    def senses(token: Token) -> list[Token]:
        if not isinstance(token, Anchor):
            return [load_examples().respelt(token)]
        roles = groupby(sorted(token.targets), lambda target: target.role)
        return [*(replace(token, sort=role, targets=tuple(targets)) for role, targets in roles), *token.plain]

    return islice(product(*map(senses, tokens)), MAX_MASKINGS)


def _fill(clause: Clause, request: str, tokens: Sequence[Token]) -> bool:
    """Put each token in its slot, and word the clause with the slots alone. False if the names cannot be so meant."""
    negations = sum(token.sort == "not" for token in tokens)
    known = load_examples().cues.get((clause.kind, negations))
    if known is None:
        return False
    worded: list[Token] = []
    for is_strange, group in groupby(tokens, lambda token: token.sort in ("", "quoted") and token.stem not in known):
        run = list(group)
        is_mention = is_strange and len(run) <= MAX_MENTION
        for token in [joined(request, run, "loose")] if is_mention else run:
            if not _place(clause, token, worded, run if is_strange else []):
                return False
    if clause.subjects[1:] and any(token.sort == "loose" for token in clause.subjects):
        return False
    clause.unused += [token for token in worded if token.sort in ("after", "before", "reason")]
    # In "hide all but the name" and "semua field wajib", the field that is named or understood is not the one meant.
    opening = takewhile(lambda token: token.sort not in ("field", "preposition", "text"), worded)
    clause.unused += [token for token in opening if token.stem in ("all", "semua") and clause.kind not in OPEN]
    holders = [token for token in worded if token.sort == "holder"]
    clause.unused += holders * (
        clause.kind != "other" and not any(key in ("tab", "section") for key, _ in clause.places)
    )
    clause.wording = Wording.of([token for token in worded if token.sort != "holder"])
    return True


def _place(clause: Clause, token: Token, worded: list[Token], strange: list[Token]) -> bool:
    said = [each for each in worded if each.sort not in ("filler", "small", "holder") or each.text == ":"]
    previous = said[-1].sort if said else ""
    listed = next((each.sort for each in reversed(said) if each.sort not in SEPARATORS), "")
    if token.sort in ("field", "choice", "loose", "it") and previous in ("after", "before"):
        clause.places.append((previous, token))
        clause.cost += LOOSE * (token.sort == "loose") * len(strange)
        worded[worded.index(said[-1]) :] = [replace(token, sort="place")]
    elif token.sort in ("tab", "section") and isinstance(token, Anchor):
        clause.places.append((token.sort, token))
        clause.cost += 0.02
        worded[worded.index(said[-1]) if previous == "preposition" else len(worded) :] = [replace(token, sort="place")]
    elif token.sort in ("it", "them") and clause.subjects:
        clause.unused += [token] * (
            clause.subjects[0].sort == "field" and listed != "field" and token.text.casefold() != "it"
        )
    elif token.sort in ("field", "it", "them") or (
        token.sort == "loose" and not clause.subjects and clause.kind not in OPEN
    ):
        if clause.subjects and clause.subjects[0].sort == "loose" and token.sort == "field":
            clause.unused.append(clause.subjects.pop())
            worded[:] = [each for each in worded if each.sort != "field"]
        elif clause.subjects and (listed != "field" or previous not in SEPARATORS):
            return False
        worded += [replace(token, sort="field")] * (not clause.subjects)
        clause.subjects.append(token)
        cues = sum(each.stem in load_examples().all_cues for each in strange)
        clause.cost += LOOSE * len(strange) + SWALLOWED * cues
    elif token.sort == "model" and isinstance(token, Anchor):
        clause.models.append(token)
        clause.cost += 0.01
        # "Required for vendors" is said of only some contacts.
        clause.unused += [token] * (token.stem in SOME_CONTACTS and clause.kind != "add" and _is_for(said))
        if previous == "preposition" and said[-1] is worded[-1]:
            worded.pop()
    elif token.sort in VIEWS:
        worded += [replace(token, sort="search" if token.sort == "searchable" else "view")] * (listed != "view")
        clause.views.append(token.sort.removesuffix("able"))
        # A change to the field itself shows on the form, but it is not one to the list alone.
        clause.unused += [token] * (clause.kind not in WITH_VIEW and token.sort != "form")
    elif strange:
        clause.unused += strange if token.sort == "loose" else [token]
    else:
        clause.choices += [token] if token.sort == "choice" and isinstance(token, Anchor) else []
        worded.append(token)
    return True


def _is_for(said: Sequence[Token]) -> bool:
    return bool(said) and said[-1].stem in ("for", "untuk", "utk")


def _fits(clause: Clause) -> bool:
    """Whether the kind has these slots, and the names can all be of one model."""
    kind = clause.kind
    if (clause.places and kind not in WITH_PLACE) or (kind == "move" and not clause.places):
        return False
    if len(clause.choices) != (kind == "relabel") and kind not in ("remove", "other"):
        return False
    if kind == "add":
        # A name that is all there is to add is that of a field to show.
        said = [token for token in clause.text if token.sort not in (*VOID, "small")]
        is_there = len(said) == 1 and any(target.role == "field" for target in getattr(said[0], "targets", ()))
        is_asked = clause.wording.cues or {"field", "kolom"} & set(clause.wording.stems)
        return bool(said and is_asked) and not is_there and all(token.sort == "it" for token in clause.subjects)
    if kind in WITH_TEXT and clause.subjects[1:]:
        return False
    anchored = [token for token in clause.subjects if isinstance(token, Anchor)]
    if kind in ("choice", "relabel") and not all(any(t.has_choices for t in token.targets) for token in anchored):
        return False
    # Where all that is said is "add", words that name no field are those of a new one.
    is_new = (
        not anchored and clause.wording.cues <= load_examples().cues["add", 0] and kind in ("show", "choice", "move")
    )
    clause.cost += UNUSED * (is_new and bool(kind == "choice" or any(t.sort == "loose" for t in clause.subjects)))
    named = [*clause.subjects, *clause.choices, *clause.models, *(token for _, token in clause.places)]
    models = [{target.model for target in token.targets} for token in named if isinstance(token, Anchor)]
    clause.cost += LOOSE * (not clause.subjects and not clause.choices)
    return kind == "other" or not models or bool(set.intersection(*models))


def _cost_of_text(clause: Clause) -> float:
    """A text in no quotes should not take in words that would say something themselves."""
    if not clause.text or clause.text[0].sort == "quoted":
        return 0
    cues = load_examples().all_cues
    telling = [
        t.sort in (*VIEWS, "after", "before", "not", "holder") or (not t.sort and t.stem in cues) for t in clause.text
    ]
    if clause.kind in OPEN:
        # What follows the name of a new field is for the tagger to read.
        is_field = any(token.stem in FIELD_WORDS for token in clause.tokens)
        opens_otherwise = clause.text[0].stem in (*load_examples().cues["other", 0], *OPTION_WORDS)
        is_other = clause.kind == "add" and not is_field and (opens_otherwise or _ends_in_option(clause.text))
        return 0.05 + UNUSED * is_other + 0.08 * telling[0] + SWALLOWED * (clause.kind == "retype") * sum(telling)
    weight = 0.02 if clause.kind == "help" else SWALLOWED
    lower = sum(is_telling and not token.text.istitle() for is_telling, token in zip(telling, clause.text, strict=True))
    small = sum(token.sort in ("preposition", "small", *SEPARATORS) and token.text != "ini" for token in clause.text)
    return 0.01 * len(clause.text) + weight * (lower + small / 2)


def _ends_in_option(text: Sequence[Token]) -> bool:
    """As "a Revoked option" does, which is no field."""
    name = list(takewhile(lambda token: token.sort in ("", "quoted"), text))
    return bool(name) and name[-1].stem in OPTION_WORDS


def targets(token: Token, role: str) -> list[Target]:
    return [target for target in getattr(token, "targets", ()) if target.role == role]
