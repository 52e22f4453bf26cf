"""The narrow questions about a request that the language model answers. Each offers `none`."""

from teliti_agent.llm.interface import Prompt

NONE = "none"
# The end of a long request is cut, so that every prompt fits the context even at one token a character.
LONGEST = 900

# The answers start with different tokens, so that one step of the model tells them apart.
INTENT_WORDS = {
    "ppn": "tax",
    "calc": "arithmetic",
    "invoice": "sale",
    "bill": "purchase",
    "journal": "entry",
    "show": "show",
    "post": "post",
    "partner": "contact",
    "account": "account",
    "audit": "review",
}
_INTENTS = (
    ("tagihkan sewa tenda 2jt ke CV Kenanga", "sale"),
    ("UD Mekar kirim nota semen 900rb, masukkan ya", "purchase"),
    ("how much tax is in 4.440.000?", "tax"),
    ("debit Kas kredit Modal 80 juta", "entry"),
    ("validasi draft yang ini", "post"),
    ("buang faktur kemarin", NONE),
    ("we owe Delta Freight 3 million for shipping, record it", "purchase"),
    ("berapa pajak di faktur ini", "show"),
    ("bill Orchid Hotel 6 million for laundry", "sale"),
    ("kode akun beban air apa", "account"),
    ("480rb dibagi 6", "arithmetic"),
    ("is this one confirmed yet?", "show"),
    ("ada pelanggan bernama Kenanga?", "contact"),
    ("periksa semua jurnal bulan Mei", "review"),
    ("cuaca hari ini gimana", NONE),
    ("harga 800rb pajaknya jadi berapa", "tax"),
)


def intent(text: str) -> Prompt:
    instruction = (
        "An accountant types a request in Indonesian or English. Say what it asks for: tax (work out VAT on an amount),"
        " arithmetic, sale (invoice a customer), purchase (record a vendor's bill), entry (a journal entry), show (an"
        " existing document), post (an existing document), contact, account (look one up), review (audit the books),"
        f" or {NONE}."
    )
    return Prompt(instruction, _INTENTS, text[:LONGEST], (*INTENT_WORDS.values(), NONE))


TREATMENT_WORDS = {"included": "inside", "excluded": "added", "none": "exempt"}
_TREATMENTS = (
    ("sewa tenda 2,22jt sudah berikut pajak", "inside"),
    ("semen 900rb, pajaknya belum masuk", "added"),
    ("laundry 6 million, they are not VAT registered", "exempt"),
    ("harga 800rb, jadi berapa kalau termasuk PPN?", "added"),
    ("they paid 4.440.000 gross, how much of it is tax?", "inside"),
    ("ongkos kirim 300rb tidak dipungut PPN", "exempt"),
    ("freight 3 million plus VAT", "added"),
    ("nota 555.000 all-in", "inside"),
    ("selamat pagi", NONE),
)


def treatment(text: str) -> Prompt:
    instruction = (
        "PPN is Indonesia's VAT. Say how it stands to the price in the request: already inside the price, still to be"
        f" added, exempt (none is charged), or {NONE}."
    )
    return Prompt(instruction, _TREATMENTS, text[:LONGEST], (*TREATMENT_WORDS.values(), NONE))


POSTING_WORDS = {"post": "post", "draft": "draft"}
_POSTINGS = (
    ("tagih CV Kenanga 2jt, sekalian divalidasi", "post"),
    ("catat nota UD Mekar 900rb", "draft"),
    ("bill Orchid Hotel 6 million, I will confirm it later", "draft"),
    ("record Delta Freight's bill and finalise it", "post"),
    ("faktur Kenanga 4jt, jangan di-post", "draft"),
    ("debit Kas kredit Modal 80 juta, posting sekarang", "post"),
    ("apa kabar", NONE),
)


def posting(text: str) -> Prompt:
    instruction = f"Say whether the request asks to post the document now, or leaves it a draft, or {NONE}."
    return Prompt(instruction, _POSTINGS, text[:LONGEST], (*POSTING_WORDS.values(), NONE))
