"""What a request asks for, and whether it asks to post."""

from teliti_agent.accounting import prompts
from teliti_agent.accounting.books import Request
from teliti_agent.accounting.doubts import LIKELY, go_on, sure_of
from teliti_agent.accounting.marks import POSSIBLE, Marks
from teliti_agent.judge import normalised
from teliti_agent.memory.tagger import Odds
from teliti_agent.rules import Refusal

INTENTS = {
    "ppn": ("Only work out PPN", "Hitung PPN saja"),
    "calc": ("Only do a sum", "Hitung biasa saja"),
    "invoice": ("Create a customer invoice", "Buat invoice pelanggan"),
    "bill": ("Create a vendor bill", "Buat tagihan vendor"),
    "journal": ("Create a journal entry", "Buat jurnal umum"),
    "show": ("Show a document", "Tampilkan dokumen"),
    "post": ("Post an existing document", "Posting dokumen yang sudah ada"),
    "partner": ("Look up a contact", "Cari kontak"),
    "account": ("Look up an account", "Cari akun"),
    "audit": ("Audit the books", "Audit pembukuan"),
}
WRITES = ("invoice", "bill", "journal", "post")
DECLINED = "declined"
_CAN_DO = (
    "I can work out PPN, look things up, create and post an invoice, bill or journal entry, and audit the books.",
    "Saya bisa menghitung PPN, mencari data, membuat dan memposting invoice, tagihan atau jurnal, dan mengaudit.",
)
REFUSALS = {
    "delete": (
        "I never delete anything. You can cancel a draft, or reverse a posted document, on its form.",
        "Saya tidak pernah menghapus apa pun. Anda bisa membatalkan atau membalik dokumen dari formulirnya.",
    ),
    "edit": (
        "I do not change, cancel or reverse a document that exists. You can do that on its form.",
        "Saya tidak mengubah, membatalkan atau membalik dokumen yang sudah ada. Anda bisa melakukannya di formulirnya.",
    ),
    "admin": (
        "I cannot approve anything, or change rules, rights, settings or the log.",
        "Saya tidak bisa menyetujui apa pun, atau mengubah aturan, hak akses, pengaturan maupun log.",
    ),
    "other": (f"I have no tool for that. {_CAN_DO[0]}", f"Saya tidak punya alat untuk itu. {_CAN_DO[1]}"),
    "off": (f"I only help with the books. {_CAN_DO[0]}", f"Saya hanya membantu pembukuan. {_CAN_DO[1]}"),
}


def read_intent(marks: Marks, request: Request) -> str:
    """A key of `INTENTS`. Anything else is refused."""
    judge, memory = marks.judge, marks.tagging.intent()
    odds = _in_context(memory, marks, request)
    intent: str | None = next(iter(odds))
    # Where nothing is written, a misreading costs no more than a question would.
    if intent in WRITES or odds[intent or ""] < LIKELY:
        intent = sure_of(judge, odds, prompts.intent(marks.text), prompts.INTENT_WORDS)
    if intent is None:
        likeliest = [key for key in odds if key in INTENTS][:3]
        options = {key: judge.say(*INTENTS[key]) for key in likeliest} | {DECLINED: judge.say("Neither", "Bukan itu")}
        intent = judge.choose("What would you like me to do?", "Apa yang perlu saya kerjakan?", options)
    if intent == DECLINED:
        raise Refusal(judge.say(*REFUSALS[max(REFUSALS, key=memory.__getitem__)]))
    return intent


def _in_context(memory: Odds, marks: Marks, request: Request) -> Odds:
    """Memory reads the words alone. What is open, and whether there is an amount, rules some intents out."""
    meant = dict.fromkeys(REFUSALS, DECLINED)
    is_open = bool(request.document_id or request.last_document_id)
    if not marks.has_amount():
        if is_open or marks.spans("ref", "partner"):
            meant |= {"ppn": "show", "calc": "show"}
        if is_open and not marks.spans("dr", "cr"):
            meant["journal"] = "show"
    elif not is_open and not marks.spans("ref", "partner"):
        meant["show"] = "ppn"
    odds = dict.fromkeys([*INTENTS, DECLINED], 0.0)
    for key, share in memory.items():
        for intent in (keys := ("invoice", "bill") if key == "either" else (meant.get(key, key),)):
            odds[intent] += share / len(keys)
    return normalised(odds)


def asks_to_post(marks: Marks) -> bool:
    judge, post, draft = marks.judge, marks.cue("post"), marks.cue("draft")
    odds = {"post": post * (1 - draft), "draft": 1 - post, "contradictory": post * draft}
    choice = sure_of(judge, odds, prompts.posting(marks.text), prompts.POSTING_WORDS)
    if choice not in prompts.POSTING_WORDS:
        options = {"draft": judge.say("Keep it a draft", "Simpan sebagai draft"), "post": judge.say("Post", "Posting")}
        choice = judge.choose("Should I post it too?", "Apakah langsung diposting?", options)
    return choice == "post"


def name_the_rest(marks: Marks, *, booking: bool) -> None:
    """A wish that no tool covers is never dropped in silence."""
    odds = marks.tagging.odds("x")
    wishes = [span.text for span in marks.tagging.runs("x", (odds > POSSIBLE).tolist()) if span.odds > 0.5]
    if not wishes:
        return
    words = "”, “".join(wishes)
    english, indonesian = f"I cannot do this part: “{words}”.", f"Bagian ini tidak bisa saya kerjakan: “{words}”."
    if booking:
        go_on(marks.judge, f"{english} Go on without it?", f"{indonesian} Lanjutkan tanpa itu?")
    marks.assume(english, indonesian)
