"""Does one slope fit a quantity's whole range?"""

from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import Literal

import numpy as np

from samescale.arrays import Floats
from samescale.equation.fitted import FittedEquation
from samescale.numerics.equations import Fit, critical_value
from samescale.preparing.rows.sampling import random_rows
from samescale.questions.coefficients.closer.curve import along_a_quantity
from samescale.questions.coefficients.closer.refit import CannotFit, RowsToFit, refit

MOST_ROWS_FOR_BENDS = 50_000
_FEWEST_ROWS = 30
_FEWEST_ON_A_SIDE = 10
# A bend matters if one stretch's slope differs from another's by this share of the steeper.
_MATTERS = 0.5
# The turn is put where the data look best for it, so each side must clear a higher bar.
_TURNS_TRIED = 5


@dataclass(frozen=True, eq=False)
class Bend:
    """The `slopes` run from low values to high. One that reverses does so at `turn`, in original units.

    With the shape "unknown", `reason` says why. `mended_by` is the log that would straighten it.
    """

    shape: Literal["straight", "bends", "reverses", "unknown"]
    slopes: tuple[float, ...] = ()
    turn: float = np.nan
    reason: str = ""
    mended_by: Literal["feature", "target"] | None = None

    @property
    def misleads(self) -> bool:
        return self.shape in ("bends", "reverses")

    @property
    def unevenness(self) -> float:
        return (max(self.slopes) - min(self.slopes)) / (max(map(abs, self.slopes)) or 1)


def find_bend(result: FittedEquation, place: int) -> Bend:
    """With the other columns still held constant, but for any that are derived from this one."""
    name = result.terms[place].name
    if turn := _turn_of_its_own_curve(result, place):
        return turn
    sample = RowsToFit.of(result, random_rows(result.dataset, MOST_ROWS_FOR_BENDS))
    own = {name, *(product.column for product in result.derived if name in product.sources)}
    pairs = zip(result.terms, result.columns, strict=True)
    others = [column.values[sample.rows] for term, column in pairs if term.name not in own]
    values = result.columns[place].values[sample.rows]
    bend = _thirds(others, values, sample)
    if bend.shape != "unknown" and (turn := _turn(result, place, others, sample)):
        return turn
    if bend.shape != "bends":
        return bend
    logs: dict[Literal["feature", "target"], tuple[Floats | None, Floats | None]] = {}
    if result.ruler.columns[place].treatment.linear and not result.dataset.feature(name).grouped:
        logs["feature"] = _logged(values, result.columns[place].minimum), sample.outcome
    if not result.classes and result.target_ruler.treatment.linear:
        logs["target"] = values, _logged(sample.outcome, result.outcome.minimum)
    for side, (across, up) in logs.items():
        if across is not None and up is not None:
            tried = _thirds(others, across, replace(sample, outcome=up))
            if tried.shape == "straight" and tried.unevenness < _MATTERS:
                return replace(bend, mended_by=side)
    return bend


def _logged(values: Floats, least: float) -> Floats | None:
    return None if least < 0 else np.log(values) if least else np.log1p(values)


def _turn_of_its_own_curve(result: FittedEquation, place: int) -> Bend | None:
    """Where the equation has the column's square, and clearly runs one way at each end of the data."""
    name, values = result.terms[place].name, result.recorded[place]
    if not any(product.is_square and name in product.sources for product in result.derived):
        return None
    left_side = replace(result.predictions, logit=False)
    places = np.linspace(np.quantile(values, 0.02), np.quantile(values, 0.98), 41)
    steps = [
        left_side.change(result.moved({place: low}), result.moved({place: high})) for low, high in pairwise(places)
    ]
    first, last = steps[0], steps[-1]
    if first.size * last.size >= 0 or not all(abs(end.size) > end.margin for end in (first, last)):
        return None
    way = np.sign(last.size)
    turn = np.interp(0, [way * step.size for step in steps], (places[:-1] + places[1:]) / 2)
    return Bend("reverses", (first.size, last.size), float(turn))


def _turn(result: FittedEquation, place: int, others: list[Floats], sample: RowsToFit) -> Bend | None:
    """Two lines that need not meet, either side of the highest or lowest band of rows (Simonsohn 2018)."""
    bins = along_a_quantity(result, place).bins
    values = result.recorded[place][sample.rows]
    for band in {int(bins["adjusted"].argmin()), int(bins["adjusted"].argmax())} - {0, len(bins) - 1}:
        turn = float(bins["x"].iloc[band])
        above = values > turn
        if min(above.sum(), (~above).sum()) < _FEWEST_ON_A_SIDE:
            continue
        try:
            fit = refit([*others, above * 1.0, np.minimum(values, turn), np.maximum(values, turn)], 2, sample).fit
        except CannotFit:
            continue
        slopes, errors = fit.slopes[-2:], fit.margins[-2:] / fit.errors_in_margin
        if np.prod(np.sign(slopes)) < 0 and (np.abs(slopes) > critical_value(fit.freedom, _TURNS_TRIED) * errors).all():
            return Bend("reverses", tuple(slopes.tolist()), turn)
    return None


def _thirds(others: list[Floats], values: Floats, sample: RowsToFit) -> Bend:
    """A slope for each third of the rows, joined end to end. The thirds show a bend, and never where it is."""
    if len(values) < _FEWEST_ROWS:
        return Bend("unknown", reason="there are too few rows")
    inner = values[(values > values.min()) & (values < values.max())]
    if not len(inner):
        return Bend("unknown", reason="the column has only two values")
    cuts = np.unique(np.clip(np.quantile(values, (1 / 3, 2 / 3), method="nearest"), inner.min(), inner.max()))
    pieces = [np.clip(values, low, high) for low, high in pairwise([-np.inf, *cuts, np.inf])]
    try:
        fit = refit([*others, *pieces], len(pieces), sample).fit
    except CannotFit as reason:
        return Bend("unknown", reason=str(reason))
    if np.isnan(fit.margins[-len(pieces) :]).any():
        return Bend("unknown", reason="a stretch of it rests on a single row")
    return Bend("bends" if _two_differ(fit, len(pieces)) else "straight", tuple(fit.slopes[-len(pieces) :].tolist()))


def _two_differ(fit: Fit, last: int) -> bool:
    """Among its last few slopes, by more than chance gives and by enough to matter."""
    pairs = list(combinations(range(-last, 0), 2))
    least = _MATTERS * np.abs(fit.slopes[-last:]).max()
    for first, second in pairs:
        gradient = np.zeros(len(fit.slopes) + 1)
        gradient[[first, second]] = 1, -1
        gap = abs(fit.slopes[first] - fit.slopes[second])
        if gap >= least and gap > critical_value(fit.freedom, len(pairs)) * fit.error(gradient):
            return True
    return False
