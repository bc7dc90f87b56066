"""How many new values leave a fitted range by chance alone."""

import numpy as np


def most_outside_by_chance(fitted: int, new: int, risk: float = 0.01) -> int:
    """The new values share one range, so their count is beta-binomial and not binomial. Ties make it generous."""
    from scipy.stats import betabinom

    return int(np.count_nonzero(np.cumsum(betabinom(new, 2, max(fitted - 1, 1)).pmf(np.arange(new))) < 1 - risk))
