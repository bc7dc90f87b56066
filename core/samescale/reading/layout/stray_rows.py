"""Set aside the rows among the data that are not data: blank ones, repeated headers, section headings and footers."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samescale.arrays import Positions
from samescale.notes import Note
from samescale.reading.cells import Cells, Row, flags, on_lines, trimmed
from samescale.reading.columns.parsing import Parsed
from samescale.reading.grid import HEAD_ROWS
from samescale.reading.layout.data_rows import cell_kind, has_figures
from samescale.reading.layout.head import Layout
from samescale.reading.layout.misfits import find_misfits, reads_like_a_note, short_row_notes
from samescale.reading.layout.set_aside import BELOW, Sieve
from samescale.reading.layout.totals import is_labelled_as_a_total
from samescale.reading.table import SetAside

_USUAL_FOOTER = 40
_LONGEST_FOOTER = 1_000


def remove_strays(sieve: Sieve, layout: Layout, *, stacking: bool) -> list[Note]:
    """The notes are on rows that were kept though they stop early. In `stacking`, any lone name is a title."""
    blank = _rows_equal_to(sieve.cells, [""] * len(sieve.cells.columns))
    gaps = sieve.cells.lines[blank].tolist()
    sieve.cells = sieve.cells.without(blank)
    sieve.remove({int(j): "repeated header" for row in layout.heading_rows for j in _repeats_of(sieve.cells, row)})
    if not len(sieve.cells):
        return []
    sieve.remove(find_misfits(sieve.cells, layout, sieve.spared))
    if not len(sieve.cells):
        return []
    sieve.remove(dict.fromkeys(_footer(sieve.cells, set(gaps)), BELOW))
    sieve.remove(dict.fromkeys(_section_headings(sieve.cells, set(gaps), stacking), "section heading"))
    sieve.set_aside += [SetAside(line, "blank", "") for line in gaps if line < sieve.cells.lines[-1]]
    return short_row_notes(sieve.cells)


def _repeats_of(cells: Cells, heading: Row) -> Positions:
    """The first column may be headed anew, as by the name of the next region."""
    return _rows_equal_to(
        cells, heading.cells, first_column=1 if len(set(heading.filled)) > 2 and heading.cell(0) else 0
    )


def _rows_equal_to(cells: Cells, wanted: Sequence[str], first_column: int = 0) -> Positions:
    """Each column narrows the search, so a clean file costs one column's pass."""
    rows = None
    for column, cell in list(zip(cells.columns, wanted, strict=False))[first_column:]:
        texts = column if rows is None else column.take(rows)
        if texts.type == pa.string():
            equal = pc.equal(trimmed(texts).fill_null(""), cell.strip())
        elif cell.strip().isdecimal():
            equal = pc.equal(texts, float(cell))
        elif cell.strip():
            return np.array([], dtype=np.intp)
        else:
            equal = texts.is_null()
        same = np.flatnonzero(flags(equal))
        rows = same if rows is None else rows[same]
        if not len(rows):
            break
    return np.array([], dtype=np.intp) if rows is None else rows[~np.isin(cells.lines[rows], list(cells.overflow))]


def _footer(cells: Cells, gaps: set[int], depth: int = _USUAL_FOOTER) -> range:
    """The sparse or wordy rows at the end, from the first that stands apart or reads like a note."""
    rows = cells.rows(range(max(len(cells) - depth, 0), len(cells)))
    first_rows = cells.rows(range(min(len(cells) // 2 + 1, 10)))
    usual = max(len(row.filled) for row in [*rows, *first_rows])
    figured = all(map(has_figures, first_rows))
    start = len(rows)
    while start > 1 and (
        len(rows[start - 1].filled) <= max(1, min(2, usual // 2)) or (figured and not has_figures(rows[start - 1]))
    ):
        start -= 1
    if start <= 1 and usual > 1 and depth < min(len(cells), _LONGEST_FOOTER):
        return _footer(cells, gaps, _LONGEST_FOOTER)
    for place in range(start, len(rows)):
        if _starts_a_footer(rows[place], rows[max(start - _USUAL_FOOTER, 0) : start], gaps, usual, len(rows) - place):
            return range(len(cells) - len(rows) + place, len(cells))
    return range(0)


def _starts_a_footer(row: Row, data: list[Row], gaps: set[int], usual: int, rows_left: int) -> bool:
    if usual > 1 and len(row.filled) == 1 and re.fullmatch(r"[-_=]{3,}", row.filled[0]):
        return True
    if not row.filled or cell_kind(row.filled[0]) != "text":
        return False
    first = next(j for j, cell in enumerate(row.cells) if cell.strip())
    above = [other.cell(first) for other in data if len(other.filled) > 1] or [other.cell(first) for other in data]
    if len(row.filled) > max(1, min(2, usual // 2)):
        return row.line - 1 in gaps and rows_left > 1 and row.reach != data[-1].reach and len(row.filled) < usual - 1
    wordy = len(row.filled) == 1 and len(row.filled[0].split()) >= max(7, 2 * max(len(c.split()) for c in above))
    out_of_place = usual > 1 and all(cell_kind(cell) != "text" for cell in above)
    apart = usual > 1 and row.line - 1 in gaps
    noted = reads_like_a_note(row.filled[0]) and not any(map(reads_like_a_note, above))
    return wordy or out_of_place or apart or noted


def _section_headings(cells: Cells, gaps: set[int], stacking: bool) -> list[int]:
    """Rows with nothing but a name, if something marks them out from rows whose values are all missing."""
    if len(cells.columns) < 2 or sum(not column.null_count for column in cells.columns) > 1:
        return []
    filled = np.count_nonzero([np.asarray(column.is_valid()) for column in cells.columns], axis=0)
    lone, full = np.flatnonzero(filled == 1), np.flatnonzero(filled > 1)
    if not len(full) or not len(lone := lone[lone < full[-1]]) or len(lone) > min(len(full), _LONGEST_FOOTER):
        return []
    if stacking:
        return list(lone.tolist())
    data = cells.rows(full[:HEAD_ROWS])
    rows = {int(j): row for j, row in zip(lone, cells.rows(lone), strict=True) if row.filled}
    rows = {place: row for place, row in rows.items() if not has_figures(row) or _dates_the_names(row, data)}
    rows = {place: row for place, row in rows.items() if _stands_among_the_names(row, data)}
    # Sections cover the whole table, so they start with its first row, and each has rows under it.
    cover = len(rows) > 1 and 0 in rows and min(np.diff([*rows, len(cells)])) > 2 and len(data[0].filled) > 2
    has_gaps = np.count_nonzero(filled[full] < filled.max()) > len(full) / 20
    return [place for place, row in rows.items() if (cover and not has_gaps) or _is_marked_out(row, data, gaps)]


def _dates_the_names(row: Row, data: list[Row]) -> bool:
    return cell_kind(row.filled[0]) == "date" and all(cell_kind(own.cell(row.reach - 1)) == "text" for own in data)


def _stands_among_the_names(row: Row, data: list[Row]) -> bool:
    """As against being a remark, in a later column or one that is often blank."""
    place = row.reach - 1
    used = [j for j in range(place + 1) if any(other.cell(j) for other in data)]
    filled = sum(bool(other.cell(place)) for other in data)
    return not used or (len(used) <= 2 and filled >= 0.9 * len(data)) or (not place and 2 * filled < len(data))


def _is_marked_out(row: Row, data: list[Row], gaps: set[int]) -> bool:
    (text,) = row.filled
    names = [other.cell(row.reach - 1) for other in data]
    # A column that is kept for the sections' headings has at most their totals besides.
    unnamed = all(cell_kind(name) != "text" or is_labelled_as_a_total(name) for name in names)
    out_of_place = (unnamed or cell_kind(text) == "date") and len(data[0].filled) > 2
    keys = [other.cell(0) for other in data]
    lacks_its_key = row.reach > 1 and all(keys) and len(set(names)) == len(names) and len(data[0].filled) > 2
    capitals = text.isupper() and " " in text and not any(name.isupper() for name in names)
    noted = (text.endswith(":") or reads_like_a_note(text)) and not any(map(reads_like_a_note, names))
    after_a_gap = row.line - 1 in gaps and 2 * len(gaps) < len(data) + 2
    return out_of_place or (lacks_its_key and _counts_up(keys)) or capitals or noted or after_a_gap


def _counts_up(keys: list[str]) -> bool:
    """As ranks and row numbers do."""
    return all(key.isdecimal() for key in keys) and sorted(keys, key=int) == keys


def wordy_row_notes(sieve: Sieve, parsed: Sequence[Parsed]) -> list[Note]:
    """On rows that are left, which have several different words and no number where the others have numbers."""
    measures = {place: column for place, column in enumerate(parsed) if column.rule.kind == "number"}
    unread = np.concatenate([np.array([], dtype=np.intp), *(column.unreadable for column in measures.values())])
    places = np.flatnonzero(np.bincount(unread) > 1)[:_LONGEST_FOOTER]
    for column in measures.values():
        places = places[np.isnan(column.values[places])]
    rows = [row for row in sieve.cells.rows(places) if row.line not in sieve.spared]
    lines = [row.line for row in rows if len({row.cell(place) for place in measures} - {""}) > 1]
    message = f"There are words in place of all the numbers on {on_lines(lines)}, as in a heading."
    return [Note("wordy-rows", message, "Drop any that are not data.", "warning", rows=tuple(lines))] if lines else []
