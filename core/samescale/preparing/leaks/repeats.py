"""Whether a table repeats its rows, or was padded with made-up ones between them."""

from dataclasses import dataclass

import numpy as np
import scipy

from samescale.arrays import Floats
from samescale.notes import Note, level_name, quoted
from samescale.preparing.dataset import Dataset
from samescale.preparing.rows.duplicates import TIMES_CHANCE, count_duplicates, repeats_by_chance

_NEAREST = 10
_ROWS_TRIED = 300
_MOST_SEARCHED = 50_000
_FEWEST_IN_CLASS = 30
_FEWEST_COLUMNS = 3
_MOST_COLUMNS = 12
# Two neighbours lie on opposite sides of a row to within two degrees, which allows for rounding in the file.
_OPPOSITE = -0.9994
# In 20 real files, at most 5% of rows lay between two others. In a padded class, 17% to 63% did.
_PADDED = 0.1


@dataclass(frozen=True)
class Repeats:
    """`count` rows repeat an earlier one. It is chance if shuffling each column gives over a third as many."""

    count: int
    beyond_chance: bool


def find_repeats(dataset: Dataset) -> Repeats:
    rows = dataset.frame.iloc[dataset.positions]
    roles = dataset.plan.roles
    count = count_duplicates(rows, roles)
    return Repeats(count, count > 0 and count >= TIMES_CHANCE * repeats_by_chance(rows, roles))


def find_padding(dataset: Dataset) -> Note | None:
    """SMOTE and its kin make each new row on the line between two real ones of its class."""
    target = dataset.require_target()
    if not target.levels:
        return None
    measured = [dataset.column(name, "quantity") for name in dataset.plan.columns_with("quantity")]
    measured = [column for column in measured if column.summary.range and 2 * column.summary.count > len(dataset)]
    measured.sort(key=lambda column: -len(np.unique(column.values[:1_000])))
    # Rounding to a few values would move a made-up row off its line.
    measured = [column for column in measured[:_MOST_COLUMNS] if len(np.unique(column.values[:1_000])) > 20]
    if len(measured) < _FEWEST_COLUMNS:
        return None
    counts = {}
    for code, level in enumerate(target.levels):
        rows = dataset.shuffled[target.values[dataset.shuffled] == code][:_MOST_SEARCHED]
        points = np.column_stack([(own.values[rows] - own.summary.mean) / own.summary.sd() for own in measured])
        points = points[np.isfinite(points).all(axis=1)]
        if len(points) >= _FEWEST_IN_CLASS:
            counts[level] = _between_two(points), min(len(points), _ROWS_TRIED)
    padded = [level for level in counts if _stands_out(counts[level], min(counts.values(), key=_share))]
    if not padded:
        return None
    message = (
        f"Rows where {quoted(target.name)} is {level_name(padded[0])} look padded with made-up ones, as by SMOTE: "
        f"{_share(counts[padded[0]]):.0%} lie on a line between two others."
    )
    return Note("padded", message, "Use the table as it was before it was balanced.", "warning", target.name)


def _between_two(points: Floats) -> int:
    """How many of the first rows lie between two of their nearest, which differ from them in enough columns."""
    tried = points[:_ROWS_TRIED]
    nearest = np.asarray(scipy.spatial.KDTree(points).query(tried, _NEAREST + 1)[1])[:, 1:]
    ways = points[nearest] - tried[:, None]
    ways *= (np.count_nonzero(ways, axis=2) >= _FEWEST_COLUMNS)[..., None]
    ways /= np.maximum(np.linalg.norm(ways, axis=2, keepdims=True), 1e-300)
    return int(((ways @ ways.transpose(0, 2, 1)).min(axis=(1, 2)) < _OPPOSITE).sum())


def _share(counted: tuple[int, int]) -> float:
    return counted[0] / counted[1]


def _stands_out(own: tuple[int, int], least: tuple[int, int]) -> bool:
    if _share(own) < max(_PADDED, TIMES_CHANCE * _share(least)):
        return False
    return bool(scipy.stats.hypergeom.sf(own[0] - 1, own[1] + least[1], own[0] + least[0], own[1]) < 1e-4)
