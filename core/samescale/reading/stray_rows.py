"""Set aside the rows among the data that are not data: blank ones, repeated headers, footers and misfits."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samescale.arrays import Positions
from samescale.notes import InputError, Note, counted
from samescale.reading.cells import Cells, Row, flags, on_lines, trimmed
from samescale.reading.data_rows import cell_kind
from samescale.reading.layout import Layout
from samescale.reading.table import SetAside

RAGGED = "wrong number of fields"
HEADING_REASONS = ("above the table", "group names", "column descriptions", "units")
_REASONS = {
    "above the table": ("title-lines", "above the table"),
    "group names": ("group-names", "of group names"),
    "column descriptions": ("column-descriptions", "describing the columns"),
    "units": ("units-row", "of units"),
    "blank": ("blank-rows", "with no values"),
    "repeated header": ("repeated-header", "repeating the header"),
    "comment": ("comment-lines", "of comment"),
    "below the table": ("footer", "below the table"),
    "total": ("totals-row", "of totals"),
    RAGGED: ("ragged-rows", "with the wrong number of fields"),
}
_LONGEST_FOOTER = 40
_MOST_RAGGED = 0.2
_FOOTNOTE = re.compile(
    r"[*#†©(\[]|(?i:notes?\b|sources?\b|end of|page \d|generated|exported|printed|confidential)|.*: "
)


def without_strays(cells: Cells, layout: Layout) -> tuple[Cells, list[SetAside]]:
    """The rows of data, and a record of each row that was set aside. Too many misfits are refused."""
    blank = _rows_equal_to(cells, [""] * len(cells.columns))
    repeated = [int(j) for row in layout.heading_rows for j in _rows_equal_to(cells, list(row.cells))]
    gaps = sorted([*cells.lines[blank].tolist(), *(row.line for row in cells.ragged if not row.filled)])
    aside = [row.set_aside("repeated header") for row in cells.rows(repeated)]
    ragged = [row for row in cells.ragged if row.filled]
    cells = cells.without([*blank, *repeated])
    if not len(cells):
        return cells, aside
    footer = _footer(cells, set(gaps))
    aside += [row.set_aside("below the table") for row in cells.rows(footer)]
    cells = cells.without(footer)
    last = int(cells.lines[-1])
    aside += [SetAside(line, "blank", "") for line in gaps if line < last]
    aside += [row.set_aside(_why_ragged(row, layout, last)) for row in ragged]
    misfits = [entry.line for entry in aside if entry.reason == RAGGED]
    if len(misfits) > max(3, _MOST_RAGGED * (len(cells) + len(misfits))):
        raise InputError.of(
            "ragged-rows",
            f"{len(misfits):,} rows do not have {len(cells.columns)} fields like the rest: {on_lines(misfits)}.",
            "Check the separator, and put quotes around values that contain it.",
        )
    return cells, aside


def _rows_equal_to(cells: Cells, wanted: list[str]) -> Positions:
    """Each column narrows the search, so a clean file costs one column's pass."""
    rows = None
    for column, cell in zip(cells.columns, wanted, strict=False):
        if column.type != pa.string() and cell.strip():
            return np.array([], dtype=np.intp)
        texts = column if rows is None else column.take(rows)
        equal = pc.equal(trimmed(texts).fill_null(""), cell.strip()) if texts.type == pa.string() else texts.is_null()
        same = np.flatnonzero(flags(equal))
        rows = same if rows is None else rows[same]
        if not len(rows):
            break
    return np.array([], dtype=np.intp) if rows is None else rows


def _footer(cells: Cells, gaps: set[int]) -> range:
    """The sparse rows at the end, from the first that stands apart or reads like a note."""
    rows = cells.rows(range(max(len(cells) - _LONGEST_FOOTER, 0), len(cells)))
    usual = max(len(row.filled) for row in rows)
    start = len(rows)
    while start > 1 and len(rows[start - 1].filled) <= max(1, min(2, usual // 2)):
        start -= 1
    for place in range(start, len(rows)):
        row = rows[place]
        first = next(j for j, cell in enumerate(row.cells) if cell.strip())
        above = [other.cells[first] for other in rows[: max(start, 1)]]
        words = len(row.filled[0].split())
        wordy = len(row.filled) == 1 and words >= max(7, 2 * max(len(cell.split()) for cell in above))
        out_of_place = usual > 1 and all(cell_kind(cell) != "text" for cell in above)
        apart = usual > 1 and row.line - 1 in gaps
        noted = _FOOTNOTE.match(row.filled[0]) and not any(map(_FOOTNOTE.match, above))
        if cell_kind(row.filled[0]) == "text" and (wordy or out_of_place or apart or noted):
            return range(len(cells) - len(rows) + place, len(cells))
    return range(0)


def _why_ragged(row: Row, layout: Layout, last_line: int) -> str:
    if any(row.filled == heading.filled for heading in layout.heading_rows):
        return "repeated header"
    if row.filled[0].startswith("#"):
        return "comment"
    prose = all(cell_kind(cell) == "text" for cell in row.filled) or _FOOTNOTE.match(row.filled[0])
    return "below the table" if row.line > last_line and prose else RAGGED


def set_aside_notes(entries: list[SetAside]) -> list[Note]:
    notes = []
    for reason, (code, phrase) in _REASONS.items():
        if lines := [entry.line for entry in entries if entry.reason == reason]:
            message = f"Set aside {counted(len(lines), 'row')} {phrase}: {on_lines(lines)}."
            remedy = "Their values could be in the wrong columns. Correct them to use them." if reason == RAGGED else ""
            tabular = [entry for entry in entries if entry.reason == reason and re.search(r"\| \W?\d", entry.text)]
            if reason == "above the table" and len(tabular) >= 3:
                remedy = "They may be another table. To read that one, save it by itself."
            notes.append(Note(code, message, remedy, "warning" if remedy else "info", rows=tuple(lines)))
    return notes
