"""Every row with its score and ranks, for the screen and for a download."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from samescale.arrays import Positions
from samescale.display.numbers import number, ordinal, share
from samescale.display.section import Grid
from samescale.display.wording import row_cell
from samescale.expression.evaluating import listing
from samescale.notes import new_heading
from samescale.preparing.marks import FILLED, as_marked
from samescale.questions.rankings.analysis import TOP, Ranges, Standings, ranks_within
from samescale.reading.original import Original

MOST_SHOWN = 2_000
_MOST_COLUMNS_SHOWN = 30
_MOST_ON_A_SLIDE = 5


def _results(standings: Standings, ranges: Ranges, group: str, rows: Positions) -> pd.DataFrame:
    dataset = standings.dataset
    columns = {"Rank": standings.ranks, "Score": standings.scores, "Best rank": ranges.best, "Worst rank": ranges.worst}
    if group:
        columns[f"Rank in {group}"] = ranks_within(standings, group)
    results = pd.DataFrame({name: values[rows] for name, values in columns.items()})
    if standings.filled.any():
        gaps = np.isnan([values[rows] for values in standings.columns]).T & standings.ranked[rows, None]
        results[FILLED] = listing(list(map(as_marked, standings.names)), list(gaps.T))
    results.index = dataset.frame.index[dataset.positions[rows]]
    return results.rename(columns=lambda name: new_heading(name, dataset.frame.columns))


def in_order(standings: Standings) -> Positions:
    """Those that are not ranked come last."""
    return np.concatenate([standings.order, np.flatnonzero(~standings.ranked)])


def matching(standings: Standings, group: str, sought: str) -> Positions:
    """The rows whose name or group has this text in it, in any case."""
    rows = in_order(standings)
    dataset = standings.dataset
    if not sought.strip():
        return rows
    found = np.zeros(len(dataset), dtype=bool)
    for name in filter(None, (dataset.label_column, group)):
        texts = dataset.frame[name].iloc[dataset.positions].astype("str")
        found |= texts.str.contains(sought.strip(), case=False, regex=False, na=False).to_numpy(dtype=bool)
    if dataset.label_column is None and (row := dataset.find(sought)) is not None:
        found[row] = True
    return rows[found[rows]]


def on_screen(standings: Standings, ranges: Ranges, group: str, rows: Positions, chosen: Sequence[int]) -> pd.DataFrame:
    """These rows and the `chosen` ones. A gap is blank, as in the table, and the column for filled values names it."""
    dataset = standings.dataset
    rows = _with_chosen(standings, rows[:MOST_SHOWN], chosen)
    table = _results(standings, ranges, group, rows)
    names = list(dict.fromkeys([*filter(None, [group]), *standings.names[:_MOST_COLUMNS_SHOWN]]))
    table[names] = dataset.frame[names].iloc[dataset.positions[rows]].set_axis(table.index)
    heading = dataset.label_column if dataset.label_column not in (None, group) else new_heading("Row", table.columns)
    table.insert(1, str(heading), dataset.unique_labels(rows))
    return table


def _with_chosen(standings: Standings, rows: Positions, chosen: Sequence[int]) -> Positions:
    rows = np.array([*rows, *(row for row in dict.fromkeys(chosen) if row not in rows)], dtype=np.intp)
    return rows[np.argsort(standings.ranks[rows], kind="stable")]


def for_a_slide(standings: Standings, chosen: Sequence[int]) -> Grid:
    """The top rows and the `chosen` ones, in the columns that weigh most."""
    dataset, card = standings.dataset, standings.card
    rows = _with_chosen(standings, standings.top(TOP), [row for row in chosen if standings.ranked[row]])
    places = np.sort(np.argsort(-card.shares, kind="stable")[:_MOST_ON_A_SLIDE])
    headings = [f"{card.criteria[place].name} ({share(card.shares[place])})" for place in places]
    cells = [
        (
            ordinal(standings.ranks[row]),
            name,
            number(standings.scores[row]),
            *(row_cell(dataset, card.criteria[place].name, row) for place in places),
        )
        for row, name in zip(rows, dataset.unique_labels(rows), strict=True)
    ]
    some = (
        f"The {len(places)} heaviest of {len(card.criteria)} columns"
        if len(places) < len(card.criteria)
        else "The columns"
    )
    return Grid(f"{some}, with their weights", ("Rank", dataset.label_column or "Row", "Score", *headings), cells, 2)


def as_download(standings: Standings, ranges: Ranges, group: str, original: Original) -> pd.DataFrame:
    return original.with_results(_results(standings, ranges, group, in_order(standings)))
