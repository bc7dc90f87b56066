"""Measure memory, and print rows of a Markdown table."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

import psutil


def resident(pid: int) -> float:
    """In MB."""
    return float(psutil.Process(pid).memory_info().rss / 1e6)


@contextmanager
def watching(pid: int) -> Iterator[list[float]]:
    """The process's resident memory every 5 ms."""
    readings = [resident(pid)]
    stop = Event()

    def watch() -> None:
        while not stop.wait(0.005):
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
