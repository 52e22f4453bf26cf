"""A wish that goes beyond fields, cut out of its request and marked word by word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from teliti_agent.coding import prompts
from teliti_agent.coding.logic import cutting
from teliti_agent.coding.recall import load_wish_tagger
from teliti_agent.judge import Judge
from teliti_agent.memory.tagger import VALUES, Odds, Span, Tagging

SURE = 0.62
UNLESS = re.compile(r"(?i)\b(unless|except|kecuali)\b")
# The marks whose loss or invention changes what a wish means, each with those that would do as well.
_TELLING = (
    ("var", "out", "via"),
    ("state", "from", "into", "text", "button"),
    *((tag,) for tag in ("num", "op", "not", "bad", "if", "else", "lock", "role", "do", "x")),
)
_THAN = r"(?i) (than|then|dari|dr|daripada)\b"
_TITLE = re.compile(r"[A-Z][a-z]+( [A-Z][a-z]+)+")
_NEGATES = re.compile(
    r"(?i)\b(no|non|not|nor|never|neither|no(ne|thing|body)|cannot|un\w+|outside|\w+n[’']?t|t(i?d)?a?k\w*|e?n?g+a?k?|"
    r"n?g+a?k?(boleh|bole|bisa|blh)|ndak|jangan|jgn|\w*larang|bukan|belum|luar|tanpa)\b"
)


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
    def makes_an_exception(self) -> bool:
        return bool(UNLESS.search(f"{self.lead} {self.text}"))

    @property
    def follows_a_break(self) -> bool:
        return bool(re.search(r"[,;\n]|\.\s", self.lead))


@dataclass(frozen=True)
class Clause:
    words: str
    kinds: Odds
    tokens: tuple[Token, ...]
    doubts: frozenset[str]
    """The tags that the second tagger may have lost or invented."""
    span: Span
    """Where it stands in the request."""
    subject: Span | None = None
    """The field that is named right beside it."""

    @property
    def kind(self) -> str:
        return next(iter(self.kinds))

    @property
    def quoted(self) -> str:
        """Its words on one line."""
        return " ".join(self.words.split())

    def has(self, *roles: str) -> bool:
        return any(token.role in roles for token in self.tokens)

    def only(self, *roles: str) -> list[Token]:
        return [token for token in self.tokens if token.role in roles]


def clauses(tagging: Tagging, spans: Sequence[Span], judge: Judge) -> list[Clause]:
    found = []
    for wish in cutting.wishes(tagging, spans):
        kinds, others = tagging.value(wish, "kind"), [span for span in spans if not span.overlaps(wish)]
        kinds = (
            {"compute": 1.0} | dict.fromkeys(kinds.keys() - {"compute"}, 0.0) if wish.text.startswith("=") else kinds
        )
        kind, whole = next(iter(kinds)), cutting.widened(wish, others, tagging)
        subject = cutting.subject_before(whole, others, tagging, kind)
        read = words = tagging.span("x", subject.first if subject else whole.first, whole.last).text
        if kind == "compute" and (result := cutting.result_after(whole, others, tagging)):
            subject, words = result[0], tagging.span("x", whole.first, result[0].last).text
            read = f"{subject.text} = {result[1]}"
        names = [span.text for span in spans if span.tag == "f" and kind in ("compute", "rule")]
        tokens, doubts = _mark(read, judge, names, subject.text if subject and kind == "compute" else "")
        found.append(Clause(words, kinds, tokens, doubts, whole, subject))
    return found


def _mark(
    words: str, judge: Judge, names: Sequence[str] = (), result: str = ""
) -> tuple[tuple[Token, ...], frozenset[str]]:
    """`names` are the request's fields, and `result` is the one that the words open with."""
    tagging = load_wish_tagger().tag(words)
    bounds, tokens, position = tagging.words.bounds, list[Token](), 0
    spans = _anchored(tagging, names, result)
    anchored = {word for span in spans if span not in tagging.spans for word in range(span.first, span.last)}
    # Where a name begins or ends matters little, as it is looked up among the fields.
    edges = {(word, "var") for s in spans if s.tag in _TELLING[0] and s.odds > SURE for word in (s.first - 1, s.last)}
    # Nor does it matter how many words say "is refused".
    edges |= {
        (word, "bad") for s in spans if s.tag == "bad" and s.odds > SURE for word in range(s.first - 2, s.last + 1)
    }
    edges |= {(word, "not") for word, tag in edges if tag == "bad"}
    edges |= {(s.last, "op") for s in spans if s.tag == "op" and re.match(_THAN, words[bounds[s.last - 1][1] :])}
    doubts = {
        tags[0]
        for tags in _TELLING
        for word, odds in enumerate(tagging.odds(*tags))
        if 1 - SURE <= odds <= SURE and word not in anchored and (word, tags[0]) not in edges
    }
    for span in spans:
        lead = words[position : bounds[span.first][0]]
        tokens += [Token(bracket, bracket, lead=lead) for bracket in re.findall(r"[()]", lead)]
        value, odds = _value(span, tagging, judge)
        # A "may" that is taken for a "may not" turns a rule round.
        if odds < SURE or (span.tag == "not" and not _NEGATES.search(span.text)):
            doubts.add(span.tag)
        value = "add" if value == "and" and re.fullmatch(r"(?i)plus|\+|(di)?tambah", span.text) and result else value
        tokens.append(Token(value if span.tag == "op" else span.tag, span.text, value, lead))
        position = bounds[span.last - 1][1]
    tokens += [Token(bracket, bracket) for bracket in re.findall(r"[()]", words[position:])]
    # A number that bears no mark may be one that matters.
    unmarked = " ".join([*(token.lead for token in tokens), words[position:]])
    if re.search(r"(?<![\w.])\d+(?![\w)]| *(check|valid|rule|aturan|cek|status|tombol|button|gr))", unmarked):
        doubts.add("num")
    return tuple(_balanced(tokens)), frozenset(doubts)


def _anchored(tagging: Tagging, names: Sequence[str], result: str) -> list[Span]:
    """The marks, set right by what the first reading found: the result's name, and fields that bear no mark."""
    spans = tagging.spans
    if result and (out := tagging.span_at("out", 0, len(result))):
        rests = [tagging.span("var", out.last, s.last) for s in spans if s.tag == "var" and s.first < out.last < s.last]
        spans = [out, *rests, *(span for span in spans if span.first >= out.last)]
    for at, span in enumerate(spans := list(spans)):
        # The name of a status or a button goes on for as long as its capitals do.
        limit = spans[at + 1].first if at + 1 < len(spans) else len(tagging.words.bounds)
        while (
            span.tag in _TELLING[1]
            and span.last < limit
            and _TITLE.fullmatch((longer := tagging.span(span.tag, span.first, span.last + 1)).text)
        ):
            spans[at] = span = longer
    for name in sorted(names, key=len, reverse=True):
        for found in re.finditer(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", tagging.words.text):
            if not (named := tagging.span_at("var", *found.span())):
                continue
            inside = [other for other in spans if named.overlaps(other)]
            # "Max depth" is one name, and no comparison.
            cut_up = len(inside) > 1 and named.first <= inside[0].first and inside[-1].last <= named.last
            if named.odds > 0.05 and (not inside or (cut_up and all(other.tag != "out" for other in inside))):
                spans = sorted([*(other for other in spans if other not in inside), named], key=lambda each: each.first)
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
