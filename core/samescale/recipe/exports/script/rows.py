"""Tell a table's rows from the lines around and among them, in a file other than the training file."""

import re
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from samescale.reading.columns.missing import IN_NUMBERS
from samescale.recipe.exports.script.columns import column_values
from samescale.recipe.exports.script.fields import Rows
from samescale.recipe.exports.script.numbers import Written, shown_mark, warn

TOTAL = (
    r"(?i)\b((grand |sub-? ?|overall )?totals?|sum|summe|gesamt|insgesamt|totaal|totale|totalt|somme|suma|summa|razem"
    r"|celkem|toplam|yhteensä|итого|всего|合計|合计|总计|합계)\b"
)
AVERAGE = r"(?i)^(average|avg|mean|overall|mittelwert|durchschnitt|moyenne|promedio|gemiddelde)\b"
NOTE = r"[*#†©(\[]|-{3}|(?i:notes?\b|sources?\b|end of|page \d|generated|exported|printed|confidential)|.*: "


def filled_in(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def strays(rows: Rows, header: list[str], measured: Collection[int], *, tables_below: bool) -> list[int]:
    """The lines with units, the header again, a heading, a comment, a footer or another table."""
    found: list[int] = []
    last = next((line for line in reversed(rows) if len(filled_in(rows[line])) > 1), 0)
    started = False
    after_gap = False
    for line, cells in rows.items():
        again = cells == header or (len(header) > 2 and any(header[1:]) and cells[1:] == header[1:])
        if len(cells) == len(header) and not again and any(cells[j][:1].isdigit() for j in measured):
            started, after_gap = True, False  # as nearly every row is
            continue
        if not (filled := filled_in(cells)):
            after_gap = True
            continue
        texts = [cells[j].strip() for j in measured if j < len(cells) and cells[j].strip().lower() not in IN_NUMBERS]
        figures = any(re.match(r"\W*[A-Za-z]{0,3}\W*\d", text) for text in texts)
        lone = len(filled) == 1 and len(header) > 1 and not figures
        if started and after_gap and not figures and (tables_below or (texts and not lone and not again)):
            return [*found, *(later for later in rows if later >= line)]
        worded = not started and not figures and not any(re.match(r"\W*\d", cell) for cell in cells)
        units = worded and len(header) > 1 and 2 * len(texts) > len(measured)
        remark = lone and (len(cells) == 1 or (line > last > 0 and after_gap) or re.match(NOTE, filled[0]))
        if again or units or remark or (cells[0].startswith("# ") and len(cells) != len(header)):
            found.append(line)
        else:
            started, after_gap = True, False
    return found


def totals(table: pd.DataFrame, columns: Mapping[str, Written]) -> list[int]:
    """The lines that sum up others. The arithmetic decides, since a firm can be called Total."""
    if len(table) < 3 or not columns:
        return []
    leads = table.iloc[:, :4].apply(lambda cells: cells.str.strip())
    # Only in a row's first filled cell is Average a label, and not an answer.
    texts = [" | ".join(filter(None, cells)) for cells in leads.to_numpy().tolist()]
    means = np.array([bool(re.match(AVERAGE, text)) for text in texts])
    labelled = means | [bool(re.search(TOTAL, text)) for text in texts]
    labelled &= labelled.sum() <= min(len(table) / 2 + 1, 2_000)
    marked = {name: own._replace(mark=shown_mark(table[name]) or own.mark) for name, own in columns.items()}
    values = np.column_stack([column_values(table[name], own)[0] for name, own in marked.items()])
    found = []
    start = 0
    for row in [*np.flatnonzero(labelled[1:-1]) + 1, len(table) - 1, 0]:
        data = ~labelled & (np.arange(len(table)) != row)
        section = values[start:row][data[start:row]]
        overall, within = (agreement(values[row], part, means=means[row]) for part in (values[data], section))
        largest = np.isfinite(values[row]).any() and not (np.abs(values[data]) >= values[row]).any()
        plain = any(re.fullmatch(rf"{TOTAL} ?:?", cell) for cell in leads.iloc[row])
        if not labelled[row]:
            sums_up = overall == 1 and largest and not (values[data] < 0).any() and data.sum() * len(columns) > 5
        elif plain or row in (0, len(table) - 1):
            sums_up = max(overall, within) > 0 or (plain and largest and row == len(table) - 1)
        else:
            sums_up = overall == 1 or within > 0.5
        if sums_up:
            found.append(int(table.index[row]))
            start = row + 1
        elif labelled[row] and row == len(table) - 1:
            warn(f"line {table.index[row]} is labelled like a total but does not add up, so it was kept")
        else:
            labelled[row] &= plain
    return found


def agreement(row: np.ndarray, others: np.ndarray, *, means: bool) -> float:
    """The share of a row's values that are the sum or the mean of the others, to within rounding."""
    filled = np.isfinite(row) & (row != 0)
    counts = np.isfinite(others).sum(axis=0).clip(1)
    expected = np.nansum(others, axis=0) / (counts if means else 1)
    close = np.isclose(row, expected, rtol=1e-2 if means else 1e-3, atol=0)
    return float(close[filled].mean()) if filled.any() else 0.0
