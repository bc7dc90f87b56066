"""Every column on one axis, raw beside scaled. Each scaler and each what-if is worked out here, once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from samescale.arrays import Floats
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.scaling.fitting import fit_column
from samescale.scaling.ruler import ColumnRuler
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import ScalerChoice, choice_name

_MOST_COLUMNS = 10
_MOST_STOPS = 24
_FEWEST_STOPS = 4
_MOST_VALUES_REFITTED = 4_000_000
# How many times as far from the median the extreme value can be dragged.
_FARTHEST = 30


@dataclass(frozen=True, eq=False)
class OneAxis:
    """The `dragged` column's most extreme value can be put at any of the `stops`. It really is at the `real` one.

    By scaler, `rulers` has each column's ruler, and `refitted` the dragged column's at each stop.
    """

    columns: Sequence[Column]
    dragged: Column
    stops: Floats
    real: int
    five_numbers: Sequence[Floats]
    rulers: Mapping[str, Sequence[ColumnRuler]]
    refitted: Mapping[str, Sequence[ColumnRuler]]


def on_one_axis(dataset: Dataset, name: str, methods: Sequence[ScalerChoice]) -> OneAxis:
    """Of a wide table it takes the widest columns, the narrowest and the one with this `name`."""
    dragged = dataset.feature(name)
    widest = sorted(dataset.require_quantities(), key=lambda column: -column.summary.sd())
    ends = {*widest[: _MOST_COLUMNS // 2], *widest[-_MOST_COLUMNS // 2 :], dragged}
    columns = [column for column in widest if column in ends]
    rulers = {}
    for choice in methods:
        scaling = dataset.plan.scaling.using(choice)
        rulers[choice_name(choice)] = [fit_column(c.name, c.summary, dataset.treatment(c, scaling)) for c in columns]
    own = {key: fitted[columns.index(dragged)] for key, fitted in rulers.items()}
    stops, real = _stops(dragged.summary, list(own.values()))
    values, place = dragged.summary.values.copy(), np.argmax(dragged.summary.values == dragged.summary.farthest)
    five_numbers = []
    refitted: dict[str, list[ColumnRuler]] = {key: [] for key in own}
    for stop in stops:
        values[place] = stop
        summary = Summary(values)
        five_numbers.append(summary.five_numbers)
        for key, ruler in own.items():
            refitted[key].append(fit_column(name, summary, ruler.treatment))
    return OneAxis(columns, dragged, stops, real, five_numbers, rulers, refitted)


def _stops(summary: Summary, rulers: Sequence[ColumnRuler]) -> tuple[Floats, int]:
    """From a quartile out to far beyond the real value, but not past what a log can take."""
    reach = summary.farthest - summary.median
    if summary.constant:
        return np.array([summary.farthest]), 0
    cost = summary.count * (1 + 5 * sum(ruler.shape_step is not None for ruler in rulers))
    count = int(np.clip(_MOST_VALUES_REFITTED // cost, _FEWEST_STOPS, _MOST_STOPS))
    nearest = np.clip((summary.iqr or summary.sd()) / abs(reach), 1e-3, 0.5)
    factors = np.unique([*np.geomspace(nearest, _FARTHEST, count), 1.0])
    stops = np.where(factors == 1, summary.farthest, summary.median + reach * factors)
    usable = stops > max(ruler.treatment.floor for ruler in rulers)
    return stops[usable], int((factors[usable] < 1).sum())
