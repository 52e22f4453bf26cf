"""What Teliti accepts as a document, and how far it reads one."""

import codecs
import unicodedata
from pathlib import PurePath
from typing import Literal

LARGEST_FILE = 20 * 2**20
MOST_PAGES, MOST_PASSAGES = 1000, 10_000
LONGEST_TEXT = 2_000_000
PAGE_BREAK = "\f"

Format = Literal["pdf", "docx", "text"]
Reason = Literal["empty", "unsupported", "too_large", "too_long", "encrypted", "damaged", "bomb", "scan", "no_text"]

_SUFFIXES: dict[str, Format] = {".pdf": "pdf", ".docx": "docx", ".txt": "text", ".md": "text", "": "text"}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


class Unreadable(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


def format_of(name: str, raw: bytes) -> Format:
    """By the first bytes where they tell, since a file's name may be wrong."""
    named = _SUFFIXES.get(PurePath(name).suffix.lower())
    if not raw:
        raise Unreadable("empty")
    if len(raw) > LARGEST_FILE:
        raise Unreadable("too_large")
    if raw.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if raw.startswith(b"PK") and b"word/document" in raw:
        return "docx"
    if raw.startswith(_OLD_OFFICE):
        # Word wraps a DOCX that has a password in its older container.
        raise Unreadable("encrypted" if "EncryptedPackage".encode("utf-16-le") in raw else "unsupported")
    if not named or raw.startswith(rb"{\rtf"):
        raise Unreadable("unsupported")
    return named


def read_text(raw: bytes) -> str:
    """In the three encodings that Notepad saves. A detector took UTF-8 with few accents for the third."""
    try:
        text = raw.decode("utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError:
        text = raw.decode("cp1252", "replace")
    if sum(text.count(chr(control)) for control in range(9)) > len(text) / 100 + 1:
        raise Unreadable("unsupported")
    return text


def tidied(text: str) -> str:
    """Without ligatures, hard spaces, invisible marks and Windows line ends. A text past the limits is refused."""
    if len(text) > LONGEST_TEXT or text.count(PAGE_BREAK) > MOST_PAGES:
        raise Unreadable("too_long")
    lines = unicodedata.normalize("NFC", text).replace("\r\n", "\n")
    return lines.translate({ord(letter): _plain(letter) for letter in set(lines)})


def _plain(letter: str) -> str:
    category = unicodedata.category(letter)
    if letter in "\t\f":
        return letter
    if letter in "\n\r\v\x85" or category in ("Zl", "Zp"):
        return "\n"
    # Word's bullets are private letters of a symbol font.
    if category in ("Cc", "Cf", "Cs", "Co"):
        return "•" if category == "Co" else ""
    # Only these: NFKC would also make 102 of 10².
    widened = (
        unicodedata.decomposition(letter).startswith(("<wide>", "<noBreak>"))
        or category == "Zs"
        or "ﬀ" <= letter <= "ﬆ"
    )
    return unicodedata.normalize("NFKC", letter) if widened else letter
