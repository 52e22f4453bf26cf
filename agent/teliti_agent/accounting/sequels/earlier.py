"""Whether an earlier message can still be built on."""

from datetime import date

from teliti_agent.accounting.amounts import find_numbers
from teliti_agent.accounting.books import Message
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.records import Document
from teliti_agent.accounting.subjects import terms_of
from teliti_agent.rules import Refusal
from teliti_agent.tools import Call, Plan

NO_CHANGE = (
    "I found nothing to change. Give the new amount, count, partner, date, account or reference.",
    "Tidak ada yang berubah. Sebutkan jumlah, kuantitas, rekanan, tanggal, akun atau referensi yang baru.",
)


def stored_day(stored: str | None) -> date | None:
    return date.fromisoformat(stored) if stored else None


def check_rupiah(marks: Marks, earlier: Message) -> None:
    """A calculation keeps only the rupiah that a foreign amount came to."""
    named = {number.currency for number in find_numbers(earlier.text, marks.judge.language)}
    if (named | {terms_of(earlier).get("currency")}) - {None, "IDR"}:
        raise Refusal(
            marks.judge.say(
                f"Message @{earlier.number} is in another currency. Please say the whole request.",
                f"Pesan @{earlier.number} memakai mata uang lain. Mohon tulis permintaannya secara lengkap.",
            )
        )


def check_unchanged(marks: Marks, source: Document) -> Plan:
    now: Document = yield Call("show_document", {"document_id": source.id})
    if (now.total, now.partner_id) != (source.total, source.partner_id):
        raise Refusal(
            marks.judge.say(
                f"{now.label} was changed on its form since I drafted it. Go on there, or say the whole request.",
                f"{now.label} sudah diubah di formulirnya sejak saya buat. Lanjutkan di sana, atau tulis lengkap.",
            )
        )
