"""Measure memory, and print rows of a Markdown table."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

import psutil


def resident(pid: int) -> float:
    """In MB, with any process that it has started."""
    process, total = psutil.Process(pid), 0
    for own in (process, *process.children()):
        # Until a new process has loaded its own program, it reports its parent's memory.
        with suppress(psutil.Error):
            total += own.memory_info().rss if own is process or own.cmdline() != process.cmdline() else 0
    return total / 1e6


@contextmanager
def watching(pid: int) -> Iterator[list[float]]:
    """The process's resident memory every 20 ms."""
    readings = [resident(pid)]
    stop = Event()

    def watch() -> None:
        while not stop.wait(0.02):
            readings.append(resident(pid))

    (thread := Thread(target=watch)).start()
    try:
        yield readings
    finally:
        stop.set()
        thread.join()


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    row(*names)
    print("|---" * len(names) + "|")


def judged(text: str, met: bool) -> str:
    return text if met else f"{text} (missed)"
