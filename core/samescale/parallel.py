"""Share work on columns among the cores. NumPy and Arrow release the interpreter while they work."""

import os
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")

# Each thread holds a column's temporaries, and a container may report far more cores than it has.
_THREADS = min(os.cpu_count() or 1, 4)
_FEWEST_ROWS = 50_000


def in_parallel(work: Callable[..., T], *items: Iterable[Any]) -> list[T]:
    # Threads that each silence warnings would restore the filters out of order.
    with warnings.catch_warnings(), ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(work, *items))


def parallel_if_long(rows: int, work: Callable[..., T], *items: Iterable[Any]) -> list[T]:
    """In parallel if the columns have enough `rows` to be worth the threads."""
    return in_parallel(work, *items) if rows > _FEWEST_ROWS else list(map(work, *items))


def sums_of(parts: Iterable[tuple[Any, ...]]) -> list[Any]:
    """Add up the blocks' results, place by place."""
    return [sum(results) for results in zip(*parts, strict=True)]
