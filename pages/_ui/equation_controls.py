"""The controls beside the Coefficients page's first chart."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from pages._ui import boxes, controls, draw, editors, state, widgets
from samescale.notes import InputError
from samescale.questions.coefficients import settings
from samescale.questions.coefficients.view import CoefficientsView
from samescale.study.settings import FEATURES, LONGEST_UNIT, UNITS

_STEPS_IN_VIEW = 4


def ask_about(view: CoefficientsView) -> None:
    hint = (
        "The headline and the closer looks below speak of this column. Unless you choose, it is one with a strong, "
        "clear link that does not overlap much with other columns."
    )
    name = widgets.pick("Ask about", settings.ASKED_ABOUT, lambda name: name or "Choose for me", help=hint)
    if name and view.dataset.plan.roles[name] == "category":
        levels = view.levels_of(name)
        setting = settings.REFERENCE.of(name)
        widgets.choose("Compare its levels with", setting.name, levels, levels[0], partial(state.put, setting))


def steps(view: CoefficientsView) -> None:
    """A line for each quantity, in the chart's order, and one for the target's unit."""
    stepped = view.stepped_columns()
    with st.container(gap="xsmall"):
        if stepped:
            draw.fine_print("Each column's step, and its unit")
        for name in editors.in_view(
            "steps", [name for name in strongest_first(view) if name in stepped], _STEPS_IN_VIEW
        ):
            setting = view.step_setting(name)
            with editors.line(name) as remarks:
                box: dict[str, Any] = {
                    "unit": view.dataset.unit(name),
                    "width": 76,
                    **editors.unlabelled("Step of", name),
                }
                take = partial(state.put_or_forget, setting)
                remarks.append(
                    boxes.number(key=setting.name, value=view.study[setting], take=take, limits=setting.limits, **box)
                )
                _unit(name)
        if not view.target.levels:
            with editors.line(view.target.name):
                _unit(view.target.name)


def strongest_first(view: CoefficientsView) -> Sequence[str]:
    try:
        return list(dict.fromkeys(e.term.column for e in view.effects().asked_first(view.study[settings.ASKED_ABOUT])))
    except InputError:  # the page says why, once it has drawn the controls that could mend it
        return [column.name for column in view.dataset.features]


def _unit(name: str) -> None:
    usual = state.study().table().units.get(name, "")
    style: dict[str, Any] = {"placeholder": "unit", "max_chars": LONGEST_UNIT, "width": 84}
    widgets.entry(setting=UNITS, field=name, default=usual, **editors.unlabelled("Unit of", name), **style)


def dependence() -> None:
    if len(settings.ROWS_ARE.on_offer(state.study())) > 1:
        hint = (
            "Rows of one store, or of one day and the next, say less than as many unrelated rows. "
            "Where the table shows that, the intervals allow for it."
        )
        widgets.pick("The rows are", settings.ROWS_ARE, help=hint)


def columns(view: CoefficientsView) -> None:
    """Quantities are the features of every page. Flags and categories that are added here stay on this one."""
    study = view.study
    shared = list(study.plan().features)

    def take(chosen: list[str]) -> None:
        features = [name for name in chosen if name in shared or study.roles()[name] == "quantity"] or chosen
        state.put(settings.CATEGORIES, [name for name in chosen if name not in features])
        if features != shared:
            state.put(FEATURES, features)

    hint = "Each figure holds the others constant. A quantity that you add or remove here changes on every page."
    chosen = [*shared, *view.categories]
    widgets.choose_many(
        "Columns in the equation", "coefficients.columns", study.possible_features(), chosen, take, help=hint
    )


def model(view: CoefficientsView) -> None:
    """The box shows the model in use, which is not always the one asked for."""
    hint = "Ridge shrinks coefficients towards 0, and lasso drops some. Both depend on the scaler."
    labels = settings.MODEL.on_offer(view.study)
    in_use = view.model_in_use()
    take = partial(state.put, settings.MODEL)
    with st.container(gap="xxsmall"):
        widgets.choose("Model", settings.MODEL.name, list(labels), in_use, take, labels.__getitem__, help=hint)
        if in_use != view.tuned.name:
            draw.fine_print("Plain logistic has no finite answer for these features, so ridge is in use.")
    if view.tuned.form.penalised and widgets.toggle("Set the penalty myself", settings.OWN_PENALTY):
        widgets.number("Penalty", view.penalty_setting())
    if view.target.levels:
        widgets.pick("Chance of", settings.MODELLED_CLASS)
    hint = "A logged column is read per doubling instead of per unit."
    widgets.pick_many("Log these features", settings.LOGGED_FEATURES, help=hint, placeholder="None")
    if not view.target.levels:
        controls.log_step(settings.TARGET_LOG, "Log the target")
        widgets.toggle("Scale the target too", settings.SCALE_THE_TARGET)
