"""The controls beside the Coefficients page's first chart."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from pages._ui import boxes, controls, draw, editors, state, widgets
from samescale.notes import InputError
from samescale.questions.coefficients.ranking.tables import in_order
from samescale.questions.coefficients.settings import ASKED_ABOUT
from samescale.questions.coefficients.view import CoefficientsView
from samescale.study import equation_settings as settings
from samescale.study.equation import StudyEquation
from samescale.study.settings import LONGEST_UNIT, UNITS

_STEPS_IN_VIEW = 3
_BUTTONS_IN_VIEW = 3
_MOST_BUTTONS = 100


def ask_about(view: CoefficientsView) -> None:
    hint = "The headline and the closer looks speak of this column. Unless you choose, it is the strongest."
    name = widgets.pick("Ask about", ASKED_ABOUT, lambda name: name or "The strongest", help=hint)
    with suppress(InputError):  # the page says why, once it has drawn the controls that could mend it
        effects = view.ranking.as_it_is(name)
        if effects and effects[0].kind == "level":
            levels = [str(effects[0].term.reference), *(str(effect.term.level) for effect in effects)]
            setting = settings.REFERENCE.of(name)
            widgets.choose("Compare its levels with", setting.name, levels, levels[0], partial(state.put, setting))


def steps(view: CoefficientsView) -> None:
    """A line for each quantity, in the chart's order, and one for the target's unit."""
    stepped = {}
    with suppress(InputError):
        order = (effect.column for effect in in_order(view.ranking, view.headline().subject))
        found = view.step_settings()
        stepped = {name: found[name] for name in order if name in found}
    with st.container(gap="xsmall"):
        if stepped:
            draw.fine_print("Each column's step, and its unit")
        for name in editors.in_view("steps", list(stepped), _STEPS_IN_VIEW):
            setting = stepped[name]
            with editors.line(name) as remarks:
                box: dict[str, Any] = {
                    "unit": view.rows.unit(name),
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
    used = [column.name for column in view.offered.features]
    with suppress(InputError):
        used = view.selection.used

    def take(chosen: list[str]) -> None:
        added, removed = [name for name in chosen if name not in used], [name for name in used if name not in chosen]
        state.put_all(StudyEquation(state.study()).with_columns(added, removed))

    hint = "Each figure holds the others constant. A quantity that you add or remove here changes on every page."
    options = list(dict.fromkeys([*study.possible_features(), *view.categories, *filter(None, [view.tuned.key])]))
    widgets.choose_many("Columns in the equation", "coefficients.columns", options, used, take, help=hint)


def row_weights() -> None:
    hint = "For a survey, or for rows that each stand for many. Every figure on this page is then weighted."
    widgets.pick("Weight the rows by", settings.ROW_WEIGHTS, lambda name: name or "Nothing", help=hint)


def bring_in(view: CoefficientsView) -> None:
    """A button for each column that is left out. Past the first few, they are in a menu."""

    def take(name: str) -> None:
        state.put_all(StudyEquation(state.study()).with_columns([name]))

    def button(name: str) -> None:
        """A button's label is Markdown, so the name stands beside it."""
        with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", width="content"):
            st.text(view.study.display_names().get(name, name))
            st.button(
                "Bring in", f"bring-in-{name}", on_click=take, args=(name,), icon=":material/add:", type="tertiary"
            )

    if names := view.left_out():
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            with st.container(width="content"):
                draw.fine_print("Left out:")
            for name in names[:_BUTTONS_IN_VIEW]:
                button(name)
            if rest := names[_BUTTONS_IN_VIEW:]:
                with st.popover(f"{len(rest):,} more", type="tertiary"):
                    for name in rest[:_MOST_BUTTONS]:
                        button(name)


def model(view: CoefficientsView) -> None:
    """The box shows the model in use, which is not always the one asked for."""
    hint = "Ridge shrinks coefficients towards 0, and lasso drops some. Both depend on the scaler."
    labels = settings.MODEL.on_offer(view.study)
    in_use = view.tuned.name
    with suppress(InputError):
        in_use = view.result().model.name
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
