"""Whether being blank goes with the target."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_object_dtype, is_string_dtype

from samescale.arrays import Floats, Mask
from samescale.preparing.dataset import Dataset
from samescale.preparing.plan import FEATURE_ROLES

_FEWEST_ROWS = 10


@dataclass(frozen=True, eq=False)
class Blanks:
    """The outcome's mean `where_blank` and `where_filled`. `z` is their gap in standard errors."""

    column: str
    rows: Mask
    where_blank: float
    where_filled: float
    z: float


def is_filled(dataset: Dataset, name: str) -> Mask:
    values = dataset.frame[name]
    filled = values.notna()
    if is_string_dtype(values) or is_object_dtype(values):
        filled &= values.astype("str").str.strip() != ""
    return np.asarray(filled.to_numpy(dtype=bool)[dataset.positions])


def compare_blanks(dataset: Dataset, outcome: Floats) -> list[Blanks]:
    """For each column with enough of both, the clearest first. Of columns that are blank together, only the first."""
    found: list[Blanks] = []
    standard = pd.Series(outcome / (np.ptp(outcome) or 1))
    for name in dataset.plan.columns_with(*FEATURE_ROLES):
        if name == dataset.plan.target or not dataset.frame[name].hasnans:
            continue
        blank = ~is_filled(dataset, name)
        count = int(blank.sum())
        is_new = all(np.count_nonzero(blank != own.rows) > count / 20 for own in found)
        if _FEWEST_ROWS <= count <= len(blank) - _FEWEST_ROWS and is_new:
            z = standard.corr(pd.Series(blank * 1.0)) * math.sqrt(len(blank))
            weights = np.ones(len(blank)) if dataset.row_weights is None else dataset.row_weights
            means = (float(np.average(outcome[rows], weights=weights[rows])) for rows in (blank, ~blank))
            found.append(Blanks(name, blank, next(means), next(means), z))
    return sorted(found, key=lambda own: -abs(own.z))
