"""The public function."""

from collections.abc import Mapping, Sequence

import pandas as pd

from samescale.notes import require_choice
from samescale.preparing.defaults import make_plan
from samescale.preparing.fits.segments import Segments, measurable, segment
from samescale.preparing.plan import Missing, with_text_names
from samescale.preparing.prepare import prepare
from samescale.reading.table import Role
from samescale.results import narrowed
from samescale.scaling.treatment import ScalerChoice, Scaling


def find_segments(
    frame: pd.DataFrame,
    features: Sequence[str] | None = None,
    k: int = 3,
    scaler: ScalerChoice = "standard",
    seed: int = 0,
    *,
    weights: Mapping[str, float] | None = None,
    ddof: int = 1,
    roles: Mapping[str, Role] | None = None,
    missing: Missing = "fill",
) -> Segments:
    """k-means on the scaled features, best of ten starts. A weight multiplies its column's scaled values."""
    frame = with_text_names(frame)
    require_choice(missing, ("fill", "drop"), "missing-value policy")
    scaling = Scaling(scaler, ddof, weights={str(name): weight for name, weight in (weights or {}).items()})
    plan = make_plan(frame, features=features, roles=roles, missing=missing, scaling=scaling, seed=seed)
    return narrowed(segment(measurable(prepare(frame, plan)), k, scaling), Segments)
