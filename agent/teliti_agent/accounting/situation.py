"""Memory reads a request's words alone. What is open, what was said before, and the request's marks weigh in too."""

import re

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.descriptions import PLAIN, description_of, shared, words_of
from teliti_agent.accounting.existing import named_kind
from teliti_agent.accounting.marks import POSSIBLE, Marks
from teliti_agent.accounting.subjects import CALCULATIONS
from teliti_agent.judge import normalised
from teliti_agent.memory.tagger import Odds

# The weight of an intent that lacks what it needs, or has no use for what the request gives.
UNFIT = 0.12
_VALUES = ("price", "unit", "maybe", "qty", "disc", "incl", "excl", "notax", "due")
_CORRECTS = re.compile(
    r"\b(?:(?:di)?(?:ganti|ubah|ralat|koreksi|betul|bener|revisi)\w*|\w*harusnya|change|correct|update|should|instead)\b",
    re.IGNORECASE,
)
_BILL = re.compile(r"(?:^|[.!,] |please )bill $", re.IGNORECASE)
_TAX_WORD = re.compile(r"\b(?:ppn|pajak|vat|tax)", re.IGNORECASE)


class Situation:
    def __init__(self, marks: Marks, request: Request) -> None:
        self._marks, self._request = marks, request
        self._memory, self._earlier = marks.tagging.intent(), request.subjects
        self._amount, self._partner = marks.has_amount(), marks.cue("partner", "them") > 0.5
        self._last = self._earlier[0] if self._earlier else None
        self._drafts = [each for each in self._earlier if each.drafted]
        self._calculated = any(each.kind in CALCULATIONS for each in self._earlier)

    def intents(self) -> Odds:
        """By memory's names for them, with `either` shared out."""
        meant, unfit = self._alike() | self._following(), self._unfit()
        odds = dict.fromkeys(self._memory, 0.0)
        for key, share in self._memory.items():
            taken = meant.get(key, key)
            for intent in (keys := ("invoice", "bill") if taken == "either" else (taken,)):
                odds[intent] += share * (UNFIT if key in unfit else 1) / len(keys)
        return normalised(odds)

    def _alike(self) -> dict[str, str]:
        """Readings that come to the same, given what is open."""
        marks, request = self._marks, self._request
        is_open = request.document_id or request.last_document_id or request.referred or self._calculated
        named = marks.spans("ref", "partner")
        if self._amount and self._bills_somebody():
            return {"bill": "either"}
        if self._amount:
            return {} if is_open or named else {"show": "ppn"}
        meant = {"ppn": "show", "calc": "calc" if self._calculated and marks.numbers else "show"}
        return (meant if is_open or named else {}) | (
            {"journal": "show"} if is_open and not marks.spans("dr", "cr") else {}
        )

    def _following(self) -> dict[str, str]:
        """Readings that come to the same, after what the conversation holds."""
        marks, last, memory = self._marks, self._last, self._memory
        if not last:
            if self._amount and self._partner:
                return {"also": "revise", "again": "either", "short": "either"}
            return {"also": "revise", "short": "ppn" if self._amount else "partner" if self._partner else "again"}
        whole_sum = self._amount and _TAX_WORD.search(marks.text) and not self._partner
        meant = {"short": "ppn"} if whole_sum and memory["ppn"] > POSSIBLE / 2 else {}
        for_a_document = marks.cue("partner", "them", "due", "ref", "acct", "post") >= POSSIBLE
        if not (last.document or for_a_document or (self._drafts and marks.spans("this"))):
            # Nothing is written, so the kinds of follow-up differ only in adding or replacing.
            meant |= dict.fromkeys(("revise", "again"), meant.get("short", "short"))
        if last.kind in CALCULATIONS and not self._drafts and (kind := named_kind(marks)) in ("invoice", "bill"):
            meant["again"] = "either" if kind == "bill" else "invoice"
        if not last.drafted:
            return meant
        same_kind = "journal" if last.kind == "entry" else last.kind
        if not self._amount:
            meant["also"] = "revise"
        if self._amount and marks.spans("item") and marks.spans("partner") and not marks.spans("this"):
            meant["again"] = same_kind
        elif memory["again"] > POSSIBLE and (not self._amount or not marks.spans("partner", "dr", "cr")):
            meant[same_kind] = "again"
        only_terms = marks.cue("date", "due", "acct", "ref") > 0.5 and not (self._amount or self._partner)
        corrects = memory["revise"] > memory["short"] or self._names_a_line() or (only_terms and "?" not in marks.text)
        return meant | ({"short": "revise"} if corrects else {})

    def _unfit(self) -> set[str]:
        marks, last = self._marks, self._last
        values, teaches = marks.cue(*_VALUES) > 0.5, marks.cue("acct", "nick") > POSSIBLE
        unfit = {"remember"} if not teaches or self._amount else set()
        if not last:
            unfit |= {"revise", "also"} if self._memory["revise"] + self._memory["also"] < 0.5 else set()
            unfit |= {"again", "short"} if self._amount and self._partner else set()
        if teaches and self._partner and not self._amount and not self._calculated:
            unfit |= {"invoice", "bill", "either"}
        if self._amount and self._partner and not self._drafts:
            unfit.add("short")
        if last and not any(each.document for each in self._earlier) and not self._request.document_id:
            unfit |= {"post", "show"} if named_kind(marks) else {"post"}
        if self._drafts:
            if self._memory["revise"] > POSSIBLE and _CORRECTS.search(marks.text):
                unfit |= self._memory.keys() - {"revise", "short", "also", "edit", "delete"}
            if (values or self._partner) and self._memory["revise"] > 2 * self._memory["edit"]:
                unfit.add("edit")
            if self._partner and self._amount and named_kind(marks) and self._memory["also"] < 0.5:
                unfit.add("also")
            if not self._partner and marks.cue("nick") < POSSIBLE:
                unfit |= {"remember", "memories"}
            if last and last.drafted and self._memory["short"] + self._memory["revise"] > 0.5:
                unfit.add("query")
            unfit |= (
                {"show", "write", "query", "policy", "week"} if values and self._memory["revise"] > POSSIBLE else set()
            )
            if not self._partner and self._memory["revise"] > POSSIBLE and not (last and last.kind in CALCULATIONS):
                unfit |= {"invoice", "bill", "either"}
            if self._names_a_line() or (self._partner and not self._names_a_partner()):
                unfit |= {"also"} if self._amount else set()
            if self._names_a_line() and not self._partner:
                unfit.add("again")
        return unfit

    def _bills_somebody(self) -> bool:
        """In English, "Bill PT A" is more often an order to charge them than the heading of their bill."""
        marks = self._marks
        starts = (marks.bounds(span)[0] for span in marks.spans("partner"))
        return marks.judge.language == "en" and any(_BILL.search(marks.text, 0, start) for start in starts)

    def _names_a_line(self) -> bool:
        items = words_of(" ".join(span.text for span in self._marks.spans("item"))) - PLAIN
        return bool(items) and any(shared(items, description_of(each)) == items for each in self._drafts)

    def _names_a_partner(self) -> bool:
        said = words_of(" ".join(span.text for span in self._marks.spans("partner")))
        return not said or any(each.document and shared(said, each.document.partner) for each in self._drafts)
