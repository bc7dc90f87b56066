"""Coefficients: a regression fitted on scaled columns and read in real units."""

from pages._ui import cache, controls, current, shell, study, widgets
from pages._ui.panel import panel
from samescale.analyses import coefficients
from samescale.analyses.coefficients import PENALISED
from samescale.present import coefficients as present
from samescale.present.numbers import capitalised


def render() -> None:
    with panel("terms", shell.question("coefficients"), first=True) as terms:
        dataset = study.dataset(for_model=True)
        target = dataset.require_target()
        with terms.controls:
            names = coefficients.models_for(target)
            hint = "Ridge shrinks coefficients towards 0, and lasso drops some. Both depend on the scaler."
            show = lambda name: capitalised(present.model_label(name, bool(target.levels)))  # noqa: E731
            name = widgets.pick("Model", "coefficients.model", names, names[0], show, help=hint)
            controls.scaler("equation", allow_raw=True)
            if target.levels:
                widgets.pick("Odds of", "coefficients.class", target.levels, coefficients.default_positive(target))
            quantities = [column.name for column in dataset.quantities]
            hint = "A logged column is read per doubling instead of per unit."
            widgets.pick_many(
                "Log these features", "coefficients.logged", quantities, [], help=hint, placeholder="None"
            )
        with terms.more_settings():
            if not target.levels:
                controls.log_step("coefficients.target_log", "Log the target")
                widgets.toggle("Scale the target too", "coefficients.target_scaled")
            if name in PENALISED and widgets.toggle("Set the penalty myself", "coefficients.override"):
                setting, tuned = current.penalty_setting(*current.equation(tuned=True))
                widgets.number("Penalty", setting, tuned, format="%g", step=tuned / 2)
            controls.conventions()
        model, scaling = current.equation()
        result = cache.run(coefficients.explain, dataset, model, scaling)
        checked = cache.run(coefficients.held_out_or_reason, dataset, model, scaling, result)
        terms.show(cache.run(present.in_real_units, dataset, result, scaling, model, checked))
    if not terms.shown:
        return

    with panel("equation", "What is the whole equation, and how well does it predict?", beside=False) as equation:
        equation.show(cache.run(present.equation, dataset, result, checked))


shell.page(render)
