"""Whether a row's numbers are made from those of other rows."""

import math
from collections import Counter
from typing import Literal

import numpy as np

from samescale.arrays import Floats, Mask, Positions

_PARTS_MEASURED = 50
_FEWEST_TO_DWARF = 6
_MOST_DWARFS = 3
_SOME_FIGURES = 1.5
_ENOUGH_FIGURES = 2.3


def agreement(measures: list[Floats], row: int, rows: Positions | slice, *, means: bool = False) -> float:
    """The share of the row's numbers that are the sum, or the mean, of `rows`. Zeros and constants prove nothing."""
    results = []
    for values in measures:
        parts = _finite(values[rows])
        value = values[row]
        if len(parts) and np.isfinite(value) and value and not (len(parts) > 1 and np.all(parts == value)):
            averaged = (
                means and len(parts) > 1 and abs(parts.mean() - value) <= min(last_place(value) / 2, 0.02 * abs(value))
            )
            results.append(averaged or _is_sum(value, parts.sum(), len(parts)))
    return float(np.mean(results)) if results else 0.0


def evidence_of_sum(measures: list[Floats], row: int, rows: Positions | slice) -> Literal["none", "some", "enough"]:
    """For a row that no label marks as a total, where the arithmetic alone has to rule out chance."""
    filled = [values for values in measures if np.isfinite(values[row]) and values[row]]
    sums = []
    for values in filled:
        parts = _finite(values[rows])
        # A column that doubles from row to row ends on nearly the sum of the rest.
        adds_up = _is_sum(values[row], parts.sum(), len(parts)) and np.count_nonzero(parts) > 2
        if adds_up and (values[row] != 2 * parts.max() or values[row] == parts.sum()):
            sums.append((values[row], parts))
    figures = sum(figures_in(value, parts) for value, parts in sums)
    if figures < _SOME_FIGURES or (len(sums) == 1 and (sums[0][1] < 0).any()):
        return "none"
    exact = len(sums) > 1 or np.isclose(sums[0][0], sums[0][1].sum(), rtol=1e-9, atol=0)
    return "enough" if exact and figures >= _ENOUGH_FIGURES and 5 * len(sums) >= 2 * len(filled) else "some"


def figures_in(value: float, parts: Floats) -> float:
    """How many figures a sum has, in the largest step that its parts move by. Each makes chance ten times rarer."""
    known = np.append(parts[:_PARTS_MEASURED], value)
    step = min(map(last_place, known))
    if not np.abs(known).max() / step < 2**53:
        return _ENOUGH_FIGURES
    step *= float(np.gcd.reduce(np.rint(known / step).astype(np.int64)))
    return math.log10(abs(value) / step) if value and step else 0.0


def exceeds_the_rest(measures: list[Floats], row: int, others: Mask) -> bool:
    """A total over rows that were since filtered out no longer adds up, but is still at least their sum."""
    beyond = [values[row] >= np.nansum(values[others]) > 0 for values in measures if np.isfinite(values[row])]
    return bool(beyond) and bool(np.mean(beyond) >= 0.5)


def _finite(values: Floats) -> Floats:
    return values if (finite := np.isfinite(values)).all() else values[finite]


def last_place(value: float) -> float:
    """The size of its last decimal place."""
    return float(10.0 ** -len(f"{value:.12g}".partition(".")[2]))


def _is_sum(value: float, total: float, count: int) -> bool:
    """Allowing for each part having been rounded."""
    slack = max(min(last_place(value) * count**0.5, 0.002 * abs(value)), 1e-9 * abs(value))
    return bool(abs(total - value) <= slack)


def dwarfing_rows(measures: list[Floats], others: Mask) -> list[int]:
    """A few rows that, in three columns of amounts or in all, are each nearly as large as the other rows together."""
    if others.sum() < _FEWEST_TO_DWARF:
        return []
    amounts = [own if others.all() else own[others] for own in measures[:_PARTS_MEASURED]]
    amounts = [own for own in amounts if not np.fmin.reduce(own) < 0]
    dwarfs: Counter[int] = Counter()
    for values in amounts:
        total = values.sum()
        total = np.nansum(values) if np.isnan(total) else total  # which copies them
        if not np.isfinite(total) or not len(large := np.flatnonzero(values > total / 8)):
            continue
        rest = total - np.sort(values[large])[-_MOST_DWARFS:].sum()
        dwarfs.update(large[(values[large] >= 0.9 * rest) & (values[large] > 5 * np.nanmedian(values))].tolist())
    enough = max(min(len(amounts), 3), 2)
    return [int(np.flatnonzero(others)[row]) for row in sorted(dwarfs) if dwarfs[row] >= enough]


def rows_that_sum_to(measures: list[Floats], row: int, rows: Positions) -> int:
    """How many of the first `rows` it is the sum of, or 0."""
    values = next((values for values in measures if np.isfinite(values[row]) and values[row]), None)
    if values is None or not len(rows):
        return 0
    running = values[rows]
    running[~np.isfinite(running)] = 0
    np.cumsum(running, out=running)
    running -= values[row]
    count = int(np.abs(running, out=running).argmin()) + 1
    return count if evidence_of_sum(measures, row, rows[:count]) == "enough" else 0
