"""The shards that a process keeps at hand."""

import threading
from collections import OrderedDict
from collections.abc import Callable

from teliti_agent.library.index import Shard


class Shelf:
    """A shard is kept by its checksum, so none is ever stale. Who may search it is for the caller to know."""

    def __init__(self, most_bytes: int) -> None:
        self._room, self._lock = most_bytes, threading.Lock()
        self._shards: OrderedDict[str, tuple[Shard, int]] = OrderedDict()

    def get(self, checksum: str, load: Callable[[], bytes]) -> Shard:
        with self._lock:
            if checksum not in self._shards:
                raw = load()
                self._shards[checksum] = Shard.unpack(raw), len(raw)
                self._room -= len(raw)
            self._shards.move_to_end(checksum)
            shard = self._shards[checksum][0]
            while self._room < 0:
                self._room += self._shards.popitem(last=False)[1][1]
            return shard
