"""Does one slope fit a quantity's whole range?"""

from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import Literal

import numpy as np

from samescale.arrays import Floats
from samescale.numerics.equations import critical_value
from samescale.numerics.sandwich import Blocks
from samescale.preparing.dataset import Dataset
from samescale.preparing.sampling import random_rows
from samescale.questions.coefficients.analysis import FittedEquation
from samescale.questions.coefficients.refit import CannotFit, refit

MOST_ROWS_FOR_BENDS = 50_000
_FEWEST_ROWS = 30
# A bend matters if one stretch's slope differs from another's by this share of the steeper.
_MATTERS = 0.5
_TENTHS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True, eq=False)
class Bend:
    """The slope in each stretch between `cuts`, with half its interval. `ends` are the two that differ most.

    With the shape "unknown", `reason` says why. `mended_by` is the log that would straighten it.
    """

    shape: Literal["straight", "bends", "reverses", "unknown"]
    cuts: tuple[float, ...] = ()
    slopes: tuple[float, ...] = ()
    margins: tuple[float, ...] = ()
    ends: tuple[int, int] = (0, 0)
    reason: str = ""
    mended_by: Literal["feature", "target"] | None = None

    @property
    def misleads(self) -> bool:
        return self.shape in ("bends", "reverses")

    @property
    def unevenness(self) -> float:
        return (max(self.slopes) - min(self.slopes)) / (max(map(abs, self.slopes)) or 1)


def find_bend(dataset: Dataset, result: FittedEquation, place: int) -> Bend:
    """Fit a slope to each third of the rows, joined end to end, with the other columns still held constant."""
    rows = random_rows(dataset, MOST_ROWS_FOR_BENDS)
    rows = rows[~dataset.feature(result.terms[place].column).lacks(rows)]
    others = [column.values[rows] for j, column in enumerate(result.columns) if j != place]
    values, outcome = result.columns[place].values[rows], result.outcome.values[rows]
    blocks = result.blocks and result.blocks.take(rows)
    bend = _stretches(others, values, outcome, result.classes, blocks)
    if bend.shape in ("straight", "bends") and len(rows) >= _FEWEST_ROWS * 10:
        closer = _stretches(others, values, outcome, result.classes, blocks, _TENTHS)
        bend = closer if closer.shape == "reverses" else bend
    if bend.shape != "bends":
        return bend
    logs: dict[Literal["feature", "target"], tuple[Floats | None, Floats | None]] = {}
    if result.ruler.columns[place].treatment.linear and not dataset.feature(result.terms[place].column).grouped:
        logs["feature"] = _logged(values, result.columns[place].minimum), outcome
    if not result.classes and result.target_ruler.treatment.linear:
        logs["target"] = values, _logged(outcome, result.outcome.minimum)
    for side, (across, up) in logs.items():
        if across is not None and up is not None:
            tried = _stretches(others, across, up, result.classes, blocks)
            if tried.shape == "straight" and tried.unevenness < _MATTERS:
                return replace(bend, mended_by=side)
    return bend


def _logged(values: Floats, least: float) -> Floats | None:
    return None if least < 0 else np.log(values) if least else np.log1p(values)


def _stretches(
    others: list[Floats],
    values: Floats,
    outcome: Floats,
    classes: bool,
    blocks: Blocks | None,
    at: tuple[float, ...] = (1 / 3, 2 / 3),
) -> Bend:
    if len(values) < _FEWEST_ROWS:
        return Bend("unknown", reason="there are too few rows")
    inner = values[(values > values.min()) & (values < values.max())]
    if not len(inner):
        return Bend("unknown", reason="the column has only two values")
    cuts = np.unique(np.clip(np.quantile(values, at, method="nearest"), inner.min(), inner.max()))
    pieces = [np.clip(values, low, high) for low, high in pairwise([-np.inf, *cuts, np.inf])]
    try:
        fit = refit([*others, *pieces], len(pieces), outcome, classes, blocks).fit
    except CannotFit as reason:
        return Bend("unknown", reason=str(reason))
    assert fit.margins is not None and fit.interval_covariance is not None
    slopes, margins = fit.slopes[-len(pieces) :], fit.margins[-len(pieces) :]
    if np.isnan(margins).any():
        return Bend("unknown", reason="a stretch of it rests on a single row")
    covariance = fit.interval_covariance[-len(pieces) :, -len(pieces) :]
    bend = Bend("straight", tuple(cuts.tolist()), tuple(slopes.tolist()), tuple(margins.tolist()))
    pairs = list(combinations(range(len(pieces)), 2))
    bar = critical_value(fit.freedom, len(pairs))
    for first, second in sorted(pairs, key=lambda pair: -abs(slopes[pair[0]] - slopes[pair[1]])):
        gap = abs(slopes[first] - slopes[second])
        error = np.sqrt(abs(covariance[first, first] + covariance[second, second] - 2 * covariance[first, second]))
        if gap > bar * error and gap >= _MATTERS * np.abs(slopes).max():
            clear = np.abs(slopes) > margins * critical_value(fit.freedom, len(pieces)) / fit.errors_in_margin
            opposed = slopes[first] * slopes[second] < 0 and clear[[first, second]].all()
            return replace(bend, shape="reverses" if opposed else "bends", ends=(first, second))
    return bend
