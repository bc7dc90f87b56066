"""Give an equation the intervals that suit rows which are not independent."""

from dataclasses import replace

import numpy as np

from samescale.arrays import Floats, Mask
from samescale.notes import Note, quoted
from samescale.numerics.equations import per_scaled_unit
from samescale.numerics.likeness import persistence
from samescale.numerics.sandwich import Blocks, residuals_of, with_blocks
from samescale.preparing.dataset import Dataset
from samescale.preparing.dependence import ENOUGH_CLUSTERS, Dependence, block_notes, blocks_of
from samescale.questions.coefficients.analysis import FittedEquation
from samescale.questions.coefficients.result_table import levels_of_one_column, result_table

# In simulations, 95% intervals held the truth 94% of the time at 0.8, and 89% at 0.95.
_TOO_PERSISTENT = 0.9
_FEWEST_IN_EFFECT = 5


def allowing_for(dataset: Dataset, result: FittedEquation, dependence: Dependence) -> FittedEquation:
    """The slopes stay as they are. A penalised fit has no intervals to change, but the closer looks at it have."""
    if not dependence:
        return result
    blocks = blocks_of(dataset, dependence)
    if result.form.penalised:
        return replace(result, dependence=dependence, blocks=blocks)
    residuals = residuals_of(result.original, result.columns, result.outcome.values, result.classes)
    fit = with_blocks(result.original, result.columns, residuals, blocks)
    assert fit.margins is not None and result.original.margins is not None
    alone = _resting_on_one_block(result, blocks)
    fit = replace(fit, margins=np.where(alone | np.isnan(result.original.margins), np.nan, fit.margins))
    scaled = per_scaled_unit(fit, result.ruler, result.target_ruler)
    columns = result.columns if result.classes else None
    notes = [*block_notes(dependence, blocks), *_persistence_notes(residuals, blocks)]
    notes += _uneven_notes(result, blocks, alone)
    if alone.any():
        names = dict.fromkeys(result.terms[place].column for place in np.flatnonzero(alone))
        message = (
            f"In {quoted(*names)}, a level that is found with only one value of "
            f"{quoted(dependence.cluster or dependence.time[0])} gets no interval."
        )
        notes.append(Note("one-cluster-term", message))
    return replace(
        result,
        table=result_table(result.terms, result.ruler, scaled, fit, result.table["vif"].to_numpy(), columns),
        notes=(*result.notes, *notes),
        original=fit,
        scaled=scaled,
        dependence=dependence,
        blocks=blocks,
        independent=result.original,
    )


def _resting_on_one_block(result: FittedEquation, blocks: Blocks) -> Mask:
    """The fit passes through such a block's mean, so it shows no scatter and the interval would be far too narrow."""
    alone = np.zeros(len(result.terms), dtype=bool)
    for levels in np.unique(levels_of_one_column(result.terms), axis=0):
        if not levels.any():
            continue
        members = {
            place: result.columns[place].values > result.columns[place].minimum for place in np.flatnonzero(levels)
        }
        reference = blocks.hold_in_one(~np.any(list(members.values()), axis=0))
        for place, rows in members.items():
            alone[place] = reference or blocks.hold_in_one(rows)
    return alone


def _uneven_notes(result: FittedEquation, blocks: Blocks, alone: Mask) -> list[Note]:
    """A term counts as resting on (Σv)² ÷ Σv² clusters, where v is each one's part of its variation."""
    if blocks.in_time_order or blocks.count < ENOUGH_CLUSTERS:
        return []
    notes = []
    for term, column, has_none in zip(result.terms, result.columns, alone, strict=True):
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
