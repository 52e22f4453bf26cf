"""Choose among a clause's readings: memory's nearest examples, then the model, and then the user."""

import math
from collections.abc import Mapping, Sequence

from teliti_agent.changing import prompts
from teliti_agent.changing.clauses import WITH_TEXT, Clause, is_bare_choice
from teliti_agent.changing.examples import load_examples
from teliti_agent.changing.words import FIELD_WORDS
from teliti_agent.judge import Judge, normalised, together

TEMPERATURE = 0.04
# Below the first a reading is none. Above the second no vote of the model could change the outcome.
FAINT, FAIR, SURE, CERTAIN = 0.1, 0.45, 0.85, 0.98
NAMES = {
    "add": ("add a new field", "menambah field baru"),
    "required": ("make it required", "menjadikannya wajib"),
    "optional": ("make it optional", "menjadikannya tidak wajib"),
    "unique": ("make it unique", "menjadikannya unik"),
    "repeatable": ("allow duplicates", "membolehkan nilai yang sama"),
    "readonly": ("make it read-only", "menjadikannya readonly"),
    "editable": ("make it editable", "menjadikannya bisa diedit"),
    "label": ("change its label", "mengganti labelnya"),
    "help": ("set its help", "mengisi help-nya"),
    "default": ("set its default", "mengatur defaultnya"),
    "undefault": ("take its default away", "menghapus defaultnya"),
    "choice": ("add a choice", "menambah pilihan"),
    "relabel": ("relabel a choice", "mengganti label pilihan"),
    "show": ("show it", "menampilkannya"),
    "hide": ("hide it", "menyembunyikannya"),
    "move": ("move it", "memindahkannya"),
    "remove": ("remove it", "menghapusnya"),
    "retype": ("change its type", "mengganti tipenya"),
    "other": ("something else", "hal lain"),
}


def choose(words: str, readings: Sequence[Clause], previous: str, judge: Judge) -> Clause | None:
    """`previous` is the kind of the clause before, whose verb this one may leave out. None if it is no change."""
    fair = {clause.kind: clause for clause in readings if clause.score > FAINT}
    if not fair:
        return None
    first = next(iter(fair.values()))
    is_terse = not (first.wording.cues or first.wording.negations or "SEARCH" in first.wording.stems)
    if is_terse and previous in fair and previous != "add" and not fair[previous].unused:
        return fair[previous]
    if first.kind == "add" and previous in ("choice", "relabel") and "choice" in fair and not _says_field(first):
        # After a change to the choices, "add Broken" may be one more.
        return _ask(words, ["choice", "add"], fair, judge)
    scores, missing = {}, {}
    for kind, clause in list(fair.items())[:4]:
        alike, missing[kind] = load_examples().nearest(kind, clause.wording, by_meaning=True)
        scores[kind] = alike - clause.cost
    memory = normalised({kind: math.exp(score / TEMPERATURE) for kind, score in scores.items()})
    best = next(iter(memory))
    if best == "other" and memory[best] >= SURE and scores[best] >= FAIR:
        # To decline needs no second reader.
        return fair[best]
    if fair[best].unused or scores[best] < FAIR:
        # A clause with words left over is asked about in any case.
        return fair[best] if scores[best] + 0.3 * len(fair[best].unused[:1]) >= FAIR else None
    odds, agreed = memory, not missing[best]
    if memory[best] < CERTAIN or missing[best]:
        shares = judge.vote(prompts.kind(words))
        odds = together(memory, {kind: shares[prompts.KIND_WORDS[kind]] for kind in memory})
        agreed |= shares[prompts.KIND_WORDS[best]] == max(shares.values())
    is_unclear = is_bare_choice(fair[best]) or (is_terse and best in WITH_TEXT and best != "relabel")
    if odds[best] >= SURE and agreed and not is_unclear:
        return fair[best]
    return _ask(words, list(odds)[:3], fair, judge)


def _says_field(clause: Clause) -> bool:
    return any(token.stem in (*FIELD_WORDS, "form", "list") for token in clause.tokens)


def _ask(words: str, likely: Sequence[str], fair: Mapping[str, Clause], judge: Judge) -> Clause | None:
    options = {kind: judge.say(*NAMES[kind]) for kind in [*likely, "other"]}
    return fair.get(judge.choose(f"What does “{words}” ask for?", f"Apa yang diminta dengan “{words}”?", options))
