"""Tables as files for a spreadsheet."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import (
    is_bool_dtype,
    is_numeric_dtype,
)

from samescale.arrays import Mask
from samescale.notes import Note, counted
from samescale.parallel import parallel_if_long
from samescale.reading.cells import Texts, flags, matching, may_contain, texts_of
from samescale.reading.formats.dialect import ALIGNED
from samescale.reading.table import Decimal, Reading

GUARD = "Text that a spreadsheet would run as a formula, such as =A1, gets a leading apostrophe."

# A spreadsheet runs a cell that starts like a formula. A signed amount or duration, a phone number or a name such
# as -low has no operator or function, and so nothing to run.
STARTS_FORMULA = r"\s*[=+\-@]|[\t\r]"
_AMOUNT = r"[+-][$£€]?\d[\d.,() ]*(?:[eE][+-]?\d+)?(?:[%$£€]| °?[A-Za-z]+)?"
HARMLESS = rf"\s*(?:{_AMOUNT}|-\d+:\d\d:\d\d|[+-]+|[+-] ?[A-Za-z][A-Za-z ]*)\s*"


@dataclass(frozen=True)
class Dialect:
    separator: str = ","
    decimal: Decimal = "."

    @classmethod
    def of(cls, reading: Reading) -> Self:
        """A text file's own, since the cells that pass through keep its decimal mark."""
        if reading.separator is None:
            return cls()
        return cls("," if reading.separator == ALIGNED else reading.separator, reading.decimal)


PLAIN = Dialect()


def csv_bytes(frame: pd.DataFrame, dialect: Dialect = PLAIN) -> bytes:
    """UTF-8, with the mark that Excel needs to show accents properly."""
    return b"\xef\xbb\xbf" + csv_with_notes(frame, dialect)[0]


def csv_with_notes(frame: pd.DataFrame, dialect: Dialect) -> tuple[bytes, list[Note]]:
    """UTF-8 without the mark, which trips up some programs. The note says how many cells were guarded, if any."""
    headings, guarded = inert(pa.array(list(map(str, frame.columns)), pa.string()))
    columns = parallel_if_long(len(frame), lambda pair: _fields(pair[1], dialect), list(frame.items()))
    guarded += sum(count for _, count in columns)
    lines = pc.binary_join_element_wise(*(texts for texts, _ in columns), dialect.separator, null_handling="replace")
    if len(columns) == 1:  # or a gap would be a blank line
        lines = pc.if_else(pc.equal(lines, ""), '""', lines)
    header = dialect.separator.join(_quoted(headings, dialect).to_pylist())
    lines = pa.chunked_array([pa.array([header]), *getattr(lines, "chunks", [lines]), pa.array([""])])
    whole = lines.cast(pa.large_binary()).combine_chunks()
    text = pc.binary_join(pa.LargeListArray.from_arrays([0, len(whole)], whole), pa.scalar(b"\n", pa.large_binary()))
    return text[0].as_py(), [guard_note(guarded)] if guarded else []


def inert(texts: Texts) -> tuple[Texts, int]:
    """With an apostrophe before each text that a spreadsheet would run, and their number."""
    running = _would_run(texts)
    if not running.any():
        return texts, 0
    return pc.if_else(running, pc.binary_join_element_wise("'", texts, ""), texts), int(running.sum())


def guard_note(cells: int) -> Note:
    return Note("formula-guard", f"{GUARD} That changed {counted(cells, 'cell')}.")


def _would_run(texts: Texts) -> Mask:
    running = np.array(matching(texts, f"^(?:{STARTS_FORMULA})"))
    running[running] = ~matching(texts.filter(running), f"^(?:{HARMLESS})$")
    return running


def _fields(values: pd.Series, dialect: Dialect) -> tuple[Texts, int]:
    """A column as it stands in the file, and how many of its cells were guarded."""
    if is_numeric_dtype(values) and not is_bool_dtype(values):
        texts = _numbers(pa.array(values, from_pandas=True)).cast(pa.string())
        return _quoted(texts if dialect.decimal == "." else pc.replace_substring(texts, ".", ","), dialect), 0
    texts, guarded = inert(_texts(values, dialect))
    return _quoted(texts, dialect), guarded


def _numbers(numbers: Any) -> Any:
    """A gap turns whole numbers into floats; they should not come back as 1.81e+11."""
    if not pa.types.is_floating(numbers.type):
        return numbers
    whole = pc.and_(pc.equal(numbers, pc.round(numbers)), pc.less(pc.abs(numbers), 2.0**53))
    return numbers.cast(pa.int64(), safe=False) if pc.all(whole).as_py() else numbers


def _texts(values: pd.Series, dialect: Dialect) -> Texts:
    if isinstance(values.dtype, pd.ArrowDtype) and not pa.types.is_string(values.dtype.pyarrow_dtype):
        stored = pa.array(values)
        if pa.types.is_nested(stored.type) or pa.types.is_binary(stored.type):
            return pa.array([None if own is None else str(own) for own in stored.to_pylist()], pa.string())
        values = stored.to_pandas()
    if values.dtype == object and dialect.decimal == ",":
        values = values.map(lambda own: repr(own).replace(".", ",") if type(own) is float and own == own else own)
    return texts_of(values)


def _quoted(texts: Texts, dialect: Dialect) -> Texts:
    special = [mark for mark in (dialect.separator, '"', "\n", "\r") if may_contain(texts, mark)]
    if not special:
        return texts
    needs_quotes = np.logical_or.reduce([flags(pc.match_substring(texts, mark)) for mark in special])
    escaped = pc.replace_substring(texts, '"', '""') if '"' in special else texts
    return pc.if_else(needs_quotes, pc.binary_join_element_wise('"', escaped, '"', ""), texts)
