"""Settle the words that memory is unsure of, so that nothing asked for is passed over and nothing is invented."""

import re
from collections.abc import Iterator
from dataclasses import replace

from teliti_agent.coding import coherence, leftovers, prompts
from teliti_agent.coding.draft import PLACES
from teliti_agent.coding.naming import PRONOUN, likeness, plain
from teliti_agent.judge import Judge
from teliti_agent.memory.tagger import Span, Tagging
from teliti_agent.rules import Refusal

# Below the first a mark is taken as absent, and above the second as present.
UNLIKELY, LIKELY = 0.25, 0.6
# Below this, the marks around one may overrule it.
SURE = 0.85
# A wish that is passed over makes a wrong PASS, so in words that bear no mark even a faint one is asked about.
FAINT = 0.08

# The marks whose loss or invention changes the module, each with those that would do as well.
ROLES = {
    "f": ("f",),
    "req": ("req", "req>"),
    "uniq": ("uniq", "uniq>"),
    "x": ("x",),
    "sub": ("sub",),
    "opt": ("opt", "opt>"),
    "default": ("default",),
    "place": PLACES,
}
_ASKS = {
    "f": ("Is “{}” a field that you want?", "Apakah “{}” field yang Anda minta?"),
    "req": ("Does “{}” make a field required?", "Apakah “{}” berarti field itu wajib diisi?"),
    "uniq": ("Does “{}” make a field unique?", "Apakah “{}” berarti field itu harus unik?"),
    "x": (
        "Does “{}” ask for more than plain fields, such as a formula, a check or a button?",
        "Apakah “{}” meminta lebih dari field biasa, misalnya rumus, validasi atau tombol?",
    ),
    "sub": ("Is “{}” a second model or a table of lines?", "Apakah “{}” model kedua atau tabel baris?"),
    "opt": ("Is “{}” one of a field's choices?", "Apakah “{}” salah satu pilihan sebuah field?"),
    "default": ("Is “{}” a default value?", "Apakah “{}” nilai default?"),
    "place": ("Does “{}” say where on the form fields go?", "Apakah “{}” menyebut letak field di form?"),
}
_KINDS = {
    "compute": ("a computed value", "nilai yang dihitung"),
    "rule": ("a validation rule", "aturan validasi"),
    "workflow": ("a workflow", "alur kerja"),
    "lines": ("a second model or a table of lines", "model kedua atau tabel baris"),
    "translation": ("a translation", "terjemahan"),
    "sequence": ("automatic numbering", "penomoran otomatis"),
    "access": ("special access rights", "hak akses khusus"),
    "report": ("a report, import or export", "laporan, impor atau ekspor"),
    "view": ("a special view", "tampilan khusus"),
    "auto": ("an automatic action", "aksi otomatis"),
    "chatter": ("chatter", "chatter"),
    "external": ("a link to another system", "hubungan ke sistem lain"),
    "other": ("not a request for fields", "bukan permintaan field"),
}


def settle(tagging: Tagging, judge: Judge, plain_only: bool = True) -> list[Span]:
    """The request's marks, each either sure or confirmed. With `plain_only`, any further wish is a `Refusal`."""
    beyond = ("x", "sub", "many") if plain_only else ()
    _refuse([span for span in tagging.spans if span.tag in beyond and span.odds >= LIKELY], tagging, judge)
    spans = tagging.spans
    for role in ROLES:
        spans = _settle_role(role, spans, tagging, judge)
    for span in [*_strays(spans, tagging, judge), *leftovers.missed_fields(spans, tagging)]:
        if _confirm("f", span, judge):
            spans = _with(spans, replace(span, tag="f"))
    for name in list(leftovers.doubtful_fields(spans, tagging)):
        if not _confirm("f", name, judge):
            spans = _with(spans, replace(name, tag="drop"))
    for wish in list(leftovers.missed_wishes(spans, tagging, judge.language)):
        if _confirm(wish.tag, wish, judge):
            if wish.tag == "sub":
                raise judge.cannot(wish.text)
            spans = _with(spans, wish)
    _refuse([span for span in spans if span.tag in beyond], tagging, judge)
    return coherence.mend(spans, tagging, judge)


def _settle_role(role: str, spans: list[Span], tagging: Tagging, judge: Judge) -> list[Span]:
    tags = ROLES[role]
    odds = tagging.odds(*tags)
    for span in [span for span in spans if span.tag in tags]:
        # One sure word does not make a name of many doubtful ones.
        sureness = span.odds if role == "f" and span.odds < 0.52 else tagging.peak(span, *tags)
        if not _holds(role, span, sureness, True, tagging, judge):
            spans = [other for other in spans if other != span]
    for run in tagging.runs(tags[0], (odds > (FAINT if role == "x" else UNLIKELY)).tolist()):
        # Words that bear another mark are checked as that. Only a wish beyond plain fields must never slip by.
        rivals = [span for span in tagging.spans if run.overlaps(span)]
        if any(span.tag in tags or (role != "x" and span.odds > 0.5) for span in rivals):
            continue
        if rivals and odds[run.first : run.last].max() < UNLIKELY:
            continue
        if role == "f" and run.odds < 0.45 and not coherence.is_listed(run, tagging):
            continue
        if role == "opt" and coherence.follows_last_choice(run, tagging):
            continue
        if re.search(r"\w", run.text) and _holds(
            role, run, float(odds[run.first : run.last].max()), False, tagging, judge
        ):
            likeliest = max(tags, key=lambda tag: tagging.odds(tag)[run.first : run.last].sum())
            spans = _with(spans, replace(run, tag=likeliest))
    return spans


def _holds(role: str, span: Span, odds: float, marked: bool, tagging: Tagging, judge: Judge) -> bool:
    """`marked` is whether memory's likeliest reading has this mark."""
    if role == "f" and coherence.follows_last_choice(span, tagging):
        odds += float(tagging.odds("opt")[span.first : span.last].mean())
    if odds >= LIKELY:
        return True
    earlier = [other.tag for other in tagging.spans if other.last <= span.first]
    if role == "opt" and marked and odds > 0.5 and earlier[-1:] == ["opt"]:
        return True
    unwanted = role == "f" and tagging.odds("drop")[span.first : span.last].mean() > UNLIKELY
    if unwanted and coherence.is_declined(span, tagging, judge.language):
        return False
    if role in prompts.ROLE_WORDS:
        first, last = max(span.first - 10, 0), min(span.last + 4, len(tagging.words.bounds))
        prompt = prompts.role(tagging.span(span.tag, first, last).text, span.text)
        answers = {"yes": prompts.ROLE_WORDS[role], "no": prompts.NONE}
        weighed = judge.weigh({"yes": odds, "no": 1 - odds}, prompt, answers)["yes"]
        # The model may only finish what memory leans to. Where they differ, the user decides.
        if not marked and weighed < UNLIKELY and role != "x":
            return False
        # A small model takes nearly any noun for a field, so its word counts only for one in a list of them.
        if marked and odds > 0.5 and weighed >= LIKELY and (role != "f" or coherence.is_listed(span, tagging)):
            return True
    return _confirm(role, span, judge)


def _strays(spans: list[Span], tagging: Tagging, judge: Judge) -> Iterator[Span]:
    """Words marked as declined though nothing declines them, or as said again though they are new."""
    for span in spans:
        known = [other.text for other in spans if other.tag in ("f", "topic", "host") and other != span]
        if span.tag == "drop" and not coherence.is_declined(span, tagging, judge.language):
            yield span
        elif span.tag == "ref" and not PRONOUN.fullmatch(plain(span.text)):
            new = all(likeness(span.text, name) < 0.3 for name in known)
            if new and tagging.peak(span, "f") > 0.05:
                yield span


def _confirm(role: str, span: Span, judge: Judge) -> bool:
    return judge.confirm(*(question.format(span.text) for question in _ASKS[role]))


def _with(spans: list[Span], new: Span) -> list[Span]:
    return sorted([*(span for span in spans if not new.overlaps(span)), new], key=lambda span: span.first)


def describe(words: str, kind: str, judge: Judge) -> str:
    return f"“{' '.join(words.split())}” ({judge.say(*_KINDS[kind])})"


def _refuse(wishes: list[Span], tagging: Tagging, judge: Judge) -> None:
    if wishes:
        kinds = [next(iter(tagging.value(wish, "kind"))) if wish.tag == "x" else "lines" for wish in wishes]
        parts = "; ".join(describe(wish.text, kind, judge) for wish, kind in zip(wishes, kinds, strict=True))
        raise Refusal(
            judge.say(
                f"I cannot build {parts} here. Leave that part out and ask again.",
                f"Saya belum bisa membuat {parts} di sini. Hapus bagian itu, lalu minta lagi.",
            )
        )
