"""The public function."""

from collections.abc import Mapping, Sequence

import pandas as pd

from samescale.equation.dependent_rows import allowing_for
from samescale.equation.fitting import explain
from samescale.equation.model import Model
from samescale.equation.rows import with_every_level, with_gaps_filled, with_row_weights
from samescale.equation.table import Coefficients, coefficients_of
from samescale.notes import require_choice
from samescale.preparing.columns import as_numbers
from samescale.preparing.defaults import make_plan
from samescale.preparing.guesses.likely_dependence import time_order_by
from samescale.preparing.plan import Missing, require_columns, with_text_names
from samescale.preparing.prepare import prepare
from samescale.preparing.rows.dependence import Dependence
from samescale.reading.table import Role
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
    missing: Missing = "drop",
    seed: int = 0,
    cluster: str | None = None,
    time: str | Sequence[str] | None = None,
    row_weights: str | None = None,
) -> Coefficients:
    """Fit on scaled columns and restate the equation: slope per unit = scaled slope / spread.

    `model` is "ols", "ridge", "lasso" or "logistic". Ridge and lasso are logistic when the target is a class.
    The intervals allow for repeated rows of each `cluster`, or else for the order of `time`: a date, which takes any
    hour beside it, or columns from the longest unit to the shortest. `row_weights` names the column that says how many
    each row stands for. Rows with a gap are left out, unless `missing` is "fill", which can invent effects.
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
    weights = None if row_weights is None else str(row_weights)
    require_columns(frame, [key, weights, *order])
    if features is None:  # a store's number or a row's weight is not among the measures
        roles = {**dict.fromkeys(filter(None, (key, weights)), "identifier"), **(roles or {})}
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
    dataset = with_row_weights(with_gaps_filled(dataset) if missing == "fill" else with_every_level(dataset), weights)
    return coefficients_of(allowing_for(explain(dataset, chosen, scaling), dependence))
