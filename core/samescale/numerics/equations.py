"""A linear equation, and the same equation in other units."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy

from samescale.arrays import Floats, Mask
from samescale.cached import cached_property
from samescale.scaling.ruler import ColumnRuler, Ruler


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """The covariances of the prediction at the columns' means, and then of each slope.

    They are for centred columns of length 1, so that no unit is too small or mean too large for them. `scales` turns
    each into the fit's own units. Intervals come from `robust` and t on `freedom`, but for the `unknown` slopes.
    `sensitivity` is the inverse of X'WX.
    """

    classical: Floats
    robust: Floats
    sensitivity: Floats
    scales: Floats
    freedom: float
    unknown: Mask

    def error(self, gradient: Floats, *, classical: bool = False) -> float:
        """The standard error of whatever has this gradient, by the delta method."""
        standard = gradient * self.scales
        size = float(np.abs(standard).max()) or 1.0
        standard = standard / size
        return size * math.sqrt(abs(standard @ (self.classical if classical else self.robust) @ standard))

    def of_slopes(self, covariance: Floats) -> Floats:
        return np.asarray(np.sqrt(np.abs(np.diag(covariance)[1:])) * np.abs(self.scales[1:]))


@dataclass(frozen=True, eq=False)
class Fit:
    """prediction = intercept + matrix @ slopes; for classes that is the log-odds. A penalty leaves no `uncertainty`."""

    intercept: float
    slopes: Floats
    uncertainty: Uncertainty | None = None
    penalty: float | None = None
    converged: bool = True

    @property
    def freedom(self) -> float:
        return self.uncertainty.freedom if self.uncertainty else math.inf

    @property
    def errors_in_margin(self) -> float:
        return critical_value(self.freedom)

    @cached_property
    def classical_errors(self) -> Floats:
        own = self.uncertainty
        return own.of_slopes(own.classical) if own else np.full(len(self.slopes), np.nan)

    @cached_property
    def margins(self) -> Floats:
        """Half of each slope's 95% interval, or NaN."""
        if (own := self.uncertainty) is None:
            return np.full(len(self.slopes), np.nan)
        return np.where(own.unknown, np.nan, self.errors_in_margin * own.of_slopes(own.robust))

    def error(self, gradient: Floats, *, classical: bool = False) -> float:
        return self.uncertainty.error(gradient, classical=classical) if self.uncertainty else math.nan

    def predict(self, columns: Iterable[Floats]) -> Floats:
        """From one column at a time, so that no matrix need be made."""
        total: Any = self.intercept
        for slope, values in zip(self.slopes, columns, strict=True):
            total += slope * values
        return np.asarray(total)


def critical_value(freedom: float, comparisons: float = 1) -> float:
    """The standard errors in half of a 95% interval. The best of several comparisons needs more (Bonferroni)."""
    level = 1 - 0.025 / comparisons
    return float(scipy.special.stdtrit(freedom, level) if math.isfinite(freedom) else scipy.special.ndtri(level))


def _rescaled(own: Uncertainty | None, multiples: Floats | float) -> Uncertainty | None:
    return own and replace(own, scales=own.scales * multiples)


def restate(fit: Fit, multiples: Floats, shifts: Floats) -> Fit:
    """Given a fit on z = multiple * x + shift, give the same fit on x."""
    return replace(
        fit,
        intercept=float(fit.intercept + fit.slopes @ shifts),
        slopes=fit.slopes * multiples,
        uncertainty=_rescaled(fit.uncertainty, np.array([1.0, *multiples])),
    )


def restate_outcome(fit: Fit, before: float, multiple: float, after: float) -> Fit:
    """Given a fit of y, give the same fit of (y - before) * multiple + after."""
    intercept = (fit.intercept - before) * multiple + after
    return replace(
        fit, intercept=intercept, slopes=fit.slopes * multiple, uncertainty=_rescaled(fit.uncertainty, multiple)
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
