"""How an analysis calls its costly steps, so that a caller can reuse them between settings."""

from collections.abc import Callable, Iterator
from itertools import count
from threading import Lock
from typing import Generic, ParamSpec, Protocol, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Run(Protocol):
    def __call__(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T: ...


def directly(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    return work(*args, **kwargs)


class Stream(Generic[T]):
    """A slow series of results. One that a click interrupts is taken up where it stopped."""

    def __init__(self, items: Iterator[T]) -> None:
        self._items = items
        self._seen = list[T]()
        self.finished = False
        self._failure: Exception | None = None
        self._lock = Lock()  # the run that was interrupted may still be inside a step

    def __iter__(self) -> Iterator[T]:
        for place in count():
            with self._lock:
                if self._failure:
                    raise self._failure
                if place == len(self._seen) and not self._advance():
                    return
            yield self._seen[place]

    def _advance(self) -> bool:
        try:
            self._seen.append(next(self._items))
        except StopIteration:
            self.finished = True
        except Exception as error:
            self._failure = error
            raise
        return not self.finished
