"""Requests about documents. A plan is made from the request and the documents' names, never from their text."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from teliti_agent.accounting.books import Message, Request
from teliti_agent.accounting.marks import Marks
from teliti_agent.library.question import subjects
from teliti_agent.library.vocabulary import listed, roots, synonyms, words_of
from teliti_agent.memory.tagger import Odds
from teliti_agent.rules import Refusal
from teliti_agent.tools import Call, Plan, in_order

SEARCH, DIGEST = "search_library", "digest_document"
MOST_OPTIONS, ALIKE = 8, 85
LEAST_ODDS = 0.1


@dataclass(frozen=True)
class Title:
    id: int
    name: str
    is_open: bool = False
    is_new: bool = False
    """It is what the user last uploaded, a short while ago."""
    is_unseen: bool = False
    """It is new, and nothing was asked in this conversation since."""


def leans_to_search(odds: Odds) -> bool:
    """A search books nothing, so it is not worth a question. Memory takes many a policy's subject for small talk."""
    others = max(share for intent, share in odds.items() if intent not in ("policy", "off"))
    return odds["policy"] >= LEAST_ODDS and odds["policy"] + odds["off"] > others


def plan_search(opened: int | None, request: Request) -> Plan:
    following = ""
    if request.antecedent and (earlier := request.antecedent.topic) and earlier.tool == SEARCH:
        following = earlier.arguments.get("following") or earlier.arguments["question"]
    return in_order(Call(SEARCH, {"question": request.text, "following": following, "first_in": opened}))


def plan_digest(titles: Sequence[Title], marks: Marks, request: Request) -> Plan:
    """`titles` has the newest first."""
    judge = marks.judge
    if not titles:
        raise Refusal(
            judge.say(
                "There is no document yet. Upload one with the paperclip, or under Teliti > Documents.",
                "Belum ada dokumen. Unggah lewat ikon klip, atau di Teliti > Dokumen.",
            )
        )
    likely, sure = _meant(titles, request)
    if sure and len(likely) == 1:
        return in_order(Call(DIGEST, {"document_id": likely[0].id}))
    offered = (likely if sure else [*likely, *(title for title in titles if title not in likely)])[:MOST_OPTIONS]
    names = [title.name for title in offered]
    options = {str(t.id): t.name + f" (#{t.id})" * (names.count(t.name) > 1) for t in offered}
    choice = judge.choose(
        "Which document?", "Dokumen yang mana?", {**options, "": judge.say("None of these", "Bukan ini")}
    )
    if not choice:
        raise Refusal(
            judge.say(
                "Open the document under Teliti > Documents and ask there, or upload it first.",
                "Buka dokumennya di Teliti > Dokumen lalu minta dari sana, atau unggah dulu.",
            )
        )
    return in_order(Call(DIGEST, {"document_id": int(choice)}))


def _meant(titles: Sequence[Title], request: Request) -> tuple[list[Title], bool]:
    """The documents that the request may mean, and whether it surely means one of them."""
    words = words_of(request.text)
    naming = [word for word in subjects(words) if word not in listed("digest") | listed("uploaded")]
    referred = [title for message in request.referred for title in _cited(titles, message)]
    opened, new = [title for title in titles if title.is_open], [title for title in titles if title.is_new]
    last = [title for message in request.history[:1] for title in _cited(titles, message)]
    unseen = [title for title in new if title.is_unseen]
    in_view = new if listed("uploaded").intersection(words) else referred or opened or unseen or last or new
    named, share = _named(titles, words, naming)
    if share == 1 or (share >= 0.5 and not in_view):
        return [title for title in named if title in in_view] or named, True
    # Words that name nothing may name a document that is not there, unless the request points at one.
    unexplained = naming and not listed("pointing").intersection(words)
    if unexplained or (named and not set(named) & set(in_view)):
        return list(dict.fromkeys([*named, *in_view])), bool(share >= 0.5 and set(named) <= set(in_view))
    if request.referred and not referred:
        return in_view, False
    likely = in_view or (list(titles) if len(titles) == 1 else [])
    return likely, bool(likely)


def _named(titles: Sequence[Title], words: Sequence[str], naming: Sequence[str]) -> tuple[list[Title], float]:
    """Those whose names have most of the naming words, and the share of those words that they have."""
    spelt = {title: words_of(title.name) for title in titles}
    whole = [title for title in titles if f" {' '.join(spelt[title])} " in f" {' '.join(words)} "]
    if whole := [title for title in whole if set(naming) <= set(spelt[title]) and (naming or len(spelt[title]) > 1)]:
        return whole, 1
    phrases = [tuple(naming[at : at + size]) for at in range(len(naming)) for size in (1, 2)]
    others = {word: {(word,)}.union(*(synonyms(each) for each in phrases if word in each)) for word in naming}

    def has(name: Sequence[str], word: str) -> bool:
        return any(roots(word) & roots(own) or (word.isalpha() and fuzz.ratio(word, own) >= ALIKE) for own in name)

    counts = {
        title: sum(any(all(has(name, word) for word in phrase) for phrase in some) for some in others.values())
        for title, name in spelt.items()
    }
    most = max(counts.values())
    # "Budget 2024" is not the budget of 2025.
    figures = {word for word in naming if word.isdecimal()}
    best = [title for title in titles if most and counts[title] == most]
    exact = [title for title in best if figures <= set(spelt[title])]
    return (exact, most / len(others)) if exact else (best, 0)


def _cited(titles: Sequence[Title], message: Message) -> list[Title]:
    """The document of a digest, or that of an answer's best passage."""
    if not message.topic or message.topic.tool not in (SEARCH, DIGEST):
        return []
    source = message.result["quotes"][0] if message.topic.tool == SEARCH else message.result
    return [title for title in titles if title.id == source["document_id"]]
