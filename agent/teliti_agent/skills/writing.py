"""Free text: the model writes from the chosen facts, and code holds its amounts and dates to them."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any, Literal, Protocol

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.existing import existing_document
from teliti_agent.accounting.lookups import Lookup, names
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.records import Document
from teliti_agent.accounting.reports import Report
from teliti_agent.rules import Refusal
from teliti_agent.skills import facts, prompts
from teliti_agent.skills.figures import Sources
from teliti_agent.skills.skill import WRITING_TOOL, Skill, model_for
from teliti_agent.tools import Call, Plan, in_order

REPLY_TOKENS = 320
SHOW_EVERY_SECONDS = 0.25
# With so many characters after it, a figure is complete: "11" can no longer become "11,1 juta".
SETTLED = 24
REPEATS = 3


class Written(Report):
    kind: Literal["text"] = "text"
    format: Literal[1] = 1
    text: str


class Page(Protocol):
    """Where the text is written, and the books as its reader may see them."""

    def look(self, call: Call) -> Any:
        """Make a call that only reads, under the rules."""

    def particulars(self, document: Document) -> facts.Particulars: ...

    def show(self, text: str) -> None:
        """Store the text so far. It raises if the run was cancelled."""

    def has_time(self) -> bool: ...

    def log(self, kind: str, name: str, detail: str, *, passed: bool = True) -> None: ...


def write(skill: Skill, page: Page, marks: Marks, request: Request) -> Plan:
    """The plan is always the same one call without arguments, so nothing that is written can lead to another."""
    judge = marks.judge
    model = model_for(skill, judge)
    document = _follow(_subject(skill, marks, request), page)
    pieces = facts.pieces(request, marks.text, page.particulars(document) if document else None, judge.language)
    if skill.intents and not pieces:
        raise Refusal(
            judge.say(
                "I have nothing to write about yet. Open a document or give its number, or ask me something first.",
                "Belum ada yang bisa saya tulis. Buka dokumennya atau sebutkan nomornya, atau tanyakan sesuatu dulu.",
            )
        )
    prompt = prompts.writing(skill, marks.text, judge.language)
    context = prompts.fitted(judge, model, prompt, REPLY_TOKENS, pieces)
    page.log("recall", "context", context.account(pieces))
    if document and "document" in context.texts:
        marks.assume(f"It was given the facts of “{document.label}”.", f"Faktanya dari “{document.label}”.")
    sources = Sources([skill.instructions, marks.text, *context.texts.values()], judge.language, request.today)
    with closing(model.stream(context.prompt, REPLY_TOKENS)) as stream:
        text, ended = _take_down(stream, sources, page)
    judge.tokens += context.tokens + model.count(text)
    if not ended:
        # The last line may end in half a figure.
        text = text[: max(text.rfind("\n"), text.rfind(". ") + 1, 0)]
        marks.assume(
            "The text is cut short, as the model did not finish.", "Teks terpotong karena model tidak selesai."
        )
    _hold_to(sources, text, page, marks)
    page.show(text.strip())
    return in_order(Call(WRITING_TOOL))


def _subject(skill: Skill, marks: Marks, request: Request) -> Lookup[Document | None]:
    """An administrator's skill may write to a partner about no document at all."""
    if names(marks, "ref") or (skill.intents and names(marks, "partner")):
        return (yield from existing_document(marks, request, posting=False))
    results = [message.result for message in request.referred if isinstance(message.result, dict)]
    named = [result["id"] for result in results if result.keys() >= {"id", "partner", "ppn"}]
    if names(marks, "partner") or not (ids := [*named, *filter(None, (request.document_id, request.last_document_id))]):
        return None
    # A document that has been deleted since is no reason to decline.
    with suppress(Refusal):
        document: Document = yield Call("show_document", {"document_id": ids[0]})
        return document
    return None


def _follow(lookup: Lookup[Document | None], page: Page) -> Document | None:
    try:
        call = next(lookup)
        while True:
            try:
                found = page.look(call)
            except Refusal as refusal:
                call = lookup.throw(refusal)
            else:
                call = lookup.send(found)
    except StopIteration as end:
        document: Document | None = end.value
        return document


def _take_down(stream: Iterator[str], sources: Sources, page: Page) -> tuple[str, bool]:
    """The text, and whether it is whole. A figure is shown only once it is found in the sources."""
    text, pieces, shown_at = "", 0, 0.0
    for piece in stream:
        text, pieces = text + piece.replace("\0", ""), pieces + 1
        # A small model goes on to make up the next request.
        if ends := [text.index(f"\n{label}") for label in prompts.REQUEST_LABELS if f"\n{label}" in text]:
            return text[: min(ends)], True
        if not page.has_time() or _goes_round(text):
            return text, False
        if time.monotonic() - shown_at >= SHOW_EVERY_SECONDS:
            strangers = sources.strangers(text)
            if strangers and strangers[0].end + SETTLED <= len(text):
                return text[: strangers[0].end + SETTLED], True
            page.show(text[: strangers[0].start if strangers else None].strip())
            shown_at = time.monotonic()
    # A piece is mostly one token. `count` would not do, as some servers give only a bound.
    return text, pieces < 0.97 * REPLY_TOKENS


def _goes_round(text: str) -> bool:
    lines = [line for line in text.split("\n")[:-1] if any(letter.isalpha() for letter in line)]
    return bool(lines) and lines.count(lines[-1]) >= REPEATS


def _hold_to(sources: Sources, text: str, page: Page, marks: Marks) -> None:
    """Only the log names a strange figure. In the answer, it would be a source for the next text."""
    say = marks.judge.say
    if not text.strip():
        raise Refusal(
            say("The language model wrote no whole sentence.", "Model bahasa tidak menulis satu kalimat pun.")
        )
    if strangers := sources.strangers(text):
        first = f"“{strangers[0].text}”"
        page.log("check", "figures", say("Not in the facts: ", "Tidak ada dalam fakta: ") + first, passed=False)
        raise Refusal(
            say(
                "I withheld the model's text, because it named an amount or a date that is not in the facts that it"
                " was given. If the text needs one, put it in your request.",
                "Teks dari model saya tahan, karena menyebut jumlah atau tanggal yang tidak ada dalam fakta yang"
                " diberikan. Bila teksnya memerlukan itu, sebutkan dalam permintaan Anda.",
            )
        )
