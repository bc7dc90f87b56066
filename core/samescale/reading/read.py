"""Read a file into a table."""

import hashlib
import io
from os import PathLike
from pathlib import Path

import charset_normalizer
import numpy as np
import pandas as pd

from samescale.notes import InputError, Note, counted, quoted
from samescale.reading.roles import guess_roles
from samescale.reading.table import Table

_MISSING = ["", " ", "NA", "N/A", "NaN", "nan", "null", "?"]


def read_table(source: str | PathLike[str] | bytes) -> Table:
    """Read a comma-separated file from a path or from its bytes."""
    try:
        data = source if isinstance(source, bytes) else Path(source).read_bytes()
    except OSError as error:
        raise InputError.of("no-file", f"{quoted(source)} cannot be opened: {error.strerror}.") from error
    text = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise InputError.of("not-text", "This is not a text file.", "Save the table as CSV.")
    try:
        frame = pd.read_csv(io.StringIO(str(text)), na_values=_MISSING, keep_default_na=False)
    except pd.errors.EmptyDataError as error:
        raise InputError.of("empty-file", "The file is empty.", "Export the table again.") from error
    except pd.errors.ParserError as error:
        raise InputError.of("ragged", f"The rows differ in length. {error}", "Save it as CSV.") from error
    if frame.empty:
        raise InputError.of("no-rows", "The file has a header but no rows.", "Export it again with its rows.")
    frame.columns = pd.Index([" ".join(name.split()) for name in frame.columns])
    notes = []
    for name, values in frame.select_dtypes("float").items():
        if infinite := int(np.isinf(values).sum()):
            frame[name] = values.where(np.isfinite(values))
            message = f"{quoted(name)} has {counted(infinite, 'infinite value')}, treated as missing."
            notes.append(Note("infinite", message, "Look for a division by zero.", "warning", str(name)))
    for name, values in frame.select_dtypes("str").items():
        if values.dropna().str.fullmatch(r"\d{4}-\d\d-\d\d").all():
            frame[name] = pd.to_datetime(values, errors="coerce")
    return Table(frame, guess_roles(frame), {}, hashlib.sha256(data).hexdigest(), tuple(notes))
