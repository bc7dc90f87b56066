"""Who is in each segment, who moves under another scaling, and who stays from another random start."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from samescale.arrays import Positions
from samescale.display.verdict_thresholds import (
    CHANCE_ALLOWANCE,
    Judgement,
    due_to_units,
    too_few_to_tell,
    verdict_for_share,
)
from samescale.numerics.clustering import k_means, matched
from samescale.preparing.dataset import Dataset
from samescale.preparing.fits.segments import Segmentation
from samescale.preparing.marks import filled_marks
from samescale.scaling.treatment import Scaling, is_raw

OTHER_SEEDS = 5


@dataclass(frozen=True, eq=False)
class Movement:
    """`other` has the other segmentation's labels, renumbered to match.

    `separating_shares` is, for each side, each column's share of the distance between its segments.
    """

    other: Positions
    moved: Positions
    crossing: pd.DataFrame
    separating_shares: pd.DataFrame


@dataclass(frozen=True)
class Steadiness:
    """The shares of rows that have `moved`, and that another random start moves `by_chance`, at most.

    Two scalers compared say nothing of whether to scale, so only a comparison with raw has a `verdict`.
    """

    moved: float
    by_chance: float
    within_chance: bool
    verdict: Judgement | None

    @classmethod
    def of(cls, dataset: Dataset, movement: Movement, staying: list[float], scaling: Scaling, other: Scaling) -> Self:
        moved, by_chance = len(movement.moved) / len(dataset), 1 - min(staying)
        within_chance = 0 < moved <= CHANCE_ALLOWANCE * by_chance
        change = verdict_for_share(moved)
        if within_chance:
            change = "unclear" if change == "yes" else "no"
        change = "unclear" if too_few_to_tell(dataset) else change
        return cls(
            moved, by_chance, within_chance, due_to_units(change, dataset, scaling) if is_raw(other.scaler) else None
        )


def compare_segments(found: Segmentation, other: Segmentation) -> Movement:
    """Which rows move, once the two sets are matched so that as many as possible stay."""
    labels = found.labels.to_numpy()
    renumbered = matched(labels, other.labels.to_numpy())
    count = int(max(labels.max(), renumbered.max())) + 1
    crossing = pd.DataFrame(np.bincount(renumbered * count + labels, minlength=count**2).reshape(count, count))
    separating_shares = pd.DataFrame({"other": _separating_shares(other), "own": _separating_shares(found)})
    return Movement(renumbered, np.flatnonzero(renumbered != labels), crossing, separating_shares)


def _separating_shares(found: Segmentation) -> pd.Series:
    """Each column's share of sum(size × (centre − overall centre)²)."""
    sizes = found.sizes.to_numpy()
    centres = found.scaled_centres.scaled
    between = sizes @ (centres - sizes @ centres / sizes.sum()) ** 2
    most = np.nextafter(1, 0) if np.count_nonzero(between) > 1 else 1
    return pd.Series(np.minimum(between / between.sum(), most), found.centres.columns)


def stability(found: Segmentation, seed: int) -> list[float]:
    """For each of a few other seeds, the share of rows that stay in their segment."""
    labels = found.labels.to_numpy()[found.sample.rows]
    others = (
        k_means(found.sample.scaled, len(found.centres), (seed + step) % 2**32) for step in range(1, OTHER_SEEDS + 1)
    )
    return [float(np.mean(matched(labels, other) == labels)) for other in others]


def segment_columns(dataset: Dataset, found: Segmentation, names: list[str]) -> pd.DataFrame:
    """The columns to add to the rows in use."""
    heading = "Segment"
    while heading in dataset.frame.columns:
        heading = f"New {heading.lower()}"
    labels = found.labels.map(dict(enumerate(names))).to_frame(heading)
    return labels.join(filled_marks(dataset, np.arange(len(dataset))))
