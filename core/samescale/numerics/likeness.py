"""Are values more alike within blocks, or from one period to the next, than chance gives?"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from samescale.arrays import Floats
from samescale.numerics.sandwich import Blocks


@dataclass(frozen=True)
class Likeness:
    """`chance` is the p-value. `inflation` is how many times the variance of a mean grows because of it."""

    chance: float = 1.0
    inflation: float = 1.0


def centred_ranks(values: Floats) -> Floats:
    """Tests on ranks hold whatever the tails are."""
    ranks = pd.Series(values).rank().to_numpy()
    return np.asarray(ranks - ranks.mean())


def within_blocks(ranks: Floats, blocks: Blocks) -> Likeness:
    """A one-way analysis of variance, and the design effect of the correlation within blocks."""
    sizes = np.bincount(blocks.numbers)
    rows, count = len(ranks), len(sizes)
    between = float((blocks.totals(ranks) ** 2 / sizes).sum())
    within = float(ranks @ ranks) - between
    if count < 2 or count == rows or not between:
        return Likeness()
    ratio = between / (count - 1) / max(within / (rows - count), 1e-12 * between)
    typical_size = float(sizes @ sizes) / rows
    correlation = (ratio - 1) / (ratio - 1 + (rows - typical_size) / (count - 1))
    return Likeness(float(scipy.special.fdtrc(count - 1, rows - count, ratio)), 1 + (typical_size - 1) * correlation)


def persistence(values: Floats, periods: Blocks) -> float:
    """The correlation of each period's total with the next one's."""
    totals = (periods.totals(values - values.mean()) / np.sqrt(np.bincount(periods.numbers)))[: periods.count]
    return float(totals[1:] @ totals[:-1] / (totals @ totals or 1))


def along_periods(ranks: Floats, periods: Blocks) -> Likeness:
    """Only a positive correlation narrows an interval wrongly, so the test is one-sided."""
    correlation = min(persistence(ranks, periods), 0.999)
    score = correlation * math.sqrt(periods.count)
    return Likeness(float(scipy.special.ndtr(-score)), (1 + correlation) / (1 - correlation))
