"""Whether a row's numbers are made from those of other rows."""

import math
from itertools import product
from typing import Literal

import numpy as np

from samescale.arrays import Floats, Mask, Positions

_MOST_ROWS_TILED = 5_000
_PARTS_MEASURED = 50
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
                means and len(parts) > 1 and abs(parts.mean() - value) <= min(_step(value) / 2, 0.02 * abs(value))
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
    step = min(map(_step, known))
    if not np.abs(known).max() / step < 2**53:
        return _ENOUGH_FIGURES
    step *= float(np.gcd.reduce(np.rint(known / step).astype(np.int64)))
    return math.log10(abs(value) / step) if value and step else 0.0


def tiling_subtotals(measures: list[Floats], rows: Positions, *, halved: bool) -> list[int]:
    """Rows that each sum the run before them, or after them, so that the runs cover the table.

    If the rows are known to add up to twice their total, they are `halved`, and less proof is needed.
    """
    if not 4 <= len(rows) <= _MOST_ROWS_TILED:
        return []
    matrix = np.nan_to_num(np.column_stack([values[rows] for values in measures[:12]]), posinf=0, neginf=0)
    for order, least in product((slice(None), slice(None, None, -1)), (2, 1)):
        runs = _runs(matrix[order], least)
        several = sum(end - start > 1 for start, end in runs)
        subtotals = [matrix[order][end] for start, end in runs if end - start > 1]
        figures = sum(figures_in(row[j], matrix[:, j]) for row in subtotals[:5] for j in range(min(len(row), 3)))
        if len(runs) > 1 and 2 * several >= len(runs) and figures >= _ENOUGH_FIGURES * (1 if halved else 2):
            return sorted(int(rows[order][end]) for _, end in runs)
    return []


def _runs(matrix: Floats, least: int) -> list[tuple[int, int]]:
    """Each run's first row and its subtotal's, or nothing if the last row closes none."""
    before = np.vstack([np.zeros(matrix.shape[1]), np.cumsum(matrix, axis=0)])
    runs = []
    start = 0
    while start < len(matrix):
        later = matrix[start + least :]
        sums = before[start + least : -1] - before[start]
        agree = np.isclose(later, sums, rtol=1e-6, atol=0) & (later != 0)
        closes = np.flatnonzero((3 * agree.sum(axis=1) >= 2 * (later != 0).sum(axis=1)) & agree.any(axis=1))
        if not len(closes):
            return []
        runs.append((start, start + least + int(closes[0])))
        start = runs[-1][1] + 1
    return runs


def rows_that_sum_to(measures: list[Floats], row: int, rows: Positions) -> int:
    """How many of the first `rows` it is the sum of, or 0."""
    values = next((values for values in measures if np.isfinite(values[row]) and values[row]), None)
    if values is None:
        return 0
    running = np.cumsum(np.nan_to_num(values[rows], posinf=0, neginf=0))
    count = int(np.abs(running - values[row]).argmin()) + 1
    return count if evidence_of_sum(measures, row, rows[:count]) == "enough" else 0


def exceeds_the_rest(measures: list[Floats], row: int, others: Mask) -> bool:
    """A total over rows that were since filtered out no longer adds up, but is still at least their sum."""
    beyond = [values[row] >= np.nansum(values[others]) > 0 for values in measures if np.isfinite(values[row])]
    return bool(beyond) and bool(np.mean(beyond) >= 0.5)


def _finite(values: Floats) -> Floats:
    return values if (finite := np.isfinite(values)).all() else values[finite]


def _step(value: float) -> float:
    """The size of its last decimal place."""
    return float(10.0 ** -len(f"{value:.12g}".partition(".")[2]))


def _is_sum(value: float, total: float, count: int) -> bool:
    """Allowing for each part having been rounded."""
    slack = max(min(_step(value) * count**0.5, 0.002 * abs(value)), 1e-9 * abs(value))
    return bool(abs(total - value) <= slack)
