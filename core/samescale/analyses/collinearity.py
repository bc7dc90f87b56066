"""Find columns that are exact combinations of others."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from samescale.analyses.columns import as_numbers
from samescale.analyses.factored import Factored
from samescale.scaling.summary import Floats, Summary

# A column is dependent when the others leave less than this share of it unexplained, as in R's lm.
_TOLERANCE = 1e-7
MOST_COLUMNS_FOR_TOTALS = 200
_ROWS_FOR_TOTALS = 5_000


@dataclass(frozen=True)
class Dependency:
    """column = constant + sum(multiple * other), by position, in the units of the centred matrix."""

    column: int
    others: tuple[int, ...]
    multiples: Floats


def dependencies(factored: Factored) -> list[Dependency]:
    """Each varying column that earlier ones determine. There are more rows than columns."""
    lengths, kept = factored.lengths, [j for j, column in enumerate(factored.columns) if not column.constant]
    found: list[Dependency] = []
    while True:
        reduced = factored.only(kept).triangle
        small = np.flatnonzero(np.abs(np.diag(reduced)) < _TOLERANCE)
        if not len(small):
            return found
        first = int(small[0])
        shares = np.linalg.solve(reduced[:first, :first], reduced[:first, first])
        used = np.flatnonzero(np.abs(shares) > 100 * _TOLERANCE)
        column, others = kept.pop(first), [kept[j] for j in used]
        found.append(Dependency(column, tuple(others), shares[used] * lengths[column] / lengths[others]))


def find_sums(frame: pd.DataFrame) -> list[tuple[str, list[str]]]:
    """Each column that is the exact sum of two or more others, with those parts."""
    names = list(frame.columns)
    if len(names) < 3:
        return []
    glance = frame.iloc[:: max(len(frame) // _ROWS_FOR_TOTALS, 1)]
    matrix = np.column_stack([as_numbers(glance[name]) for name in names])
    matrix = matrix[np.isfinite(matrix).all(axis=1)]
    if len(matrix) < len(names) + 5:
        return []
    totals, spoken_for = [], set[str]()
    for dependency in dependencies(Factored.of([Summary(values) for values in matrix.T])):
        members = [names[j] for j in (dependency.column, *dependency.others)]
        signs = np.sign([-1.0, *dependency.multiples])
        alone = [name for name, sign in zip(members, signs, strict=True) if (signs == sign).sum() == 1]
        if len(members) < 3 or len(alone) != 1 or spoken_for.intersection(members):
            continue
        parts = [name for name in names if name in members and name != alone[0]]
        total = as_numbers(frame[alone[0]])
        gaps = np.abs(total - sum(as_numbers(frame[name]) for name in parts))
        if np.nanmax(gaps) <= _TOLERANCE * np.nanmax(np.abs(total)):
            totals.append((alone[0], parts))
            spoken_for.update(parts)
    return totals
