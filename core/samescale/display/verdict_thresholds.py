"""The thresholds, and the advice, that the verdicts of several questions share."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samescale.display.section import Change
from samescale.notes import listed
from samescale.preparing.dataset import Dataset
from samescale.scaling.treatment import Scaling

# A smaller share of neighbours replaced, or of rows moved, counts as barely a change.
LEAST_SHARE_FOR_YES = 0.1
# The average move, as a share of the rows, from which a ranking counts as changed.
MOVE_FOR_YES = 0.05
# Five other draws do not show the most that chance can move.
CHANCE_ALLOWANCE = 1.25
# Spreads are alike within the first factor, or up to the second where a small table gives as much by chance.
ALIKE_WITHIN = 1.5
_ALIKE_AT_MOST = 2
_FEWEST_TO_TELL = 10
ALIKE = "the columns already vary about equally, so none drowns out the others"


@dataclass(frozen=True)
class Judgement:
    """Whether units change a result. It is `softened` where the change is real, but units cannot be its cause."""

    change: Change
    softened: bool = False

    @property
    def remark(self) -> str:
        """A sentence, with a space before it, for after the figures."""
        return f" Units are not the cause: {ALIKE}." if self.softened else ""


def too_few_to_tell(dataset: Dataset) -> str:
    """A clause, if the table is so short that nearly every row is every other's neighbour."""
    return f"{len(dataset)} {dataset.noun} are too few to tell" if len(dataset) < _FEWEST_TO_TELL else ""


def verdict_for_share(part: float) -> Change:
    return "yes" if part >= LEAST_SHARE_FOR_YES else "barely" if part else "no"


def spreads_are_alike(dataset: Dataset) -> bool:
    """A flag or a category is never scaled, so beside one the quantities' spreads must also be near 1."""
    varying = [column.recorded.summary for column in dataset.quantities if not column.summary.constant]
    spreads = [summary.sd() for summary in varying]
    if len(dataset.quantities) < len(dataset.features):
        spreads.append(1.0)
    if len(spreads) < 2:
        return True
    apart = math.log(max(spreads) / min(spreads))
    if not math.log(ALIKE_WITHIN) < apart <= math.log(_ALIKE_AT_MOST):
        return apart <= math.log(ALIKE_WITHIN)
    # The log of an SD has a variance of about (kurtosis − 1) / 4n.
    errors = [
        math.sqrt(max(np.mean(((own.values - own.mean) / own.sd(0)) ** 4) - 1, 0) / (4 * own.count)) for own in varying
    ]
    return bool(apart <= (3.2 + 0.8 * math.log(len(spreads))) * np.median(errors))


def due_to_units(change: Change, dataset: Dataset, scaling: Scaling) -> Judgement:
    """Among like spreads, what scaling changes is chance or the scaler's own doing. Weights and logs are meant to."""
    plain = not scaling.weighted and all(dataset.treatment(column, scaling).linear for column in dataset.features)
    if change in ("yes", "unclear") and plain and spreads_are_alike(dataset):
        return Judgement("barely" if change == "yes" else "no", softened=True)
    return Judgement(change)


def deciding_columns(shares: pd.Series) -> str:
    """Such as 'on GDP alone' or 'mostly on Price and Area'. Empty if no few columns stand out."""
    largest = shares.nlargest(3)
    if largest.iloc[0] >= 0.9:
        return f"on {largest.index[0]} alone" if largest.iloc[0] > 0.99 else f"almost entirely on {largest.index[0]}"
    for count in range(1, min(len(shares) // 2, 3) + 1):
        if largest.iloc[:count].sum() >= 0.7:
            return f"mostly on {listed(map(str, largest.index[:count]))}"
    return ""


def scale_first_advice(dataset: Dataset, scaling: Scaling) -> dict[str, str]:
    """With weights, the change is no evidence for scaling by itself."""
    return {} if scaling.weighted else {"scale": f"before comparing or grouping {dataset.noun}"}
