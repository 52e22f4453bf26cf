"""Bring a module from one commit to another, wholly or not at all.

The ref `delivery` is the journal. While it exists, each file that differs between it and `main` may be either one's.
"""

import os
from pathlib import Path

from teliti_agent.history.files import DRAFT, Files, changed, put, read_files
from teliti_agent.history.store import DELIVERY, MAIN, RUN, Store
from teliti_agent.rules import Refusal


def deliver(store: Store, module: Path, commit: str) -> None:
    old, new, now = store.files(store.tip(MAIN)), store.files(commit), read_files(module)
    names = changed(old, new)
    if edited := [name for name in names if now.get(name) != old.get(name) or _is_linked(module, name)]:
        raise Refusal(f"{', '.join(edited)} changed while Teliti worked, so nothing was written. Run it again.")
    store.point(DELIVERY, commit)
    try:
        _move(module, old, new)
    except BaseException:
        _move(module, new, old)
        store.point(DELIVERY, "")
        raise
    _close(store, commit)


def recover(store: Store, module: Path) -> str:
    """Complete a delivery that was cut short or, if the user has since edited its files, undo it. Says which."""
    if not (commit := store.tip(DELIVERY)):
        return ""
    old, new, now = store.files(store.tip(MAIN)), store.files(commit), read_files(module)
    names = changed(old, new)
    for name in names:
        if not _is_linked(module, name) and (draft := (module / name).with_name(DRAFT)).exists():
            draft.unlink()
    if all(now.get(name) in (old.get(name), new.get(name)) and not _is_linked(module, name) for name in names):
        _move(module, old, new)
        _close(store, commit)
        return "An interrupted run had passed, and its last files are now written."
    _move(module, new, old)
    store.point(DELIVERY, "")
    return "An interrupted run was taken back, since its files have been edited. The edited files were left alone."


def _move(module: Path, source: Files, target: Files) -> None:
    """Only a file that is still as in `source` is written, so no edit of the user's is lost."""
    now = read_files(module)
    for name in sorted(changed(source, target), key=target.__contains__):
        if now.get(name) == source.get(name) and not _is_linked(module, name):
            put(module, name, target.get(name))


def _close(store: Store, commit: str) -> None:
    store.point(MAIN, commit)
    store.point(RUN, "")
    store.point(DELIVERY, "")


def _is_linked(module: Path, name: str) -> bool:
    return os.path.realpath(module / name) != str(module / name)
