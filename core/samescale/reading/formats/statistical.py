"""Read a Stata or SPSS file, with its labels and the values that it declares missing."""

import io
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import is_numeric_dtype

from samescale.notes import Note, counted, quoted
from samescale.reading import limits
from samescale.reading.cells import Cells
from samescale.reading.formats.kinds import damaged
from samescale.reading.formats.named_columns import NamedColumns, plain_column
from samescale.reading.table import Format

_LENGTH = re.compile(r"[DM]?TIME")
_LOOKS_LIKE_A_CODE = re.compile(r"9*[6-9]|7+|8+")
_MONTHS_IN = {"tm": 1, "tq": 3, "th": 6}


def open_statistical(data: bytes, kind: Format) -> NamedColumns:
    import pyreadstat  # only these files need it, and it is slow to import

    read = pyreadstat.read_dta if kind == "stata" else pyreadstat.read_sav
    try:
        _, about = read(io.BytesIO(data), metadataonly=True)
        # A file need not state its number of rows, so reading stops just past the limit.
        most_rows = limits.most_cells() // max(about.number_columns or 1, 1) + 1
        limits.require_shape(about.number_rows or 0, about.number_columns or 0)
        limits.require_size((about.number_rows or 0) * sum(about.variable_storage_width.values()), unpacked=True)
        frame, about = read(io.BytesIO(data), row_limit=most_rows)
        # A length of time would come as a time of day, which wraps at 24 hours.
        if lengths := [name for name, form in about.original_variable_types.items() if _LENGTH.match(form or "")]:
            seconds, _ = read(io.BytesIO(data), row_limit=most_rows, usecols=lengths, disable_datetime_conversion=True)
            frame[lengths] = seconds[lengths]
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise damaged("Stata file" if kind == "stata" else "SPSS file") from error
    limits.require_shape(*frame.shape)
    columns: list[Any] = []
    labelled = {}
    notes = []
    for name in about.column_names:
        values = frame[name]
        labels = about.variable_value_labels.get(name, {})
        if months := _MONTHS_IN.get((about.original_variable_types[name] or "").lstrip("%-")[:2]):
            starts = np.datetime64("1960-01") + (values * months).to_numpy(float).astype("timedelta64[M]")
            columns.append(pa.array(starts.astype("datetime64[us]"), from_pandas=True))
            continue
        if off_scale := _off_the_scale(values, labels):
            count, answers = int(values.isin(off_scale).sum()), quoted(*(labels[code] for code in off_scale))
            message = f"In {quoted(name)}, {counted(count, 'answer')} off the scale became missing: {answers}."
            notes.append(Note("off-the-scale", message, column=name))
            values = values.mask(values.isin(off_scale))
        # Where only some values have a label, such as the two ends of a scale, the numbers are what was measured.
        if labels and values.notna().any() and values.dropna().isin(list(labels)).all():
            labelled[len(columns)] = plain_column(pa.array(values, from_pandas=True))
            columns.append(pa.array(values.map(labels), pa.string(), from_pandas=True))
        elif about.readstat_variable_types[name] == "float" and values.dtype == float:
            columns.append(pa.array(values, from_pandas=True).cast(pa.float32()).cast(pa.string()).cast(pa.float64()))
        else:
            columns.append(plain_column(pa.array(values, from_pandas=True)))
    named = [about.column_names[place] for place in labelled]
    message = f"The file's labels stand in place of its codes in {quoted(*named)}."
    notes += [Note("value-labels", message)] if labelled else []
    titles = {name: label for name, label in about.column_names_to_labels.items() if label and label != name}
    codes = {place: np.asarray(own) for place, own in labelled.items() if own.type == pa.float64()}
    cells = Cells(columns, np.arange(1, len(frame) + 1), codes=codes)
    return NamedColumns(about.column_names, cells, notes, titles)


def _off_the_scale(values: pd.Series, labels: Mapping[Any, str]) -> list[float]:
    """The labelled values that lie well beyond all the unlabelled ones, and beyond the labelled ends beside those."""
    if not labels or not is_numeric_dtype(values) or not len(plain := values[~values.isin(list(labels))].dropna()):
        return []
    low, high = plain.min(), plain.max()
    codes = sorted(code for code in labels if isinstance(code, float | int))
    for code in codes:
        high = code if high < code <= high + 1 else high
    for code in reversed(codes):
        low = code if low - 1 <= code < low and (code >= 0 or low < 0) else low
    # The end of a long scale, such as 0 or 100 on a thermometer, need not have a neighbour among the answers.
    beyond = (code for code in codes if code > high and _LOOKS_LIKE_A_CODE.fullmatch(f"{code:g}"))
    below = (code for code in codes if code < min(low, 0) and plain.min() >= 0)
    return [code for code in (*below, *beyond) if (values == code).any()]
