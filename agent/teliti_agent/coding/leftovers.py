"""The words that bear no mark. Most are small talk, but whatever the tagger missed is among them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from teliti_agent.coding.coherence import AND, SENTENCE_END, declines
from teliti_agent.coding.draft import PLACES
from teliti_agent.coding.features import FEATURE_WORDS, NUMBERED, RULE_WORDS
from teliti_agent.language import Language
from teliti_agent.memory.tagger import Span, Tagging

_ITEM = re.compile(rf"(?:,|{AND})\s*((?:(?!{AND})[^,;.!?\n()])+)", re.I)
_AFTERTHOUGHT = re.compile(r"[.!?\n] *((?:\w+ ){0,3}\w+) (?:juga|jg|too|as well)(?: \w+)?\W*$", re.I)
_BULLET = re.compile(r"^ *(?:[-*•–]|\d+[.)]) +(.+)", re.M)
_ASIDE = re.compile(
    r"\W*(which|that|it|its|they|so|but|as|because|if|please|pls|thanks?|we|i|optional|e\.?g|like|yang|yg|tapi|biar|"
    r"supaya|karena|soalnya|kalau|kalo|boleh|bisa|opsional|tolong|makasih|terima|itu|misal\w*|contoh\w*|jadi)\b",
    re.I,
)
_GIVEN_ANYWAY = re.compile(r"\b(menu|views?|list|form|access|akses|acl|tampilan|security|tests?)\b", re.I)
_ANOTHER_THING = re.compile(
    r"(for |untuk )?(each|every|per|tiap|setiap) (?!one|record|entry)\w+[,:] (the |an? )?"
    r"|(?!also|plus|fields|optional|opsional|isi|kolom|tambahan|trus|terus|lalu)\w+: ",
    re.I,
)
_SECOND_THOUGHT = re.compile(
    r"\b(batal\w*|(tidak|tdk|n?gg?ak?) ?jadi|(scratch|forget|scrap|cancel) (that|it)|never ?mind)\b", re.I
)
_AMENDS_CHOICES = re.compile(r"\b(options?|choices?|pilihan\w*|opsi\w*)\b[^.!?\n]*\b(add|tambah\w*) $", re.I)
_PURPOSE = re.compile(r"\b(so that|supaya|agar|biar)\b[^.,:;!?\n]*$", re.I)
_LINES = re.compile(
    r"\b(o2m|one2many|(tiap|setiap|per) baris|(each|per) (line|row)|satu ?(2|-satu|per satu)|one by one|riwayat\w*)\b",
    re.I,
)


def missed_fields(spans: Sequence[Span], tagging: Tagging) -> Iterator[Span]:
    """The items of a list of fields that bear no mark at all."""
    text, odds = tagging.words.text, tagging.odds("f")
    starts = [tagging.words.bounds[span.first][0] for span in spans if span.tag == "f"]
    for item in _ITEM.finditer(text):
        span = tagging.span_at("f", *item.span(1))
        earlier = SENTENCE_END.split(text[: item.start()])[-1]
        listed = sum(item.start() - len(earlier) <= start < item.start() for start in starts) > 1
        if not span or not listed or earlier.count("(") > earlier.count(")"):
            continue
        marks = {other.tag for other in spans if other.overlaps(span)}
        likely = not marks and not _ASIDE.match(span.text) and odds[span.first : span.last].max() > 0.03
        if likely or (marks <= {"type"} and re.match(r"(?i)and an? ", item[0])):
            yield span
    for afterthought in _AFTERTHOUGHT.finditer(text):
        span = tagging.span_at("f", *afterthought.span(1))
        if span and starts and not any(map(span.overlaps, spans)) and odds[span.first : span.last].max() > 0.03:
            yield span
    lines = list(filter(None, (tagging.span_at("f", *line.span(1)) for line in _BULLET.finditer(text))))
    bare = [line for line in lines if not any(line.overlaps(span) for span in spans)]
    if len(bare) * 2 < len(lines):
        yield from (line for line in bare if not _GIVEN_ANYWAY.search(line.text))


def doubtful_fields(spans: Sequence[Span], tagging: Tagging) -> Iterator[Span]:
    """Fields that may not be wanted: one before a second thought, in a purpose, or added to a list of choices."""
    text, bounds = tagging.words.text, tagging.words.bounds
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        rest = tagging.between(span, following) if following else text[bounds[span.last - 1][1] :]
        second_thought = _SECOND_THOUGHT.search(rest[:30]) and not (following and following.tag == "drop")
        before = text[: bounds[span.first][0]]
        purpose = span.odds < 0.85 and _PURPOSE.search(before)
        # A table's column of model names looks like one field, named again and again.
        repeated = sum(other.tag == "f" and other.text == span.text for other in spans) > 2
        repeated &= not any(other.tag == "sub" for other in spans)
        if span.tag == "f" and (second_thought or purpose or repeated or _AMENDS_CHOICES.search(before)):
            yield span


def missed_wishes(spans: Sequence[Span], tagging: Tagging, language: Language) -> Iterator[Span]:
    """Clauses among or after the fields that sound like a rule or a feature, and a second list of fields."""
    names, text = [span for span in spans if span.tag == "f"], tagging.words.text
    has_lines = any(span.tag == "sub" for span in spans)
    marked = {word for span in spans for word in range(span.first, span.last)}
    free = [
        bool(names) and word > names[0].first and word not in marked and text[start] not in ",.;!?\n()"
        for word, (start, _) in enumerate(tagging.words.bounds)
    ]
    for run in tagging.runs("x", free):
        # The word "automatic" beside a wish belongs to that wish, and so does all that touches it.
        reach = 6 if run.last - run.first < 3 else 0
        if any(s.tag == "x" and s.first - reach <= run.last and run.first <= s.last + reach for s in spans):
            continue
        before = re.split(r"[.;!?\n(]", text[: tagging.words.bounds[run.last - 1][1]])[-1]
        feature = FEATURE_WORDS.search(run.text)
        unwanted = feature and declines(before[: before.rfind(feature[0])], language)
        if RULE_WORDS.search(run.text) or (feature and not unwanted) or (not has_lines and _LINES.search(run.text)):
            yield run if feature or RULE_WORDS.search(run.text) else replace(run, tag="sub")
    for found in NUMBERED.finditer(text):
        numbered = tagging.span_at("x", *found.span())
        unwanted = declines(re.split(r"[.,;!?\n(]", text[: found.start()])[-1], language)
        if numbered and not unwanted and not any(span.tag == "x" and span.overlaps(numbered) for span in spans):
            yield numbered
    if has_lines:
        return
    for position, name in enumerate(names[1:-1], 1):
        gap = tagging.between(names[position - 1], name)
        placed = any(names[position - 1].first < s.first < name.first for s in spans if s.tag in PLACES)
        if re.search(r":\s*\n *([-*•–]|\d+[.)]) *$", gap) and not placed:
            yield tagging.span("sub", names[position - 1].first, name.last)
        lead = re.split(r"[.!?]\s", gap)
        introduces = re.search(r":\s*(the |an? )?$", lead[-1]) and len(lead[-1].split()) > 6
        opens_list = len(lead) > 1 and (introduces or (position > 1 and _ANOTHER_THING.fullmatch(lead[-1])))
        end = tagging.words.bounds[name.first][0]
        if opens_list and "\n" not in lead[-1] and (span := tagging.span_at("sub", end - len(lead[-1]), end)):
            yield span
