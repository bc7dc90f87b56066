"""Put parsed columns together as a frame."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from samescale.notes import Note, counted, quoted
from samescale.parallel import in_parallel
from samescale.reading.cells import matching
from samescale.reading.columns.missing import infinite_note
from samescale.reading.columns.parsing import Parsed
from samescale.reading.table import YEAR, ColumnRule
from samescale.units import unit_in_heading
from samescale.words import name_words

_INDEX_NAME = re.compile(r"|Unnamed: \d+(\.\d+)?")


def spare_columns(names: Sequence[str], parsed: Sequence[Parsed]) -> tuple[list[int], list[Note]]:
    """Nameless columns that are empty, mark footnotes or number the rows. Without a header, a count may be data."""
    empty = []
    footnotes = []
    index: list[int] = []
    for place, (name, column) in enumerate(zip(names, parsed, strict=True)):
        if not name and place and any(names) and parsed[place - 1].rule.kind == "number" and _is_footnotes(column):
            footnotes.append(place)
        if column.rule.kind != "number" or not _INDEX_NAME.fullmatch(name):
            continue
        values = column.values
        if np.isnan(values).all():
            empty.append(place)
        elif any(names) and place == len(empty) + len(index) and _numbers_rows(values):
            index.append(place)
    notes = [Note("saved-index", "Left out the unnamed first column, which only numbers the rows.")] if index else []
    if empty:
        notes.append(Note("blank-columns", f"Left out {counted(len(empty), 'column')} with no name and no values."))
    if footnotes:
        message = f"Left out {counted(len(footnotes), 'column')} with no name that only marks footnotes."
        notes.append(Note("footnote-columns", message))
    return empty + index + footnotes, notes


def _is_footnotes(column: Parsed) -> bool:
    if column.rule.kind != "text" or not column.values.null_count:
        return False
    return bool(matching(column.values.drop_null(), r"^(\W?[a-z]{1,2}\W?(, ?[a-z]{1,2})*|[*†‡]+)$").all())


def _numbers_rows(values: Any) -> bool:
    whole = np.all(values == np.rint(values)) and 0 <= values.min() <= max(len(values) // 2, 1)
    return bool(whole) and len(pd.unique(values)) == len(values)


def finished(name: str, column: Parsed, unit: str, learnt: ColumnRule | None) -> Parsed:
    """Blank what is not a real value, and settle the unit. `learnt` is a recipe's rule for the column."""
    if column.rule.kind != "number":
        return column
    values = column.values
    notes = column.notes
    if infinite := int(np.count_nonzero(np.isinf(values))):
        values = np.where(np.isinf(values), np.nan, values)
        notes += (infinite_note(name, infinite),)
    as_whole = column.rule.decimal is None and is_ticked(values)  # 1.0 is a measurement
    ticked = (learnt.blank_is_zero and is_ticked(values)) if learnt else as_whole
    if ticked:
        values = np.nan_to_num(values)
        notes += (ticked_note(name),)
    if "never as 0" in learnt.forms if learnt else _is_a_year_or_never(values):
        message = f"{quoted(name)} has a year or 0, so it was read as whether it ever happened."
        notes += (Note("never-as-0", message, "To use the years, treat 0 as missing.", column=name),)
        rule = replace(column.rule, forms=(*column.rule.forms, "never as 0"))
        return replace(column, values=np.sign(values), notes=notes, rule=rule)
    unit = column.rule.unit or unit or unit_in_heading(name)
    if not unit and {"year", "yr"}.intersection(name_words(name)) and _are_years(values):
        unit = YEAR
    rule = replace(column.rule, unit=unit, blank_is_zero=ticked)
    return replace(column, values=values, notes=notes, rule=rule)


def ticked_note(name: str) -> Note:
    return Note(
        "blank-as-zero",
        f"{quoted(name)} has only 1 or nothing, so it was read as a flag, with nothing as 0.",
        column=name,
    )


def is_ticked(values: Any) -> bool:
    if np.fmin.reduce(values[:100]) < 1 or np.fmax.reduce(values[:100]) > 1:
        return False
    return bool(np.fmin.reduce(values) == np.fmax.reduce(values) == 1 and np.isnan(values).any())


def _is_a_year_or_never(values: Any) -> bool:
    if np.fmin.reduce(values[:200]) != 0 or not 1900 <= np.fmax.reduce(values) <= 2100:
        return False
    years = values[values > 0]
    recent = years.min() >= 1800 and not np.any(years % 1) and np.any(years % 50)
    return bool(recent and len(np.unique(years)) > 2 and np.fmin.reduce(values) == 0 and 2 * len(years) < len(values))


def _are_years(values: Any) -> bool:
    return bool(1500 <= np.fmin.reduce(values) <= np.fmax.reduce(values) <= 2300)


def as_frame(columns: Mapping[str, Parsed]) -> pd.DataFrame:
    return pd.DataFrame(dict(zip(columns, in_parallel(_as_array, columns.values()), strict=True)), copy=False)


def _as_array(column: Parsed) -> Any:
    values = column.values
    if column.rule.kind == "text":
        return pd.array(values, dtype="str")
    if column.rule.kind == "number" and _as_integers(values[:100]) is not None:
        values = values if (whole := _as_integers(values)) is None else whole
    return values if values.flags.writeable else values.copy()


def _as_integers(values: Any) -> Any:
    if not -(2**53) < values.min() <= values.max() < 2**53:
        return None
    whole = values.astype(np.int64)
    return whole if np.all(whole == values) else None
