"""What a request asks for, and whether it asks to post."""

from teliti_agent.accounting import prompts
from teliti_agent.accounting.books import Request
from teliti_agent.accounting.doubts import LIKELY, SURE, go_on, sure_of
from teliti_agent.accounting.marks import POSSIBLE, Marks
from teliti_agent.accounting.situation import Situation
from teliti_agent.judge import normalised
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
    "revise": ("Change the last one", "Ubah yang tadi"),
    "again": ("Make another like it", "Buat satu lagi yang serupa"),
    "also": ("Add a line to the last one", "Tambah baris ke yang tadi"),
    "short": ("Go on from the last answer", "Lanjutkan dari jawaban tadi"),
    "query": ("Look it up in the books", "Cari di pembukuan"),
    "policy": ("Search the uploaded documents", "Cari di dokumen yang diunggah"),
    "digest": ("Sum up an uploaded document", "Ringkas dokumen yang diunggah"),
    "week": ("Plan my week", "Susun rencana minggu"),
    "remember": ("Remember it", "Ingat ini"),
    "memories": ("Show what you remember", "Tampilkan yang diingat"),
    "write": ("Explain, or draft a message", "Jelaskan, atau buat draft pesan"),
}
FOLLOW_UPS = ("revise", "again", "also", "short")
WRITES = ("invoice", "bill", "journal", "post", "revise", "again", "also", "remember")
DECLINED = "declined"
# A follow-up only ever changes a draft, and says what it took each reference for.
FOLLOWING = 0.8
_CAN_DO = (
    "I can work out PPN, create and post an invoice, bill or journal entry, audit the books, answer from them and"
    " from your documents, and plan your week.",
    "Saya bisa menghitung PPN, membuat dan memposting invoice, tagihan atau jurnal, mengaudit, menjawab dari"
    " pembukuan dan dokumen Anda, dan menyusun rencana minggu ini.",
)
REFUSALS = {
    "delete": (
        "I never delete anything. You can cancel a draft, or reverse a posted document, on its form.",
        "Saya tidak pernah menghapus apa pun. Anda bisa membatalkan atau membalik dokumen dari formulirnya.",
    ),
    "edit": (
        "I change only a draft that I made in this conversation, and cancel or reverse nothing. Use its form for that.",
        "Saya hanya mengubah draft yang saya buat di percakapan ini, dan tidak membatalkan atau membalik apa pun."
        " Lakukan itu di formulirnya.",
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
    weighed = Situation(marks, request).intents()
    declined = sum(weighed[key] for key in REFUSALS)
    odds = normalised({key: weighed[key] for key in INTENTS} | {DECLINED: declined})
    intent: str | None = next(iter(odds))
    # Where nothing is written, a misreading costs no more than a question would.
    if intent in (*FOLLOW_UPS, "remember"):  # The model is not shown the conversation, so it cannot help.
        intent = intent if odds[intent] >= (FOLLOWING if intent in WRITES else LIKELY) else None
    elif set(list(odds)[:2]) == prompts.DIRECTION_WORDS.keys():
        intent = sure_of(judge, odds, prompts.direction(marks.text), prompts.DIRECTION_WORDS)
    elif intent in WRITES or (odds[intent or ""] < LIKELY and odds["ppn"] + odds["calc"] < SURE):
        intent = sure_of(judge, odds, prompts.intent(marks.text), prompts.INTENT_WORDS)
    if intent is None:
        likeliest = [key for key in odds if key in INTENTS][:3]
        options = {key: judge.say(*INTENTS[key]) for key in likeliest} | {DECLINED: judge.say("Neither", "Bukan itu")}
        intent = judge.choose("What would you like me to do?", "Apa yang perlu saya kerjakan?", options)
    if intent == DECLINED:
        raise Refusal(judge.say(*REFUSALS[max(REFUSALS, key=memory.__getitem__)]))
    return intent


def asks_to_post(marks: Marks) -> bool:
    judge, post, draft = marks.judge, marks.cue("post"), marks.cue("draft")
    odds = {"post": post * (1 - draft), "draft": 1 - post, "contradictory": post * draft}
    choice = sure_of(judge, odds, prompts.posting(marks.cue_clauses("post", "draft")), prompts.POSTING_WORDS)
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
