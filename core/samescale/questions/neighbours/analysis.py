"""Does scaling change which rows count as similar?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Positions
from samescale.display.verdict_thresholds import Judgement, due_to_units, verdict_for_share
from samescale.notes import InputError, Note, counted, quoted
from samescale.numerics.distances import Nearest, Space, most_in_common
from samescale.numerics.many_neighbours import SearchRows, nearest_to_rows, without_spare_copies
from samescale.preparing.dataset import Dataset
from samescale.preparing.models.space import space_of
from samescale.preparing.new_row import far_value_notes, typed_point, typed_value
from samescale.preparing.rows.sampling import random_rows
from samescale.preparing.steps.values import groups_of
from samescale.reuse import Run, directly
from samescale.scaling.treatment import RAW, Scaling

# A row of the dataset by position, or the values of a new one.
Query = int | Mapping[str, object]
_FEWEST_SURVEYED = 30
_MOST_SURVEYED = 1_500
_SURVEY_CELLS = 600_000_000


@dataclass(frozen=True, eq=False)
class Neighbours:
    """`raw` and `scaled` are indexed by row label, nearest first.

    Their "change" is "stayed", "left", "joined", or "tie" where only a tie explains the difference.
    `shares` is each column's share of the squared distance between two rows, on average.
    """

    raw: pd.DataFrame
    scaled: pd.DataFrame
    replaced: int
    shares: pd.DataFrame
    notes: tuple[Note, ...]


@dataclass(frozen=True, eq=False)
class NeighbourSearch(Neighbours):
    """`point` has the values searched from: those of `row`, or typed ones. `space` is the scaled one."""

    row: int | None
    point: Floats
    space: Space
    nearest_raw: Nearest
    nearest_scaled: Nearest

    @property
    def nearest(self) -> tuple[Nearest, Nearest]:
        return self.nearest_raw, self.nearest_scaled


@dataclass(frozen=True)
class UnitChange:
    """How many neighbours are replaced, raw and scaled, when one column is multiplied by `factor`."""

    column: str
    factor: float
    raw_replaced: int
    scaled_replaced: int
    share_before: float
    share_after: float


@dataclass(frozen=True)
class Survival:
    """`rows[i]` of the surveyed rows keep i of their neighbours. `typical` is one that keeps the usual number."""

    rows: tuple[int, ...]
    available: int
    typical: int

    @property
    def kept(self) -> float:
        return float(np.average(np.arange(len(self.rows)), weights=self.rows))


def neighbours_of(
    dataset: Dataset, query: Query, k: int, scaling: Scaling, run: Run = directly, group: str = ""
) -> NeighbourSearch:
    """The k nearest rows, raw and scaled. A swap among tied rows is not counted as a replacement.

    With a `group` column, a row of the table is compared only with those that share its value there.
    """
    notes = dataset.notes
    row = query if isinstance(query, int) else None
    if isinstance(query, int):
        point = np.array([column.values[query] for column in dataset.filled.features])
        if gaps := [column.name for column in dataset.features if math.isnan(column.values[query])]:
            message = f"This row lacks {quoted(*gaps)}, so the median stands in."
            notes += (Note("query-filled", message, severity="warning"),)
    else:
        point = typed_point(dataset, query)
        notes += far_value_notes(dataset, point)
    spaces = run(space_of, dataset, RAW), run(space_of, dataset, scaling)
    if group and row is not None:
        among, held = _own_group(dataset, group, row)
        k, fewer = _possible_k(k, len(among) - 1)
        raw, scaled = (_nearest_among(space, point, k, row, among) for space in spaces)
        fewer = (held,)
    else:
        k, fewer = _possible_k(k, len(dataset) if row is None else len(dataset) - 1)
        raw, scaled = (run(_nearest, space, point.tolist(), k, row) for space in spaces)
    replaced = k - most_in_common(raw, scaled)
    return NeighbourSearch(
        raw=_listing(dataset, raw, scaled, replaced, "left"),
        scaled=_listing(dataset, scaled, raw, replaced, "joined"),
        replaced=replaced,
        shares=_shares(*spaces),
        notes=(*notes, *fewer, *spaces[1].ruler.notes),
        row=row,
        point=point,
        space=spaces[1],
        nearest_raw=raw,
        nearest_scaled=scaled,
    )


def _nearest(space: Space, original: list[float], k: int, itself: int | None) -> Nearest:
    return space.nearest(space.locate(np.array(original)), k, itself)


def _own_group(dataset: Dataset, column: str, row: int) -> tuple[Positions, Note]:
    groups = groups_of(dataset.frame, column).take(dataset.positions)
    among = np.flatnonzero(groups.codes == groups.codes[row])
    name = groups.names[groups.codes[row]] if groups.codes[row] >= 0 else "blank"
    if len(among) < 2:
        message = f"No other row has {quoted(name)} for {quoted(column)}."
        raise InputError.of("alone-in-group", message, "Choose another row, or look among all rows.")
    message = (
        f"These neighbours come only from the {counted(len(among) - 1, 'other row')} where {quoted(column)} is "
        f"{quoted(name)}. The scaler, and the findings for the whole table, still use every row."
    )
    return among, Note("held-to-group", message)


def _nearest_among(space: Space, point: Floats, k: int, row: int, among: Positions) -> Nearest:
    found = space.only(among).nearest(space.locate(point), k, int(np.searchsorted(among, row)))
    return replace(found, rows=among[found.rows], sure=among[found.sure], candidates=among[found.candidates])


def distance_shares(dataset: Dataset, scaling: Scaling, run: Run = directly) -> pd.DataFrame:
    return _shares(run(space_of, dataset, RAW), run(space_of, dataset, scaling))


def _shares(raw: Space, scaled: Space) -> pd.DataFrame:
    names = pd.Index([ruler.column for ruler in raw.ruler.columns], name="column")
    return pd.DataFrame({"raw": raw.shares, "scaled": scaled.shares}, index=names)


def in_other_units(dataset: Dataset, name: str, factor: float) -> Dataset:
    """With one column multiplied by `factor`. Its unit is dropped, as it no longer holds."""
    dataset.feature(name)
    features = tuple(replace(c, values=c.values * factor) if c.name == name else c for c in dataset.features)
    units = {**dataset.plan.units, name: ""}
    return replace(dataset, features=features, plan=replace(dataset.plan, units=units))


def change_units(
    dataset: Dataset,
    query: Query,
    k: int,
    scaling: Scaling,
    name: str,
    factor: float,
    run: Run = directly,
    group: str = "",
) -> tuple[NeighbourSearch, UnitChange]:
    """Find the neighbours afresh, scaler and all, with one column multiplied by `factor`."""
    before = run(neighbours_of, dataset, query, k, scaling, run, group)
    if not isinstance(query, int):
        query = {**query, name: typed_value(dataset.feature(name), query) * factor}
    after = neighbours_of(run(in_other_units, dataset, name, factor), query, k, scaling, run, group)
    pairs = zip(before.nearest, after.nearest, strict=True)
    raw, scaled = (len(after.raw) - most_in_common(old, new) for old, new in pairs)
    return after, UnitChange(name, factor, raw, scaled, before.shares["raw"][name], after.shares["raw"][name])


def survey_survival(dataset: Dataset, k: int, scaling: Scaling, run: Run = directly) -> Survival:
    """Each surveyed row is compared with every row, but a large table has only a sample surveyed."""
    k, _ = _possible_k(k, len(dataset) - 1)
    surveyed = _surveyed_rows(dataset)
    sides = (run(surveyed_neighbours, dataset, k, side, run) for side in (RAW, scaling))
    kept = list(map(most_in_common, *sides))
    incomplete = np.isnan([column.values[surveyed] for column in dataset.features]).any(axis=0)
    scores = [(c.values[surveyed] - c.summary.mean) / (c.summary.sd() or 1) for c in dataset.filled.features]
    oddness = np.abs(scores).sum(axis=0)
    typical = surveyed[
        np.lexsort((oddness > np.median(oddness), np.abs(np.array(kept) - np.mean(kept)), incomplete))[0]
    ]
    return Survival(tuple(np.bincount(kept, minlength=k + 1).tolist()), len(dataset), int(typical))


def _surveyed_rows(dataset: Dataset) -> Positions:
    affordable = max(_SURVEY_CELLS // (len(dataset) * max(len(dataset.features), 20)), _FEWEST_SURVEYED)
    return random_rows(dataset, min(affordable, _MOST_SURVEYED))


def _search(dataset: Dataset, k: int) -> SearchRows:
    return without_spare_copies([column.values for column in dataset.filled.features], _surveyed_rows(dataset), k)


def surveyed_neighbours(dataset: Dataset, k: int, scaling: Scaling, run: Run) -> list[Nearest]:
    search = run(_search, dataset, k)
    return nearest_to_rows(run(space_of, dataset, scaling).only(search.among), search.rows, k)


def _possible_k(k: int, others: int) -> tuple[int, tuple[Note, ...]]:
    if not isinstance(k, int | np.integer) or k < 1:
        raise InputError.of("bad-k", f"k is {k!r}.", "Ask for a whole number of neighbours, 1 or more.")
    fewer = Note("few-rows", f"The table has only {counted(others, 'row')} to compare with.")
    return (int(k), ()) if k <= others else (others, (fewer,))


def _listing(dataset: Dataset, own: Nearest, other: Nearest, replaced: int, word: str) -> pd.DataFrame:
    rows = own.rows.tolist()
    others = set(other.rows.tolist())
    # Those out of the other list's candidates, and here by right, differ whatever way the ties fall.
    differing = sorted((r for r in rows if r not in others), key=lambda r: (r in other.candidates, r not in own.sure))
    changes = ["stayed" if r in others else word if r in differing[:replaced] else "tie" for r in rows]
    columns = {"distance": own.distances, "change": changes, "tied": own.tied}
    return pd.DataFrame(columns, index=dataset.frame.index[dataset.positions[own.rows]])


@dataclass(frozen=True, eq=False)
class Survey:
    """Neighbours across the whole table. The verdict goes by the share of them that is `replaced`, on average."""

    shares: pd.DataFrame
    survival: Survival
    replaced: float
    verdict: Judgement

    @classmethod
    def of(cls, dataset: Dataset, shares: pd.DataFrame, survival: Survival, scaling: Scaling) -> "Survey":
        replaced = 1 - survival.kept / (len(survival.rows) - 1)
        return cls(shares, survival, replaced, due_to_units(verdict_for_share(replaced), dataset, scaling))
