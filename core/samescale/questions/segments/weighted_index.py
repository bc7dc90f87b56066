"""Rank rows by a weighted sum of columns, raw and scaled."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from samescale.arrays import Floats
from samescale.notes import InputError
from samescale.numerics.distances import Nearest, most_in_common, rank
from samescale.preparing.dataset import Dataset
from samescale.scaling.summary import ROUNDING_NOISE
from samescale.scaling.treatment import RAW, Scaling

TOP = 10


@dataclass(frozen=True, eq=False)
class Ranking:
    index: Floats
    top: Nearest

    def place(self, row: int) -> int:
        """From 1. Rows that tie share the best place."""
        noise = ROUNDING_NOISE * np.abs(self.index).max()
        return int(np.count_nonzero(self.index > self.index[row] + noise)) + 1


@dataclass(frozen=True, eq=False)
class WeightedIndex:
    weights: Mapping[str, float]
    raw: Ranking
    scaled: Ranking
    replaced: int


def weighted_index(dataset: Dataset, scaling: Scaling, weights: Mapping[str, float]) -> WeightedIndex:
    """index = sum(weight * value) / sum(|weight|). A negative weight counts its column down."""
    weights = {column.name: weight for column in dataset.features if (weight := weights.get(column.name, 1.0))}
    if not weights:
        raise InputError.of(
            "bad-weight", "Every weight is 0, so there is nothing to rank by.", "Give a column some weight."
        )
    rankings = []
    for side in (RAW, replace(scaling, weights={})):
        index = np.zeros(len(dataset))
        for column, ruler in zip(dataset.features, dataset.ruler(side).columns, strict=True):
            if column.name in weights:
                index += weights[column.name] * ruler.apply(column.values)
        index /= sum(map(abs, weights.values()))
        top = rank(index.max() - index, min(TOP, len(dataset) // 2), ROUNDING_NOISE * np.abs(index).max())
        rankings.append(Ranking(index, top))
    raw, scaled = rankings
    return WeightedIndex(weights, raw, scaled, len(raw.top.rows) - most_in_common(raw.top, scaled.top))
