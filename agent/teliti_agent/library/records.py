"""What the tools for documents give, and how they put it in words."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field

from teliti_agent.accounting.records import Record
from teliti_agent.accounting.reports import File, Report
from teliti_agent.language import Language, say


class Quote(Record):
    document_id: int
    document: str
    page: int
    heading: str
    text: str
    match: str = Field(description="The sentence or row of `text` that has most of the question's words, if any.")


class Passages(Report):
    kind: Literal["passages"] = "passages"
    format: Literal[1] = 1
    sure: bool
    quotes: tuple[Quote, ...]

    @classmethod
    def of(cls, quotes: Sequence[Quote], language: Language, *, sure: bool, note: str) -> Self:
        opening = (
            say(language, "This is what the documents say:", "Ini yang tertulis di dokumen:")
            if sure
            else say(
                language,
                "These passages come nearest, but they may not answer your question:",
                "Bagian ini yang paling mendekati, tetapi belum tentu menjawab pertanyaan Anda:",
            )
        )
        page = say(language, "page", "halaman")
        cited = (f"{quote.document}, {page} {quote.page}:\n“{quote.text}”" for quote in quotes)
        return cls(summary="\n\n".join([f"{note}\n{opening}".strip(), *cited]), sure=sure, quotes=tuple(quotes))


class Digest(File):
    kind: Literal["digest"] = "digest"
    format: Literal[1] = 1
    document_id: int
    points: int
    left_out: int = Field(description="Statements with no rule, amount or time. They are on the second sheet.")


def describe_digest(name: str, points: int, left_out: int, blank_pages: str, language: Language) -> str:
    lines = [
        (
            f"Points found in “{name}”: {points}. Each is quoted, with its page.",
            f"Ada {points} poin di “{name}”, masing-masing dikutip dengan halamannya.",
        )
    ]
    if left_out:
        english = f"Sentences in which I saw no rule, amount or deadline: {left_out}. They are on the sheet Other Text."
        indonesian = (
            f"{left_out} kalimat lain tampaknya tanpa aturan, nominal atau tenggat, dan ada di lembar Teks Lain."
        )
        lines.append((english, indonesian))
    if blank_pages:
        english = f"Pages with no text, which may be scans, are left out: {blank_pages}."
        lines.append((english, f"Halaman tanpa teks, mungkin hasil pindai, tidak ikut: {blank_pages}."))
    return "\n".join(say(language, *line) for line in lines)
