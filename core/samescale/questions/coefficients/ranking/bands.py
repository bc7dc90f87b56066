"""Where along a column the target changes: two or three bands, and whether they are more than a description."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import scipy

from samescale.arrays import Floats, Positions
from samescale.display.numbers import amount
from samescale.numerics.equations import critical_value
from samescale.numerics.regression import logistic_slopes
from samescale.preparing.columns import Column

MOST_ROWS_FOR_BANDS = 50_000
FEWEST_IN_A_BAND = 30
_FOLDS = 5
# In units of the outcome's variance. The best cut in noise gains this much about once in 300 columns.
_WORTH_A_CUT = 15
_LOST_BY_ROUNDING = 3


@dataclass(frozen=True)
class Bands:
    """A cut belongs to the band below it.

    On held-out rows, a "step" beats every smooth curve, and a "turn" goes up and down and beats a straight line.
    """

    cuts: tuple[float, ...] = ()
    claim: Literal["step", "turn", "none"] = "none"

    def names(self, unit: str) -> tuple[str, ...]:
        ends = [amount(cut, unit, 6) for cut in self.cuts]
        return (
            f"{ends[0]} or less",
            *(f"above {low} and up to {high}" for low, high in pairwise(ends)),
            f"above {ends[-1]}",
        )

    def column(self, quantity: Column, unit: str) -> Column:
        codes = np.where(np.isnan(quantity.values), np.nan, np.searchsorted(self.cuts, quantity.values))
        return Column(quantity.name, "category", codes, self.names(unit))


@dataclass(frozen=True, eq=False)
class Along:
    """Rows in the order of a column's `values`. Those of one `unit`, such as a store, are held out together."""

    values: Floats
    outcome: Floats
    weights: Floats
    units: Positions
    classes: bool

    def only(self, rows: Positions | slice) -> "Along":
        return Along(self.values[rows], self.outcome[rows], self.weights[rows], self.units[rows], self.classes)

    def means(self, cuts: tuple[float, ...]) -> Floats:
        bands, count = np.searchsorted(cuts, self.values), len(cuts) + 1
        return np.asarray(
            np.bincount(bands, self.weights * self.outcome, count) / np.bincount(bands, self.weights, count)
        )


def find_bands(rows: Along, columns_tried: int) -> Bands:
    cuts, gain = _cuts(rows)
    if gain < _WORTH_A_CUT or len(np.unique(rows.units)) < 2 * _FOLDS:
        return Bands(cuts)
    if not _fits_better_than_a_line(rows, cuts):  # most columns, which are then spared the held-out fits
        return Bands(cuts)
    by_bands = _held_out_errors(rows, _by_bands)
    curves = _curves(rows.values)

    def beats(terms: Floats) -> bool:
        better = _held_out_errors(rows, lambda own, train, test: _by_curve(own, terms, train, test)) - by_bands
        totals = np.bincount(rows.units, better)[np.unique(rows.units)]
        return bool(
            totals.mean() > critical_value(len(totals) - 1, columns_tried) * totals.std(ddof=1) / len(totals) ** 0.5
        )

    if not beats(curves[0]):
        return Bands(cuts)
    if all(map(beats, curves[1:])):
        return Bands(cuts, "step")
    return Bands(cuts, "turn" if np.prod(np.diff(rows.means(cuts))) < 0 and len(cuts) == 2 else "none")


def _fits_better_than_a_line(rows: Along, cuts: tuple[float, ...]) -> bool:
    stepped = rows.means(cuts)[np.searchsorted(cuts, rows.values)]
    spreads = np.cov(
        [rows.outcome, stepped, (rows.values - rows.values[0]) / np.ptp(rows.values)], aweights=rows.weights
    )
    return bool(spreads[1, 1] > spreads[0, 2] ** 2 / spreads[2, 2])


def _cuts(rows: Along) -> tuple[tuple[float, ...], float]:
    """Those of a tree with two leaves, or three if the third is worth it; and what the first one gains."""
    spread = rows.outcome.std() or 1.0
    first, gain = _best_cut(rows, spread)
    if not gain:
        return (), 0.0
    middle = int(np.searchsorted(rows.values, first, "right"))
    sides = rows.only(slice(middle)), rows.only(slice(middle, None))
    second, more = max((_best_cut(side, spread) for side in sides), key=lambda found: found[1])
    return tuple(sorted((first, second))) if more >= max(_WORTH_A_CUT, gain / 10) else (first,), gain


def _best_cut(rows: Along, spread: float) -> tuple[float, float]:
    """The roundest of those that are all but the best, and its gain. That is 0 if no cut leaves enough rows."""
    count = len(rows.values)
    if count < 2 * FEWEST_IN_A_BAND:
        return math.nan, 0.0
    below = np.cumsum(rows.weights)
    sums = np.cumsum(rows.weights * (rows.outcome - np.average(rows.outcome, weights=rows.weights)) / spread)[:-1]
    gains = np.append(sums**2 * below[-1] / (below[:-1] * (below[-1] - below[:-1])), 0)
    gains[:-1][rows.values[:-1] == rows.values[1:]] = 0
    gains[: FEWEST_IN_A_BAND - 1] = gains[count - FEWEST_IN_A_BAND :] = 0
    best = int(gains.argmax())
    if not gains[best]:
        return math.nan, 0.0
    least = gains[best] - _LOST_BY_ROUNDING * max(1 - gains[best] / count, 0)
    middle = (rows.values[best] + rows.values[best + 1]) / 2
    coarsest = math.floor(math.log10(rows.values[-1] - rows.values[0]))
    for power in range(coarsest, coarsest - 7, -1):
        near = middle / 10.0**power
        for whole in sorted((math.floor(near), math.ceil(near)), key=lambda own: abs(own - near)):
            cut = float(f"{whole}e{power}")
            if (own := gains[np.searchsorted(rows.values, cut, "right") - 1]) >= least and own:
                return cut, float(gains[best])
    return float(rows.values[best]), float(gains[best])


def _curves(values: Floats) -> list[Floats]:
    """The terms of a straight line, of a cubic, and of a cubic in the ranks, which suits any long tail."""
    line, ranks = ((own - own.mean()) / np.ptp(own) for own in (values, scipy.stats.rankdata(values)))
    cubics = (np.column_stack([own, own**2, own**3]) for own in (line, ranks))
    return [(terms - terms.mean(axis=0)) / (terms.std(axis=0) + 1e-12) for terms in (line[:, None], *cubics)]


def _held_out_errors(rows: Along, predict: Callable[[Along, Positions, Positions], Floats]) -> Floats:
    predicted = np.empty(len(rows.values))
    folds = np.unique(rows.units, return_inverse=True)[1] % _FOLDS
    for fold in range(_FOLDS):
        test = np.flatnonzero(folds == fold)
        predicted[test] = predict(rows, np.flatnonzero(folds != fold), test)
    return np.asarray(rows.weights * (rows.outcome - predicted) ** 2)


def _by_bands(rows: Along, train: Positions, test: Positions) -> Floats:
    seen = rows.only(train)
    cuts, _ = _cuts(seen)
    return np.asarray(seen.means(cuts)[np.searchsorted(cuts, rows.values[test])])


def _by_curve(rows: Along, terms: Floats, train: Positions, test: Positions) -> Floats:
    outcome, weights = rows.outcome[train], rows.weights[train]
    if rows.classes and np.ptp(outcome):
        return np.asarray(scipy.special.expit(logistic_slopes(terms[train], outcome, weights).predict(terms[test].T)))
    matrix, roots = np.column_stack([np.ones(len(terms)), terms]), np.sqrt(weights)
    return np.asarray(matrix[test] @ np.linalg.lstsq(matrix[train] * roots[:, None], outcome * roots)[0])
