"""Find rows of totals, which would wreck every scaler. The arithmetic decides, since a firm can be called Total."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from samescale.notes import Note
from samescale.reading.cells import Cells, flags, matching, trimmed
from samescale.reading.columns import Parsed

_TOTAL = "(grand |sub-? ?|overall )?totals?|sum|summe|gesamt|totaal|totale|somme|suma"
_AVERAGE = "average|avg|mean|overall"
_LABEL = rf"(?i)^\s*({_TOTAL}|{_AVERAGE}|all)\b.{{0,30}}$|\b(sub)?total\s*:?\s*$|^\s*\*+\s*$"
_STATISTIC = re.compile(r"(min|max)(imum)?\.?|median|count|sd|std?\.? ?dev\w*", re.IGNORECASE)
_EDGE = 6
_LABEL_COLUMNS = 4
_MOST_LABELLED = 2_000


def find_totals(cells: Cells, parsed: Sequence[Parsed]) -> tuple[list[int], list[Note]]:
    """The places of the rows to set aside, and notes on those that look like totals but do not add up."""
    measures = [column.values for column in parsed if column.rule.kind == "number"]
    if not measures or len(cells) < 3:
        return [], []
    labels, misplaced = _labels(cells, parsed)
    data = np.ones(len(cells), dtype=bool)
    last = len(cells) - 1
    data[list(labels)] = False
    ending = cells.rows(range(max(len(cells) - _EDGE, 0), len(cells)))
    statistics = [
        last - back for back, row in enumerate(reversed(ending)) if any(map(_STATISTIC.fullmatch, row.filled[:1]))
    ]
    data[statistics] = False
    totals = []
    notes = []
    start = 0
    for row, label in labels.items():
        says_total = re.search(rf"(?i)\b({_TOTAL})\b|\*", label)
        plain = re.fullmatch(rf"(?i)({_TOTAL}|{_AVERAGE}) ?:?", label)
        if not (says_total or row == 0 or not data[row + 1 :].any()):
            continue
        means = bool(re.match(rf"(?i)({_AVERAGE})\b", label))
        section = start + np.flatnonzero(data[start:row])
        agreement = _agreement(measures, row, np.flatnonzero(data), means=means)
        if len(section) > 1 or (says_total and not plain):
            agreement = max(agreement, _agreement(measures, row, section, means=means))
        if (
            agreement >= 0.5
            or (agreement > 0 and plain)
            or row in misplaced
            or (row == last and plain and _exceeds_the_rest(measures, row, data))
        ):
            totals.append(row)
            start = row + 1
        elif plain and row == last and any(np.isclose(2 * values[row], np.nansum(values[data])) for values in measures):
            totals.append(row)
            message = "The rows add up to twice the total, so some of them are probably subtotals, as in a pivot table."
            notes.append(Note("hidden-subtotals", message, "Export it without subtotals.", "warning"))
        elif plain and row == last:
            message = f"The row on line {cells.lines[row]} is labelled like a total but does not add up, so it is kept."
            notes.append(Note("doubtful-total", message, "If it is one, delete it.", "warning"))
    if totals:
        totals += [row for row in statistics if not data[row:].any()]
    elif data[last] and len(cells) > 3 and _is_bare_total(cells, parsed, measures, data):
        totals.append(last)
    return totals, notes


def _labels(cells: Cells, parsed: Sequence[Parsed]) -> tuple[dict[int, str], set[int]]:
    """The rows labelled like a total, and those of them whose label stands among numbers or dates.

    A row that has a name of its own before the label, such as a respondent who answered "Average", is data.
    """
    labels: dict[int, str] = {}
    misplaced: set[int] = set()
    named = np.zeros(len(cells), dtype=bool)
    for texts, column in list(zip(cells.columns, parsed, strict=True))[:_LABEL_COLUMNS]:
        if texts.type == pa.string() and (column.rule.kind == "text" or column.unreadable.size):
            found = np.flatnonzero(matching(texts, _LABEL) & (~named | matching(texts, "(?i)total")))
            if len(found) <= min(_MOST_LABELLED, len(cells) / 2 + 1):
                labels |= zip(found.tolist(), trimmed(texts.take(found)).to_pylist(), strict=True)
                misplaced.update(found.tolist() if column.rule.kind != "text" else ())
            named |= flags(texts.is_valid()) & (column.rule.kind == "text")
    return dict(sorted(labels.items())), misplaced


def _agreement(measures: list[NDArray[np.float64]], row: int, rows: NDArray[np.intp] | slice, *, means: bool) -> float:
    """The share of the row's numbers that are the sum, or the mean, of `rows`. Zeros and constants prove nothing."""
    results = []
    for values in measures:
        parts = values[rows]
        parts = parts if (finite := np.isfinite(parts)).all() else parts[finite]
        if (
            len(parts)
            and np.isfinite(value := values[row])
            and value
            and not (len(parts) > 1 and np.all(parts == value))
        ):
            step = 10.0 ** -len(f"{value:.12g}".partition(".")[2])
            slack = max(min(step * len(parts) ** 0.5, 0.002 * abs(value)), 1e-9 * abs(value))
            averaged = means and len(parts) > 1 and abs(parts.mean() - value) <= min(step / 2, 0.02 * abs(value))
            results.append(averaged or abs(parts.sum() - value) <= slack)
    return float(np.mean(results)) if results else 0.0


def _exceeds_the_rest(measures: list[NDArray[np.float64]], row: int, others: NDArray[np.bool_]) -> bool:
    """A total over rows that were since filtered out no longer adds up, but is still at least their sum."""
    beyond = [values[row] >= np.nansum(values[others]) > 0 for values in measures if np.isfinite(values[row])]
    return bool(beyond) and bool(np.mean(beyond) >= 0.5)


def _is_bare_total(
    cells: Cells, parsed: Sequence[Parsed], measures: list[NDArray[np.float64]], data: NDArray[np.bool_]
) -> bool:
    """Whether the last row is the sum of the others, though nothing labels it so."""
    last = len(cells) - 1
    filled = [values for values in measures if np.isfinite(values[last]) and values[last]]
    # In a long clean table the first column rules it out, without a look at the others.
    above = slice(last) if data.all() else np.flatnonzero(data[:-1])
    if not filled or any(_agreement([values], last, above, means=False) < 1 for values in filled):
        return False
    blanks = sum(not texts[last].is_valid for texts in cells.columns)
    named = any(
        column.rule.kind == "text" and texts[last].is_valid for texts, column in zip(cells.columns, parsed, strict=True)
    )
    return len(filled) >= (1 if blanks and not named else 3 if named else 2)
