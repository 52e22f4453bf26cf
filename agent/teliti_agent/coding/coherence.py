"""Check the tagger's marks against the shape of the request. A misreading seldom fits it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rapidfuzz import fuzz, process

from teliti_agent.coding.judge import Judge
from teliti_agent.coding.naming import plain
from teliti_agent.coding.recall import constraint_phrases
from teliti_agent.memory.tagger import Span, Tagging

SENTENCE_END = re.compile(r"(?<!\bno)(?<!\btgl)(?<!\bjml)(?<!\b\w)\.\s|[!?;\n]", re.I)

_AND = r"\b(?:and|dan|sama|ama|sm|serta|beserta|plus|lalu|trus|terus|also|juga|then|n)\b"
_SEPARATOR = re.compile(rf"[,;:.!?\n+&|()=*•]|\s[-–—/]\s|{_AND}|\b(?:with|dengan|dgn|or|atau)\b", re.I)
_ITEM = re.compile(rf"(?:,|{_AND})\s*((?:(?!{_AND})[^,;.!?\n()])+)", re.I)
_ASIDE = re.compile(
    r"\W*(which|that|it|its|they|so|but|as|because|if|please|pls|thanks?|we|i|optional|e\.?g|like|yang|yg|tapi|biar|"
    r"supaya|karena|soalnya|kalau|kalo|boleh|bisa|opsional|tolong|makasih|terima|itu|misal\w*|contoh\w*|jadi)\b",
    re.I,
)
_ALL = re.compile(r"all( of them)?|everything|semua|seluruh")
_DATE_AND_TIME = re.compile(r"(date|tanggal|tgl) ?(and|dan|n|&|\+) ?(time|jam|waktu)", re.I)
_DECLINES = {
    "en": r"\b(no|not|never|skip|drop|forget|scrap|scratch|remove|without|leave"
    r"|omit|cut|ditch|cancel|nah|dont)\b|n[’']t",
    "id": r"\b(t(i?d)?a?k|n?g+a?k?|enggak|[gt]a(k|usah|perlu|jadi)|jangan|jgn|tanpa|batal\w*|hapus\w*"
    r"|skip|coret|buang|lewat\w*|tunda|belum|blm|nanti|no need|drop|cancel)\b",
}


def sentence_around(span: Span, tagging: Tagging) -> str:
    text, bounds = tagging.words.text, tagging.words.bounds
    before, after = text[: bounds[span.first][0]], text[bounds[span.last - 1][1] :]
    return f"{SENTENCE_END.split(before)[-1]} {SENTENCE_END.split(after)[0]}"


def is_declined(span: Span, tagging: Tagging, judge: Judge) -> bool:
    """Whether anything near these words says no. Without that, they cannot be something unwanted."""
    following = tagging.words.text[tagging.words.bounds[span.last - 1][1] :][:60]
    return bool(re.search(_DECLINES[judge.language], f"{sentence_around(span, tagging)} {following}", re.I))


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
    mended = [_constraint(span) for span in _join_names(list(spans), tagging, judge)]
    first = next((span for span in mended if span.tag == "f"), None)
    # "Each is a contact, with ..." names a field by its target alone.
    return [replace(s, tag="f") if s.tag == "to" and first and s.first < first.first else s for s in mended]


def passed_over(spans: Sequence[Span], tagging: Tagging) -> list[Span]:
    """The items of a list of fields that bear no mark at all."""
    text, bounds, odds = tagging.words.text, tagging.words.bounds, tagging.odds("f")
    marked = {word for span in spans if span.tag != "type" for word in range(span.first, span.last)}
    starts = [bounds[span.first][0] for span in spans if span.tag == "f"]
    items = []
    for item in _ITEM.finditer(text):
        words = [i for i, (start, _) in enumerate(bounds) if item.start(1) <= start < item.end(1)]
        earlier = SENTENCE_END.split(text[: item.start()])[-1]
        listed = sum(item.start() - len(earlier) <= start < item.start() for start in starts)
        if words and listed > 1 and marked.isdisjoint(words) and earlier.count("(") <= earlier.count(")"):
            typed = any(span.tag == "type" and span.first <= words[-1] and words[0] < span.last for span in spans)
            article = re.match(r"(?i)and an? ", item[0])
            if article or (not typed and not _ASIDE.match(item[1]) and odds[words].max() > 0.03):
                items.append(tagging.span("f", words[0], words[-1] + 1))
    return items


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
        elif _DATE_AND_TIME.fullmatch(f"{earlier.text.split()[-1]}{gap}{later.text.split()[0]}"):
            spans = _joined(spans, earlier, current, tagging)
        elif separated and not _SEPARATOR.search(gap) and all(span.tag.startswith("type") for span in inside):
            question = f"Is “{whole}” one field?", f"Apakah “{whole}” satu field?"
            if (not gap.strip() and len(gaps) > 1) or judge.confirm(*question):
                spans = _joined(spans, earlier, current, tagging)
    return spans


def _opens_a_list(name: Span, names: Sequence[Span], tagging: Tagging) -> bool:
    following = next((other for other in names if other.first > name.first), None)
    return following is not None and ")" not in tagging.between(name, following)


def _joined(spans: list[Span], first: Span, last: Span, tagging: Tagging) -> list[Span]:
    others = [span for span in spans if not first.first <= span.first <= last.first]
    return sorted([*others, tagging.span("f", first.first, last.last)], key=lambda span: span.first)


def _constraint(span: Span) -> Span:
    """To the tagger, "can't be repeated" is much like "can't be omitted". The bank's phrases tell them apart."""
    tag = span.tag.rstrip(">")
    if tag not in ("req", "uniq"):
        return span
    other = "uniq" if tag == "req" else "req"
    own, rival = (
        process.extractOne(plain(span.text), constraint_phrases()[t], scorer=fuzz.ratio) for t in (tag, other)
    )
    return replace(span, tag=span.tag.replace(tag, other)) if own and rival and rival[1] > max(own[1] + 8, 80) else span
