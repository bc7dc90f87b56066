"""Find columns that are exact combinations of others."""

from dataclasses import dataclass

import numpy as np

from samescale.arrays import Floats
from samescale.numerics.qr import Factored

# A column is dependent when the others leave less than this share of it unexplained, as in R's lm.
DEPENDENCE_TOLERANCE = 1e-7


@dataclass(frozen=True)
class Dependency:
    """column = constant + sum(multiple * other), by position, in the units of the centred matrix."""

    column: int
    others: tuple[int, ...]
    multiples: Floats


def dependencies(factored: Factored) -> list[Dependency]:
    """Each varying column that earlier ones determine. There are more rows than columns."""
    lengths = factored.lengths
    kept = [j for j, column in enumerate(factored.columns) if not column.constant]
    found: list[Dependency] = []
    while True:
        reduced = factored.only(kept).triangle
        small = np.flatnonzero(np.abs(np.diag(reduced)) < DEPENDENCE_TOLERANCE)
        if not len(small):
            return found
        first = int(small[0])
        shares = np.linalg.solve(reduced[:first, :first], reduced[:first, first])
        used = np.flatnonzero(np.abs(shares) > 100 * DEPENDENCE_TOLERANCE)
        column = kept.pop(first)
        others = [kept[j] for j in used]
        found.append(Dependency(column, tuple(others), shares[used] * lengths[column] / lengths[others]))


def inflation_factors(factored: Factored) -> Floats:
    """VIF = 1 / (1 - R²) of each term on the others."""
    inverse = np.linalg.inv(factored.triangle)
    return np.asarray((inverse**2).sum(axis=1))
