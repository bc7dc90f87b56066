"""Work that a browser tab can come back to. It is kept in memory only, for a limited time and within a total size."""

import time
from collections.abc import Callable
from dataclasses import replace
from threading import Lock, Timer

from samescale.keeping.budget import largest_file
from samescale.keeping.work import Kept
from samescale.notes import counted
from samescale.reading.limits import whole_number_setting

_DEFAULT_MINUTES = 240
_MOST_TABS = 1_000


def kept_minutes() -> int:
    return whole_number_setting("SAMESCALE_KEEP_MINUTES", _DEFAULT_MINUTES, "minutes", least=0)


def time_kept() -> str:
    minutes = kept_minutes()
    return counted(minutes // 60, "hour") if minutes and not minutes % 60 else counted(minutes, "minute")


def kept_megabytes() -> int:
    return whole_number_setting("SAMESCALE_KEEP_MB", 2 * largest_file(), "megabytes", least=0)


class Shelf:
    """All visitors share it. Only its key leads to an entry."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._entries: dict[str, tuple[Kept, float]] = {}  # each with when it expires, the soonest first
        self._lock = Lock()
        self._timer: Timer | None = None

    def put(self, key: str, kept: Kept) -> None:
        """If there is no room, the entries that were used longest ago go first."""
        room = kept_megabytes() * 2**20
        with self._lock:
            self._entries.pop(key, None)
            while kept.set_aside and _size([kept]) > room:
                kept = replace(kept, set_aside=kept.set_aside[:-1])
            if _size([kept]) <= room:
                self._entries[key] = kept, self._clock() + 60 * kept_minutes()
            while _size([entry for entry, _ in self._entries.values()]) > room:
                del self._entries[next(name for name, (own, _) in self._entries.items() if own.uploads)]
            if len(self._entries) > _MOST_TABS:  # work on a sample goes first, since its link still has most of it
                del self._entries[min(self._entries, key=lambda name: bool(self._entries[name][0].uploads))]
        self._expire()

    def get(self, key: str) -> Kept | None:
        self._expire()
        with self._lock:
            return self._entries[key][0] if key in self._entries else None

    def forget(self, data: bytes) -> None:
        """From every entry that holds this very upload, as each reload leaves one."""
        with self._lock:
            self._entries = {key: (kept.without(data), expiry) for key, (kept, expiry) in self._entries.items()}

    def __len__(self) -> int:
        return len(self._entries)

    def _expire(self) -> None:
        """A timer does it again, since no further visitor may ever come."""
        with self._lock:
            now = self._clock()
            self._entries = {key: entry for key, entry in self._entries.items() if entry[1] > now}
            if self._entries and self._timer is None:
                self._timer = Timer(next(iter(self._entries.values()))[1] - now, self._on_time)
                self._timer.daemon = True
                self._timer.start()

    def _on_time(self) -> None:
        self._timer = None
        self._expire()


def _size(entries: list[Kept]) -> int:
    """A file that several entries share counts once."""
    files = {id(upload.data): len(upload.data) for kept in entries for upload in kept.uploads}
    return sum(files.values())
