"""Settle the words that memory is unsure of, so that nothing asked for is passed over and nothing is invented."""

import re
from dataclasses import replace

from teliti_agent.coding import prompts
from teliti_agent.coding.judge import Judge
from teliti_agent.memory.tagger import Span, Tagging
from teliti_agent.rules import Refusal

# Below the first a mark is taken as absent, and above the second as present.
UNLIKELY, LIKELY = 0.25, 0.6

# The marks whose loss or invention changes the module, each with those that would do as well.
ROLES = {
    "f": ("f",),
    "req": ("req", "req>"),
    "uniq": ("uniq", "uniq>"),
    "x": ("x",),
    "opt": ("opt", "opt>"),
    "default": ("default",),
    "place": ("after", "before", "tab", "newtab", "section", "newsection"),
    "drop": ("drop",),
}
_ASKS = {
    "f": ("Is “{}” a field that you want?", "Apakah “{}” field yang Anda minta?"),
    "req": ("Does “{}” make a field required?", "Apakah “{}” berarti field itu wajib diisi?"),
    "uniq": ("Does “{}” make a field unique?", "Apakah “{}” berarti field itu harus unik?"),
    "x": (
        "Does “{}” ask for more than plain fields, such as a formula, a check or a table of lines?",
        "Apakah “{}” meminta lebih dari field biasa, misalnya rumus, validasi atau tabel baris?",
    ),
    "opt": ("Is “{}” one of a field's choices?", "Apakah “{}” salah satu pilihan sebuah field?"),
    "default": ("Is “{}” a default value?", "Apakah “{}” nilai default?"),
    "place": ("Does “{}” say where on the form fields go?", "Apakah “{}” menyebut letak field di form?"),
    "drop": ("Is “{}” a field that you do not want?", "Apakah “{}” field yang tidak jadi diminta?"),
}
_KINDS = {
    "compute": ("a computed value", "nilai yang dihitung"),
    "rule": ("a validation rule", "aturan validasi"),
    "workflow": ("a workflow", "alur kerja"),
    "lines": ("a second model or a table of lines", "model kedua atau tabel baris"),
    "sequence": ("automatic numbering", "penomoran otomatis"),
    "access": ("special access rights", "hak akses khusus"),
    "report": ("a report, import or export", "laporan, impor atau ekspor"),
    "view": ("a special view", "tampilan khusus"),
    "auto": ("an automatic action", "aksi otomatis"),
    "chatter": ("chatter", "chatter"),
    "external": ("a link to another system", "hubungan ke sistem lain"),
    "other": ("not a request for fields", "bukan permintaan field"),
}


def settle(tagging: Tagging, judge: Judge) -> list[Span]:
    """The request's marks, each either sure or confirmed. Raises `Refusal` for a wish beyond plain fields."""
    spans = tagging.spans
    _refuse([span for span in spans if span.tag == "x" and span.odds >= LIKELY], tagging, judge)
    for role, tags in ROLES.items():
        odds = tagging.odds(*tags)
        for span in [span for span in spans if span.tag in tags]:
            if not _holds(role, span, float(odds[span.first : span.last].max()), tagging, judge):
                spans = [other for other in spans if other != span]
        for run in tagging.runs(tags[0], (odds > UNLIKELY).tolist()):
            if any(_overlap(run, span) for span in [*spans, *tagging.spans] if span.tag in tags):
                continue
            likeliest = max(tags, key=lambda tag: tagging.odds(tag)[run.first : run.last].sum())
            if re.search(r"\w", run.text) and _holds(
                role, run, float(odds[run.first : run.last].max()), tagging, judge
            ):
                spans = [*(span for span in spans if not _overlap(run, span)), replace(run, tag=likeliest)]
    _refuse([span for span in spans if span.tag == "x"], tagging, judge)
    return sorted(spans, key=lambda span: span.first)


def _holds(role: str, span: Span, odds: float, tagging: Tagging, judge: Judge) -> bool:
    if odds < LIKELY and role in prompts.ROLE_WORDS:
        first, last = max(span.first - 10, 0), min(span.last + 4, len(tagging.words.bounds))
        prompt = prompts.role(tagging.span(span.tag, first, last).text, span.text)
        answers = {"yes": prompts.ROLE_WORDS[role], "no": prompts.NONE}
        weighed = judge.weigh({"yes": odds, "no": 1 - odds}, prompt, answers)["yes"]
        # The model may only finish what memory leans to. Where they differ, the user decides.
        odds = weighed if (weighed > 0.5) == (odds > 0.5) else odds
    if UNLIKELY <= odds < LIKELY:
        english, indonesian = _ASKS[role]
        return judge.confirm(english.format(span.text), indonesian.format(span.text))
    return odds >= LIKELY


def _overlap(one: Span, other: Span) -> bool:
    return one.first < other.last and other.first < one.last


def _refuse(wishes: list[Span], tagging: Tagging, judge: Judge) -> None:
    if wishes:
        parts = [f"“{wish.text}” ({judge.say(*_KINDS[next(iter(tagging.value(wish, 'kind')))])})" for wish in wishes]
        raise Refusal(
            judge.say(
                f"I cannot build {'; '.join(parts)}. I build one new model with plain fields, or add fields to one"
                " of Odoo's forms. Leave that part out and ask again.",
                f"Saya belum bisa membuat {'; '.join(parts)}. Yang bisa saya buat: satu model baru dengan field biasa,"
                " atau field tambahan di form Odoo. Hapus bagian itu, lalu minta lagi.",
            )
        )
