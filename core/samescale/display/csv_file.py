"""Tables as files for a spreadsheet."""

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype, is_object_dtype, is_string_dtype

from samescale.notes import Note, counted

GUARD = "Text that a spreadsheet would run as a formula, such as =A1, gets a leading apostrophe."

# A spreadsheet runs a cell that starts like a formula. A signed amount, a phone number or a name such as -low has no
# operator, function or reference, and so nothing to run.
STARTS_FORMULA = r"\s*[=+\-@]|[\t\r]"
HARMLESS = r"\s*(?:[+-][$£€]?\d[\d.,() ]*(?:[eE][+-]?\d+)?(?:[%$£€]| °?[A-Za-z]+)?|[+-]+|[+-] ?[A-Za-z][A-Za-z ]*)\s*"


def inert(texts: pd.Series) -> pd.Series:
    """Put an apostrophe before text that a spreadsheet would run."""
    texts = texts.astype("str")
    return texts.mask(_would_run(texts), "'" + texts)


def _would_run(texts: pd.Series) -> pd.Series:
    return texts.str.match(STARTS_FORMULA) & ~texts.str.fullmatch(HARMLESS)


def _is_text(values: pd.Series) -> bool:
    return is_string_dtype(values) or is_object_dtype(values) or values.dtype == "category"


def guard_notes(frame: pd.DataFrame) -> list[Note]:
    """Says how many cells `csv_bytes` changes, if any."""
    texts = [pd.Series(frame.columns), *(values for _, values in frame.items() if _is_text(values))]
    guarded = sum(int(_would_run(values.astype("str")).sum()) for values in texts)
    return [guard_note(guarded)] if guarded else []


def guard_note(cells: int) -> Note:
    return Note("formula-guard", f"{GUARD} That changed {counted(cells, 'cell')}.")


def csv_bytes(frame: pd.DataFrame, *, marked: bool = True) -> bytes:
    """UTF-8. Excel needs it `marked` to show accents properly, but the mark trips up some programs."""
    safe = pd.concat([_for_csv(frame.iloc[:, position]) for position in range(frame.shape[1])], axis="columns")
    header = inert(pd.Series(frame.columns)).tolist()
    return safe.to_csv(index=False, header=header).encode("utf-8-sig" if marked else "utf-8")


def _for_csv(values: pd.Series) -> pd.Series:
    if _is_text(values):
        return inert(values)
    # A gap turns whole numbers into floats; they should not come back as 181.0.
    if is_float_dtype(values) and (values.isna() | ((values == np.rint(values)) & (values.abs() < 2**53))).all():
        return values.astype("Int64")
    return values
