"""The one rule for a gap where a distance or a model needs a value: the median of the values present stands in."""

import numpy as np

from samescale.arrays import Floats
from samescale.scaling.summary import Summary

# For a column with no values in some rows. Every step accepts it, and being constant it then counts for nothing.
ANY_VALUE = 2.0


def fill_value(present: Summary, *, levels: bool = False) -> float:
    """The median. Where the values stand for `levels`, it is rounded down so that it is one of them."""
    if not present.count:
        return ANY_VALUE
    return float(np.floor(present.median)) if levels else present.median


def fill_gaps(values: Floats, fill: float | Floats) -> Floats:
    """A copy of a column with one value in its gaps, or of a matrix with a value for each column."""
    return np.where(np.isnan(values), fill, values)
