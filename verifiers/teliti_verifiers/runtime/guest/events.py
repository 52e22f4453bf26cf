"""What the guest tells Teliti: one JSON object per line, written at once so that a sudden end loses none."""

import json
import os
import re
import sys
import threading
import traceback
from collections.abc import Iterator
from typing import Any

Place = tuple[str, int]

_channel = 2
_owner = os.getpid()


def open_channel(descriptor: int) -> None:
    global _channel
    _channel = descriptor
    os.set_inheritable(descriptor, False)


def emit(event: str, **details: Any) -> None:
    if os.getpid() == _owner:  # A forked copy does not speak for the run.
        os.write(_channel, json.dumps({"event": event, **details}).encode() + b"\n")


def give_up() -> None:
    """Say where the main thread is stuck, and end."""
    frame = sys._current_frames()[threading.main_thread().ident or 0]
    emit("overdue", places=[(entry.f_code.co_filename, line) for entry, line in traceback.walk_stack(frame)])
    os._exit(1)


def describe(error: BaseException) -> dict[str, Any]:
    """The error's kind and text, and the places that it names, the most precise first."""
    chain = list(_causes(error))
    places = [place for link in reversed(chain) for place in _places(link)]
    # These only say where. What went wrong is the error that they wrap.
    cause = next(link for link in chain if not _is_wrapper(link) or link is chain[-1])
    kinds = [kind.__name__ for link in chain for kind in type(link).__mro__]
    element = next((str(link.qweb.element) for link in chain if hasattr(link, "qweb")), "")
    walks = (reversed(list(traceback.walk_tb(link.__traceback__))) for link in reversed(chain))
    frames = [(frame.f_code.co_filename, line) for walk in walks for frame, line in walk]
    text = str(cause)[:4000]
    return {
        "kind": type(cause).__name__,
        "kinds": kinds,
        "text": text,
        "places": places[:200],
        "frames": frames[:200],
        "element": element[:4000],
    }


def _is_wrapper(error: BaseException) -> bool:
    evaluating = isinstance(error, ValueError) and " while evaluating\n" in str(error)
    return evaluating or type(error).__name__ in ("ParseError", "QWebError")


def _causes(error: BaseException) -> Iterator[BaseException]:
    link: BaseException | None = error
    for _ in range(10):
        if link is None:
            return
        yield link
        link = link.__cause__ or (link.__context__ if _is_wrapper(link) else None)


def _places(error: BaseException) -> Iterator[Place]:
    if isinstance(error, SyntaxError) and error.filename:  # lxml's errors are of this kind too.
        yield error.filename, error.lineno or 1
    if record := re.match(r"while parsing (.+?):(\d+)(?:,|\n)", str(error)):
        yield record[1], int(record[2])
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        yield frame.f_code.co_filename, line
        if frame.f_globals.get("__name__", "").startswith("odoo."):
            yield from _at_work_on(frame.f_code.co_name, frame.f_locals)


def _at_work_on(function: str, names: dict[str, Any]) -> Iterator[Place]:
    """Odoo checks declarations long after their code has run, so only its variables say which one it was at."""
    from .declarations import locate

    try:
        yield from locate(function, names)
    except Exception:  # The objects are half built, and a missing line is better than a missing error.
        return
