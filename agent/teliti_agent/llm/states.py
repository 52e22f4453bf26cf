"""The model's state at the end of a prompt's fixed text, which is read once and then kept on disk."""

import ctypes
import hashlib
import shutil
import zlib
from contextlib import suppress
from functools import lru_cache, partial
from itertools import accumulate
from pathlib import Path
from types import ModuleType
from typing import Any

from teliti_verifiers.environment.cache import MARKER, cache_dir, mark_used, provide, provided, prune
from teliti_verifiers.errors import CannotJudge

# By size and not by number: a state takes 0.2 MB a token with the compact model, so anything up to 0.4 GB.
KEPT_BYTES = 2 * 10**9


class States:
    """A state that cannot be saved or loaded costs only time."""

    def __init__(self, engine: ModuleType, llama: Any, file: Path) -> None:
        self._engine, self._llama = engine, llama
        stat = file.stat()
        self._model = (engine.__version__, file.name, stat.st_size, stat.st_mtime_ns)
        # A recurrent layer cannot take back the last question, as a cache of keys and values can.
        self._rewinds = not (engine.llama_model_is_recurrent(llama.model) or engine.llama_model_is_hybrid(llama.model))

    def restore(self, head: list[int]) -> None:
        """Bring the model to where it has read `head`."""
        llama = self._llama
        if not head or (self._rewinds and llama.input_ids[: llama.n_tokens][: len(head)].tolist() == head):
            return
        name = "prompt-" + hashlib.sha256(repr((*self._model, head)).encode()).hexdigest()[:16]
        llama.reset()
        if folder := provided(name):
            mark_used(folder)
            if _is_whole(folder) and self._load(folder, head):
                return
            shutil.rmtree(folder, ignore_errors=True)
        llama.eval(head)
        with suppress(CannotJudge, OSError):
            provide(name, lambda folder: self._save(folder, head))
            _prune()

    def _load(self, folder: Path, head: list[int]) -> bool:
        llama, tokens, count = self._llama, (ctypes.c_int32 * len(head))(), ctypes.c_size_t()
        file = bytes(folder / "state")
        if not self._engine.llama_state_seq_load_file(llama.ctx, file, 0, tokens, len(head), ctypes.byref(count)):
            llama.reset()
            return False
        llama.input_ids[: len(head)], llama.n_tokens = head, len(head)
        return True

    def _save(self, folder: Path, head: list[int]) -> None:
        file, tokens = folder / "state", (ctypes.c_int32 * len(head))(*head)
        size = self._engine.llama_state_seq_save_file(self._llama.ctx, bytes(file), 0, tokens, len(head))
        if not size or size != file.stat().st_size:
            raise OSError(f"{file} was not written whole")
        (folder / "checksum").write_bytes(_checksum(file, size, file.stat().st_mtime_ns))


def _is_whole(folder: Path) -> bool:
    """llama.cpp aborts the process on a state that is cut short, and believes one whose numbers are wrong."""
    try:
        stat = (file := folder / "state").stat()
        return (folder / "checksum").read_bytes() == _checksum(file, stat.st_size, stat.st_mtime_ns)
    except OSError:
        return False


@lru_cache(256)
def _checksum(file: Path, size: int, modified: int) -> bytes:
    """`modified` is there so that a file is read for this only once while it stays the same."""
    crc = 0
    with file.open("rb") as content:
        for block in iter(partial(content.read, 2**18), b""):
            crc = zlib.crc32(block, crc)
    return f"{size} {crc}".encode()


def _prune() -> None:
    states = []
    for marker in cache_dir().glob(f"prompt-*/{MARKER}"):
        with suppress(OSError):
            states.append((marker.stat().st_mtime, marker.with_name("state").stat().st_size))
    totals = accumulate(size for _, size in sorted(states, reverse=True))
    prune("prompt-*", keep=sum(total <= KEPT_BYTES for total in totals))
