"""Convert a scaled batch back to original units."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from samescale.arrays import BLOCK, Floats
from samescale.expression.evaluating import Evaluator
from samescale.expression.tree import Given
from samescale.notes import InputError, Note, counted, quoted
from samescale.numerics.chance import most_outside_by_chance
from samescale.parallel import parallel_if_long
from samescale.preparing.marks import FILLED, is_marked
from samescale.preparing.steps.values import numbers_of
from samescale.preparing.steps.within import FittedGroups
from samescale.reading.table import ColumnRule
from samescale.recipe.applying import Applied
from samescale.recipe.batch import BatchColumns
from samescale.recipe.formulas import OUTSIDE, POOLED
from samescale.recipe.levels import rule_for_levels
from samescale.recipe.parts import Contents, FileRules, Origin, StoredColumn
from samescale.scaling.fitting import lost_digits
from samescale.scaling.methods import MEAN, METHODS
from samescale.scaling.summary import Summary

_MOST_DECIMALS = 22  # a float holds no larger power of ten exactly
_CLOSE = 1e-9
_FIRST_ROWS = 500
_SPREADSHEET_PRECISION = 1e-14


def invert_contents(contents: Contents, frame: pd.DataFrame) -> Applied:
    """Gaps that were marked as filled come back as gaps. A note doubts values that another scaler gave."""
    columns = BatchColumns(list(as_scaled(contents).inputs), frame)
    places = {column.name: columns.places[column.name] for column in contents.columns}
    result = frame.copy(deep=False)
    marked = [cells for name, cells in frame.items() if str(name).startswith(FILLED)]

    def converted(column: StoredColumn) -> tuple[Floats, bool]:
        scaled = _scaled_values(frame.iloc[:, places[column.name]].to_frame(column.name), column.name)
        for texts in marked:  # a gap that was filled would otherwise come back as a reading
            scaled = np.where(is_marked(texts, column.name), np.nan, scaled)
        values = _originals(column, scaled)
        return values, _scaled_another_way(column, Summary(scaled), Summary(values), contents.origin)

    found = parallel_if_long(len(frame), converted, contents.columns)
    misfits = [column.name for column, (_, misfit) in zip(contents.columns, found, strict=True) if misfit]
    for column, (values, _) in zip(contents.columns, found, strict=True):
        if column.levels and column.levels != ("0", "1"):
            codes = np.where(np.isnan(values), -1, values > 0.5)
            values = np.array([*column.levels, None], dtype=object)[codes]
        if contents.groups and column.name in contents.scaled_in_place:
            values = _without_groups(contents.groups, column.name, values, Evaluator(columns))
        result.isetitem(places[column.name], values)
    message = f"The values of {quoted(*misfits)} do not look like those that this recipe gives."
    doubt = Note("other-scaling", message, "Check that it is the one that scaled them.", "warning")
    notes: tuple[Note, ...] = (doubt,) if len(misfits) >= min(2, len(places)) else ()
    notes += tuple(invert_notes(contents))
    nowhere = np.zeros((len(frame), len(places)), dtype=bool)
    stale = stale_marks(contents, result.columns)
    names = result.columns[list(places.values())]
    result = result.drop(columns=stale)
    return Applied(
        result, [place for place, name in enumerate(result.columns) if name in names], nowhere, nowhere, notes
    )


def stale_marks(contents: Contents, headings: Iterable[object]) -> list[str]:
    """The columns of marks that say nothing once values are converted back. Some still qualify an added column."""
    adds = contents.segments or contents.scorecard or contents.equation
    stale = (OUTSIDE,) if adds else (OUTSIDE, FILLED, POOLED)
    return [str(name) for name in headings if str(name).replace(" (new)", "") in stale]


def invert_notes(contents: Contents) -> list[Note]:
    """Those that hold for any batch."""
    notes = [note for column in contents.columns for note in _lost_notes(column)]
    if contents.steps:
        message = "These are the prepared columns. The recipe's steps are not undone, so the raw rows do not come back."
        notes.append(Note("steps-not-undone", message))
    return notes


def as_scaled(contents: Contents) -> Contents:
    """The columns that a batch has once it is scaled: plain numbers, under the names that the steps left."""
    columns = tuple(replace(column, levels=()) for column in contents.columns)
    inputs = {column.name: ColumnRule("number") for column in columns}
    if contents.groups and contents.scaled_in_place:
        inputs[contents.groups.group] = rule_for_levels(ColumnRule("text"), contents.groups.names)
    return Contents(columns, contents.origin, FileRules(), contents.identifiers, inputs=inputs)


def _scaled_values(frame: pd.DataFrame, name: str) -> Floats:
    values = numbers_of(frame, name)
    if infinite := int(np.isinf(values).sum()):
        message = f"{quoted(name)} has {counted(infinite, 'infinite value')}, which no scaler gives."
        raise InputError.of("bad-value", message, "Correct them, or leave them blank.", name)
    return values


def _without_groups(groups: FittedGroups, name: str, values: Floats, evaluate: Evaluator) -> Floats:
    """A column's values before it was scaled within groups: 215,000 and not 215,000.00000000003."""
    ruler = groups.rulers[name].pooled
    originals = evaluate(ruler.restored(Given(values), groups.line(name)))
    centres = evaluate(groups.line(name)[0]) if ruler.treatment.linear else 0
    size = np.fmax(np.abs(originals), np.abs(centres))
    decimals = 13 - np.ceil(np.log10(np.where(size > 0, size, 1)))
    return np.array([round(value, int(places)) for value, places in zip(originals.tolist(), decimals, strict=True)])


def _lost_notes(column: StoredColumn) -> list[Note]:
    """Judged on the stored quantiles that are real values. One interpolated next to 0 can be tiny by rounding."""
    old = column.reference
    real = np.array(old.cuts)[np.greater(old.up_to, old.below)]
    message = f"Small values of {quoted(column.name)} may have been lost in scaling, and come back wrong."
    remedy = "Scale the originals with a log first."
    lost = lost_digits(column.name, Summary(real), column.ruler.treatment)
    return [replace(note, message=message, remedy=remedy) for note in lost]


def _scaled_another_way(column: StoredColumn, scaled: Summary, originals: Summary, origin: Origin) -> bool:
    """Too many come back outside the training range, or they have the centre of 0 and spread of 1 of another fit."""
    treatment = column.ruler.treatment
    (low, *_, high) = column.reference.five_numbers
    if scaled.count < 3 or column.levels or not treatment.changes_values:
        return False
    slack = _CLOSE * max(-low, high)
    strays = np.count_nonzero((originals.values < low - slack) | (originals.values > high + slack))
    if strays > scaled.count / 10 and strays > most_outside_by_chance(column.reference.count, scaled.count):
        return True
    same_ends = np.allclose([originals.minimum, originals.maximum], [low, high], 0, 1e-4 * (high - low))
    if same_ends:
        return False
    signs = {
        method.name
        for method in METHODS.values()
        if method.linear and method.centre.name and method.spread.name
        for ddof in (0, 1)
        if np.allclose([method.centre.of(scaled, ddof), method.spread.of(scaled, ddof)], [0, 1], 0, 1e-6)
    }
    # Scaled by a fit on training rows, more rows than those have a mean of exactly 0 only if they were refitted.
    refitted = origin.rows == "training" and scaled.count > column.reference.count and treatment.method.centre is MEAN
    return bool(signs) and (treatment.name not in signs or refitted)


def _originals(column: StoredColumn, scaled: Floats) -> Floats:
    """Of the numbers that scale to each value, the one with the fewest digits: 3, and not 2.9999999999999996."""
    (low, *_, high) = column.reference.five_numbers
    size = max(abs(low), abs(high), 1)
    fewest = -min(int(np.log10(size)), _MOST_DECIMALS)
    first, needed = _with_fewest_digits(column, scaled[:_FIRST_ROWS], fewest)
    # Rounding to the decimals that the first rows need also gives any shorter number, while those are few enough.
    start = needed if 10.0**-needed > 10 * _CLOSE * size else fewest
    blocks = (scaled[at : at + BLOCK] for at in range(_FIRST_ROWS, len(scaled), BLOCK))
    return np.concatenate([first, *(_with_fewest_digits(column, block, start)[0] for block in blocks)])


def _with_fewest_digits(column: StoredColumn, scaled: Floats, start: int) -> tuple[Floats, int]:
    """Tries each number of decimals from `start`. It also gives the most that it tried."""
    ruler = column.ruler
    (low, *_, high) = column.reference.five_numbers
    size = max(abs(low), abs(high), 1)
    values = ruler.invert(scaled).copy()
    pending = np.isfinite(values) & (values != low) & (values != high) & bool(ruler.spread)
    for decimals in range(start, _MOST_DECIMALS + 1):
        with np.errstate(all="ignore"):
            rounded = values.round(decimals) + 0.0
            same = pending & (np.abs(rounded - values) <= _CLOSE * (size + np.abs(values))) & ~ruler.undefined(rounded)
            again = ruler.apply(rounded if ruler.treatment.linear else np.where(same, rounded, np.nan))
            same &= np.abs(again - scaled) <= _SPREADSHEET_PRECISION * np.abs(scaled)
        np.copyto(values, rounded, where=same)
        pending &= ~same
        if not pending.any():
            break
    return values, decimals
