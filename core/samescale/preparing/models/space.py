"""A dataset's rows as points, for measuring distances."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from samescale.arrays import Floats
from samescale.numerics.distances import Axis, Space
from samescale.preparing.columns import MISSING_LEVEL, Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.places import Place, on_the_globe, places_among
from samescale.scaling.ruler import Ruler
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import Scaling, is_raw


def space_of(dataset: Dataset, scaling: Scaling) -> Space:
    """Gaps stay unknown, unless the dataset is already filled. Scaled, a latitude and a longitude are one place."""
    places = () if is_raw(scaling.scaler) else places_among(dataset.features)
    return space_under(dataset.features, dataset.ruler(scaling), places)


def space_under(features: Sequence[Column], ruler: Ruler, places: Sequence[Place] = ()) -> Space:
    """A column that is only shifted and stretched is not copied: its axis takes the ruler's slope."""
    reshaped = ruler.reshape([known_values(feature) for feature in features])
    axes = []
    for number, (feature, own, values) in enumerate(zip(features, ruler.columns, reshaped, strict=True)):
        summary = feature.summary if values is feature.values else Summary(values)
        axes.append(Axis(values, summary, own.slope, (number,), own.treatment.weight**2, feature.role == "category"))
    others = [axis for axis in axes if not any(axis.features[0] in place for place in places)]
    alone = not others and len(places) == 1
    on_maps = [axis for place in places for axis in _axes_of(place, features, axes, in_kilometres=alone)]
    return Space((*others, *on_maps), ruler, partial(_located, ruler, places))


def known_values(column: Column) -> Floats:
    """A category's gaps are a level elsewhere, but two blanks are no likeness."""
    if column.levels[-1:] != (MISSING_LEVEL,):
        return column.values
    return np.where(column.values == len(column.levels) - 1, np.nan, column.values)


def _axes_of(place: Place, features: Sequence[Column], apart: Sequence[Axis], *, in_kilometres: bool) -> list[Axis]:
    """Three, with one slope. Together they count for as much as its two columns did on average."""
    lines = on_the_globe(*(features[number].values for number in place))
    axes = [Axis(line, Summary(line), 1.0, place) for line in lines]
    spread = sum(axis.mean_squared_difference for axis in axes)
    varying = [apart[number] for number in place if not features[number].summary.constant] or [apart[place[0]]]
    wanted = float(np.mean([axis.mean_squared_difference for axis in varying]))
    slope = 1.0 if in_kilometres else math.sqrt(wanted / (spread or 1))
    weight = float(np.mean([axis.weight for axis in varying])) / len(axes)
    return [replace(axis, slope=slope, weight=weight) for axis in axes]


def _located(ruler: Ruler, places: Sequence[Place], original: Floats) -> Floats:
    reshaped = np.concatenate(list(ruler.reshape(list(original[:, None]))))
    others = np.delete(reshaped, [number for place in places for number in place])
    return np.concatenate([others, *(on_the_globe(*original[list(place)]) for place in places)])
