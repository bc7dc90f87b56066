"""The public function."""

from collections.abc import Mapping, Sequence

import pandas as pd

from samescale.notes import require_choice
from samescale.preparing.columns import as_numbers
from samescale.preparing.defaults import make_plan
from samescale.preparing.dependence import Dependence
from samescale.preparing.likely_dependence import time_order_by
from samescale.preparing.plan import Missing, require_columns, with_text_names
from samescale.preparing.prepare import prepare
from samescale.questions.coefficients.analysis import Coefficients, explain
from samescale.questions.coefficients.dependent_rows import allowing_for
from samescale.questions.coefficients.model import Model
from samescale.reading.table import Role
from samescale.results import narrowed
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import ScalerChoice, Scaling


def explain_coefficients(
    frame: pd.DataFrame,
    target: str,
    features: Sequence[str] | None = None,
    scaler: ScalerChoice = "standard",
    model: str = "ols",
    *,
    penalty: float | None = None,
    target_scaler: str = "none",
    positive: str | None = None,
    ddof: int = 1,
    feature_range: tuple[float, float] = (0.0, 1.0),
    roles: Mapping[str, Role] | None = None,
    missing: Missing = "fill",
    seed: int = 0,
    cluster: str | None = None,
    time: str | Sequence[str] | None = None,
) -> Coefficients:
    """Fit on scaled columns and restate the equation: slope per unit = scaled slope / spread.

    `model` is "ols", "ridge", "lasso" or "logistic". Ridge and lasso are logistic when the target is a class.
    The intervals allow for repeated rows of each `cluster`, or else for the order of `time`: a date, which takes any
    hour beside it, or columns from the longest unit to the shortest.
    """
    frame = with_text_names(frame)
    require_choice(missing, ("fill", "drop"), "missing-value policy")
    if str(target) in frame.columns and pd.api.types.is_numeric_dtype(outcome := frame[str(target)]):
        # A model that suits only one kind of target settles the role of a column of numbers.
        form = Model(model).form
        if not form.classes and not Summary(as_numbers(outcome)).constant:
            roles = {str(target): "quantity", **(roles or {})}
        elif not form.quantity and outcome.nunique() == 2:
            roles = {str(target): "flag", **(roles or {})}
    key = None if cluster is None else str(cluster)
    order = () if time is None else tuple(map(str, time if isinstance(time, list | tuple) else [time]))
    require_columns(frame, [key, *order])
    if features is None and key is not None:  # a store's number is not among the measures
        roles = {key: "identifier", **(roles or {})}
    scaling = Scaling(scaler, ddof, feature_range)
    plan = make_plan(
        frame,
        features=features,
        target=target,
        roles=roles,
        missing=missing,
        scaling=scaling,
        seed=seed,
        for_equation=True,
    )
    chosen = Model(model, penalty, target_scaler, None if positive is None else str(positive))
    dataset = prepare(frame, plan, for_model=True)
    dependence = Dependence(key, time_order_by(dataset, order[0]) if len(order) == 1 and key is None else order)
    return narrowed(allowing_for(dataset, explain(dataset, chosen, scaling), dependence), Coefficients)
