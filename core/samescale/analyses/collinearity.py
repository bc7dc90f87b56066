"""Find columns that are exact combinations of others."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from samescale.scaling.summary import Floats

# A column is dependent when the others leave less than this share of it unexplained, as in R's lm.
_TOLERANCE = 1e-7
_MOST_COLUMNS_FOR_TOTALS = 200
_ROWS_FOR_TOTALS = 5_000


@dataclass(frozen=True)
class Dependency:
    """column = constant + sum(multiple * other), by position, in the units of the centred matrix."""

    column: int
    others: tuple[int, ...]
    multiples: Floats


def unit_columns(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """Centre each column and give it length 1. Returns the result, the means and the lengths."""
    means = matrix.mean(axis=0)
    centred = matrix - means
    sizes = np.abs(centred).max(axis=0)
    sizes[sizes == 0] = 1
    centred /= sizes
    lengths = np.sqrt(np.einsum("ij,ij->j", centred, centred))
    lengths[lengths == 0] = 1
    centred /= lengths
    return centred, means, lengths * sizes


def triangle_of(matrix: Floats) -> Floats:
    """The R of a QR decomposition."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def dependencies(matrix: Floats) -> list[Dependency]:
    """Each varying column that earlier ones determine. The matrix has more rows than columns."""
    unit, _, lengths = unit_columns(matrix)
    triangle = triangle_of(unit)
    kept = [j for j in range(matrix.shape[1]) if unit[:, j].any()]
    found: list[Dependency] = []
    while True:
        reduced = triangle_of(triangle[:, kept])
        small = np.flatnonzero(np.abs(np.diag(reduced)) < _TOLERANCE)
        if not len(small):
            return found
        first = int(small[0])
        shares = np.linalg.solve(reduced[:first, :first], reduced[:first, first])
        used = np.flatnonzero(np.abs(shares) > 100 * _TOLERANCE)
        column, others = kept.pop(first), [kept[j] for j in used]
        found.append(Dependency(column, tuple(others), shares[used] * lengths[column] / lengths[others]))


def find_totals(columns: Mapping[str, Floats]) -> list[tuple[str, list[str]]]:
    """Each column that is the exact sum of two or more others, with those parts."""
    names = list(columns)
    if not 3 <= len(names) <= _MOST_COLUMNS_FOR_TOTALS:
        return []
    step = max(len(columns[names[0]]) // _ROWS_FOR_TOTALS, 1)
    matrix = np.column_stack([values[::step] for values in columns.values()])
    matrix = matrix[np.isfinite(matrix).all(axis=1)]
    if len(matrix) < len(names) + 5:
        return []
    totals, spoken_for = [], set[str]()
    for dependency in dependencies(matrix):
        members = [names[j] for j in (dependency.column, *dependency.others)]
        signs = np.sign([-1.0, *dependency.multiples])
        alone = [name for name, sign in zip(members, signs, strict=True) if (signs == sign).sum() == 1]
        if len(members) < 3 or len(alone) != 1 or spoken_for.intersection(members):
            continue
        parts = [name for name in names if name in members and name != alone[0]]
        total = columns[alone[0]]
        gaps = np.abs(total - np.sum([columns[name] for name in parts], axis=0))
        if np.nanmax(gaps) <= _TOLERANCE * np.nanmax(np.abs(total)):
            totals.append((alone[0], parts))
            spoken_for.update(parts)
    return totals
