"""Thresholds and advice that the verdicts on neighbours and on segments share."""

import pandas as pd

from samescale.display.brief import Change
from samescale.scaling.treatment import Scaling

# A smaller share of neighbours replaced, or of rows moved, counts as barely a change.
LEAST_SHARE_FOR_YES = 0.1
_LEAD_RATIO = 1.25


def verdict_for_share(part: float) -> Change:
    return "yes" if part >= LEAST_SHARE_FOR_YES else "barely" if part else "no"


def heaviest_column(shares: pd.Series) -> str | None:
    """The column with the largest share, unless another comes close."""
    largest = shares.nlargest(2)
    return str(largest.index[0]) if len(largest) < 2 or largest.iloc[0] >= _LEAD_RATIO * largest.iloc[1] else None


def scale_first_advice(shares: pd.Series, scaling: Scaling) -> dict[str, str]:
    """With weights, the change is no evidence for scaling by itself."""
    favoured = f"{name} is" if (name := heaviest_column(shares)) else "those with a wide spread are"
    advice = f"Scale the columns before matching or grouping rows, unless {favoured} meant to count most."
    return {} if scaling.weighted else {"scale-before-distances": advice}
