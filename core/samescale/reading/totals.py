"""Find rows of totals, which would wreck every scaler. The arithmetic decides, since a firm can be called Total."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from samescale.notes import Note
from samescale.reading.cells import Cells, matching, on_lines
from samescale.reading.columns import Parsed

_WORDS = "(grand |sub-? ?|overall )?totals?|sum|summe|gesamt|totaal|totale|somme|suma|average|avg|mean|overall|all"
_PLAIN = rf"(?i)^\s*({_WORDS})\s*:?\s*$"
_LABEL = rf"(?i)^\s*({_WORDS})\b.{{0,30}}$|\b(sub)?total\s*:?\s*$"
_AVERAGE = re.compile(r"\b(average|avg|mean|overall)\b", re.IGNORECASE)
_LABEL_COLUMNS = 4
_MOST_LABELLED = 2_000


def find_totals(cells: Cells, parsed: Sequence[Parsed]) -> tuple[list[int], list[Note]]:
    measures = [column.values for column in parsed if column.rule.kind == "number"]
    if not measures or len(cells) < 3:
        return [], []
    labelled, plain, misplaced = (np.zeros(len(cells), dtype=bool) for _ in range(3))
    for texts, column in list(zip(cells.columns, parsed, strict=True))[:_LABEL_COLUMNS]:
        worded = texts.type == pa.string() and (column.rule.kind == "text" or column.unreadable.size)
        if worded and (found := matching(texts, _LABEL)).any():
            labelled, plain = labelled | found, plain | matching(texts, _PLAIN)
            misplaced |= found & (column.rule.kind != "text")
    candidates, last = np.flatnonzero(labelled), len(cells) - 1
    if len(candidates) > min(_MOST_LABELLED, len(cells) / 2 + 1):
        return [], []
    totals, doubtful, start = [], [], 0
    for row in candidates.tolist():
        groups = (np.arange(start, row), np.flatnonzero(~labelled))
        means = bool(_AVERAGE.search(" ".join(cells.rows([row])[0].cells[:_LABEL_COLUMNS])))
        agreement = max(_agreement(measures, row, rows, means=means) for rows in groups)
        outsized = row == last and plain[row] and _exceeds_the_rest(measures, row, ~labelled)
        if agreement >= 0.5 or (agreement > 0 and plain[row]) or misplaced[row] or outsized:
            totals.append(row)
            start = row + 1
        elif plain[row] and row == last:
            doubtful.append(int(cells.lines[row]))
    if not labelled[last] and len(cells) > 3 and _is_bare_total(cells, parsed, measures, ~labelled):
        totals.append(last)
    message = f"The row on {on_lines(doubtful)} is labelled like a total but does not add up, so it is kept."
    return totals, [Note("doubtful-total", message, "If it is one, delete it.", "warning")] if doubtful else []


def _agreement(measures: list[NDArray[np.float64]], row: int, rows: NDArray[np.intp], *, means: bool) -> float:
    """The share of the row's non-zero numbers that are the sum, or the mean, of `rows`."""
    results = []
    for values in measures:
        if len(rows) and np.isfinite(value := values[row]) and value:
            parts = values[rows][np.isfinite(values[rows])]
            decimals = len(f"{value:.12g}".partition(".")[2])
            slack = max(min(10.0**-decimals * max(len(parts) ** 0.5, 1), 0.002 * abs(value)), 1e-9 * abs(value))
            averaged = (
                means and len(parts) > 1 and abs(parts.mean() - value) <= min(10.0**-decimals / 2, 0.02 * abs(value))
            )
            results.append(averaged or abs(parts.sum() - value) <= slack)
    return float(np.mean(results)) if results else 0.0


def _exceeds_the_rest(measures: list[NDArray[np.float64]], row: int, others: NDArray[np.bool_]) -> bool:
    """A total over rows that were since filtered out no longer adds up, but is still at least their sum."""
    beyond = [values[row] >= np.nansum(values[others]) > 0 for values in measures if np.isfinite(values[row])]
    return bool(beyond) and bool(np.mean(beyond) >= 0.5)


def _is_bare_total(
    cells: Cells, parsed: Sequence[Parsed], measures: list[NDArray[np.float64]], data: NDArray[np.bool_]
) -> bool:
    last = len(cells) - 1
    filled = [values for values in measures if np.isfinite(values[last]) and values[last]]
    # In a long clean table the first column rules it out, without a look at the others.
    if not filled or any(_agreement([values], last, np.flatnonzero(data[:-1]), means=False) < 1 for values in filled):
        return False
    blanks = sum(not texts[last].is_valid for texts in cells.columns)
    named = any(
        column.rule.kind == "text" and texts[last].is_valid for texts, column in zip(cells.columns, parsed, strict=True)
    )
    return len(filled) >= (1 if blanks and not named else 3 if named else 2)
