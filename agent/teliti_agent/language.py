"""Teliti answers in the language that it was asked in."""

import re
from typing import Literal

Language = Literal["en", "id"]

_INDONESIAN = """
    ada aja akun apa atas atau barang bayar beli belum berapa biaya bikin bikinin bisa blm brp buat buatin buatkan
    bukan cari catat daftar dan dari deh dengan dgn di dong dulu faktur ga gak hapus harga hari harus hitung ini isi
    isinya itu jadi jangan jasa jenis jgn jt jual jumlah jurnal juta kami kas ke kena kepada kita kode kolom kredit
    lalu langsung lihat masih mau mewah miliar milyar modul mohon nagih nama nih nomor nota oke pada pajak pakai
    pelanggan pilihan rb ribu saja sama saya sdh sebesar sekarang senilai sewa sudah tadi tagih tambah tambahin
    tambahkan tanggal tanpa termasuk tgl tidak tlg tolong udah unik untuk utk wajib ya yang yg
    bagaimana boleh bulan ganti gimana ingat kalau kalo kapan lagi minggu piutang rekap satu siapa tahun ubah utang
""".split()  # noqa: SIM905
_ENGLISH = """
    a account add an and are as at be before by can create credit dated delete each find for from has how i in is it
    its journal make me million module much must my need number of on or our please pls sent should show tax that the
    them they this to track us vat want was we what with you
    another change last month same week when which who year
""".split()  # noqa: SIM905
_AFFIXED = re.compile(r"\w{3,}(nya|kan)|(pe|ke)\w{3,}an|tagihan|di(post|input|catat)\w*")


def detect(text: str, before: Language = "en") -> Language:
    """Go by the small words, because Indonesian requests are full of English nouns. "Posting" is in either."""
    words = re.findall(r"[a-z]+", text.casefold())
    indonesian = sum(word in _INDONESIAN or bool(_AFFIXED.fullmatch(word)) for word in words)
    english = sum(word in _ENGLISH for word in words)
    return before if indonesian == english else "id" if indonesian > english else "en"


def language_of(locale: str | None) -> Language:
    return "id" if locale == "id_ID" else "en"


def say(language: Language, english: str, indonesian: str) -> str:
    return indonesian if language == "id" else english
