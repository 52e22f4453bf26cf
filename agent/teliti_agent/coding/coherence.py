"""Check the tagger's marks against the shape of the request. A misreading seldom fits it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rapidfuzz import fuzz, process

from teliti_agent.coding.naming import plain
from teliti_agent.coding.recall import constraint_phrases
from teliti_agent.judge import Judge
from teliti_agent.language import Language
from teliti_agent.memory.tagger import Span, Tagging

SENTENCE_END = re.compile(r"(?<!\bno)(?<!\btgl)(?<!\bjml)(?<!\b\w)\.\s|[!?;\n]", re.I)

AND = r"\b(?:and|dan|sama|ama|sm|serta|beserta|plus|lalu|trus|terus|also|juga|then|n)\b"
_SEPARATOR = re.compile(rf"[,;:.!?\n+&|()=*•]|\s[-–—/]\s|{AND}|\b(?:with|dengan|dgn|or|atau)\b", re.I)
_ALL = re.compile(r"all( of them)?|everything|semua|seluruh")
DATE_AND_TIME = re.compile(
    r"(date|tanggal|tgl|time|jam) ?(and|dan|n|&|\+) ?(?!\1)(date|tanggal|tgl|time|jam|waktu)", re.I
)
_DECLINES = {
    "en": r"\b(no|not|nothing|never|skip|drop|forget|scrap|scratch|remove|without|leave"
    r"|omit|cut|ditch|cancel|nah|dont)\b|n[’']t",
    "id": r"\b(t(i?d)?a?k|n?g+a?k?|enggak|[gt]a(k|usah|perlu|jadi)|jangan|jgn|tanpa|(di)?(batal|hapus|coret)\w*"
    r"|skip|buang|lewat\w*|tunda|belum|blm|nanti|no need|drop|cancel)\b",
}


def declines(words: str, language: Language) -> bool:
    return bool(re.search(_DECLINES[language], words, re.I))


def is_declined(span: Span, tagging: Tagging, language: Language) -> bool:
    """Whether anything near these words says no. Without that, they cannot be something unwanted."""
    text, bounds = tagging.words.text, tagging.words.bounds
    before, after = text[: bounds[span.first][0]], text[bounds[span.last - 1][1] :]
    rest_of_line = after.partition("\n")[0][:60]
    own = re.sub(r"(?i)\bno\b", "", span.text)  # In a name, "no" is short for number.
    near = SENTENCE_END.split(before)[-1], own, SENTENCE_END.split(after)[0], rest_of_line
    return declines(" ".join(near), language)


def is_listed(span: Span, tagging: Tagging) -> bool:
    """Whether these words stand in a sentence that lists other fields."""
    others = (other for other in tagging.spans if other.tag == "f" and other.first != span.first)
    pairs = (sorted([span, other], key=lambda each: each.first) for other in others)
    return any(not SENTENCE_END.search(tagging.between(*pair)) for pair in pairs)


def follows_last_choice(span: Span, tagging: Tagging) -> bool:
    """After "a, b or c" the choices have ended."""
    earlier = [other for other in tagging.spans if other.last <= span.first][-2:]
    return [other.tag for other in earlier] == ["opt"] * 2 and bool(
        re.search(r"(?i)\b(or|atau)\b", tagging.between(*earlier))
    )


def mend(spans: Sequence[Span], tagging: Tagging, judge: Judge) -> list[Span]:
    spans = [replace(s, tag="all") if s.tag == "f" and _ALL.fullmatch(plain(s.text)) else s for s in spans]
    mended = [_constraint(span) for span in _join_names(_join_choices(list(spans), tagging), tagging, judge)]
    first = next((span for span in mended if span.tag == "f"), None)
    # "Each is a contact, with ..." names a field by its target alone.
    return [replace(s, tag="f") if s.tag == "to" and first and s.first < first.first else s for s in mended]


def _join_names(spans: list[Span], tagging: Tagging, judge: Judge) -> list[Span]:
    """Where a request separates its fields, two names with nothing between them are one."""
    names = [span for span in spans if span.tag == "f"]
    gaps = [tagging.between(earlier, later) for earlier, later in pairwise(names)]
    separated = sum(bool(_SEPARATOR.search(gap)) for gap in gaps) * 2 >= len(gaps)
    for (earlier, later), gap in reversed(list(zip(pairwise(names), gaps, strict=True))):
        inside = [span for span in spans if earlier.first < span.first < later.first]
        current = next(span for span in spans if span.first == later.first)
        whole = f"{earlier.text}{gap}{later.text}"
        if gap.strip() == "(" and len(names) > 2 and not _opens_a_list(later, names, tagging):
            spans[spans.index(current)] = replace(current, tag="eg")
        elif DATE_AND_TIME.fullmatch(f"{earlier.text.split()[-1]}{gap}{later.text.split()[0]}"):
            spans = _joined(spans, earlier, current, tagging)
        elif len(gap.split()) > 1 and not inside and not re.fullmatch(r"(?i) (of|dari|which|yang) \w+ ", gap):
            continue
        elif separated and not _SEPARATOR.search(gap) and all(span.tag.startswith("type") for span in inside):
            question = f"Is “{whole}” one field?", f"Apakah “{whole}” satu field?"
            if (not gap.strip() and len(gaps) > 1) or judge.confirm(*question):
                spans = _joined(spans, earlier, current, tagging)
    return spans


def _join_choices(spans: list[Span], tagging: Tagging) -> list[Span]:
    """In "stone, iron, stone-iron" the hyphen does not separate, because the commas do."""
    pairs = [pair for pair in pairwise(spans) if pair[0].tag == pair[1].tag == "opt"]
    if any(tagging.between(*pair) != "-" for pair in pairs):
        for earlier, later in reversed([pair for pair in pairs if tagging.between(*pair) == "-"]):
            spans = _joined(spans, earlier, next(span for span in spans if span.first == later.first), tagging)
    return spans


def _opens_a_list(name: Span, names: Sequence[Span], tagging: Tagging) -> bool:
    following = next((other for other in names if other.first > name.first), None)
    return following is not None and ")" not in tagging.between(name, following)


def _joined(spans: list[Span], first: Span, last: Span, tagging: Tagging) -> list[Span]:
    others = [span for span in spans if not first.first <= span.first <= last.first]
    return sorted([*others, tagging.span(first.tag, first.first, last.last)], key=lambda span: span.first)


def _constraint(span: Span) -> Span:
    """To the tagger, "can't be repeated" is much like "can't be omitted". The bank's phrases tell them apart."""
    tag = span.tag.rstrip(">")
    if tag not in ("req", "uniq"):
        return span
    if any(
        fuzz.ratio(word, empty) >= 80 for word in plain(span.text).split() for empty in ("empty", "blank", "kosong")
    ):
        return replace(span, tag=span.tag.replace(tag, "req"))
    other = "uniq" if tag == "req" else "req"
    own, rival = (
        process.extractOne(plain(span.text), constraint_phrases()[t], scorer=fuzz.ratio) for t in (tag, other)
    )
    return replace(span, tag=span.tag.replace(tag, other)) if own and rival and rival[1] > max(own[1] + 8, 80) else span
