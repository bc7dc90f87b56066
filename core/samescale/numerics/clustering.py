"""k-means, and placing rows by its centres."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samescale.arrays import Floats, Positions
from samescale.notes import InputError, counted
from samescale.numerics.distances import TIE_TOLERANCE
from samescale.numerics.identical_rows import different_rows
from samescale.parallel import in_parallel
from samescale.scaling.ruler import Ruler

STARTS = 10
_FEW_ROWS = 2_000
_BLOCK = 8_192
# A mean's last digits depend on the order of the rows. Among tied rows they could decide the segments.
_DECIMALS = 11


@dataclass(frozen=True, eq=False)
class Centres:
    """All that is needed to place a new row: the ruler, weights included, and a scaled centre for each segment."""

    ruler: Ruler
    scaled: Floats

    def distances(self, matrix: Floats) -> Floats:
        from scipy.spatial.distance import cdist

        return np.asarray(cdist(self.ruler.apply(matrix), self.scaled))

    def assign(self, columns: Sequence[Floats] | Floats) -> Positions:
        """A row equally near two centres goes to the first, whatever the rounding."""

        def nearest(start: int) -> Positions:
            distances = self.distances(np.array([values[start : start + _BLOCK] for values in columns]).T)
            return np.asarray((distances <= distances.min(axis=1, keepdims=True) * (1 + TIE_TOLERANCE)).argmax(axis=1))

        return np.concatenate(in_parallel(nearest, range(0, len(columns[0]), _BLOCK)))


def k_means(scaled: Floats, k: int, seed: int, starts: int = STARTS, decimals: int | None = _DECIMALS) -> Positions:
    """Each row's cluster, from the best of several k-means++ starts."""
    from sklearn.cluster import KMeans

    if not isinstance(k, int | np.integer) or k < 2:
        raise InputError.of("bad-k", f"k is {k!r}.", "Ask for a whole number of segments, 2 or more.")
    if (different := different_rows(scaled)) < k:
        message = f"With {counted(different, 'different row')} in the columns that count, there cannot be {k} segments."
        raise InputError.of("too-few-rows", message, "Ask for fewer, or add a feature.")
    centred = scaled - scaled.mean(axis=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # rows that differ only beyond the digits kept can leave a segment empty
        unit = centred / np.abs(centred).max()
        unit = unit if decimals is None else unit.round(decimals)
        # With many rows a start creeps on for hundreds of steps, so only the best is taken to the very end.
        best = KMeans(k, n_init=starts, tol=1e-3 if len(unit) > _FEW_ROWS else 0, random_state=seed).fit(unit)
        return np.asarray(KMeans(k, init=best.cluster_centers_, n_init=1, tol=0).fit_predict(unit))


def matched(reference: Positions, labels: Positions) -> Positions:
    """Renumber `labels` so that as many rows as possible keep their number. Labels mean nothing until then."""
    from scipy.optimize import linear_sum_assignment

    count = int(max(reference.max(), labels.max())) + 1
    overlap = np.bincount(labels * count + reference, minlength=count**2).reshape(count, count)
    return np.asarray(linear_sum_assignment(overlap, maximize=True)[1][labels])
