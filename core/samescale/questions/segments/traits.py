"""What sets each segment apart, in any column of the table, and what each is worth."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Positions
from samescale.cached import cached_property
from samescale.preparing.columns import MOST_LEVELS, Column
from samescale.preparing.dataset import LARGEST, Dataset
from samescale.preparing.fits.segments import Segmentation
from samescale.preparing.plan import FEATURE_ROLES

# In SDs from everyone's mean: how far a segment must lie for a column to set it apart.
APART = 0.4
# In standard errors, for a column that did not shape the segments. It allows for some hundreds of looks.
_BEYOND_CHANCE = 3.7
_MOST_ROWS = 20_000
_MOST_OTHER_COLUMNS = 60


@dataclass(frozen=True, eq=False)
class Trait:
    """A quantity, or one `level` of a flag or category. `distances` are from everyone, in SDs of ranks."""

    column: Column
    level: str | None
    shapes: bool
    labels: Positions
    distances: Floats
    counts: Floats

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def is_averaged(self) -> bool:
        """A median says little of a level, or of a column that is mostly one value."""
        return self.level is not None or not self.column.summary.iqr

    @property
    def _values(self) -> pd.Series:
        return pd.Series(_as_numbers(self.column, self.level, slice(None)), copy=False)

    @cached_property
    def typical(self) -> Floats:
        """By segment, from the values that are there."""
        found = self._values.groupby(self.labels).agg("mean" if self.is_averaged else "median")
        return found.reindex(range(len(self.distances))).to_numpy()

    @cached_property
    def overall(self) -> float:
        return float(self._values.mean()) if self.is_averaged else self.column.summary.median

    def sets_apart(self, segment: int) -> bool:
        size = self.distances[segment]
        # A segment of most of the rows is most of "everyone", so it cannot lie as far from them.
        room = min(1, 2 * (1 - self.counts[segment] / np.nansum(self.counts)))
        if not abs(size) > APART * room or (self.column.role == "category" and size < 0):
            return False
        sure = self.shapes or abs(size) * np.sqrt(self.counts[segment]) >= _BEYOND_CHANCE
        return bool(sure and size * (self.typical[segment] - self.overall) > 0)


@dataclass(frozen=True, eq=False)
class Worth:
    """Each segment's `totals` of an amount. `unknown` counts the rows that lack it."""

    name: str
    totals: Floats
    unknown: int
    has_negatives: bool

    @property
    def shares(self) -> Floats:
        """NaN unless the whole is above 0."""
        return self.totals / (self.totals.sum() if self.totals.sum() > 0 else np.nan)


def _as_numbers(column: Column, level: str | None, rows: Positions | slice) -> Floats:
    values = column.values[rows]
    return values if level is None else np.where(np.isnan(values), np.nan, values == column.levels.index(level))


def find_traits(dataset: Dataset, found: Segmentation, also: str, *, only_features: bool = False) -> list[Trait]:
    """For the features, the column `also`, and the table's other columns."""
    roles = dataset.plan.roles
    shaping = {column.name: column.recorded for column in dataset.features}
    others = [name for name, role in roles.items() if role in FEATURE_ROLES and name not in shaping]
    others = sorted(others, key=lambda name: name != also)[: 0 if only_features else _MOST_OTHER_COLUMNS]
    labels, rows = found.labels.to_numpy(), dataset.shuffled[:_MOST_ROWS]
    traits = []
    for column in (*shaping.values(), *(dataset.column(name, roles[name]) for name in others)):
        if not column.summary.count or column.summary.magnitude > LARGEST:
            continue
        if column.name not in (*shaping, also) and column.summary.missing > column.summary.count:
            continue  # a figure from the few that have it would pass for the segment's
        levels: Sequence[str | None] = column.levels[1:] if column.role == "flag" else column.levels[:MOST_LEVELS]
        for level in levels or [None]:
            ranks = pd.Series(_as_numbers(column, level, rows)).rank()
            by_segment = ranks.groupby(labels[rows]).agg(["mean", "count"]).reindex(found.centres.index)
            distances = ((by_segment["mean"] - ranks.mean()) / (ranks.std(ddof=0) or np.inf)).fillna(0).to_numpy()
            traits.append(
                Trait(column, level, column.name in shaping, labels, distances, by_segment["count"].to_numpy())
            )
    return traits


def standing_out(traits: Sequence[Trait], segment: int) -> list[Trait]:
    """The furthest first, with one level at most for each column."""
    found: dict[str, Trait] = {}
    for trait in sorted(traits, key=lambda trait: -abs(trait.distances[segment])):
        if trait.name not in found and trait.sets_apart(segment):
            found[trait.name] = trait
    return list(found.values())


def worth_of(dataset: Dataset, found: Segmentation, name: str) -> Worth:
    column = dataset.column(name, "quantity")
    totals = np.bincount(found.labels.to_numpy(), np.nan_to_num(column.values), minlength=len(found.centres))
    return Worth(name, totals.astype(float), column.summary.missing, column.summary.minimum < 0)
