"""What counts as a missing value."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samescale.notes import Note, counted, quoted
from samescale.reading.cells import Cells, Texts, blanked, flags, matching, on_lines
from samescale.reading.table import ColumnRule

ERROR_CELLS = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#NV", "#WERT!"}
# In text, "None" and "-" may be answers, so only these spellings are gaps.
IN_TEXT = {"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N", "?", *ERROR_CELLS}
DASHES = {"-", "–", "—", "−", "--", "---"}
IN_NUMBERS = {marker.casefold() for marker in IN_TEXT} | DASHES
IN_NUMBERS |= {"none", "nil", "nat", "n.a.", "n.a", "n.d.", "missing", "(blank)", ".", "..", "...", "…", ":", "#na"}

IN_NUMBERS |= {"*" * stars for stars in range(1, 9)}


def is_one_of(texts: Texts, markers: Iterable[str]) -> NDArray[np.bool_]:
    return flags(pc.is_in(texts, pa.array(sorted(markers))))


def words_to_keep(texts: Texts) -> tuple[str, ...]:
    """The usual spellings of a gap that are values here: among short capital codes, NA is Namibia or North America."""
    if not is_one_of(texts, {"NA"}).any():
        return ()
    others = pc.unique(blanked(texts, is_one_of(texts, IN_TEXT))).drop_null()
    codes = len(others) > 1 and matching(others, "^[A-Z]{2,5}$").all()
    return ("NA",) if codes and not is_one_of(others, {"YES", "TRUE"}).any() else ()


def error_note(name: str, cells: Cells, place: int, values: Any) -> Note | None:
    """A spreadsheet's error is read as a gap, but it is a value that was lost. `values` are the column's, once read."""
    texts = cells.columns[place]
    has_gaps = values.null_count if isinstance(values, pa.Array | pa.ChunkedArray) else np.isnan(values).any()
    if texts.type != pa.string() or not has_gaps or not (errors := is_one_of(texts, ERROR_CELLS)).any():
        return None
    lines, kinds = cells.lines[errors], pc.unique(texts.filter(errors)).to_pylist()
    message = f"{quoted(name)} has {counted(len(lines), 'spreadsheet error')}, {quoted(*kinds)}, treated as missing"
    return Note("error-cells", f"{message}: {on_lines(lines)}.", "", "warning", name, tuple(lines.tolist()))


def infinite_note(name: str, count: int) -> Note:
    message = f"{quoted(name)} has {counted(count, 'infinite value')}, treated as missing."
    return Note("infinite", message, "Look for a division by zero.", "warning", name)


def gap_words(rule: ColumnRule) -> list[str]:
    """Those that mean a gap where the column is taken as words, other than the empty one."""
    return sorted((IN_TEXT | IN_NUMBERS if rule.gives == "number" else IN_TEXT) - {"", *rule.kept_words})
