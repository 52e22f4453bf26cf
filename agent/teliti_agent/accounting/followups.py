"""The filter before the plan: a request that leans on earlier messages becomes one that says what it is about."""

import re
from dataclasses import replace

from teliti_agent.accounting.anaphora import Purpose
from teliti_agent.accounting.antecedents import Antecedents
from teliti_agent.accounting.books import Request
from teliti_agent.accounting.descriptions import description_of, shared, words_of
from teliti_agent.accounting.doubts import go_on, stopped
from teliti_agent.accounting.existing import named_kind
from teliti_agent.accounting.intents import FOLLOW_UPS, INTENTS, REFUSALS
from teliti_agent.accounting.marks import POSSIBLE, Marks
from teliti_agent.accounting.references import same_reference
from teliti_agent.accounting.subjects import CALCULATIONS, Subject
from teliti_agent.rules import Refusal

_PLANNED_AS = {"invoice": "invoice", "bill": "bill", "entry": "journal"}
_SIDES = {"bill": "vendor|supplier|pemasok", "invoice": "pelanggan|cust|klien|client"}
_LOOKUPS = ("partner", "account")
_PRICING = ("price", "unit", "maybe", "qty", "disc", "incl", "excl", "notax", "lux")
_SUPPOSING = re.compile(r"\b(?:kalau|kalo|klo|jika|misal\w*|if|what about|how about)\b|\?", re.IGNORECASE)
_ITS_DOCUMENT = re.compile(r"(?:'s)? (?:invoice|bill|draft|one)\b|'s\b", re.IGNORECASE)
_THEN_BECOMES = re.compile(r"\b(?:jadi|jd|menjadi|\w*harusnya|to|should)\b", re.IGNORECASE)
_BECOMES = re.compile(r"\b(?:ke|jadi|jd|menjadi|\w*harusnya|mestinya|tapi|nama|to|be|is|for|from|dari|untuk|utk) $")


def resolve(intent: str, marks: Marks, request: Request) -> tuple[str, Request]:
    """The intent to plan, and the request with what its references stand for."""
    if intent in ("post", "show", "revise", "also"):
        _take_items_for_descriptions(marks, request)
    earlier = Antecedents(marks, request)
    request = _with_partner(earlier, marks, request)
    if intent in FOLLOW_UPS:
        return _follow_up(intent, earlier, marks, request)
    if intent in ("ppn", "show") and not marks.has_amount() and not marks.spans("ref", "partner"):
        if not (request.document_id and not earlier.anaphor.points_back):
            subject = earlier.find(lambda each: bool(each.document) or each.kind in CALCULATIONS, purpose="show")
            if subject and not subject.document and not named_kind(marks):
                return "ppn", _leaning_on(subject, earlier, request)
        intent = "show" if request.document_id or request.last_document_id else intent
    if intent in ("post", "show") and not marks.spans("ref"):
        return intent, _with_document(intent, earlier, marks, request)
    if intent in ("invoice", "bill", "journal") and not marks.has_amount():
        return intent, _with_amounts(intent, earlier, request)
    if intent == "calc" and len(marks.numbers) == 1 and earlier.all and earlier.all[0].kind == "calc":
        return intent, _leaning_on(earlier.all[0], earlier, request)
    for message in request.referred:
        marks.resolved.append({"words": f"@{message.number}", "number": message.number, "label": message.text[:80]})
    return intent, request


def _take_items_for_descriptions(marks: Marks, request: Request) -> None:
    """In "post the plywood one", memory may take the plywood for a partner."""
    documents = [each for each in request.subjects if each.document]
    for span in marks.spans("partner"):
        said = words_of(span.text)
        described = [each.document for each in documents if said and shared(said, description_of(each)) == said]
        if described and not any(document and shared(said, document.partner) for document in described):
            marks.tagging = marks.tagging.marked(span.first, span.last, "this")


def _leaning_on(subject: Subject, earlier: Antecedents, request: Request) -> Request:
    earlier.show(subject)
    return replace(request, antecedent=subject.message)


def _with_partner(earlier: Antecedents, marks: Marks, request: Request) -> Request:
    """For "the same customer"."""
    if marks.cue("them") < 0.5 or marks.spans("partner"):
        return request
    words = earlier.anaphor.phrase_of("them")
    if request.partner_id and re.search(r"\b(ini|this)\b", words.casefold()):
        return request
    side = next((kind for kind, nouns in _SIDES.items() if re.search(nouns, words.casefold())), None)
    known = [each for each in earlier.all if each.partner_id]
    known = [each for each in known if each.kind == side] or [e for e in known if not side or not e.document]
    if not (subject := earlier.find(known.__contains__, purpose="partner") if known else None):
        return request
    name = subject.document.partner if subject.document else subject.message.result["sure"]["name"]
    earlier.show(subject, words, name)
    return replace(request, partner_id=subject.partner_id, same_partner=True)


def _with_document(intent: str, earlier: Antecedents, marks: Marks, request: Request) -> Request:
    subject = earlier.find(lambda each: bool(each.document), purpose="post" if intent == "post" else "show")
    if not subject or not subject.document:
        return request
    if intent == "post" and request.document_id in (None, subject.document.id) and not marks.spans("partner"):
        _check_nothing_came_between(subject, marks, request)
    for span in marks.spans("partner"):
        # "The Maju one" names the document beyond doubt, though several contacts go by that word.
        if (
            (said := words_of(span.text))
            and shared(said, subject.document.partner) == said
            and earlier.anaphor.is_elliptical
        ):
            marks.tagging = marks.tagging.marked(span.first, span.last, "")
    opened = None if earlier.anaphor.points_back else request.document_id
    if opened in (None, subject.document.id) and not marks.spans("partner"):
        earlier.show(subject)
    return replace(request, document_id=opened, last_document_id=subject.document.id)


def _check_nothing_came_between(subject: Subject, marks: Marks, request: Request) -> None:
    """After a change or a new document that did not go through, "post it" may mean what does not exist."""
    # A message's number says beyond doubt what is meant.
    history = () if request.referred else request.history
    since = [each for each in history if each.number > subject.numbers[-1] and not each.topic]
    if stuck := next((each for each in since if each.state != "refused" or re.search(r"\d", each.text)), None):
        go_on(
            marks.judge,
            f"Message @{stuck.number} was not carried out. Post {subject.label} as it is?",
            f"Pesan @{stuck.number} tidak terlaksana. Posting {subject.label} apa adanya?",
        )


def _with_amounts(intent: str, earlier: Antecedents, request: Request) -> Request:
    """For "invoice that". Without a pointing word, only a calculation in the very last message will do."""
    kinds = ("entry",) if intent == "journal" else ("invoice", "bill", *CALCULATIONS)
    if earlier.anaphor.phrase or request.referred:
        subject = earlier.find(lambda each: each.kind in kinds and (each.drafted or not each.document), purpose="book")
    else:
        latest = (each for each in earlier.all[:1] if each.message == request.history[0])
        subject = next((each for each in latest if each.kind in CALCULATIONS and each.kind in kinds), None)
    return _leaning_on(subject, earlier, request) if subject else request


def _follow_up(intent: str, earlier: Antecedents, marks: Marks, request: Request) -> tuple[str, Request]:
    judge, changes = marks.judge, intent in ("revise", "also")
    name = _selecting_name(earlier, marks, adding=intent == "also") if changes else ""
    purpose: Purpose = "repeat" if intent == "again" else "add" if intent == "also" else "change"
    subject = earlier.find(lambda each: _takes(each, intent, marks), purpose=purpose, selector=name)
    if not subject or (changes and (_names_another(subject, marks) or _means_the_open_one(subject, earlier, request))):
        raise Refusal(judge.say(*(REFUSALS["edit"] if changes else _NOTHING_BEFORE)))
    request = _leaning_on(subject, earlier, request)
    if not subject.document:
        planned = "ppn" if subject.kind == "calc" and not marks.numbers else subject.kind
        return planned, replace(request, adding=intent == "also")
    if intent == "short":
        intent = _about_a_document(subject, marks)
    if intent == "show":
        return intent, replace(request, last_document_id=subject.document.id)
    if not subject.drafted:
        raise Refusal(judge.say(*(_NOT_MINE if intent == "again" else REFUSALS["edit"])))
    if intent == "ppn":
        return intent, request
    revised = None if intent == "again" else subject.document.id
    request = replace(request, revised_id=revised, adding=intent == "also", selector=name)
    return _PLANNED_AS[subject.kind], request


def _takes(subject: Subject, intent: str, marks: Marks) -> bool:
    """Whether what the request names could belong to this subject."""
    if subject.document:
        return True
    if subject.kind in CALCULATIONS:
        return marks.cue("partner", "them", "due", "ref", "acct", "dr", "cr", "post") < 0.5
    if subject.kind in _LOOKUPS:
        tag = "partner" if subject.kind == "partner" else "acct"
        return intent == "short" and marks.cue(tag) > POSSIBLE and marks.cue(*_PRICING) < 0.5
    if subject.kind == "audit":
        return marks.cue(*_PRICING, "partner") < 0.5
    return subject.kind != "other" and (intent == "short" or marks.cue(*_PRICING, "due", "ref", "post") < 0.5)


def _selecting_name(earlier: Antecedents, marks: Marks, *, adding: bool) -> str:
    """In "change PT A's to 5 million" the name says which draft. In "change it to PT A" it is the change."""
    for span in marks.spans("partner"):
        changes_more = len(marks.spans("partner")) > 1 or marks.cue(*_PRICING, "date", "due", "ref", "acct") > POSSIBLE
        start, end = marks.bounds(span)
        owns = _ITS_DOCUMENT.match(marks.text, end)
        if adding or (changes_more and (owns or not _BECOMES.search(marks.text[:start].casefold()))):
            return span.text
        others = [each.document for each in earlier.all[1:] if each.document]
        if changes_more and any(shared(words_of(span.text), other.partner) == words_of(span.text) for other in others):
            options = {
                "which": marks.judge.say("It says which document to change", "Dokumen itu yang diubah"),
                "": marks.judge.say("It is the new partner", "Itu rekanan yang baru"),
            }
            if marks.judge.choose(f"What is “{span.text}” here?", f"“{span.text}” di sini maksudnya apa?", options):
                return span.text
    return ""


def _names_another(subject: Subject, marks: Marks) -> bool:
    """In "change INV/7 to 5 million" the number is no new reference for the latest draft."""
    own = subject.document.reference if subject.document else ""
    before_the_change = (span for span in marks.spans("ref") if _THEN_BECOMES.search(marks.text, marks.bounds(span)[1]))
    return any(not same_reference(span.text, own) for span in before_the_change)


def _means_the_open_one(subject: Subject, earlier: Antecedents, request: Request) -> bool:
    other = bool(request.document_id) and (not subject.document or subject.document.id != request.document_id)
    phrase = earlier.anaphor.phrase
    return other and bool(phrase) and not earlier.anaphor.points_back and not phrase.endswith(("nya", "it"))


def _about_a_document(subject: Subject, marks: Marks) -> str:
    """After a draft, a bare "12 juta?" may be a thought, a correction or the next invoice."""
    if not subject.drafted or marks.cue(*_PRICING, "partner", "date", "due", "ref", "acct") < POSSIBLE:
        return "show"
    supposes = _SUPPOSING.search(marks.text)
    if subject.kind != "entry" and supposes and marks.cue("partner", "date", "due", "ref", "acct") < POSSIBLE:
        return "ppn"
    if not supposes and marks.cue(*_PRICING, "partner") < POSSIBLE:
        return "revise"
    offered = ["ppn"] * (subject.kind != "entry" and marks.cue(*_PRICING) > 0.5) + ["revise", "again"]
    options = {key: marks.judge.say(*INTENTS[key]) for key in offered} | {"": marks.judge.say("Neither", "Bukan itu")}
    question = f"What should I do with that, for {subject.label}?", f"Itu untuk apa, terkait {subject.label}?"
    if choice := marks.judge.choose(*question, options):
        return choice
    raise stopped(marks.judge)


_NOTHING_BEFORE = (
    "Nothing earlier in this conversation fits that. Please say the whole request.",
    "Belum ada yang cocok dengan itu di percakapan ini. Mohon tulis permintaannya secara lengkap.",
)
_NOT_MINE = (
    "I repeat only what I drafted in this conversation. Use Duplicate on its form, or say the whole request.",
    "Saya hanya mengulang yang saya buat di percakapan ini. Pakai Duplikat di formulirnya, atau tulis lengkap.",
)
