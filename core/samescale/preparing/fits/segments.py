"""Find segments by k-means, and give their centres in original units."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Positions
from samescale.cached import cached_property
from samescale.notes import InputError, Note, quoted
from samescale.numerics.clustering import Centres, k_means
from samescale.preparing.dataset import Dataset
from samescale.preparing.rows.sampling import random_rows
from samescale.reuse import Run, directly
from samescale.scaling.ruler import Ruler
from samescale.scaling.treatment import Scaling

_MOST_ROWS = 10_000
_MOST_CELLS = 100_000


@dataclass(frozen=True, eq=False)
class ClusteredRows:
    """The rows that k-means sees, whatever k is. `plain` is the `ruler` without its weights."""

    rows: Positions
    ruler: Ruler
    plain: Ruler
    scaled: Floats
    unweighted: Floats
    notes: tuple[Note, ...]


@dataclass(frozen=True, eq=False)
class Segments:
    """`labels` gives each row's segment, from 0 for the largest. The frames have a row for each segment.

    `centres` are in original units; through a log, a centre is a geometric mean and lies below the members' mean.
    """

    labels: pd.Series
    centres: pd.DataFrame
    notes: tuple[Note, ...]

    @cached_property
    def sizes(self) -> pd.Series:
        return self.labels.value_counts().reindex(self.centres.index, fill_value=0).rename("size")


@dataclass(frozen=True, eq=False)
class Segmentation(Segments):
    """With the centres as k-means sees them, and the rows that it found them from."""

    scaled_centres: Centres
    sample: ClusteredRows


def measurable(dataset: Dataset) -> Dataset:
    """Filled, and without categories, which have no mean to be a centre."""
    dataset.require_quantities()
    names = [column.name for column in dataset.features if column.role == "category"]
    if not names:
        return dataset.filled
    note = Note("categories-left-out", f"Left out because a category has no mean: {quoted(*names)}.")
    features = tuple(column for column in dataset.filled.features if column.role != "category")
    return replace(dataset, features=features, notes=(*dataset.notes, note))


def sample_size(dataset: Dataset) -> int:
    return min(_MOST_ROWS, max(_MOST_CELLS // len(dataset.features), 500))


def draw_sample(dataset: Dataset, scaling: Scaling) -> ClusteredRows:
    return sample_of(dataset, scaling, random_rows(dataset, sample_size(dataset)))


def sample_of(dataset: Dataset, scaling: Scaling, rows: Positions) -> ClusteredRows:
    """The ruler is fitted on all the rows, and applied to these."""
    ruler = dataset.ruler(scaling)
    if one_way := [own.treatment.method for own in ruler.columns if not own.treatment.method.invertible]:
        message = f"Centres cannot be converted back after {quoted(one_way[0].label)}."
        raise InputError.of("wrong-scaler", message, "Use another scaler.")
    plain = Ruler(tuple(replace(c, treatment=replace(c.treatment, weight=1.0)) for c in ruler.columns))
    notes = (*dataset.notes, *ruler.notes)
    if len(rows) < len(dataset):
        message = (
            f"The centres come from a seeded sample of {len(rows):,} rows. All {len(dataset):,} are then assigned."
        )
        notes += (Note("sampled", message),)
    matrix = np.array([column.values[rows] for column in dataset.features]).T
    return ClusteredRows(rows, ruler, plain, ruler.apply(matrix), plain.apply(matrix), notes)


def segment(dataset: Dataset, k: int, scaling: Scaling, run: Run = directly) -> Segmentation:
    sample = run(draw_sample, dataset, scaling)
    found = k_means(sample.scaled, k, dataset.plan.seed)
    return around_members(dataset, sample, found)


def around_members(dataset: Dataset, sample: ClusteredRows, found: Positions) -> Segmentation:
    """Every row goes to the nearest centre of the segments `found` in the sample."""
    # From the members, so that a column with no weight still has a centre.
    middles = np.array([sample.unweighted[found == label].mean(axis=0) for label in np.unique(found)])
    weights = np.array([column.treatment.weight for column in sample.ruler.columns])
    labels = Centres(sample.ruler, middles * weights).assign([column.values for column in dataset.features])
    order = np.lexsort((*middles.T[::-1], -np.bincount(labels, minlength=len(middles))))
    names = [column.name for column in dataset.features]
    return Segmentation(
        labels=pd.Series(np.argsort(order)[labels], dataset.frame.index[dataset.positions], name="segment"),
        centres=pd.DataFrame(sample.plain.invert(middles[order]), columns=names).rename_axis("segment"),
        notes=sample.notes,
        scaled_centres=Centres(sample.ruler, middles[order] * weights),
        sample=sample,
    )
