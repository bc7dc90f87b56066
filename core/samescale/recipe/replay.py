"""Take a recipe's steps on a raw batch, and undo its scaling within groups."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import is_numeric_dtype

from samescale.arrays import Floats
from samescale.notes import Note, counted, quoted
from samescale.preparing.plan import with_text_names
from samescale.preparing.steps.prepared_cells import PreparedCells
from samescale.preparing.steps.running import columns_needed, run_steps
from samescale.preparing.steps.values import dates_of, days_spanned, numbers_of
from samescale.reading.columns.numbers import read_any_numbers
from samescale.reading.original import Original
from samescale.reading.table import ColumnRule
from samescale.recipe.batch import match_columns
from samescale.recipe.parts import Contents

# Periods count as the same length within this ratio.
_SAME_PERIOD = 1.3


def replay(contents: Contents, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Note]]:
    """The batch, ready to be scaled or checked."""
    if not contents.all_steps:
        return frame, []
    places = match_columns(list(contents.inputs), frame)
    headings = {name: frame.columns[place] for name, place in places.items()}
    renamed = {place: name for name, place in places.items()}
    rows = with_text_names(frame.set_axis([renamed.get(j, own) for j, own in enumerate(frame.columns)], axis=1))
    for name in columns_needed(contents.all_steps, ()):
        rows[name] = _as_in_training(rows, name, contents.inputs[name])
    for name in contents.blank_as_zero:
        rows[name] = np.nan_to_num(numbers_of(rows, name))
    periods = period_notes(contents, {name: days_spanned(rows, name) for name in contents.days_covered if name in rows})
    rows, notes = run_steps(rows, contents.all_steps)
    return rows if contents.rolls_up else rows.rename(columns=headings), [*periods, *notes]


def period_notes(contents: Contents, spanned: Mapping[str, int]) -> list[Note]:
    """`spanned` has the days that the batch covers of each date column."""
    notes = []
    for name, days in spanned.items():
        fitted = contents.days_covered[name]
        if not 1 / _SAME_PERIOD < days / fitted < _SAME_PERIOD:
            message = (
                f"The batch covers {counted(days, 'day')} of {quoted(name)}, and the recipe was fitted on {fitted:,}. "
                "Its totals, counts and days since do not compare, so neither do its segments or predictions."
            )
            notes.append(Note("other-period", message, "Use a batch that covers as long.", "warning", name))
    return notes


def _as_in_training(frame: pd.DataFrame, name: str, rule: ColumnRule) -> Any:
    values = frame[name]
    if rule.kind == "date":
        return dates_of(frame, name, rule.date_order)
    if rule.kind == "text" and rule.decimal and not is_numeric_dtype(values):  # numbers among words
        return read_any_numbers(pa.array(values.astype("str")), rule.decimal).values
    return values.mask(np.isin(numbers_of(frame, name), rule.missing_values)) if rule.missing_values else values


def replay_file(contents: Contents, file: Original) -> tuple[pd.DataFrame, Original, list[Note]]:
    """Also gives the cells to write the results among."""
    rows, notes = replay(contents, file.table.frame)
    return rows, PreparedCells.after(file, rows, contents.steps, contents.groups) if contents.all_steps else file, notes


def without_groups(contents: Contents, name: str, values: Floats, frame: pd.DataFrame) -> Floats:
    """A column's values before it was scaled within groups, if that took its place."""
    groups = contents.groups
    if groups is None or groups.outputs.get(name) != (name,):
        return values
    labels = frame.iloc[:, match_columns([groups.group], frame)[groups.group]].to_frame(groups.group)
    ruler = groups.rulers[name]
    members = groups.groups_in(labels)
    originals = ruler.invert(values, members)
    centres = ruler.invert(np.full(len(values), ruler.pooled.offset), members)
    size = np.fmax(np.abs(originals), np.abs(centres) if ruler.pooled.treatment.linear else 0)
    decimals = 13 - np.ceil(np.log10(np.where(size > 0, size, 1)))
    # 215,000 and not 215,000.00000000003.
    return np.array([round(value, int(places)) for value, places in zip(originals.tolist(), decimals, strict=True)])
