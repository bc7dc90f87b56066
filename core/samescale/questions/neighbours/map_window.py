"""Where rows lie on two of the columns, in a square window so that equal lengths are equal distances."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from samescale.arrays import Floats, Positions
from samescale.preparing.dataset import Dataset
from samescale.preparing.rows.sampling import MOST_POINTS, rows_to_draw
from samescale.questions.neighbours.analysis import NeighbourSearch, neighbours_of, survey_survival
from samescale.reuse import Run, directly
from samescale.scaling.treatment import Scaling

_FEW_STEPS = 15


@dataclass(frozen=True, eq=False)
class Window:
    """`points` has the x and y of `rows`. `radius` reaches the last neighbour, or is 0 if columns are hidden.

    `ends` has the least and the greatest x and y of all the rows, in the window or not.
    """

    rows: Positions
    points: Floats
    query: Floats
    centre: Floats
    half_width: float
    radius: float
    sampled: bool
    ends: Floats

    def flat(self, axis: int) -> bool:
        """Whether all the rows lie in what looks like one line across this axis."""
        return bool(np.ptp(self.ends[:, axis]) <= self.half_width / 10)


class OpeningView(NamedTuple):
    row: int
    axes: list[str]


def opening_view(dataset: Dataset, run: Run = directly) -> OpeningView:
    """A row that scaling treats as it treats most, and the two columns that best show why.

    They are the one that weighs most unscaled, and the one on which scaling most narrows the gap to the neighbours.
    """
    row = run(survey_survival, dataset, 5, Scaling(), run).typical
    found = run(neighbours_of, dataset, row, 5, Scaling(), run)
    unlikeness = {}
    for column in dataset.filled.require_quantities():
        raw, scaled = (np.abs(column.values[side.rows] - column.values[row]).mean() for side in found.nearest)
        unlikeness[column.name] = float(raw - scaled) / (column.summary.sd() or 1)
        if column.summary.range < _FEW_STEPS and column.summary.whole_numbers:
            unlikeness[column.name] /= 3  # it piles the rows into stripes, so it must tell much more
    across = str(found.shares["raw"][list(unlikeness)].idxmax())
    others = sorted((name for name in unlikeness if name != across), key=lambda name: -unlikeness[name])
    return OpeningView(row, [across, *others[:1]])


def map_windows(dataset: Dataset, found: NeighbourSearch, axes: list[str], zoom: bool) -> tuple[Window, Window]:
    """A row that lacks a drawn column has no place of its own, so it is drawn only if it is a neighbour."""
    recorded = ~np.isnan([dataset.feature(name).values for name in axes]).any(axis=0)
    shuffled = dataset.shuffled
    dataset = dataset.filled
    places = [[column.name for column in dataset.features].index(name) for name in axes]
    marked = np.union1d(found.nearest_raw.rows, found.nearest_scaled.rows)
    space = found.space
    windows = []
    located = space.locate(found.point)
    for nearest, scaled in zip(found.nearest, (False, True), strict=True):
        columns = [np.zeros(len(dataset))] * 2
        query = np.zeros(2)
        for axis, place in enumerate(places):
            ruler = space.ruler.columns[place]
            columns[axis] = ruler.place(space.axes[place].values) if scaled else dataset.features[place].values
            query[axis] = ruler.place(located)[place] if scaled else found.point[place]
        radius = float(nearest.distances.max()) if len(axes) == len(dataset.features) else 0.0
        ends = np.array([query, [values.min() for values in columns], [values.max() for values in columns]])
        centre = (ends.min(axis=0) + ends.max(axis=0)) / 2
        half_width = 0.55 * float(np.ptp(ends, axis=0).max()) or 1.0
        if zoom:
            farthest = max(radius, float(np.abs(_points(columns, marked) - query).max()))
            centre = query
            half_width = 1.2 * farthest or half_width / 50
        inside = [(x >= at - half_width) & (x <= at + half_width) for x, at in zip(columns, centre, strict=True)]
        visible = shuffled[(inside[0] & inside[1] & recorded)[shuffled]]
        rows = np.union1d(rows_to_draw(columns, visible), marked)
        sampled = len(visible) > MOST_POINTS
        ends = np.array([ends.min(axis=0), ends.max(axis=0)])
        windows.append(Window(rows, _points(columns, rows), query, centre, half_width, radius, sampled, ends))
    return windows[0], windows[1]


def _points(columns: Sequence[Floats], rows: Positions) -> Floats:
    return np.column_stack([values[rows] for values in columns])
