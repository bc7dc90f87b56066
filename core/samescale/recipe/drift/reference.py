"""Describe a column's training values in brief, and measure a batch against that."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy

from samescale.arrays import Floats
from samescale.expression.evaluating import Groups, evaluate
from samescale.expression.tree import Given
from samescale.recipe.parts import LevelCounts, Reference
from samescale.scaling.groups import FEWEST_IN_A_GROUP
from samescale.scaling.ruler import ColumnRuler
from samescale.scaling.summary import Summary

_CUTS = 21
_ROUNDING = 1e-12
_TAIL_ROWS = 10
_MOST_LEVELS = 1_000
# In widths of the training range: nothing nearer to it than this is far outside.
_FAR = 2


def describe(summary: Summary, missing: int, ruler: ColumnRuler) -> Reference:
    """Where most values are the same, so are most quantiles, and the other values get quantiles of their own."""
    unusual = summary.values != summary.median
    parts = (
        [summary, Summary(summary.values[unusual])] if 0 < np.count_nonzero(unusual) < summary.count / 2 else [summary]
    )
    cuts = np.unique([part.quantiles(np.linspace(0, 1, _CUTS)) for part in parts])
    below, up_to = counts_at(summary, cuts)
    shaped = shaped_summary(summary, ruler)
    five_numbers = tuple(summary.five_numbers.tolist())
    return Reference(
        summary.count, missing, five_numbers, tuple(cuts.tolist()), below, up_to, (shaped.mean, shaped.sd())
    )


def shaped_summary(values: Summary, ruler: ColumnRuler) -> Summary:
    """Of what the steps before the linear one make of them. Their mean moves as the scaled mean does."""
    return values if ruler.treatment.linear else Summary(evaluate(ruler.reshaped(ruler.defined(Given(values.values)))))


def count_levels(words: Groups) -> LevelCounts:
    """A level of only a few rows is not named, as it could be one person's."""
    counts = np.bincount(words.codes + 1, minlength=len(words.names) + 1)[1:].tolist()
    commonest = sorted(zip(words.names, counts, strict=True), key=lambda pair: (-pair[1], pair[0]))[:_MOST_LEVELS]
    common = {level: count for level, count in commonest if count >= FEWEST_IN_A_GROUP}
    return LevelCounts(common, sum(counts) - sum(common.values()))


def at_the_cuts(old: Reference, values: Floats) -> Floats:
    """With each value that differs from a cut only as a 32-bit copy does put on it, so that ties stay ties."""
    cuts = np.array(old.cuts)
    low, high = old.ends
    nearest = cuts[np.searchsorted((cuts[1:] + cuts[:-1]) / 2, values).clip(max=len(cuts) - 1)]
    slack = np.minimum(np.abs(nearest) * 2**-23, max(high - cuts[-1], cuts[0] - low))
    return np.where(np.abs(values - nearest) <= slack, nearest, values)


def counts_at(
    summary: Summary, cuts: Sequence[float] | Floats, slack: float = 0
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """How many values lie under each cut, and at or under it. Values within rounding or `slack` of a cut are at it."""
    ordered = summary.ordered
    near = slack + _ROUNDING * np.abs(cuts)
    below, up_to = ordered.searchsorted(cuts - near), ordered.searchsorted(cuts + near, side="right")
    return tuple(below.tolist()), tuple(up_to.tolist())


def distance(old: Reference, new: Summary, slack: float = 0) -> tuple[float, float]:
    """The Kolmogorov-Smirnov distance at the stored cuts, and its chance. Fewer cuts and ties only lessen it."""
    below, up_to = np.array(counts_at(new, old.cuts, slack)) / new.count - np.array([old.below, old.up_to]) / old.count
    # Slack may excuse a difference, but must not make one.
    gap = max(0.0, below.max(), -up_to.min()) if slack else np.abs([below, up_to]).max()
    return float(gap), float(scipy.special.kolmogorov(gap * math.sqrt(old.count * new.count / (old.count + new.count))))


def without_commonest_value(old: Reference, new: Summary) -> tuple[Reference, Summary] | None:
    """Both sides less the value that most training rows have, if there is one."""
    ties = np.subtract(old.up_to, old.below)
    place = int(ties.argmax())
    usual = int(ties.max())
    if usual <= old.count / 2:
        return None
    below = tuple(count - usual if j > place else count for j, count in enumerate(old.below))
    up_to = tuple(count - usual if j >= place else count for j, count in enumerate(old.up_to))
    (start,), (stop,) = counts_at(new, [old.cuts[place]])
    others = Summary(np.delete(new.ordered, slice(start, stop)))
    return replace(old, count=old.count - usual, below=below, up_to=up_to), others


def range_limits(old: Reference) -> tuple[float, float]:
    """The training range, allowing for rounding."""
    low, high = old.ends
    return low - _ROUNDING * abs(low), high + _ROUNDING * abs(high)


def far_limits(old: Reference, count: int, risk: float) -> tuple[float, float]:
    """For `count` new values, the reach of a Pareto tail through the training extreme and a quantile short of it.

    Of m new values, one lies k times as far from the median as the farthest of n with a chance of about
    (m / n) k^(-1 / heaviness).
    """
    low, _, median, _, high = old.five_numbers
    if low == high:
        return -math.inf, math.inf
    odds = max(count / old.count / (risk / 2), 1)
    limits = []
    for side, end, beyond in ((-1, low, np.array(old.below)), (1, high, old.count - np.array(old.up_to))):
        spans = side * (np.array(old.cuts) - median)
        extent = abs(end - median)
        heaviness = 1.0  # as heavy as it is ever taken to be, where too few rows show it
        if (tail := np.flatnonzero((spans > 0) & (beyond >= _TAIL_ROWS))).size:
            start = tail[spans[tail].argmax()]
            heaviness = min(math.log(extent / spans[start]) / math.log(beyond[start]), heaviness)
        limits.append(median + side * max(extent * odds**heaviness, extent + _FAR * (high - low)))
    return limits[0], limits[1]
