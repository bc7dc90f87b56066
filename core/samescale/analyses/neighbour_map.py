"""Where rows lie on two of the columns, in a square window so that equal lengths are equal distances."""

from dataclasses import dataclass

import numpy as np

from samescale.analyses.dataset import Dataset
from samescale.analyses.distances import Space
from samescale.analyses.neighbours import Neighbours, neighbours_of, survey_survival
from samescale.scaling.summary import Floats, Positions
from samescale.scaling.treatment import Scaling

_MOST_POINTS = 500


@dataclass(frozen=True, eq=False)
class View:
    """`points` has the x and y of `rows`. `radius` reaches the last neighbour, or is 0 if columns are hidden."""

    rows: Positions
    points: Floats
    query: Floats
    centre: Floats
    half_width: float
    radius: float
    sampled: bool


def opening_view(dataset: Dataset) -> tuple[int, list[str]]:
    """A row that scaling treats as it treats most, and the two columns that best show why.

    They are the one that weighs most unscaled, and the one on which the raw neighbours are least alike.
    """
    row = survey_survival(dataset, 5, Scaling(), most=30).typical
    found = neighbours_of(dataset, row, 5, Scaling())
    unlikeness = {}
    for column in dataset.filled.require_quantities():
        gaps = np.abs(column.values[found._nearest[0].rows] - column.values[row])
        unlikeness[column.name] = float(np.median(gaps)) / (column.summary.sd() or 1)
    across = str(found.shares["raw"][list(unlikeness)].idxmax())
    others = sorted((name for name in unlikeness if name != across), key=lambda name: -unlikeness[name])
    return row, [across, *others[:1]]


def map_views(dataset: Dataset, found: Neighbours, axes: list[str], zoom: bool) -> tuple[View, View]:
    dataset = dataset.filled
    places = [[column.name for column in dataset.features].index(name) for name in axes]
    marked = np.union1d(found._nearest[0].rows, found._nearest[1].rows)
    space, views = Space.of(dataset.features, found._ruler), []
    located = space.locate(found._point)
    for nearest, scaled in zip(found._nearest, (False, True), strict=True):
        points, query = np.zeros((len(dataset), 2)), np.zeros(2)
        for axis, place in enumerate(places):
            ruler = found._ruler.columns[place]
            points[:, axis] = ruler.place(space.axes[place].values) if scaled else dataset.features[place].values
            query[axis] = ruler.place(located)[place] if scaled else found._point[place]
        radius = float(nearest.distances.max()) if len(axes) == len(dataset.features) else 0.0
        low, high = np.minimum(points.min(axis=0), query), np.maximum(points.max(axis=0), query)
        centre, half_width = (low + high) / 2, 0.55 * float((high - low).max()) or 1.0
        if zoom and (reach := max(radius, float(np.abs(points[marked] - query).max()))):
            centre, half_width = query, 1.2 * reach
        visible = np.flatnonzero((np.abs(points - centre) <= half_width).all(axis=1))
        rows = np.union1d(thinned(visible, points[visible], dataset.plan.seed), marked)
        views.append(View(rows, points[rows], query, centre, half_width, radius, len(visible) > _MOST_POINTS))
    return views[0], views[1]


def thinned(rows: Positions, points: Floats, seed: int, most: int = _MOST_POINTS) -> Positions:
    """A seeded sample that keeps the extremes of each axis."""
    if len(rows) <= most:
        return rows
    sample = np.random.default_rng(seed).choice(len(rows), most, replace=False)
    return rows[np.union1d(sample, [*points.argmin(axis=0), *points.argmax(axis=0)])]
