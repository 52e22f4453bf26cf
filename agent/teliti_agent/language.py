"""Teliti answers in the language that it was asked in."""

import re
from typing import Literal

Language = Literal["en", "id"]

_INDONESIAN = frozenset(
    "ada aja atau bikin bikinin bisa buat buatin buatkan catat daftar dan dari dengan di dong harga harus ini isi"  # noqa: SIM905
    " isinya itu jenis jumlah kami ke kode kolom modul nama nomor pada pilihan sama saya sudah tambah tambahin"
    " tambahkan tanggal tgl tidak tolong unik untuk wajib yang yg".split()
)
_ENGLISH = frozenset(
    "a add an and are be can create each for has i in is it make module must need number of on or our please"  # noqa: SIM905
    " should that the to track want we with".split()
)


def detect(text: str) -> Language:
    """Go by the small words, because Indonesian requests are full of English nouns."""
    words = re.findall(r"[a-z]+", text.casefold())
    return "id" if sum(w in _INDONESIAN for w in words) > sum(w in _ENGLISH for w in words) else "en"


def say(language: Language, english: str, indonesian: str) -> str:
    return indonesian if language == "id" else english
