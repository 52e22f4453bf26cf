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


DIRECTION_WORDS = {"invoice": "we sell", "bill": "we buy"}
_DIRECTIONS = (
    ("tagihkan sewa tenda 2jt ke CV Kenanga", "we sell"),
    ("UD Mekar kirim nota semen 900rb, masukkan ya", "we buy"),
    ("we owe Delta Freight 3 million for shipping", "we buy"),
    ("bill Orchid Hotel 6 million for laundry", "we sell"),
    ("kita beli kertas dari Toko Lima 400rb", "we buy"),
    ("PT Rajawali pesan 20 kursi dari kita, bikin fakturnya", "we sell"),
    ("selamat pagi", NONE),
    ("Pine Labs is waiting for our invoice for the audit", "we sell"),
    ("kita ditagih CV Embun 1,5jt buat servis AC", "we buy"),
    ("their invoice came today: Nova Print, brochures, 2m", "we buy"),
    ("jual 5 drum oli ke Bengkel Jaya", "we sell"),
    ("tagihan dari PT Surya sudah datang, listrik 3jt", "we buy"),
    ("Bu Rina minta dikirimi tagihan katering kita", "we sell"),
)


def direction(text: str) -> Prompt:
    """Among all intents, the compact model tells a sale from a purchase no better than chance."""
    instruction = (
        "Our bookkeeper writes in Indonesian or English. Jual, tagih and tagihkan mean that we sell; beli, ditagih and"
        " utang that we buy; dari is from, and ke is to. Say whether in this request we sell or we buy."
    )
    return Prompt(instruction, _DIRECTIONS, text[:LONGEST], (*DIRECTION_WORDS.values(), NONE))


TREATMENT_WORDS = {"included": "inside", "excluded": "added", "none": "exempt"}
_TREATMENTS = (
    ("sudah berikut pajak", "inside"),
    ("pajaknya belum masuk", "added"),
    ("they are not VAT registered", "exempt"),
    ("gross, tax and all", "inside"),
    ("tidak dipungut PPN", "exempt"),
    ("plus VAT", "added"),
    ("selamat pagi", NONE),
    ("all-in", "inside"),
    ("di luar PPN", "added"),
    ("tanpa pajak", "exempt"),
    ("sdh termasuk ppn", "inside"),
    ("before tax", "added"),
    ("zero VAT on this one", "exempt"),
    ("ppn udah di dalam", "inside"),
    ("tambah ppn seperti biasa", "added"),
    ("bebas PPN", "exempt"),
    ("the tax is already in that figure", "inside"),
    ("tax goes on top", "added"),
    ("gak usah pakai ppn", "exempt"),
    ("harga setelah pajak", "inside"),
    ("belum termasuk PPN", "added"),
    ("no tax applies", "exempt"),
    ("VAT included", "inside"),
    ("kena ppn ya", "added"),
)


def treatment(words: str) -> Prompt:
    """Just the words that memory points at. In a whole request, a small model loses them."""
    instruction = (
        "PPN is Indonesia's VAT. These words are about a price. Say whether PPN is already inside the price, still to"
        " be added, or the sale is exempt."
    )
    return Prompt(instruction, _TREATMENTS, words[:LONGEST], (*TREATMENT_WORDS.values(), NONE))


POSTING_WORDS = {"post": "post", "draft": "draft"}
_POSTINGS = (
    ("sekalian divalidasi", "post"),
    ("jangan di-post dulu", "draft"),
    ("I will confirm it later", "draft"),
    ("and finalise it", "post"),
    ("apa kabar", NONE),
    ("langsung posting", "post"),
    ("simpan sebagai draf", "draft"),
    ("get it posted today", "post"),
    ("hold it for review", "draft"),
    ("sahkan saja", "post"),
    ("biar dicek dulu sebelum diposting", "draft"),
    ("don't leave it in draft", "post"),
    ("no posting yet", "draft"),
    ("tahan dulu", "draft"),
    ("konfirmasi sekarang", "post"),
    ("belum usah divalidasi", "draft"),
    ("confirm it right away", "post"),
    ("nanti saya posting sendiri", "draft"),
    ("jangan cuma draft", "post"),
    ("she wants to see it before it is posted", "draft"),
    ("then validate", "post"),
)


def posting(clause: str) -> Prompt:
    """The whole clause that memory points at, since a "not" or "before" may stand outside its mark."""
    instruction = (
        "These words are from a request to book a document. Say whether they ask to post it now, or to leave it a"
        " draft."
    )
    return Prompt(instruction, _POSTINGS, clause[:LONGEST], (*POSTING_WORDS.values(), NONE))
