"""The answer to a run, in the request's language. Every figure in it is a tool's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from teliti_agent.accounting.amounts import figure, money
from teliti_agent.accounting.books import Reply
from teliti_agent.accounting.dates import spell_date
from teliti_agent.accounting.records import Document, Matches, Ppn
from teliti_agent.accounting.reports import Report
from teliti_agent.controller import Result
from teliti_agent.language import Language, say
from teliti_agent.tools import Call
from teliti_verifiers.ledger.outcome import Check
from teliti_verifiers.ledger.rates import rate_on

Done = Sequence[tuple[Call, Any]]

_KINDS = {
    "invoice": ("Customer invoice", "Invoice pelanggan"),
    "bill": ("Vendor bill", "Tagihan vendor"),
    "entry": ("Journal entry", "Jurnal"),
    "other": ("Document", "Dokumen"),
}
_STATES = {
    "draft": ("is a draft", "masih draft"),
    "posted": ("is posted", "sudah diposting"),
    "cancel": ("is cancelled", "sudah dibatalkan"),
    "create": ("is saved as a draft", "disimpan sebagai draft"),
    "revise": ("is changed, and still a draft", "sudah diubah, dan masih draft"),
    "waiting": (
        "is above the limit, so it stays a draft until an approver agrees to post it",
        "melebihi batas, jadi tetap draft sampai postingnya disetujui",
    ),
}


def unfinished(result: Result, checks: Sequence[Check], language: Language) -> Reply:
    if result.question:
        return Reply("\n- ".join([result.question.text, *result.question.options]))
    if result.state == "refused":
        return Reply(result.reason)
    faults = [finding.message for finding in result.findings if finding.severity == "error"]
    opening = (
        say(language, "The checks failed, so nothing was booked.", "Pemeriksaan gagal, jadi tidak ada yang dibukukan.")
        if result.state == "failed"
        else say(language, "This took too long. Nothing was booked.", "Terlalu lama. Tidak ada yang dibukukan.")
    )
    return Reply("\n".join([opening, *faults]), checks)


def finished(done: Done, checks: Sequence[Check], assumptions: Sequence[str], language: Language) -> Reply:
    """The first paragraph sums up. The journal lines and the assumptions follow it, for those who see only text."""
    call, result = done[-1]
    notes, figures, currency, details = list(assumptions), None, "IDR", []
    documents = [result] if isinstance(result, Document) else []
    if isinstance(result, Document):
        notes += [n for _, each in done if isinstance(each, Document) and each.id == result.id for n in each.notes]
        text = _document(result, _topic(done).tool.partition("_")[0], language)
        figures, currency, details = _figures(result), result.currency, [_journal(result, language)]
    elif isinstance(result, Ppn):
        text = f"{_amounts(result, currency, language)}\n{_rate(result, language)}"
        figures = {name: float(getattr(result, name)) for name in ("base", "dpp", "rate", "ppn", "total")}
    elif isinstance(result, Matches):
        text = "\n".join(_matches(str(each.arguments["name"]), found, language) for each, found in done)
    elif isinstance(result, Report):
        text = result.summary
    elif call.tool == "calculate":
        typed = str(call.arguments["expression"])
        text = f"{say(language, typed, typed.replace('.', ','))} = {figure(result, language)}"
    elif isinstance(result, list) and all(isinstance(each, Document) for each in result):
        text = "\n".join(each.label for each in result) or say(language, "Nothing found.", "Tidak ditemukan.")
    else:
        text = result if isinstance(result, str) else to_json(result).decode()
    warnings = [finding.message for check in checks for finding in check.findings]
    notes = list(dict.fromkeys(notes))
    paragraphs = ["\n".join([text, *warnings]), *details, "\n".join(f"- {note}" for note in notes)]
    whole = "\n\n".join(filter(None, paragraphs))
    return Reply(whole, checks, figures, currency, notes, documents, to_jsonable_python(result), _topic(done))


def with_references(reply: Reply, resolved: Sequence[Mapping[str, Any]], language: Language) -> Reply:
    """The panel shows them under the request. A caller who sees only text finds them in a last paragraph."""
    lines = "\n".join(
        f"{say(language, 'Refers to', 'Merujuk ke')} @{each['number']}: {each['label']}" for each in resolved
    )
    return replace(reply, resolved=resolved, text=f"{reply.text}\n\n{lines}" if lines and reply.topic else reply.text)


def _topic(done: Done) -> Call:
    """Posting what was just drafted, or making a file of a result, is not what the request was about."""
    calls = [call for call, _ in done]
    call = next((call for call in reversed(calls) if call.tool not in ("post_document", "make_spreadsheet")), calls[-1])
    return Call(call.tool, to_jsonable_python(call.arguments))


def _document(document: Document, verb: str, language: Language) -> str:
    created = verb in ("create", "revise")
    state = verb if created and document.state == "draft" else document.state
    kind, said = say(language, *_KINDS[document.kind]), _STATES["waiting" if document.awaiting_approval else state]
    sentences = [f"{kind} “{document.label}” {say(language, *said)}."]
    if document.kind in ("invoice", "bill"):
        sentences.append(_amounts(document, document.currency, language))
        if not created and document.state == "draft":
            sentences.append(
                say(
                    language,
                    "It is its own journal entry, so there is nothing more to book.",
                    "Jurnalnya sudah melekat pada dokumen ini, jadi tidak perlu dibuat lagi.",
                )
            )
    return "\n".join(sentences)


def _figures(document: Document) -> dict[str, float] | None:
    if document.kind == "entry":
        return None
    figures = {"base": document.base, "ppn": document.ppn, "total": document.total}
    # Odoo dates a draft that has no date on the day that it is posted.
    rate = rate_on(document.date or date.today())
    if abs(document.base * rate.effective / 100 - document.ppn) <= 1:
        figures |= {"dpp": (document.base * rate.twelfths / 12).quantize(Decimal("0.01")), "rate": rate.percent}
    return {name: float(value) for name, value in figures.items()}


def _amounts(result: Document | Ppn, currency: str, language: Language) -> str:
    base, ppn, total = (money(amount, currency) for amount in (result.base, result.ppn, result.total))
    return say(
        language,
        f"PPN is {ppn} on a price of {base}, for a total of {total}.",
        f"PPN-nya {ppn} dari harga {base}, sehingga totalnya {total}.",
    )


def _rate(result: Ppn, language: Language) -> str:
    day, rate = spell_date(result.date, language), figure(result.rate, language)
    on = say(language, "the price", "harga")
    if result.dpp != result.base:
        on = f"DPP nilai lain {money(result.dpp, 'IDR')}"
    text = say(language, f"The rate on {day} is {rate}% of {on}.", f"Tarif pada {day} adalah {rate}% dari {on}.")
    if result.whole_ppn != result.ppn:
        whole = money(result.whole_ppn, "IDR")
        text += say(language, f" In whole rupiah, PPN is {whole}.", f" Dalam rupiah penuh, PPN-nya {whole}.")
    return text


def _journal(document: Document, language: Language) -> str:
    return "\n".join(
        f"{'Debit' if line.debit else say(language, 'Credit', 'Kredit')} {line.account} {line.account_name}:"
        f" {money(line.debit or line.credit, document.company_currency)}"
        for line in document.lines
    )


def _matches(name: str, matches: Matches, language: Language) -> str:
    if matches.sure:
        return say(language, f"“{name}” is {matches.sure.label}.", f"“{name}” adalah {matches.sure.label}.")
    if not matches.candidates:
        return say(language, f"I found no “{name}”.", f"“{name}” tidak ditemukan.")
    opening = say(language, f"Nearest to “{name}”:", f"Yang paling mirip dengan “{name}”:")
    return "\n- ".join([opening, *(match.label for match in matches.candidates)])
