"""The names given to segments, and how they follow those segments through a change of settings."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from samescale.arrays import Positions
from samescale.numerics.clustering import k_means
from samescale.preparing.dataset import Dataset
from samescale.questions.segments.analysis import Segmentation, around_members, sample_of, sample_size
from samescale.questions.segments.settings import NAMES
from samescale.scaling.treatment import Scaling
from samescale.study.setting import Setting
from samescale.study.study import Study


@dataclass(frozen=True)
class Naming:
    """`given` is keyed by default name. Names that were carried over say which others found no match."""

    given: Mapping[str, str] = field(default_factory=dict)
    carried: bool = False
    unmatched: tuple[str, ...] = ()


def named_settings(study: Study) -> list[str]:
    """The setting of each set of segments that was given a name."""
    return [name for name, given in study.settings.items() if NAMES.covers(name) and any(given.values())]


def table_labels(dataset: Dataset, found: Segmentation) -> Positions:
    """The segment of every row of the table, or -1 where it was left out."""
    labels = np.full(len(dataset.frame), -1)
    labels[dataset.positions] = found.labels.to_numpy()
    return labels


def on_other_rows(labels: Positions, old: pd.DataFrame, new: pd.DataFrame) -> Positions:
    """For a table in which steps have kept other rows, with -1 for one that the old table lacked."""
    return np.append(labels, -1)[old.index.get_indexer(new.index)]


def setting_for(dataset: Dataset, found: Segmentation) -> Setting[Mapping[str, str]]:
    """The same for the same segments of the same rows, in any order."""
    return _setting(table_labels(dataset, found)[dataset.store.sorted_rows])


def _setting(labels: Positions) -> Setting[Mapping[str, str]]:
    return NAMES.of(hashlib.sha256(labels.astype("<i8").tobytes()).hexdigest()[:12])


def carried_over(names: Mapping[str, str], old: Positions, new: Positions) -> Naming:
    """A name goes to the segment that shares over half of all the rows in either, so at most one can take it."""
    both = (old >= 0) & (new >= 0)
    shared = np.zeros((max(old.max(), 0) + 1, new.max() + 1))
    np.add.at(shared, (old[both], new[both]), 1)
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    successors = {f"Segment {was + 1}": f"Segment {now + 1}" for was, now in np.argwhere(2 * shared > either)}
    given = {successors[segment]: name for segment, name in names.items() if name and segment in successors}
    unmatched = tuple(name for segment, name in names.items() if name and segment not in successors)
    return Naming(given, True, unmatched)


def first_release_segments(dataset: Dataset, k: int, scaling: Scaling) -> tuple[Setting[Mapping[str, str]], Positions]:
    """The setting and labels that names without `NAMED_UNDER` belong to, as links and settings files still hold.

    Those segments were scaled with gaps filled, and found and fingerprinted in the file's own order.
    """
    dataset = replace(dataset, features=tuple(replace(column, unfilled=None) for column in dataset.features))
    rows = np.arange(len(dataset))
    if len(rows) > sample_size(dataset):
        rows = np.sort(np.random.default_rng(dataset.plan.seed).choice(rows, sample_size(dataset), replace=False))
    sample = sample_of(dataset, scaling, rows)
    found = around_members(dataset, sample, k_means(sample.scaled, k, dataset.plan.seed, decimals=None))
    return _setting(found.labels.to_numpy()), table_labels(dataset, found)
