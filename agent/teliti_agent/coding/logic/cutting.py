"""Where a wish begins and ends in its request, and which field beside it it is about."""

import re
from collections.abc import Sequence

from teliti_agent.coding.coherence import SENTENCE_END
from teliti_agent.coding.naming import plain
from teliti_agent.coding.recall import load_wish_tagger
from teliti_agent.memory.tagger import Span, Tagging

_CONDITION = re.compile(r"(?i)\b(if|when|kalau|kalo|jika|bila)\b")
_DEMAND = re.compile(r"(?i)\b(must|should|can|cannot|may|never|reject\w*|refus\w*|harus|wajib|boleh|jangan|\w*tolak)\b")
_GIVES = re.compile(
    r"(?i)[\s,]*(\b(and|dan|to|which|that|you|we|untuk|yang)\s+)*(\b(is|are|as|in|into|equals?|gives?|makes?|yields?|"
    r"gets?|becomes?|constitutes?|produces?|called|that[’']?s|goes|comes?|out|stored|shown|us|me|sama dengan|adalah|"
    r"merupakan|(men)?jadi(lah)?|sebagai|di|ke|itulah|hasilnya|menghasilkan|memberi\w*|kita|dapat|ketemu|masuk|tampil|"
    r"ditaruh|dicatat|disimpan|otomatis|kolom|field|the|an?|its|our)\b\s*|(=|->|→)\s*)+$"
)


def wishes(tagging: Tagging, spans: Sequence[Span]) -> list[Span]:
    return [part for joined in _joined(tagging, spans) for part in _sentences(joined, tagging)]


def result_after(wish: Span, others: Sequence[Span], tagging: Tagging) -> tuple[Span, str] | None:
    """In "days times rate gives the rent": the rent, and the words without "gives the"."""
    following = next((span for span in others if span.first >= wish.last), None)
    if not following or following.tag not in ("f", "ref") or following.first - wish.last > 4:
        return None
    gap = tagging.between(wish, following)
    gives = _GIVES.search(wish.text + gap)
    said = set(plain(gives[0]).split()) - {"and", "dan", "the", "a", "an", "its", "our", "otomatis"} if gives else set()
    if not gives or SENTENCE_END.search(gap) or not (said or re.search("[=>→]", gives[0])):
        return None
    return following, (wish.text + gap)[: gives.start()]


def _joined(tagging: Tagging, spans: Sequence[Span]) -> list[Span]:
    """Two wishes of one kind in a sentence, with no other mark between them, may be halves of one."""
    joined: list[Span] = []
    for earlier, span in zip([None, *spans], spans, strict=False):
        if span.tag != "x":
            continue
        if earlier and earlier.tag == "x" and not SENTENCE_END.search(tagging.between(earlier, span)):
            kinds = {next(iter(tagging.value(each, "kind"))) for each in (earlier, span)}
            # In "ticked when a is over 5 and b is under 3", the second half is no rule.
            goes_on = _CONDITION.search(earlier.text) and not _DEMAND.search(span.text) and kinds == {"compute", "rule"}
            if len(kinds) == 1 or (goes_on and "," not in tagging.between(earlier, span)):
                span = tagging.span("x", joined.pop().first, span.last)
        joined.append(span)
    return joined


def _sentences(wish: Span, tagging: Tagging) -> list[Span]:
    """A mark that runs on into a sentence of another kind holds two wishes."""
    text, bounds = tagging.words.text, tagging.words.bounds
    for word in range(wish.first + 1, wish.last - 1):
        if re.match(r"[.;]\s|\n", text[bounds[word][0] :]):
            halves = tagging.span("x", wish.first, word), tagging.span("x", word + 1, wish.last)
            if len({next(iter(tagging.value(half, "kind"))) for half in halves}) > 1:
                return [halves[0], *_sentences(halves[1], tagging)]
    return [wish]


def widened(wish: Span, others: Sequence[Span], tagging: Tagging) -> Span:
    """With the unmarked words around it up to a comma, so that no "not" or "/ 100" is cut off."""
    text, bounds = tagging.words.text, tagging.words.bounds
    taken = {word for span in others for word in range(span.first, span.last)}

    def free(word: int, stops: str) -> bool:
        if word not in range(len(bounds)) or word in taken:
            return False
        start, end = bounds[word]
        return text[start:end] not in stops or bool(re.fullmatch(r"\d[.,]\d", text[start - 1 : end + 1]))

    first, last = wish.first, wish.last
    while free(first - 1, ",.;:!?\n)"):
        first -= 1
    while free(last, ",.;!?\n|"):
        inside = text[bounds[first][0] : bounds[last][1]]
        if inside.count(")") > inside.count("("):
            break
        last += 1
    # What stands between two marks belongs to the later one, unless it holds a number.
    leads_on = last in taken and not re.search(r"\d", text[bounds[wish.last - 1][1] : bounds[last][0]])
    return tagging.span("x", first, wish.last if leads_on else last)


def subject_before(wish: Span, others: Sequence[Span], tagging: Tagging, kind: str) -> Span | None:
    earlier = [span for span in others if span.last <= wish.first and span.tag in ("f", "ref", "x", "sub", "opt")]
    if not earlier or earlier[-1].tag not in ("f", "ref") or kind not in ("compute", "rule", "sequence"):
        return None
    gap = tagging.between(earlier[-1], wish)
    apart = bool(SENTENCE_END.search(gap.replace(";", ",") if kind == "compute" else gap)) or len(gap.split()) > 8
    if kind == "compute" and re.search("[,;]", gap) and not apart:
        # After a comma, a wish may name a result of its own: "..., and the total is their product".
        own = load_wish_tagger().tag(tagging.span("x", earlier[-1].first, wish.last).text).spans
        results = [span for span in own if span.tag == "out"]
        apart = bool(results) and results[-1].odds > 0.6 and results[-1].first >= wish.first - earlier[-1].first
    if kind == "rule":
        opening = re.sub(r"^(the|an?) ", "", plain(wish.text)).partition(" ")[0]
        names = (plain(span.text).split() for span in others if span.tag == "f" and span != earlier[-1])
        # With no full stop before it, a rule may still open with a field of its own.
        apart |= "," in gap or ("(" not in gap and any(opening in name[:1] for name in names))
    return None if apart else earlier[-1]
