"""The memory that all visitors' tables may take together. Past it a new upload is refused, so that none is lost."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from weakref import WeakKeyDictionary

from samescale.notes import InputError
from samescale.reading.limits import whole_number_setting
from samescale.study.source import Source

SETTING = "SAMESCALE_MEMORY_MB"
# From docs/performance.md: the server with every library loaded, and a table with the results of every page.
_SERVER = 450 * 2**20
_TIMES_FILE = 5
_BYTES_A_CELL = 32
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_WHERE_UNKNOWN = 8 * 2**30


def budget() -> int:
    """In bytes. By default, all that the container or the machine has."""
    limits = []
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    if hasattr(os, "sysconf"):
        limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    return whole_number_setting(SETTING, min(limits, default=_WHERE_UNKNOWN) // 2**20, "megabytes") * 2**20


class Ledger:
    """A table counts for as long as anything holds it, so a session that ends gives its room back."""

    def __init__(self) -> None:
        self._tables: WeakKeyDictionary[Source, int] = WeakKeyDictionary()
        self._arriving = 0
        self._lock = Lock()

    def count(self, source: Source, set_aside: int = 0) -> None:
        """By its cells too, since a packed file is no guide to them. `set_aside` is the bytes of earlier files."""
        size = max(_TIMES_FILE * len(source.original.data), _BYTES_A_CELL * source.table.frame.size)
        with self._lock:
            self._tables[source] = size + set_aside

    @contextmanager
    def room_for(self, data: bytes, replacing: Source | None = None) -> Iterator[None]:
        """While a file is read. Alone on the server, any file within the size limit is let in."""
        need = _TIMES_FILE * len(data)
        with self._lock:
            if not self._fits(need, replacing):
                gc.collect()  # a session that has ended may be waiting for it
                if not self._fits(need, replacing):
                    message = "The server is busy with other tables, and has no room for this one just now."
                    remedy = f"Try again in a few minutes, or with a smaller file. On your own server, raise {SETTING}."
                    raise InputError.of("server-full", message, remedy)
            self._arriving += need
        try:
            yield
        finally:
            with self._lock:
                self._arriving -= need

    def _fits(self, need: int, replacing: Source | None) -> bool:
        others = self._arriving + sum(size for source, size in self._tables.items() if source is not replacing)
        return not others or _SERVER + others + need <= budget()


LEDGER = Ledger()
