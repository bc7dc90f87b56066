"""Every copy of an upload on this server, so that all of them can be dropped: on request, and when their time is up."""

import gc
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from threading import Lock, Thread
from weakref import WeakSet

from pages._ui.session import internals
from samescale.keeping.budget import Ledger
from samescale.keeping.desk import Desk
from samescale.keeping.shelf import Shelf
from samescale.study.memory import release_memory

SHELF = Shelf()

_SECONDS_BETWEEN_SWEEPS = 5
# A browser fetches a download as soon as it is made.
_SECONDS_SERVED = 60
# As long as Streamlit lets a tab reconnect to its session.
_SECONDS_TO_RECONNECT = 120


@dataclass(eq=False)
class Session:
    """`key` leads to its work on the shelf. A session drops what it is `to_forget` itself, as its next run starts."""

    on_the_server: internals.OwnSession
    key: str
    desk: Desk
    to_forget: list[bytes] = field(default_factory=list)
    last_seen: float = field(default_factory=time.monotonic)

    def holds(self, data: bytes) -> bool:
        return any(upload.data is data for upload in self.desk.kept.uploads)


_lock = Lock()
_sessions = WeakSet[Session]()
# By file: when it was made, and the identities of the uploads that it may have come from.
_downloads: dict[str, tuple[float, set[int]]] = {}


def register(key: str, desk: Desk) -> Session:
    """It is known for as long as the caller holds it."""
    _start_sweeping()
    session = Session(internals.OwnSession(), key, desk)
    with _lock:
        _sessions.add(session)
    return session


def note_downloads(desk: Desk) -> None:
    made = time.monotonic(), {id(upload.data) for upload in desk.kept.uploads}
    with _lock:
        _downloads.update(dict.fromkeys(internals.files_served(), made))


def forget(uploads: Iterable[bytes], asking: Session) -> None:
    """On the shelf, at download addresses, and in every session that a reload or a duplicated tab has made."""
    with _lock:
        sessions = list(_sessions)
    for data in uploads:
        SHELF.forget(data)
        _stop_serving([file for file, (_, sources) in dict(_downloads).items() if id(data) in sources])
        for session in (session for session in sessions if session.holds(data)):
            session.to_forget.append(data)
            if session.on_the_server.has_ended():
                session.on_the_server.close_if_ended()
            elif session is not asking:
                session.on_the_server.rerun()


def _stop_serving(files: Iterable[str]) -> None:
    for file in files:
        with _lock:
            _downloads.pop(file, None)
        internals.stop_serving(file)


def sweep() -> None:
    """A session that has ended goes with its work on the shelf, or once its tab can no longer reconnect."""
    now = time.monotonic()
    _stop_serving([file for file, (made, _) in dict(_downloads).items() if now - made > _SECONDS_SERVED])
    let_go_of_ended_sessions(after=_SECONDS_TO_RECONNECT)


def let_go_of_ended_sessions(after: float = 0) -> None:
    """Their work stays on the shelf, so a tab that comes back only has its table read again."""
    if _close_ended_sessions(time.monotonic(), after):
        time.sleep(1)  # for the server to close them
        gc.collect()
        release_memory()


LEDGER = Ledger(make_room=let_go_of_ended_sessions)


def _close_ended_sessions(now: float, after: float) -> bool:
    with _lock:
        holding = [session for session in _sessions if session.desk.kept.uploads]
    closed = False
    for session in holding:
        if not session.on_the_server.has_ended():
            session.last_seen = now
        elif session.to_forget or now - session.last_seen >= after or not SHELF.get(session.key):
            session.on_the_server.close_if_ended()
            closed = True
            with _lock:
                _sessions.discard(session)
    return closed


@cache
def _start_sweeping() -> None:
    """By a thread of its own, since no further visitor may ever come."""

    def keep_sweeping() -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_SWEEPS)
            sweep()

    Thread(target=keep_sweeping, daemon=True, name="samescale sweeper").start()
