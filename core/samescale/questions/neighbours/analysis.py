"""Does scaling change which rows count as similar?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Mask, Positions
from samescale.display.verdict_thresholds import Judgement, due_to_units, too_few_to_tell, verdict_for_share
from samescale.notes import InputError, Note, counted, quoted
from samescale.numerics.distances import Nearest, Space, most_in_common
from samescale.numerics.many_neighbours import nearest_to_rows
from samescale.preparing.columns import as_text, group_codes
from samescale.preparing.dataset import Dataset
from samescale.preparing.models.space import known_values, space_of
from samescale.preparing.new_row import far_value_notes, known_point, typed_value
from samescale.reuse import Run, directly
from samescale.scaling.treatment import RAW, Scaling

# A row of the dataset by position, or the values of a new one.
Query = int | Mapping[str, object]
_FEWEST_SURVEYED = 30
_MOST_SURVEYED = 1_500
_SURVEY_CELLS = 600_000_000


@dataclass(frozen=True)
class Group:
    """The rows that have this `level` in a column."""

    column: str
    level: str

    @classmethod
    def of_row(cls, dataset: Dataset, column: str, row: int) -> "Group":
        value = dataset.frame[column].iloc[dataset.positions[row]]
        if pd.isna(value):
            message = f"This row has no {quoted(column)}, so it is in no group."
            raise InputError.of("alone-in-group", message, "Choose another row, or look among all rows.")
        return cls(column, as_text(value))

    def members(self, dataset: Dataset) -> Mask:
        """However the level is capitalised or spaced."""
        values = dataset.frame[self.column].iloc[dataset.positions]
        codes = group_codes(values)
        firsts = values[~values.duplicated()]
        named = np.array([as_text(value) == self.level for value in firsts], dtype=bool)
        return np.isin(codes, codes[~values.duplicated()][named]) & (codes >= 0)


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
    """`point` has the values searched from, those of `row` or typed ones, and NaN for any unknown."""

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
    dataset: Dataset, query: Query, k: int, scaling: Scaling, run: Run = directly, group: Group | None = None
) -> NeighbourSearch:
    """The k nearest rows, raw and scaled, of those in any `group`. A swap among tied rows is no replacement."""
    require_a_count(k)
    row = query if isinstance(query, int) else None
    if isinstance(query, int):
        point = np.array([known_values(column)[query] for column in dataset.features])
        notes = gap_notes(dataset, point)
    else:
        point = known_point(dataset, query)
        notes = far_value_notes(dataset, point)
    spaces = run(space_of, dataset, RAW), run(space_of, dataset, scaling)
    found = [run(_nearest, dataset, space, point.tolist(), k, row, group) for space in spaces]
    if not (possible := min(len(side.rows) for side in found)):
        where = f" with {quoted(group.level)} for {quoted(group.column)}" if group else ""
        message = f"No other row{where} has enough in common with this one to be compared."
        raise InputError.of(
            "alone-in-group" if group else "no-match", message, "Choose another row, or other features."
        )
    if possible < k:
        found = [_nearest(dataset, space, point.tolist(), possible, row, group) for space in spaces]
        notes += (Note("few-rows", f"Only {counted(possible, 'row')} can be compared with it."),)
    if group:
        message = f"These come only from the rows where {quoted(group.column)} is {quoted(group.level)}."
        notes += (Note("held-to-group", f"{message} The scaler still uses every row."),)
    raw, scaled = found
    replaced = possible - most_in_common(raw, scaled)
    return NeighbourSearch(
        raw=_listing(dataset, raw, scaled, replaced, "left"),
        scaled=_listing(dataset, scaled, raw, replaced, "joined"),
        replaced=replaced,
        shares=_shares(*spaces),
        notes=(*dataset.notes, *notes, *spaces[1].ruler.notes),
        row=row,
        point=point,
        space=spaces[1],
        nearest_raw=raw,
        nearest_scaled=scaled,
    )


def gap_notes(dataset: Dataset, point: Floats) -> tuple[Note, ...]:
    gaps = [column.name for column, value in zip(dataset.features, point, strict=True) if math.isnan(value)]
    message = f"This row lacks {quoted(*gaps)}, so it is matched on the other features."
    return (Note("query-gaps", message, severity="warning"),) if gaps else ()


def _nearest(
    dataset: Dataset, space: Space, original: list[float], k: int, itself: int | None, group: Group | None
) -> Nearest:
    return space.nearest(space.locate(np.array(original)), k, itself, group.members(dataset) if group else None)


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
    group: Group | None = None,
) -> tuple[NeighbourSearch, UnitChange]:
    """Find the neighbours afresh, scaler and all, with one column multiplied by `factor`."""
    before = run(neighbours_of, dataset, query, k, scaling, run, group)
    if not isinstance(query, int) and name in query:
        query = {**query, name: typed_value(dataset.feature(name), query) * factor}
    after = neighbours_of(run(in_other_units, dataset, name, factor), query, k, scaling, run, group)
    pairs = zip(before.nearest, after.nearest, strict=True)
    raw, scaled = (len(after.raw) - most_in_common(old, new) for old, new in pairs)
    return after, UnitChange(name, factor, raw, scaled, before.shares["raw"][name], after.shares["raw"][name])


def survey_survival(dataset: Dataset, k: int, scaling: Scaling, run: Run = directly) -> Survival:
    """Each surveyed row is compared with every row, but a large table has only a sample surveyed."""
    surveyed = run(_surveyed_rows, dataset, run)
    raw, scaled = (run(surveyed_neighbours, dataset, k, side, run) for side in (RAW, scaling))
    sizes = np.array([[len(own.rows) for own in side] for side in (raw, scaled)], dtype=np.intp).min(axis=0)
    if not sizes.any():
        message = "Nearly every row lacks over a third of the features, so none can be matched."
        raise InputError.of("no-features", message, "Leave out the features with the most gaps.")
    if sizes.max() < k:
        return survey_survival(dataset, int(sizes.max()), scaling, run)
    kept = np.array([most_in_common(raw[place], scaled[place]) for place in np.flatnonzero(sizes == k)])
    surveyed = surveyed[sizes == k]
    scores = np.array([(c.values[surveyed] - c.summary.mean) / (c.summary.sd() or 1) for c in dataset.features])
    oddness = np.nansum(np.abs(scores), axis=0)
    order = np.lexsort((oddness > np.median(oddness), np.abs(kept - kept.mean()), np.isnan(scores).any(axis=0)))
    available = int(run(space_of, dataset, RAW).known_enough.sum())
    return Survival(tuple(np.bincount(kept, minlength=k + 1).tolist()), available, int(surveyed[order[0]]))


def _surveyed_rows(dataset: Dataset, run: Run) -> Positions:
    affordable = max(_SURVEY_CELLS // (len(dataset) * max(len(dataset.features), 20)), _FEWEST_SURVEYED)
    known = run(space_of, dataset, RAW).known_enough
    return np.asarray(dataset.shuffled[known[dataset.shuffled]][: min(affordable, _MOST_SURVEYED)])


def surveyed_neighbours(dataset: Dataset, k: int, scaling: Scaling, run: Run) -> list[Nearest]:
    return nearest_to_rows(run(space_of, dataset, scaling), run(_surveyed_rows, dataset, run), k)


def require_a_count(k: int) -> None:
    if not isinstance(k, int | np.integer) or k < 1:
        raise InputError.of("bad-k", f"k is {k!r}.", "Ask for a whole number of neighbours, 1 or more.")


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
        change = verdict_for_share(replaced)
        if change != "yes" and too_few_to_tell(dataset):
            return cls(shares, survival, replaced, Judgement("unclear"))
        return cls(shares, survival, replaced, due_to_units(change, dataset, scaling))
