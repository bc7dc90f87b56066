"""`Scaler` against scikit-learn's, and a recipe's inverse against the plain pandas line."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from timeit import timeit

import numpy as np
from sklearn.preprocessing import StandardScaler

import samescale as ss
from benchmarks import tables
from benchmarks.measure import header, judged, row

ROUNDS = 7


def _compare(work: str, ours: Callable[[], object], theirs: Callable[[], object], most: float) -> None:
    own, other = map(
        median, zip(*((timeit(ours, number=1), timeit(theirs, number=1)) for _ in range(ROUNDS)), strict=True)
    )
    row(
        work,
        f"{1000 * own:.1f} ms",
        f"{1000 * other:.1f} ms",
        judged(f"{own / other:.2f} ×", own <= most * other),
        f"{most} ×",
    )


def against_scikit_learn(folder: Path) -> None:
    header("Work", "Ours", "Baseline", "Against it", "Target")
    long, wide = tables.numbers(1_000_000), tables.numbers(300, 1_000)
    ours, theirs = ss.Scaler(ddof=0), StandardScaler()
    _compare("1,000,000 × 20: fit", partial(ours.fit, long), partial(theirs.fit, long), 0.5)
    np.testing.assert_allclose(ours.transform(long), scaled := theirs.transform(long), atol=1e-9)
    _compare("Transform", partial(ours.transform, long), partial(theirs.transform, long), 1)
    _compare("Inverse", partial(ours.inverse_transform, scaled), partial(theirs.inverse_transform, scaled), 1)
    _compare("300 × 1,000: fit", partial(ours.fit, wide), partial(theirs.fit, wide), 1.5)
    _compare("One row", partial(ours.transform, wide[:1]), partial(theirs.transform, wide[:1]), 1.5)
    recipe = ss.Recipe.fit(long, list(long.columns))
    applied, centre, spread = recipe.apply(long), recipe.parameters["centre"], recipe.parameters["spread"]
    _compare("`Recipe.invert`, 1,000,000 × 20", partial(recipe.invert, applied), lambda: applied * spread + centre, 3)
