"""Turn the text in a table's columns into numbers."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from samescale.recipe.exports.script.durations import seconds
from samescale.recipe.exports.script.numbers import (
    Written,
    present,
    read_numbers,
    require_mostly_read,
    shown_mark,
    warn,
)


def column_values(cells: pd.Series, written: Written) -> tuple[pd.Series, str]:
    """With their unit. A DataFrame can have numbers among its text, and those are kept."""
    values, unit = read_numbers(cells, written)
    if "durations" in written.forms:
        lengths = present(cells).map(lambda text: seconds(text, "hours first" in written.forms)).astype(float)
        if lengths.count() >= values.count():
            return lengths.reindex(cells.index), ""
    if cells.dtype == object:
        stored = cells.map(lambda cell: not isinstance(cell, str)).astype(bool)
        values = values.mask(stored, pd.to_numeric(cells.where(stored), errors="coerce").astype(float))
    return values, unit


def with_numbers(table: pd.DataFrame, columns: Mapping[str, Written]) -> pd.DataFrame:
    """A copy in which these columns are numbers. An infinite one is a gap."""
    index = table.index
    table = table.reset_index(drop=True)
    marks = {name: shown_mark(table[name]) for name in columns if not pd.api.types.is_numeric_dtype(table[name])}
    # A file that was saved again elsewhere has the other mark throughout, also where a column cannot show it.
    changed = [shown != columns[name].mark for name, shown in marks.items() if shown]
    swapped = {".": ",", ",": "."} if changed and all(changed) else {}
    for name, written in columns.items():
        if name in marks:
            mark = marks[name] or swapped.get(written.mark, written.mark)
            values, unit = column_values(table[name], written._replace(mark=mark))
            require_mostly_read(name, table[name], values, "a number", lenient="words" in written.forms)
            if unit and written.unit not in ("", unit):
                warn(f"{name!r} is in {unit!r}, but was fitted in {written.unit!r}")
            table[name] = values
        table[name] = table[name].replace([np.inf, -np.inf], np.nan)
    return table.set_axis(index)


def with_codes(table: pd.DataFrame, columns: Mapping[str, Written]) -> pd.DataFrame:
    """Levels that were numbers in training are read as numbers, unless the column now has words."""
    table = table.copy()
    for name, written in columns.items():
        values, _ = read_numbers(table[name], written._replace(mark=shown_mark(table[name]) or written.mark))
        if values.count() >= 0.8 * len(present(table[name])):
            table[name] = values
    return table
