"""What each difference between two rows is worth in the measure, from a ridge regression on the scaled columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samescale.arrays import Floats, Positions
from samescale.numerics.distances import Axis, Space
from samescale.questions.neighbours.peers.pool import FOLDS, Pool

_MOST_CELLS = 2_000_000
_PENALTIES = np.logspace(-3, 4, 15)
_FEWEST_WHOLE_ROWS = 20


@dataclass(frozen=True, eq=False)
class Effects:
    """For each axis, its slope or its levels' effects, and the `sizes` of its standardised coefficient."""

    of_axes: Sequence[Floats]
    sizes: Floats

    def between(self, space: Space, points: Floats, peers: Positions) -> Floats:
        """By axis, what takes each point's peers to its own values. What either side lacks moves nothing."""
        moves = []
        for axis, effect, own in zip(space.axes, self.of_axes, points[..., None], strict=True):
            theirs = axis.values[peers]
            if axis.unordered:
                levels = np.append(effect, np.nan)
                own, theirs = (levels[np.nan_to_num(side, nan=-1).astype(int)] for side in (own, theirs))
            moves.append(np.nan_to_num((own - theirs) * (1 if axis.unordered else effect[0])))
        return np.array(moves)


def fit_effects(pool: Pool, space: Space) -> list[Effects]:
    """One without each fold, and last one on all of them."""
    used = [axis for axis in space.axes if axis.slope]
    rows = pool.measured[: _MOST_CELLS // len(space.axes)]
    whole = rows[~np.isnan([axis.values[rows] for axis in used]).any(axis=0)] if used else rows
    # A filled gap lends its effect to a neighbouring column, so it is done only where few rows are whole.
    rows = whole if len(whole) >= max(_FEWEST_WHOLE_ROWS, len(rows) / 3) else rows
    blocks = [_design(axis, rows) for axis in space.axes]
    spreads = np.concatenate([block.std(axis=0) for block in blocks])
    spreads[spreads <= 1e-12 * np.abs(np.hstack(blocks)).max(axis=0)] = np.inf
    outcome = pool.values[rows] - pool.values[rows].mean()
    matrix = np.column_stack([np.ones(len(rows)), np.hstack(blocks) / spreads, outcome])
    parts = [(own := matrix[pool.folds[rows] == fold]).T @ own for fold in range(FOLDS)]
    ends = np.cumsum([block.shape[1] for block in blocks])[:-1]
    fits = []
    total = np.sum(parts, axis=0)
    for products in (*(total - part for part in parts), total):
        effects = np.split(_ridge(products) / spreads, ends)
        sizes = np.array([(block @ effect).std() for block, effect in zip(blocks, effects, strict=True)])
        fits.append(Effects(effects, _relative(sizes, space)))
    return fits


def _design(axis: Axis, rows: Positions) -> Floats:
    """Centred, with a column for each level of a category. It is all 0 for an axis that counts for nothing."""
    values = axis.values[rows, None]
    if axis.unordered:
        values = (values == np.arange(np.nan_to_num(axis.summary.maximum) + 1)).astype(float)
        return np.asarray((values - values.mean(axis=0)) * bool(axis.slope))
    return np.nan_to_num(values - axis.summary.mean) * bool(axis.slope)


def _ridge(products: Floats) -> Floats:
    """From the sums of products of 1, the columns and the outcome. Generalised cross-validation chooses the penalty."""
    count = products[0, 0]
    centred = products[1:, 1:] - np.outer(products[0, 1:], products[0, 1:]) / max(count, 1)
    strengths, directions = np.linalg.eigh(centred[:-1, :-1])
    strengths = np.maximum(strengths, 0)
    along = directions.T @ centred[:-1, -1]
    shrunk = 1 / (strengths + _PENALTIES[:, None])
    unexplained = centred[-1, -1] - (along**2 * shrunk * (2 - strengths * shrunk)).sum(axis=1)
    freedom = np.maximum(count - 1 - (strengths * shrunk).sum(axis=1), 1e-9)
    return np.asarray(directions @ (along * shrunk[np.argmin(np.maximum(unexplained, 0) / freedom**2)]))


def _relative(sizes: Floats, space: Space) -> Floats:
    """With the largest as 1. The three axes of a place share one, so that it keeps its shape."""
    shared = [np.linalg.norm(sizes[[other.features == axis.features for other in space.axes]]) for axis in space.axes]
    return np.array(shared) / max(shared) if max(shared) else np.ones(len(sizes))
