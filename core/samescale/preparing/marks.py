"""A column for a download that names, in each row, the columns that a remark applies to."""

import numpy as np
import pandas as pd

from samescale.arrays import Mask, Positions
from samescale.expression.evaluating import listing
from samescale.expression.tree import BETWEEN
from samescale.notes import new_heading
from samescale.preparing.dataset import Dataset

FILLED = "Filled with the median"


def as_marked(name: str) -> str:
    """A name with the separator in it would be read back as two."""
    return name.replace(BETWEEN, ";")


def is_marked(texts: pd.Series, name: str) -> Mask:
    padded = BETWEEN + texts.astype("str").fillna("").str.removeprefix("'") + BETWEEN
    return padded.str.contains(BETWEEN + as_marked(name) + BETWEEN, regex=False).to_numpy(dtype=bool)


def filled_marks(dataset: Dataset, rows: Positions) -> pd.DataFrame:
    """Indexed as the table is. It has no column if these rows have no gap."""
    gaps = [column.lacks(rows) for column in dataset.features]
    added = pd.DataFrame(index=dataset.frame.index[dataset.positions[rows]])
    if np.any(gaps):
        names = [as_marked(column.name) for column in dataset.features]
        added[new_heading(FILLED, dataset.frame.columns)] = listing(names, gaps)
    return added
