"""Remember an analyst's recent results, within a limit on memory."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from threading import Lock
from types import NoneType
from typing import Any, Literal, ParamSpec, TypeVar, cast

import numpy as np
import pandas as pd

from samescale.cached import cached_property

P = ParamSpec("P")
T = TypeVar("T")

_MOST_RESULTS = 300
# Beyond the bulkiest result, which holds the table, the others may take this many bytes or this share of its size.
_ALLOWANCE = 2**26
_SHARE_OF_BULKIEST = 0.35
_LARGE_ARRAY = 2**16
_SPELT = "_memo_key"


@dataclass(frozen=True, eq=False)
class _Entry:
    """The inputs are kept alive, so that their identities cannot be reused. `sizes` is bytes by array."""

    result: Any
    inputs: object
    sizes: Mapping[int, int]

    @cached_property
    def size(self) -> int:
        return sum(self.sizes.values())


class Memo:
    """Data is never hashed: tables and results are known by identity, settings by value."""

    def __init__(self, most_results: int = _MOST_RESULTS) -> None:
        self._most_results = most_results
        self._entries: dict[Hashable, _Entry] = {}  # the last used comes last
        self._lock = Lock()  # never held during the work itself

    def __call__(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self.once(lambda: work(*args, **kwargs), work, args, kwargs)

    def once(self, make: Callable[[], T], name: Hashable, *inputs: object) -> T:
        """`inputs` are all that the result depends on."""
        key = name, _key(inputs)
        with self._lock:
            if entry := self._entries.pop(key, None):
                self._entries[key] = entry
        if entry is None:
            made = make()
            with self._lock:
                # If another thread was quicker, all go on from its result.
                entry = self._entries.setdefault(key, _Entry(made, inputs, self._sizes(made, inputs)))
                if entry.sizes or len(self._entries) > self._most_results:
                    self._trim()
        result: T = entry.result
        return result

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()

    def _sizes(self, *values: object) -> dict[int, int]:
        """The bytes of each large array that these values hold, by its identity."""
        known = {id(entry.result): entry.sizes for entry in self._entries.values()}
        sizes: dict[int, int] = {}
        seen: set[int] = set()
        pending = list(values)
        while pending:
            if (holds := _holds(cast(Hashable, type(value := pending.pop())))) is None or id(value) in seen:
                continue
            seen.add(id(value))
            if holds == "numbers":
                sizes[id(value)] = _size(value)
            elif id(value) in known:
                sizes |= known[id(value)]
            else:
                pending.extend(_parts(value))
        return {array: size for array, size in sizes.items() if size >= _LARGE_ARRAY}

    def _trim(self) -> None:
        """Newest first. A result whose arrays a newer one also holds costs nothing to keep."""
        entries = list(self._entries.items())[::-1]
        bulkiest = max(entry.size for _, entry in entries)
        room = bulkiest + max(_ALLOWANCE, _SHARE_OF_BULKIEST * bulkiest)
        held: set[int] = set()
        for place, (key, entry) in enumerate(entries):
            cost = sum(size for array, size in entry.sizes.items() if array not in held)
            if cost > room or place >= self._most_results:
                self._entries.pop(key, None)
            else:
                room -= cost
                held.update(entry.sizes)


@cache
def _holds(kind: type) -> Literal["numbers", "parts"] | None:
    """None for a type that holds no large array. It is asked of every object in every result."""
    if issubclass(kind, np.ndarray | pd.DataFrame | pd.Series):
        return "numbers"
    plain = issubclass(kind, str | int | float | NoneType | Callable) or _known_by_value(kind)  # type: ignore[arg-type]
    return None if plain else "parts"


def _size(numbers: Any) -> int:
    return int(numbers.nbytes if isinstance(numbers, np.ndarray) else 8 * numbers.size)


def _parts(value: object) -> Iterable[object]:
    if isinstance(value, tuple | list):
        return value
    return (value if isinstance(value, dict) else getattr(value, "__dict__", {})).values()


@cache
def _known_by_value(kind: type) -> bool:
    return is_dataclass(kind) and kind.__eq__ is not object.__eq__


def _key(value: Any) -> str:
    """Plain values and settings by what they hold, and anything else by identity. Text keeps its hash."""
    if isinstance(value, str | int | float | None):
        return repr(value)
    if isinstance(value, tuple | list):
        return f"({','.join(map(_key, value))})"
    if isinstance(value, Mapping):
        return f"{{{','.join(f'{_key(name)}:{_key(item)}' for name, item in value.items())}}}"
    if not _known_by_value(cast(Hashable, type(value))):
        return f"@{id(value)}"
    # These are frozen, and a plan or a recipe for a wide table takes long to spell out.
    if _SPELT not in vars(value):
        vars(value)[_SPELT] = type(value).__qualname__ + _key([getattr(value, own.name) for own in fields(value)])
    return str(vars(value)[_SPELT])
