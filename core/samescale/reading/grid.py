"""A sheet or a text file, as rows of cells in which tables can be looked for."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from samescale.arrays import Positions
from samescale.reading.cells import Cells, Row

HEAD_ROWS = 120
_DEEPEST_HEAD = 1_000
_HEAD_CELLS = 40_000


class CellGrid(Protocol):
    @property
    def last_line(self) -> int: ...

    def rows(self, first_line: int, count: int) -> list[Row]:
        """Those that start on these lines, blank ones too."""

    def blank_lines(self, after: int) -> Positions: ...

    def cells(self, first_line: int, last_line: int, width: int, *, typed: bool) -> Cells:
        """With `typed`, a large file's columns of plain decimals may come as floats, which halves the time."""


def head_of(grid: CellGrid, first_line: int) -> list[Row]:
    """As many rows as can be looked at one by one without a wait."""
    rows = grid.rows(first_line, HEAD_ROWS)
    affordable = min(_HEAD_CELLS // max((len(row.cells) for row in rows if row.cells), default=1), _DEEPEST_HEAD)
    return grid.rows(first_line, affordable) if affordable > HEAD_ROWS else rows


def usual_width(rows: Sequence[Row]) -> tuple[int, int]:
    """The commonest number of fields, and how many rows have it. Titles and notes have one, so that counts last."""
    widths = Counter(len(row.cells) for row in rows if any(map(str.strip, row.cells)))
    singles = widths.pop(1, 0)
    if not widths or singles > 2 * widths.total() + 6:
        return 1, singles
    # Among equals, the header's width comes first.
    return widths.most_common(1)[0]
