"""What the Segments and Coefficients pages are set to, whether or not they have been visited."""

from dataclasses import replace

from pages._ui import cache, state, study, widgets
from samescale.analyses import coefficients
from samescale.analyses.coefficients import PENALISED, Model
from samescale.analyses.dataset import Dataset
from samescale.analyses.scalers import PER_COLUMN
from samescale.analyses.segment_checks import MOST_K
from samescale.analyses.segments import Segments, measurable, segment
from samescale.present.numbers import rounded
from samescale.present.segments import segment_names
from samescale.scaling.treatment import DEFAULT_METHOD, Scaling, after_log

USUAL_K = 3


def segmentation() -> tuple[Dataset, Scaling, Segments]:
    dataset = cache.run(measurable, study.dataset())
    names, stored = [column.name for column in dataset.features], state.get("segments.weights", dict[str, float]())
    weights = {name: float(weight) for name, weight in stored.items() if name in names and weight != 1}
    scaling = replace(study.scaling(study.scaler("segments"), state.get("segments.log", "")), weights=weights)
    k = min(state.get("segments.k", USUAL_K), MOST_K, len(dataset))
    return dataset, scaling, cache.run(segment, dataset, k, scaling)


def segments() -> tuple[Scaling, list[str]]:
    _, scaling, found = segmentation()
    return scaling, segment_names(len(found.centres), state.get(study.naming_of(found), {}))


def equation(*, tuned: bool = False) -> tuple[Model, Scaling]:
    """With `tuned`, any penalty that the analyst set is left aside."""
    dataset = study.dataset(for_model=True)
    target, method = dataset.require_target(), study.scaler("equation", allow_raw=True)
    names = coefficients.models_for(target)
    model, scaling = Model(widgets.current("coefficients.model", names, names[0])), study.scaling(method)
    if logged := [c.name for c in dataset.quantities if c.name in state.get("coefficients.logged", list[str]())]:
        scaling = dataset.with_logs(scaling, logged)
    if target.levels:
        usual = coefficients.default_positive(target)
        model = replace(model, positive=widgets.current("coefficients.class", target.levels, usual))
    else:
        scaler = (
            "none"
            if not state.get("coefficients.target_scaled", False)
            else DEFAULT_METHOD
            if method == PER_COLUMN
            else method
        )
        model = replace(model, target_scaler=after_log(state.get("coefficients.target_log", ""), scaler))
    if model.name in PENALISED and state.get("coefficients.override", False) and not tuned:
        model = replace(model, penalty=state.get(*penalty_setting(model, scaling)))
    return model, scaling


def penalty_setting(model: Model, scaling: Scaling) -> tuple[str, float]:
    """Its name and its tuned value. A penalty means something only for one model, target and scaler."""
    fit = cache.run(coefficients.explain, study.dataset(for_model=True), model, scaling)
    name = f"coefficients.penalty.{model.name}.{study.target()}.{model.target_scaler}.{study.scaler()}"
    return name, rounded(fit.penalty or 1.0)
