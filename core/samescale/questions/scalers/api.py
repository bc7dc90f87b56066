"""The public function."""

from collections.abc import Mapping, Sequence

import pandas as pd

from samescale.preparing.defaults import make_plan
from samescale.preparing.plan import Missing, with_text_names
from samescale.preparing.prepare import prepare
from samescale.questions.scalers.analysis import ScalerComparison, compare
from samescale.reading.table import Role
from samescale.scaling.methods import MAIN_METHODS
from samescale.scaling.treatment import ScalerChoice, Scaling


def compare_scalers(
    frame: pd.DataFrame,
    features: Sequence[str] | None = None,
    *,
    methods: Sequence[ScalerChoice] = ("none", *MAIN_METHODS),
    ddof: int = 1,
    feature_range: tuple[float, float] = (0.0, 1.0),
    roles: Mapping[str, Role] | None = None,
    missing: Missing = "keep",
) -> ScalerComparison:
    """Fit each method on each column. Gaps play no part in a fit. With `missing="fill"`, they land at the median."""
    frame = with_text_names(frame)
    scaling = Scaling(ddof=ddof, feature_range=feature_range)
    plan = make_plan(frame, features=features, roles=roles, missing=missing, scaling=scaling)
    return compare(prepare(frame, plan), [methods] if isinstance(methods, str | Mapping) else methods)
