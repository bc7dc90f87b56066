"""Give an equation the intervals that suit rows which are not independent."""

from dataclasses import replace

import numpy as np

from samescale.arrays import Floats, Mask
from samescale.equation.fitted import FittedEquation
from samescale.notes import Note, quoted
from samescale.numerics.equations import per_scaled_unit
from samescale.numerics.likeness import persistence
from samescale.numerics.sandwich import Blocks, with_blocks
from samescale.preparing.rows.dependence import ENOUGH_CLUSTERS, Dependence, block_notes, blocks_of

# In simulations, 95% intervals held the truth 94% of the time at 0.8, and 89% at 0.95.
_TOO_PERSISTENT = 0.9
_FEWEST_IN_EFFECT = 5
_ROWS_OF_A_LONG_PANEL = 20


def allowing_for(result: FittedEquation, dependence: Dependence) -> FittedEquation:
    """The slopes stay as they are. A penalised fit has no intervals to change, but the closer looks at it have."""
    if not dependence:
        return result
    blocks = blocks_of(result.dataset, dependence)
    residuals = result.residuals
    levels = result.absorbed.levels.count if result.absorbed else 1
    if result.absorbed and result.absorbed.column.name == dependence.cluster:
        # Levels that are the clusters cost no freedom. To count them all would widen a pair's interval by √2.
        levels = min(levels, max(result.rows // _ROWS_OF_A_LONG_PANEL, 1))
    fit = with_blocks(result.original, result.as_fitted, residuals, blocks, levels)
    if fit.uncertainty is None:
        return replace(result, dependence=dependence, blocks=blocks)
    alone = _resting_on_one_block(result, blocks)
    fit = replace(fit, uncertainty=replace(fit.uncertainty, unknown=fit.uncertainty.unknown | alone))
    notes = [*block_notes(dependence, blocks), *_persistence_notes(residuals, blocks)]
    notes += _uneven_notes(result, blocks, alone)
    columns = (result.terms[place].column for place in np.flatnonzero(alone))
    if names := dict.fromkeys(name for name in columns if name != result.model.key):
        message = (
            f"In {quoted(*names)}, a level that is found with only one value of "
            f"{quoted(dependence.cluster or dependence.time[0])} gets no interval."
        )
        notes.append(Note("one-cluster-term", message))
    return replace(
        result,
        notes=(*result.notes, *notes),
        original=fit,
        scaled=per_scaled_unit(fit, result.ruler, result.target_ruler),
        dependence=dependence,
        blocks=blocks,
        independent=result.original,
    )


def _resting_on_one_block(result: FittedEquation, blocks: Blocks) -> Mask:
    """The fit passes through such a block's mean, so it shows no scatter and the interval would be far too narrow."""
    alone = np.zeros(len(result.terms), dtype=bool)
    for places in (own for own in result.places.values() if result.terms[own[0]].level is not None):
        members = {place: result.recorded[place] > 0 for place in places}
        reference = blocks.hold_in_one(~np.any(list(members.values()), axis=0))
        for place, rows in members.items():
            alone[place] = reference or blocks.hold_in_one(rows)
    return alone


def _uneven_notes(result: FittedEquation, blocks: Blocks, alone: Mask) -> list[Note]:
    """A term counts as resting on (Σv)² ÷ Σv² clusters, where v is each one's part of its variation."""
    if blocks.in_time_order or blocks.count < ENOUGH_CLUSTERS:
        return []
    notes = []
    for term, column, has_none in zip(result.terms, result.as_fitted, alone, strict=True):
        parts = blocks.totals(((column.values - column.mean) / column.range) ** 2)
        if not has_none and parts.sum() ** 2 / (parts @ parts) < _FEWEST_IN_EFFECT:
            message = (
                f"A few groups hold most of the variation in {quoted(term.name)}, so its interval may be too narrow."
            )
            notes.append(Note("uneven-clusters", message, severity="warning", column=term.column))
    return notes


def _persistence_notes(residuals: Floats, blocks: Blocks) -> list[Note]:
    """The cosine terms allow for runs that are short beside periods ÷ terms."""
    if not blocks.in_time_order:
        return []
    correlation = min(persistence(residuals, blocks), 0.999)
    run = (1 + correlation) / (1 - correlation)
    if correlation < _TOO_PERSISTENT and run < blocks.count / blocks.freedom / 2:
        return []
    message = "What the equation misses drifts so slowly that even these intervals are probably too narrow."
    return [Note("still-too-narrow", message, "Treat a borderline effect as unclear.", "warning")]
