"""A column for a download that names, in each row, the columns that a remark applies to."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samescale.arrays import Mask, Positions
from samescale.notes import new_heading
from samescale.preparing.dataset import Dataset

FILLED = "Filled with the median"
BETWEEN = "; "


def marks(names: Sequence[str], applies: Mask) -> NDArray[np.object_]:
    """`applies` has a row for each row and a column for each name."""
    texts = np.full(len(applies), "", dtype=object)
    for name, rows in zip(map(as_marked, names), applies.T, strict=True):
        texts[rows] += np.where(texts[rows] == "", name, BETWEEN + name)
    return texts


def as_marked(name: str) -> str:
    """A name with the separator in it would be read back as two."""
    return name.replace(BETWEEN, ";")


def is_marked(texts: pd.Series, name: str) -> Mask:
    padded = BETWEEN + texts.astype("str").fillna("").str.removeprefix("'") + BETWEEN
    return padded.str.contains(BETWEEN + as_marked(name) + BETWEEN, regex=False).to_numpy(dtype=bool)


def filled_marks(dataset: Dataset, rows: Positions) -> pd.DataFrame:
    """Indexed as the table is. It has no column if these rows have no gap."""
    gaps = np.column_stack([column.lacks(rows) for column in dataset.features])
    added = pd.DataFrame(index=dataset.frame.index[dataset.positions[rows]])
    if gaps.any():
        added[new_heading(FILLED, dataset.frame.columns)] = marks([column.name for column in dataset.features], gaps)
    return added
