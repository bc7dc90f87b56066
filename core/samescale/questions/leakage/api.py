"""The public function."""

from collections.abc import Mapping, Sequence

import pandas as pd

from samescale.notes import require_choice
from samescale.preparing.defaults import make_plan
from samescale.preparing.plan import Missing, Split, SplitKind, require_columns, with_text_names
from samescale.preparing.prepare import prepare
from samescale.questions.leakage.audit import Leakage, audit
from samescale.questions.leakage.shortcuts import CHECKS, AuditSetup
from samescale.reading.table import Role
from samescale.results import narrowed
from samescale.scaling.treatment import ScalerChoice, Scaling


def measure_leakage(
    frame: pd.DataFrame,
    target: str,
    features: Sequence[str] | None = None,
    leaks: Sequence[str] = ("scaler",),
    seed: int = 0,
    *,
    scaler: ScalerChoice = "standard",
    model: str = "knn",
    split: SplitKind = "random",
    split_by: str | None = None,
    test_share: float = 0.2,
    noise: int = 0,
    keep: int | None = None,
    date: str | None = None,
    groups: str | None = None,
    roles: Mapping[str, Role] | None = None,
    missing: Missing = "fill",
    drop_duplicates: bool = False,
) -> Leakage:
    """Score a model ("knn" or "linear") honestly and with each leak, on the same repeated splits.

    `leaks` is "all", or any of "scaler", "scaler-refit", "fill", "selection", "target-encoding", "duplicates",
    "time" and "group". Selection keeps the best `keep` of the features and `noise` added random columns.
    The last two use the columns `date` and `groups`, or else the likeliest.
    """
    frame = with_text_names(frame)
    require_choice(missing, ("fill", "drop"), "missing-value policy")
    require_columns(frame, [date, groups])
    plan = make_plan(
        frame,
        features=features,
        target=target,
        roles=roles,
        missing=missing,
        scaling=Scaling(scaler),
        split=Split(split, split_by, test_share),
        seed=seed,
        drop_duplicates=drop_duplicates,
    )
    names = [leaks] if isinstance(leaks, str) else list(leaks)
    setup = AuditSetup(plan.scaling, model, noise, keep, date, groups)
    dataset = prepare(frame, plan, for_model=True)
    result = audit(dataset, [(dataset, setup)], list(CHECKS) if "all" in names else names)
    return narrowed(result, Leakage)
