"""Show how far DuckDB has got."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

# In seconds. A log gets a line now and then; a terminal has one line rewritten.
_ON_A_TERMINAL = 0.25
_IN_A_LOG = 5.0


@contextmanager
def progress_shown(database: duckdb.DuckDBPyConnection, work: str) -> Iterator[None]:
    """On standard error. The work may take several passes over the rows, and each counts up by itself."""
    terminal = bool(sys.stderr) and sys.stderr.isatty()
    done = threading.Event()

    def show() -> None:
        further = False
        before = 0.0
        while not done.wait(_ON_A_TERMINAL if terminal else _IN_A_LOG):
            if (percent := database.query_progress()) >= 0 and sys.stderr:
                further = further or percent < before
                before = percent
                line = f"{work}: {percent:.0f}%" + (" of a further pass" if further else "")
                print(f"\r{line:<60}" if terminal else line, end="" if terminal else "\n", file=sys.stderr, flush=True)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
        if terminal:
            print(f"\r{'':<60}\r", end="", file=sys.stderr)
