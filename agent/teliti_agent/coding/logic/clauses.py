"""A wish that goes beyond fields, cut out of its request and marked word by word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from teliti_agent.coding import prompts
from teliti_agent.coding.coherence import SENTENCE_END
from teliti_agent.coding.recall import load_wish_tagger
from teliti_agent.judge import Judge
from teliti_agent.memory.tagger import VALUES, Odds, Span, Tagging

SURE = 0.62
# The marks whose loss or invention changes what a wish means, each with those that would do as well.
_TELLING = (
    ("var", "out", "via"),
    ("state", "from", "into", "text", "button"),
    *((tag,) for tag in ("num", "op", "not", "bad", "if", "else", "lock", "role", "do", "x")),
)
_NEGATES = re.compile(
    r"(?i)\b(no|non|not|nor|never|neither|no(ne|thing|body)|cannot|un\w+|outside|\w+n[’']?t|t(i?d)?a?k\w*|e?n?g+a?k?|"
    r"n?g+a?k?(boleh|bole|bisa|blh)|ndak|jangan|jgn|\w*larang|bukan|belum|luar|tanpa)\b"
)
_NAMED_FIRST = ("compute", "rule", "sequence")


class Unreadable(Exception):
    """A wish that no template fits."""


@dataclass(frozen=True)
class Token:
    """`role` is a mark's tag or, for an operator, its name. A bracket is its own role."""

    role: str
    text: str
    value: str = ""
    lead: str = ""
    """The unmarked text before it."""

    @property
    def follows_a_break(self) -> bool:
        return bool(re.search(r"[,;\n]|\.\s", self.lead))


@dataclass(frozen=True)
class Clause:
    words: str
    kinds: Odds
    tokens: tuple[Token, ...]
    sure: bool
    span: Span
    """Where it stands in the request."""
    subject: Span | None = None
    """The field that is named right before it."""

    @property
    def kind(self) -> str:
        return next(iter(self.kinds))

    def has(self, *roles: str) -> bool:
        return any(token.role in roles for token in self.tokens)

    def only(self, *roles: str) -> list[Token]:
        return [token for token in self.tokens if token.role in roles]


def clauses(tagging: Tagging, spans: Sequence[Span], judge: Judge) -> list[Clause]:
    found = []
    for wish in (part for joined in _joined(tagging, spans) for part in _sentences(joined, tagging)):
        kinds, others = tagging.value(wish, "kind"), [span for span in spans if not span.overlaps(wish)]
        whole = _widened(wish, others, tagging)
        subject = _subject(whole, others, tagging, next(iter(kinds)))
        words = tagging.span("x", subject.first if subject else whole.first, whole.last).text
        names = [span.text for span in spans if span.tag == "f"] if next(iter(kinds)) in _NAMED_FIRST[:2] else []
        tokens, sure = _mark(words, judge, names, subject.text if subject and next(iter(kinds)) == "compute" else "")
        found.append(Clause(words, kinds, tokens, sure, whole, subject))
    return found


def _joined(tagging: Tagging, spans: Sequence[Span]) -> list[Span]:
    """Two wishes of one kind in a sentence, with no other mark between them, may be halves of one."""
    joined: list[Span] = []
    for earlier, span in zip([None, *spans], spans, strict=False):
        if span.tag != "x":
            continue
        if earlier and earlier.tag == "x" and not SENTENCE_END.search(tagging.between(earlier, span)):
            kinds = {next(iter(tagging.value(each, "kind"))) for each in (earlier, span)}
            if len(kinds) == 1:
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


def _widened(wish: Span, others: Sequence[Span], tagging: Tagging) -> Span:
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


def _subject(wish: Span, others: Sequence[Span], tagging: Tagging, kind: str) -> Span | None:
    earlier = [span for span in others if span.last <= wish.first and span.tag in ("f", "ref", "x", "sub", "opt")]
    if not earlier or earlier[-1].tag not in ("f", "ref") or kind not in _NAMED_FIRST:
        return None
    gap = tagging.between(earlier[-1], wish)
    apart = bool(SENTENCE_END.search(gap.replace(";", ",") if kind == "compute" else gap)) or len(gap.split()) > 8
    if kind == "compute" and re.search("[,;]", gap) and not apart:
        # After a comma, a wish may name a result of its own: "..., and the total is their product".
        own = load_wish_tagger().tag(tagging.span("x", earlier[-1].first, wish.last).text).spans
        results = [span for span in own if span.tag == "out"]
        apart = bool(results) and results[-1].odds > SURE and results[-1].first >= wish.first - earlier[-1].first
    return None if apart or (kind == "rule" and "," in gap) else earlier[-1]


def _mark(words: str, judge: Judge, names: Sequence[str] = (), result: str = "") -> tuple[tuple[Token, ...], bool]:
    """`names` are the request's fields, and `result` is the one that the words open with."""
    tagging = load_wish_tagger().tag(words)
    bounds, tokens, position = tagging.words.bounds, list[Token](), 0
    spans = _anchored(tagging, names, result)
    doubts = [0.5 - abs(tagging.odds(*tags) - 0.5) for tags in _TELLING]
    anchored = {word for span in spans if span not in tagging.spans for word in range(span.first, span.last)}
    # Where a name begins or ends matters little, as it is looked up among the fields.
    edges = {word for s in spans if s.tag in _TELLING[0] and s.odds > SURE for word in (s.first - 1, s.last)}
    sure = all(
        doubt[word] < 1 - SURE or word in anchored or (word in edges and not at)
        for at, doubt in enumerate(doubts)
        for word in range(len(bounds))
    )
    for span in spans:
        lead = words[position : bounds[span.first][0]]
        tokens += [Token(bracket, bracket, lead=lead) for bracket in re.findall(r"[()]", lead)]
        value, odds = _value(span, tagging, judge)
        # A "may" that is taken for a "may not" turns a rule round.
        sure &= odds >= SURE and (span.tag != "not" or bool(_NEGATES.search(span.text)))
        tokens.append(Token(value if span.tag == "op" else span.tag, span.text, value, lead))
        position = bounds[span.last - 1][1]
    tokens += [Token(bracket, bracket) for bracket in re.findall(r"[()]", words[position:])]
    # A number that bears no mark may be one that matters.
    unmarked = " ".join([*(token.lead for token in tokens), words[position:]])
    sure &= not re.search(r"(?<![\w.])\d+(?![\w)]| *(check|valid|rule|aturan|cek|status|tombol|button|gr))", unmarked)
    return tuple(_balanced(tokens)), sure


def _anchored(tagging: Tagging, names: Sequence[str], result: str) -> list[Span]:
    """The marks, set right by what the first reading found: the result's name, and fields that bear no mark."""
    spans = tagging.spans
    if result and (out := tagging.span_at("out", 0, len(result))):
        rests = [tagging.span("var", out.last, s.last) for s in spans if s.tag == "var" and s.first < out.last < s.last]
        spans = [out, *rests, *(span for span in spans if span.first >= out.last)]
    for name in sorted(names, key=len, reverse=True):
        for found in re.finditer(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", tagging.words.text):
            if not (span := tagging.span_at("var", *found.span())):
                continue
            inside = [other for other in spans if span.overlaps(other)]
            # "Max depth" is one name, and no comparison.
            cut_up = len(inside) > 1 and span.first <= inside[0].first and inside[-1].last <= span.last
            if span.odds > 0.05 and (not inside or (cut_up and all(other.tag != "out" for other in inside))):
                spans = sorted([*(other for other in spans if other not in inside), span], key=lambda each: each.first)
    return spans


def _value(span: Span, tagging: Tagging, judge: Judge) -> tuple[str, float]:
    if span.tag not in VALUES or span.tag == "x":
        return "", 1
    odds = tagging.value(span, VALUES[span.tag])
    best, rival = list(odds)[:2]
    if odds[best] < 0.9 and {best, rival} <= prompts.OPERATOR_WORDS.keys():
        known = {name: odds[name] for name in prompts.OPERATOR_WORDS}
        odds = judge.weigh(known, prompts.operator(span.text), prompts.OPERATOR_WORDS)
    return best, odds[best]


def _balanced(tokens: list[Token]) -> list[Token]:
    """Brackets count only in pairs that hold an operation. Others hold a remark."""
    kept: list[Token] = []
    opened: list[int] = []
    for token in tokens:
        if token.role == "(":
            opened.append(len(kept))
        elif token.role == ")" and opened:
            start = opened.pop()
            if any(inner.role in ("add", "sub", "mul", "div") for inner in kept[start + 1 :]):
                kept.insert(start, replace(token, role="(", text="(", lead=""))
                kept.append(token)
        elif token.role != ")":
            kept.append(token)
    return kept
