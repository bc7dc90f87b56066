"""How much of a table cross-validated work can afford."""

from dataclasses import dataclass

from samescale.preparing.dataset import Dataset

MANY_CLASSES = 4
_MOST_GRID_ROWS = 1_500
_FEWEST_GRID_ROWS = 120
_MOST_GRID_CELLS = 45_000
_MOST_GRID_COLUMNS = 1_000
_MOST_GRID_COEFFICIENTS = 1_200


def affordable_rows(columns: int) -> int:
    """Neighbours are quick to find among a few columns, and a wide matrix is slow to copy."""
    return 10_000 if columns <= 6 else min(3_000, max(2_500_000 // columns, 200))


@dataclass(frozen=True)
class GridSize:
    """How much of a table the grid can afford. A `heavy` one gets fewer splits and lighter models."""

    columns: int
    kept: int
    rows: int
    heavy: bool


def grid_size(dataset: Dataset) -> GridSize:
    """The cost grows with rows × columns × classes, so the columns are capped first and the rows share what is left."""
    columns = dataset.width
    classes = len(dataset.require_target().levels)
    kept = min(columns, _MOST_GRID_COLUMNS, _MOST_GRID_COEFFICIENTS // max(classes, 1))
    rows = min(_MOST_GRID_ROWS, max(_MOST_GRID_CELLS // kept // max(classes // 10, 1), _FEWEST_GRID_ROWS, 20 * classes))
    return GridSize(columns, kept, rows, kept > 30 or classes > MANY_CLASSES)
