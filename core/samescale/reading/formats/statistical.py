"""Read a Stata or SPSS file, with its labels and the values that it declares missing."""

import io
from typing import Any

import numpy as np
import pyarrow as pa

from samescale.notes import Note, quoted
from samescale.reading import limits
from samescale.reading.cells import Cells
from samescale.reading.formats.kinds import damaged
from samescale.reading.formats.named_columns import NamedColumns, plain_column
from samescale.reading.table import Format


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
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise damaged("Stata file" if kind == "stata" else "SPSS file") from error
    limits.require_shape(*frame.shape)
    columns: list[Any] = []
    labelled = {}
    for name in about.column_names:
        values = frame[name]
        labels = about.variable_value_labels.get(name, {})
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
    notes = [Note("value-labels", message)] if labelled else []
    titles = {name: label for name, label in about.column_names_to_labels.items() if label and label != name}
    codes = {place: np.asarray(own) for place, own in labelled.items() if own.type == pa.float64()}
    cells = Cells(columns, np.arange(1, len(frame) + 1), codes=codes)
    return NamedColumns(about.column_names, cells, notes, titles)
