"""Mark the company's nicknames in a request. The tagger knows how names look, and "si Merah" does not look like one."""

from collections.abc import Callable, Collection, Iterator

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.memories import can_be_a_name, name_key
from teliti_agent.accounting.names import words_of
from teliti_agent.memory.tagger import Span

Known = Callable[[Collection[str]], Collection[tuple[str, str]]]
"""Of these keys, the nicknames: each as `partner` or `account`, and its key."""

MOST_WORDS = 6
_NEED_A_PARTNER = ("invoice", "bill", "either", "partner")
_TAKE_A_PARTNER = (*_NEED_A_PARTNER, "journal", "show", "post", "query", "write", "revise", "again", "short")
_TAKE_AN_ACCOUNT = ("invoice", "bill", "either", "account", "query", "revise", "again")
_INTO = ("ke", "masuk", "to", "into", "under")
_ACCOUNT_TAGS = ("acct", "dr", "cr")


def mark_nicknames(marks: Marks, request: Request, known: Known) -> None:
    phrases = list(_phrases(marks))
    nicknames, intent = known({name_key(phrase.text) for phrase in phrases}), next(iter(marks.tagging.intent()))
    seen: list[Span] = []
    for phrase in phrases:
        kinds = [kind for kind, key in nicknames if key == name_key(phrase.text)]
        if not kinds or any(phrase.overlaps(longer) for longer in seen):
            continue
        seen.append(phrase)
        under = [span for span in marks.tagging.spans if span.overlaps(phrase)]
        # It is a piece of something longer, as "Mekar" is of "PT Mekar Abadi".
        if any(span.tag != "item" and (span.first < phrase.first or span.last > phrase.last) for span in under):
            continue
        tags = {span.tag for span in under}
        if "partner" in kinds and _is_partner(marks, request, intent, phrase, tags):
            marks.tagging = marks.tagging.marked(phrase.first, phrase.last, "partner")
        elif "account" in kinds and (tag := _account_tag(marks, intent, phrase, tags)):
            marks.tagging = marks.tagging.marked(phrase.first, phrase.last, tag)


def _phrases(marks: Marks) -> Iterator[Span]:
    """The longest first."""
    bounds = marks.tagging.words.bounds
    whole = [bool(words_of(marks.text[start:end])) for start, end in bounds]
    for length in range(MOST_WORDS, 0, -1):
        for first in range(len(bounds) - length + 1):
            last = first + length
            text = marks.text[bounds[first][0] : bounds[last - 1][1]]
            if whole[first] and whole[last - 1] and can_be_a_name(text):
                yield Span("", first, last, text, 0)


def _is_partner(marks: Marks, request: Request, intent: str, phrase: Span, tags: set[str]) -> bool:
    if "partner" in tags:
        return tags <= {"partner", "item"}
    if marks.spans("partner"):
        return False
    if intent in ("remember", "memories"):
        return not tags
    if intent not in _TAKE_A_PARTNER or not tags <= {"item", "them", "x"}:
        return False
    if not request.partner_id and (intent in _NEED_A_PARTNER or "item" not in tags):
        return True
    return marks.judge.confirm(
        f"“{phrase.text}” is the nickname of a contact. Do you mean that contact here?",
        f"“{phrase.text}” adalah nama panggilan sebuah kontak. Apakah kontak itu yang Anda maksud di sini?",
    )


def _account_tag(marks: Marks, intent: str, phrase: Span, tags: set[str]) -> str | None:
    if len(tags) == 1 and tags <= set(_ACCOUNT_TAGS):
        return next(iter(tags))
    before = words_of(marks.text[: marks.bounds(phrase)[0]])
    free = not tags or (tags <= {"item", "x"} and bool(before) and before[-1] in _INTO)
    return "acct" if free and intent in _TAKE_AN_ACCOUNT and not marks.spans(*_ACCOUNT_TAGS) else None
