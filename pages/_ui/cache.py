"""The one place that caches.

Streamlit hashes only a sample of a large frame, so one changed cell could give a stale result. Here data is
never hashed: a table, dataset or result stands in a key by identity, and settings by value.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, ParamSpec, TypeVar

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
