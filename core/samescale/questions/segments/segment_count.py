"""How many segments there are, by the silhouette, and the number that the page opens on."""

import numpy as np
import pandas as pd

from samescale.numerics.clustering import k_means
from samescale.numerics.identical_rows import different_rows
from samescale.preparing.fits.segments import ClusteredRows

MOST_K = 8
_DEFAULT_K = 3
_MOST_FOR_SILHOUETTES = 1_000
# Silhouettes this close can change places with the sample or the seed.
_AS_CLEAN = 0.02
# Kaufman and Rousseeuw read a mean silhouette under a quarter as no substantial structure.
NO_STRUCTURE = 0.25


def silhouettes_by_k(drawn: ClusteredRows, seed: int) -> pd.Series:
    """The mean silhouette for each k. It compares values of k under one scaler, never one scaler with another."""
    from scipy.spatial.distance import cdist
    from sklearn.metrics import silhouette_score

    sample = np.random.default_rng(seed).permutation(drawn.scaled)[:_MOST_FOR_SILHOUETTES]
    distances = cdist(sample, sample)
    scores = {}
    for k in range(2, min(MOST_K, different_rows(sample), len(sample) - 1) + 1):
        if len(np.unique(labels := k_means(sample, k, seed, starts=5))) == k:
            scores[k] = float(silhouette_score(distances, labels, metric="precomputed"))
    return pd.Series(scores, dtype=float)


def cleanest(silhouettes: pd.Series) -> pd.Series:
    """Those that are about as high as the highest."""
    top = float(silhouettes.max())
    return silhouettes[silhouettes.round(2) >= round(top, 2) - _AS_CLEAN - 1e-9]


def default_k(silhouettes: pd.Series) -> int:
    """The fewest segments that separate about as well as any. Two often score best, but are seldom of use."""
    useful = silhouettes[silhouettes.index >= _DEFAULT_K]
    return int(cleanest(useful).index[0]) if useful.max() >= NO_STRUCTURE else _DEFAULT_K
