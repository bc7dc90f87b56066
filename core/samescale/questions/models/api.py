"""The public function."""

from collections.abc import Mapping, Sequence

import pandas as pd

from samescale.notes import require_choice
from samescale.preparing.defaults import make_plan
from samescale.preparing.plan import Missing, Split, SplitKind, with_text_names
from samescale.preparing.prepare import prepare
from samescale.questions.models.analysis import ModelComparison, fill_grid
from samescale.questions.models.kinds import KINDS
from samescale.reading.table import Role
from samescale.results import narrowed
from samescale.scaling.methods import MAIN_METHODS
from samescale.scaling.treatment import ScalerChoice


def compare_models(
    frame: pd.DataFrame,
    target: str,
    features: Sequence[str] | None = None,
    seed: int = 0,
    *,
    scalers: Sequence[ScalerChoice] = MAIN_METHODS,
    models: Sequence[str] = tuple(KINDS),
    split: SplitKind = "random",
    split_by: str | None = None,
    test_share: float = 0.2,
    roles: Mapping[str, Role] | None = None,
    missing: Missing = "fill",
) -> ModelComparison:
    """Score each model unscaled and under each scaler, on the same repeated splits for each.

    The models are "knn", "svm", "ridge", "lasso", "sgd", "ols", "tree" and "forest".
    """
    frame = with_text_names(frame)
    require_choice(missing, ("fill", "drop"), "missing-value policy")
    chosen = Split(split, split_by, test_share)
    plan = make_plan(frame, features=features, target=target, roles=roles, missing=missing, split=chosen, seed=seed)
    scalers = [scalers] if isinstance(scalers, str | Mapping) else scalers
    models = [models] if isinstance(models, str) else models
    *_, finished = fill_grid(prepare(frame, plan, for_model=True), scalers, models)
    return narrowed(finished, ModelComparison)
