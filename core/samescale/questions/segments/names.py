"""The names given to segments, and how they follow those segments through a change of settings."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from samescale.arrays import Positions
from samescale.preparing.dataset import Dataset
from samescale.preparing.fits.segments import Segmentation
from samescale.questions.segments.settings import NAMES
from samescale.study.study import Study


@dataclass(frozen=True)
class Naming:
    """`given` is keyed by default name. Names that were carried over say which others found no match."""

    given: Mapping[str, str] = field(default_factory=dict)
    carried: bool = False
    unmatched: tuple[str, ...] = ()


def named_sets(study: Study) -> list[str]:
    """The fingerprint of each set of segments that was given a name."""
    named = (name for name, given in study.settings.items() if NAMES.covers(name) and any(given.values()))
    return [name.removeprefix(NAMES.name) for name in named]


def table_labels(dataset: Dataset, found: Segmentation) -> Positions:
    """The segment of every row of the table, or -1 where it was left out."""
    labels = np.full(len(dataset.frame), -1)
    labels[dataset.positions] = found.labels.to_numpy()
    return labels


def on_other_rows(labels: Positions, old: pd.DataFrame, new: pd.DataFrame) -> Positions:
    """For a table in which steps have kept other rows, with -1 for one that the old table lacked."""
    return np.append(labels, -1)[old.index.get_indexer(new.index)]


def fingerprint(dataset: Dataset, found: Segmentation) -> str:
    """The same for the same segments of the same rows, in any order."""
    return digest(table_labels(dataset, found)[dataset.store.sorted_rows])


def digest(labels: Positions) -> str:
    return hashlib.sha256(labels.astype("<i8").tobytes()).hexdigest()[:12]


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
