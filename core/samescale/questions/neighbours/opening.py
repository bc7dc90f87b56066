"""The row and the two columns on which the page opens."""

from typing import NamedTuple

import numpy as np

from samescale.preparing.dataset import Dataset
from samescale.questions.neighbours.analysis import neighbours_of, survey_survival
from samescale.reuse import Run, directly
from samescale.scaling.treatment import Scaling

_FEW_STEPS = 15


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
