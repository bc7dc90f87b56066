"""Find the columns that are the sum of others."""

import numpy as np
import pandas as pd

from samescale.numerics.collinearity import DEPENDENCE_TOLERANCE, dependencies
from samescale.numerics.qr import Factored
from samescale.preparing.columns import as_numbers
from samescale.scaling.summary import Summary

MOST_COLUMNS_FOR_TOTALS = 200
_ROWS_FOR_TOTALS = 5_000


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
    totals = []
    spoken_for: set[str] = set()
    for dependency in dependencies(Factored.of([Summary(values) for values in matrix.T])):
        members = [names[j] for j in (dependency.column, *dependency.others)]
        signs = np.sign([-1.0, *dependency.multiples])
        alone = [name for name, sign in zip(members, signs, strict=True) if (signs == sign).sum() == 1]
        if len(members) < 3 or len(alone) != 1 or spoken_for.intersection(members):
            continue
        parts = [name for name in names if name in members and name != alone[0]]
        total = as_numbers(frame[alone[0]])
        differences = np.abs(total - sum(as_numbers(frame[name]) for name in parts))
        if np.nanmax(differences) <= DEPENDENCE_TOLERANCE * np.nanmax(np.abs(total)):
            totals.append((alone[0], parts))
            spoken_for.update(parts)
    return totals
