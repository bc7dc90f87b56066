"""Choose the rows that a plot draws."""

from collections.abc import Sequence

import numpy as np

from samescale.scaling.summary import Floats, Positions

MOST_POINTS = 500


def thinned(axes: Sequence[Floats], seed: int, most: int = MOST_POINTS) -> Positions:
    """A seeded sample that keeps the extremes of each axis."""
    if (count := len(axes[0])) <= most:
        return np.arange(count)
    sample = np.random.default_rng(seed).choice(count, most, replace=False)
    return np.union1d(sample, [end for values in axes for end in (values.argmin(), values.argmax())])
