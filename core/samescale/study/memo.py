"""Remember an analyst's recent results, within a limit on memory."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, ParamSpec, TypeVar

import numpy as np
import pandas as pd

P = ParamSpec("P")
T = TypeVar("T")

_MOST_RESULTS = 300
# Together, results may hold this many bytes or, with a large table, this many times what the bulkiest one does.
_ALLOWANCE = 2**26
_TIMES_BULKIEST = 1.75
_LARGE_ARRAY = 2**16


@dataclass(frozen=True, eq=False)
class _Entry:
    """The inputs are kept alive, so that their identities cannot be reused. `sizes` is bytes by array."""

    result: Any
    inputs: object
    sizes: Mapping[int, int]


class Memo:
    """Data is never hashed: tables and results are known by identity, settings by value."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}  # the last used comes last

    def __call__(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self.once(lambda: work(*args, **kwargs), work, args, kwargs)

    def once(self, make: Callable[[], T], name: Hashable, *inputs: object) -> T:
        """`inputs` are all that the result depends on."""
        key = name, _key(inputs)
        if entry := self._entries.pop(key, None):
            self._entries[key] = entry
        else:
            made = make()
            self._entries[key] = entry = _Entry(made, inputs, self._sizes(made, inputs))
            self._trim()
        result: T = entry.result
        return result

    def clear(self) -> None:
        self._entries.clear()

    def _sizes(self, *values: object) -> dict[int, int]:
        """The bytes of each large array that these values hold, by its identity."""
        known = {id(entry.result): entry.sizes for entry in list(self._entries.values())}
        sizes: dict[int, int] = {}
        seen: set[int] = set()
        pending = list(values)
        while pending:
            if isinstance(value := pending.pop(), str | int | float | None) or id(value) in seen:
                continue
            seen.add(id(value))
            if isinstance(value, np.ndarray):
                sizes[id(value)] = value.nbytes
            elif isinstance(value, pd.DataFrame | pd.Series):
                sizes[id(value)] = 8 * value.size
            elif id(value) in known:
                sizes |= known[id(value)]
            elif isinstance(value, tuple | list | dict):
                pending.extend(value.values() if isinstance(value, dict) else value)
            elif not _known_by_value(value) and not callable(value):
                pending.extend(getattr(value, "__dict__", {}).values())
        return {array: size for array, size in sizes.items() if size >= _LARGE_ARRAY}

    def _trim(self) -> None:
        """Newest first. A result whose arrays a newer one also holds costs nothing to keep."""
        entries = list(self._entries.items())[::-1]
        room = max(_ALLOWANCE, _TIMES_BULKIEST * max(sum(entry.sizes.values()) for _, entry in entries))
        held: set[int] = set()
        for place, (key, entry) in enumerate(entries):
            cost = sum(size for array, size in entry.sizes.items() if array not in held)
            if cost > room or place >= _MOST_RESULTS:
                self._entries.pop(key, None)
            else:
                room -= cost
                held.update(entry.sizes)


def _known_by_value(value: object) -> bool:
    return is_dataclass(value) and type(value).__eq__ is not object.__eq__


def _key(value: Any) -> Hashable:
    """Plain values and settings by what they hold, and anything else by identity."""
    if isinstance(value, str | int | float | None):
        return repr(value)
    if isinstance(value, tuple | list):
        return tuple(map(_key, value))
    if isinstance(value, Mapping):
        return ("mapping", _key(list(value.items())))
    if _known_by_value(value):
        return (type(value).__qualname__, _key([getattr(value, field.name) for field in fields(value)]))
    return id(value)
