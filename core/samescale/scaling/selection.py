"""A few exact facts about the order of a long column, without sorting it.

The values are counted into many even bins, which keep their order. Only the bins that a question falls in are sorted.
"""

import numpy as np
from numpy.typing import NDArray

from samescale.arrays import BLOCK, Floats, Positions

_BINS = 2**14


def select(values: Floats, low: float, high: float, places: Positions, cuts: Floats) -> tuple[Floats, Positions]:
    """The values at these `places` in order, and how many lie under each cut. They run from `low` to `high`."""
    scale = (_BINS - 1) / (high - low)

    def bins_of(part: Floats) -> NDArray[np.uint16]:
        shifted = part - low
        shifted *= scale
        return shifted.astype(np.uint16)

    blocks = [values[start : start + BLOCK] for start in range(0, len(values), BLOCK)]
    bins = list(map(bins_of, blocks))
    counts = np.zeros(_BINS, dtype=np.intp)
    for own in bins:
        counts += np.bincount(own, minlength=_BINS)
    place_bins = np.cumsum(counts).searchsorted(places, side="right")
    cut_bins = bins_of(cuts.clip(low, high))
    wanted = np.zeros(_BINS, dtype=bool)
    wanted[place_bins] = wanted[cut_bins] = True
    ordered = np.concatenate([block.compress(wanted.take(own)) for block, own in zip(blocks, bins, strict=True)])
    ordered.sort()
    passed_over = np.cumsum(np.where(wanted, 0, counts))
    return ordered[places - passed_over[place_bins]], ordered.searchsorted(cuts) + passed_over[cut_bins]
