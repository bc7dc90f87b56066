"""A linear equation, and the same equation in other units."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy

from samescale.arrays import Floats
from samescale.scaling.ruler import ColumnRuler, Ruler


@dataclass(frozen=True, eq=False)
class Fit:
    """prediction = intercept + matrix @ slopes; for classes that is the log-odds.

    `covariance` is the classical one, intercept first. `margins` is half of each slope's 95% interval, which comes
    from `interval_covariance` and t on `freedom`. `sensitivity` is the inverse of X'WX. In those two matrices, the
    prediction at the columns' means stands in the intercept's place, as that loses no digits to a large mean.
    """

    intercept: float
    slopes: Floats
    covariance: Floats | None = None
    margins: Floats | None = None
    penalty: float | None = None
    converged: bool = True
    freedom: float = math.inf
    interval_covariance: Floats | None = None
    sensitivity: Floats | None = None

    @property
    def errors_in_margin(self) -> float:
        return critical_value(self.freedom)

    def predict(self, columns: Iterable[Floats]) -> Floats:
        """From one column at a time, so that no matrix need be made."""
        total: Any = self.intercept
        for slope, values in zip(self.slopes, columns, strict=True):
            total += slope * values
        return np.asarray(total)


def critical_value(freedom: float, comparisons: int = 1) -> float:
    """The standard errors in half of a 95% interval. The best of several comparisons needs more (Bonferroni)."""
    level = 1 - 0.025 / comparisons
    return float(scipy.special.stdtrit(freedom, level) if math.isfinite(freedom) else scipy.special.ndtri(level))


def _times(matrix: Floats | None, multiple: Floats | float) -> Floats | None:
    return None if matrix is None else matrix * multiple


def restate(fit: Fit, multiples: Floats, shifts: Floats) -> Fit:
    """Given a fit on z = multiple * x + shift, give the same fit on x."""
    covariance = margins = None
    if fit.covariance is not None and fit.margins is not None:
        change = np.diag([1.0, *multiples])
        change[0, 1:] = shifts
        covariance = change @ fit.covariance @ change.T
        margins = fit.margins * np.abs(multiples)
    intercept = float(fit.intercept + fit.slopes @ shifts)
    pairs = np.outer([1.0, *multiples], [1.0, *multiples])
    return replace(
        fit,
        intercept=intercept,
        slopes=fit.slopes * multiples,
        covariance=covariance,
        margins=margins,
        interval_covariance=_times(fit.interval_covariance, pairs),
        sensitivity=_times(fit.sensitivity, pairs),
    )


def restate_outcome(fit: Fit, before: float, multiple: float, after: float) -> Fit:
    """Given a fit of y, give the same fit of (y - before) * multiple + after."""
    return replace(
        fit,
        intercept=(fit.intercept - before) * multiple + after,
        slopes=fit.slopes * multiple,
        covariance=_times(fit.covariance, multiple**2),
        margins=_times(fit.margins, multiple),
        interval_covariance=_times(fit.interval_covariance, multiple**2),
    )


def per_unit(fit: Fit, ruler: Ruler, target: ColumnRuler) -> Fit:
    """Restate a fit on scaled columns and a scaled target in the units they had before the linear step."""
    slopes, centres, offsets = np.array([(c.slope, c.centre, c.offset) for c in ruler.columns]).T
    fit = restate(fit, slopes, offsets - centres * slopes)
    return restate_outcome(fit, target.offset, 1 / target.slope, target.centre)


def per_scaled_unit(fit: Fit, ruler: Ruler, target: ColumnRuler) -> Fit:
    """The reverse of `per_unit`."""
    slopes, centres, offsets = np.array([(c.slope, c.centre, c.offset) for c in ruler.columns]).T
    fit = restate(fit, 1 / slopes, centres - offsets / slopes)
    return restate_outcome(fit, target.centre, target.slope, target.offset)
