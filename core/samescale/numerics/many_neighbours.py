"""The exact neighbours of many rows at once.

The dot-product shortcut is quick but loses digits, so it only rules out rows that are too far even allowing for
its error. Those that remain are measured directly.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Positions
from samescale.numerics.distances import TIE_TOLERANCE, Nearest, Space, rank
from samescale.numerics.identical_rows import same_value_keys

_CELLS = 2**17
_BATCH = 300
_FEWEST_GLANCED = 2_000
_GLANCE_STEP = 64
# The shortcut's error is under this share of the two points' squared lengths, with room for 2,000 columns.
_ERROR = 1e-11


@dataclass(frozen=True, eq=False)
class SearchRows:
    """`among` are the rows worth searching, and `rows` the places in it of those whose neighbours are wanted."""

    among: Positions
    rows: Positions


def without_spare_copies(columns: Sequence[Floats], rows: Positions, k: int) -> SearchRows:
    """Of identical rows, k + 1 are enough: one to ask about and k to be its neighbours. The rest only add ties."""
    keys = same_value_keys(columns)
    among = np.flatnonzero(pd.Series(keys).groupby(keys).cumcount() <= k) if keys.max() + 1 < len(keys) else keys
    first_copies = np.unique(keys[among], return_index=True)[1]
    return SearchRows(among, first_copies[keys[rows]])


def nearest_to_rows(space: Space, rows: Positions, k: int) -> list[Nearest]:
    """A batch at a time, as where thousands tie each row has that many candidates."""
    batches = np.array_split(rows, math.ceil(len(rows) / _BATCH))
    return [nearest for batch in batches for nearest in _nearest_to_batch(space, batch, k)]


def _nearest_to_batch(space: Space, rows: Positions, k: int) -> list[Nearest]:
    """Bound each row's kth distance from a glance, rule out rows by |a|² − 2a·b + |b|², and measure the rest."""
    points = np.array([axis.values[rows] for axis in space.axes])
    noises = np.array([space.noise(point) for point in points.T])
    queries = _placed(space, rows)
    lengths = queries[:, -1].copy()
    queries *= -2
    # The kth nearest of some rows is no nearer than the kth of all. One of them may be the row itself.
    glanced = _placed(space, slice(None, None, min(max(len(space) // _FEWEST_GLANCED, 1), _GLANCE_STEP)))
    queries[:, -1] = 1 + _ERROR
    squared_radii = np.partition(queries @ glanced.T, k, axis=1)[:, k] + (1 + _ERROR) * lengths
    squared_radii += sum(axis.slope**2 for axis in space.axes if axis.unordered)
    limits = (np.sqrt(np.maximum(squared_radii, 0)) * (1 + 2 * TIE_TOLERANCE) + noises) ** 2 - (1 - _ERROR) * lengths
    queries[:, -1] = 1 - _ERROR
    size = max(_CELLS // max(len(rows), len(space.axes)), 256)
    found = []
    for start in range(0, len(space), size):
        block = _placed(space, slice(start, start + size))
        asked, near = np.divmod(np.flatnonzero(queries @ block.T <= limits[:, None]), len(block))
        found.append((asked, near + start))
    asked, near = (np.concatenate(side) for side in zip(*found, strict=True))
    order = np.argsort(asked, kind="stable")
    asked = asked[order]
    near = near[order]
    parts = (slice(start, start + _CELLS // 16) for start in range(0, len(near), _CELLS // 16))
    distances = np.concatenate([space.distances(near[part], points[:, asked[part]]) for part in parts])
    distances[near == rows[asked]] = np.inf
    ends = np.searchsorted(asked, np.arange(len(rows) + 1))
    return [rank(distances[a:b], k, noise, near[a:b]) for a, b, noise in zip(ends, ends[1:], noises, strict=False)]


def _placed(space: Space, rows: slice | Positions) -> Floats:
    """Centred and scaled, with the squared length last. Categories are left out, which can only shorten a distance."""
    axes = [axis for axis in space.axes if not axis.unordered]
    placed = np.empty((len(axes) + 1, len(space.axes[0].values[rows])))
    for line, axis in zip(placed, axes, strict=False):
        np.subtract(axis.values[rows], axis.summary.mean, out=line)
        line *= axis.slope
    placed[-1] = np.einsum("ij,ij->j", placed[:-1], placed[:-1])
    return placed.T
