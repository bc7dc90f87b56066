"""Coefficients: a regression fitted on scaled columns and read in real units."""

from dataclasses import replace

from pages._ui import cache, controls, shell, study, widgets
from pages._ui.panel import panel
from samescale.analyses import coefficients
from samescale.analyses.coefficients import PENALISED, Model
from samescale.analyses.scalers import PER_COLUMN
from samescale.present import coefficients as present
from samescale.present.numbers import capitalised, rounded
from samescale.scaling.treatment import DEFAULT_METHOD, after_log


def render() -> None:
    with panel("terms", shell.question("coefficients"), first=True) as terms:
        dataset = study.dataset(for_model=True)
        target = dataset.require_target()
        with terms.controls:
            names = coefficients.models_for(target)
            hint = "Ridge shrinks coefficients towards 0, and lasso drops some. Both depend on the scaler."
            show = lambda name: capitalised(present.model_label(name, bool(target.levels)))  # noqa: E731
            model = Model(widgets.pick("Model", "coefficients.model", names, names[0], show, help=hint))
            method = controls.scaler("equation", allow_raw=True)
            if target.levels:
                usual = coefficients.default_positive(target)
                model = replace(model, positive=widgets.pick("Odds of", "coefficients.class", target.levels, usual))
            quantities = [column.name for column in dataset.quantities]
            hint = "A logged column is read per doubling instead of per unit."
            logged = widgets.pick_many(
                "Log these features", "coefficients.logged", quantities, [], help=hint, placeholder="None"
            )
        with terms.more_settings():
            scaling = study.scaling(method)
            if logged:
                scaling = dataset.with_logs(scaling, logged)
            if not target.levels:
                log = controls.log_step("coefficients.target_log", "Log the target")
                scaled = widgets.toggle("Scale the target too", "coefficients.target_scaled")
                model = replace(
                    model,
                    target_scaler=after_log(
                        log, "none" if not scaled else DEFAULT_METHOD if method == PER_COLUMN else method
                    ),
                )
            if model.name in PENALISED and widgets.toggle("Set the penalty myself", "coefficients.override"):
                tuned = rounded(cache.run(coefficients.explain, dataset, model, scaling).penalty or 1.0)
                # A penalty means something only for one model, target and scaler.
                setting = f"coefficients.penalty.{model.name}.{target.name}.{model.target_scaler}.{method}"
                model = replace(model, penalty=widgets.number("Penalty", setting, tuned, format="%g", step=tuned / 2))
            controls.conventions()
        result = cache.run(coefficients.explain, dataset, model, scaling)
        checked = cache.run(coefficients.held_out_or_reason, dataset, model, scaling, result)
        terms.show(cache.run(present.in_real_units, dataset, result, scaling, model, checked))
    if not terms.shown:
        return

    with panel("equation", "What is the whole equation, and how well does it predict?", beside=False) as equation:
        equation.show(cache.run(present.equation, dataset, result, checked))


shell.page(render)
