"""A dataset's rows as points, for measuring distances."""

from collections.abc import Sequence

from samescale.numerics.distances import Axis, Space
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.scaling.ruler import Ruler
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import Scaling


def space_of(dataset: Dataset, scaling: Scaling) -> Space:
    """With gaps filled, since a distance needs every value."""
    return space_under(dataset.filled.features, dataset.filled.ruler(scaling))


def space_under(features: Sequence[Column], ruler: Ruler) -> Space:
    """A column that is only shifted and stretched is not copied: its axis takes the ruler's slope."""
    reshaped = ruler.reshape([feature.values for feature in features])
    axes = []
    for feature, own, values in zip(features, ruler.columns, reshaped, strict=True):
        summary = feature.summary if values is feature.values else Summary(values)
        axes.append(Axis(summary, own.slope, unordered=feature.role == "category"))
    return Space(tuple(axes), ruler)
