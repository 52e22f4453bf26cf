"""A PDF's text, read in a child process: a small file can unpack to gigabytes, or keep its reader busy for ever."""

import io
import json
import os
import resource
import subprocess
import sys
import time
from importlib import import_module
from typing import Any

from teliti_agent.library.files import LONGEST_TEXT, MOST_PAGES, PAGE_BREAK, Unreadable
from teliti_agent.library.pdf_page import page_text

SLICE_SECONDS, LONGEST_SECONDS = 5, 45
MOST_MEMORY = 2**30


def read_pdf(raw: bytes, library: str, first: int = 0) -> tuple[list[str], int]:
    """The pages from index `first` that one slice of time allows, and how many the file has.

    `library` is PyPDF2 or pypdf, whichever Odoo has.
    """
    command = [sys.executable, "-m", __name__, library, str(first)]
    variables = {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONSAFEPATH": "1"}
    try:
        child = subprocess.run(command, input=raw, env=variables, capture_output=True, timeout=LONGEST_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise Unreadable("bomb") from error
    if child.returncode:
        raise RuntimeError(f"The PDF reader ended with {child.returncode}: {child.stderr[-2000:]!r}")
    reply = json.loads(child.stdout)
    if "reason" in reply:
        raise Unreadable(reply["reason"])
    return reply["pages"], reply["count"]


def _slice(library: Any, raw: bytes, first: int) -> dict[str, Any]:
    until = time.monotonic() + SLICE_SECONDS
    reader = library.PdfReader(io.BytesIO(raw), strict=False)
    # A file that only forbids printing or copying opens with the empty password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise Unreadable("encrypted")
    count, pages = len(reader.pages), list[str]()
    while first + len(pages) < count <= MOST_PAGES and (not pages or time.monotonic() < until):
        pages.append(page_text(reader.pages[first + len(pages)], library.generic).replace(PAGE_BREAK, "\n"))
    if count > MOST_PAGES or sum(map(len, pages)) > LONGEST_TEXT:
        raise Unreadable("too_long")
    return {"pages": pages, "count": count}


def _main(name: str, first: str) -> dict[str, Any]:
    library, raw = import_module(name), sys.stdin.buffer.read()
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, resource.getrlimit(resource.RLIMIT_AS)[1]))
    try:
        return _slice(library, raw, int(first))
    except Unreadable as error:
        return {"reason": error.reason}
    except MemoryError:
        return {"reason": "bomb"}
    except Exception:
        # The readers raise errors of every kind on a broken file, and on a cipher that they lack.
        return {"reason": "encrypted" if b"/Encrypt" in raw else "damaged"}


if __name__ == "__main__":
    json.dump(_main(*sys.argv[1:]), sys.stdout)
