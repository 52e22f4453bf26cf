"""What the model is asked for a skill. Only `writing` is ever given text from the books or from earlier answers."""

from collections.abc import Sequence

from teliti_agent.accounting.prompts import LONGEST, NONE
from teliti_agent.judge import Judge
from teliti_agent.language import Language, say
from teliti_agent.llm.interface import LanguageModel, Prompt
from teliti_agent.memory.context import Context, Piece, TooLong, choose
from teliti_agent.rules import Refusal
from teliti_agent.skills.skill import Skill
from teliti_agent.tools import Tool

SAME, OTHER = "same", "other"
_PAIRS = (
    ("cetak label alamat", "print the address labels for these customers", SAME),
    ("cetak label alamat", "hapus label alamat", OTHER),
    ("write a welcome note to a vendor", "write a complaint to a vendor", OTHER),
    ("hitung denda keterlambatan", "berapa denda telat bayarnya", SAME),
    ("split this bill in two", "show this bill", OTHER),
    ("list the stock that is running out", "stok apa yang hampir habis", SAME),
)


def same_work(example: str, request: str) -> Prompt:
    instruction = f"Two requests are in Indonesian or English. Say whether they ask for the {SAME} work, or {OTHER}."
    pairs = tuple((f"A: {one}\nB: {other}", answer) for one, other, answer in _PAIRS)
    return Prompt(instruction, pairs, f"A: {example}\nB: {request[:LONGEST]}", (SAME, OTHER))


# Without these, a small model begins by copying out the facts. They hold no names, which it would borrow.
_WRITTEN = {
    "en": (
        (
            "Earlier request: 3 x 20.000\nIts answer: 3 * 20000 = 60,000\n\nRequest: explain that",
            "You asked for 3 x 20.000. The answer is 60,000.",
        ),
        (
            "Our invoice: F-77\nTotal: Rp555.000\n\nRequest: thank them",
            "Dear Sir or Madam,\nThank you for your order on invoice F-77, for Rp555.000.\nKind regards",
        ),
    ),
    "id": (
        (
            "Permintaan sebelumnya: 3 x 20.000\nJawabannya: 3 * 20000 = 60.000\n\nPermintaan: jelaskan itu",
            "Anda menanyakan 3 x 20.000. Hasilnya adalah 60.000.",
        ),
        (
            "Invoice kami: F-77\nTotal: Rp555.000\n\nPermintaan: buatkan email untuk pelanggan",
            "Yth. Bapak/Ibu,\nBersama ini kami sampaikan invoice F-77 sebesar Rp555.000. Mohon dibayar sebelum jatuh"
            " tempo. Terima kasih.\nHormat kami",
        ),
    ),
}
REQUEST_LABELS = ("Request: ", "Permintaan: ")


def writing(skill: Skill, request: str, language: Language) -> Prompt:
    rules = say(
        language,
        "You write for an accountant, in plain English text. Use only the facts given. Copy each amount and date"
        " exactly, and never make one up.",
        "Anda menulis untuk seorang akuntan, dalam teks biasa berbahasa Indonesia. Pakai hanya fakta yang diberikan."
        " Salin setiap jumlah dan tanggal persis, dan jangan pernah mengarang.",
    )
    # An administrator's own skill may be for any kind of text.
    examples = _WRITTEN[language] if skill.intents else ()
    question = say(language, *REQUEST_LABELS) + request
    return Prompt(f"{rules}\n{skill.instructions}".strip(), examples, question)


def tool_choice(skill: Skill, tools: Sequence[Tool], request: str) -> Prompt:
    listed = ", ".join(tool.name for tool in tools)
    lines = [f"Name the tool that does what the request asks: {listed}, or {NONE}.", skill.instructions]
    examples = tuple((tool.description, tool.name) for tool in tools)
    return Prompt("\n".join(lines).strip(), examples, request, (*(tool.name for tool in tools), NONE))


_FILLED = (
    (
        "kirim 4 peti apel ke Toko Mawar",
        '{"partner": "Toko Mawar", "goods": "apel", "crates": "4", "price": null}',
    ),
    ("reserve a hall for 2 million", '{"partner": null, "room": "hall", "price": "2 million"}'),
)


def arguments(skill: Skill, tool: Tool, legend: str, request: str) -> Prompt:
    lines = [
        "Fill in a tool's arguments as JSON. Copy each value from the request word for word. Give null for what the"
        " request does not say.",
        f"The tool is {tool.name}: {tool.description}",
        legend,
        skill.instructions,
    ]
    return Prompt("\n".join(filter(None, lines)), _FILLED, request)


def fitted(judge: Judge, model: LanguageModel, prompt: Prompt, reply: int, pieces: Sequence[Piece] = ()) -> Context:
    """A request is never cut, as its end may matter most."""
    try:
        return choose(prompt, pieces, reply, model.count)
    except TooLong:
        raise Refusal(
            judge.say(
                "This request is too long for the language model. Please shorten it.",
                "Permintaan ini terlalu panjang untuk model bahasa. Mohon dipersingkat.",
            )
        ) from None
