"""How an analysis calls its costly steps, so that a caller can reuse them between settings."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from itertools import count
from threading import Lock
from typing import Any, Generic, ParamSpec, Protocol, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_MOST_RESULTS = 300


class Run(Protocol):
    def __call__(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T: ...


def directly(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    return work(*args, **kwargs)


class Memo:
    """Remembers recent calls. Data is never hashed: tables and results are known by identity, settings by value."""

    def __init__(self) -> None:
        self._results = OrderedDict[Hashable, tuple[Any, object]]()

    def __call__(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self.once(lambda: work(*args, **kwargs), work, args, kwargs)

    def once(self, make: Callable[[], T], name: Hashable, *inputs: object) -> T:
        """`inputs` are all that the result depends on."""
        results, key = self._results, (name, _key(inputs))
        # The inputs are kept alive with the result, so that their identities cannot be reused.
        results[key] = entry = results.pop(key, None) or (make(), inputs)
        if len(results) > _MOST_RESULTS:
            results.popitem(last=False)
        result: T = entry[0]
        return result

    def clear(self) -> None:
        self._results.clear()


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
