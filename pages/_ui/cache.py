"""The one place that caches.

Streamlit hashes only a sample of a large frame, so one changed cell could give a stale result. Here data is
never hashed: a table, dataset or result stands in a key by identity, and settings by value.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from itertools import count
from threading import Lock
from typing import Any, Generic, ParamSpec, TypeVar

import streamlit as st

P = ParamSpec("P")
T = TypeVar("T")

_MOST_RESULTS = 120


@st.cache_resource(scope="session", show_spinner=False)
def _results() -> OrderedDict[Hashable, tuple[Any, object]]:
    return OrderedDict()


def run(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Call `work`, or give what this session got from the same call."""
    results, key = _results(), (work, _key(args), _key(kwargs))
    if key not in results:
        # The arguments are kept alive with the result, so that their identities cannot be reused.
        results[key] = (work(*args, **kwargs), (args, kwargs))
        if len(results) > _MOST_RESULTS:
            results.popitem(last=False)
    results.move_to_end(key)
    result: T = results[key][0]
    return result


class Stream(Generic[T]):
    """A slow series of results. One that a click interrupts is taken up where it stopped."""

    def __init__(self, items: Iterator[T]) -> None:
        self._items, self._seen, self.finished = items, list[T](), False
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


def stream(work: Callable[P, Iterator[T]], /, *args: P.args, **kwargs: P.kwargs) -> Stream[T]:
    return run(Stream, run(work, *args, **kwargs))


def clear() -> None:
    _results().clear()


def _key(value: object) -> Hashable:
    if isinstance(value, str | int | float | None):
        return repr(value)
    if isinstance(value, tuple | list):
        return tuple(map(_key, value))
    if isinstance(value, Mapping):
        return ("mapping", _key(list(value.items())))
    if is_dataclass(value) and type(value).__eq__ is not object.__eq__:
        return (type(value).__qualname__, _key([getattr(value, field.name) for field in fields(value)]))
    return id(value)
