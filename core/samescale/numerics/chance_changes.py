"""A logistic equation's effects as changes in chance, averaged over the rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from samescale.arrays import Floats, Mask
from samescale.numerics.equations import Fit
from samescale.numerics.qr import UnitColumns
from samescale.parallel import sums_of
from samescale.scaling.summary import Summary


@dataclass(frozen=True, eq=False)
class Changes:
    """A size for each term, and a column of `gradients` for each: by the prediction at the means, then by slope."""

    sizes: Floats
    gradients: Floats

    def margins(self, fit: Fit) -> Floats:
        """Half of each 95% interval, by the delta method. A slope that has none passes none on."""
        if fit.margins is None or fit.interval_covariance is None:
            return np.full(len(self.sizes), np.nan)
        variances = (self.gradients * (fit.interval_covariance @ self.gradients)).sum(axis=0)
        return np.where(np.isnan(fit.margins), np.nan, fit.errors_in_margin * np.sqrt(np.abs(variances)))


def linear_changes(fit: Fit, steps: Floats) -> Changes:
    """slope × step."""
    return Changes(fit.slopes * steps, np.vstack([np.zeros(len(steps)), np.diag(steps)]))


def chance_changes(fit: Fit, columns: Sequence[Summary], steps: Floats, cleared: Mask) -> Changes:
    """For each term j, the mean of chance(row + step j) − chance(row).

    The columns c with `cleared[c, j]` are first set to 0 in every row, so that a level is compared with its reference.
    """
    unit = UnitColumns(columns)
    means = unit.means
    lengths = np.where(np.isfinite(unit.lengths), unit.lengths, 0)
    levels = np.flatnonzero(cleared.any(axis=0))
    taken_out = cleared[:, levels] * fit.slopes[:, None]

    def totals(block: Floats) -> tuple[Floats, Floats, Floats]:
        centred = block * lengths
        before = np.tile((fit.intercept + means @ fit.slopes + centred @ fit.slopes)[:, None], len(steps))
        before[:, levels] -= centred @ taken_out + means @ taken_out
        start, end = scipy.special.expit(before), scipy.special.expit(before + fit.slopes * steps)
        steeper = end * (1 - end) - start * (1 - start)
        gradients = np.vstack([steeper.sum(axis=0), centred.T @ steeper])
        return (end - start).sum(axis=0), (end * (1 - end)).sum(axis=0), gradients

    sizes, steepness, gradients = sums_of(unit.for_each_block(totals))
    gradients[1:] = np.where(cleared, -np.outer(means, gradients[0]), gradients[1:]) + np.diag(steps * steepness)
    return Changes(sizes / unit.rows, gradients / unit.rows)
