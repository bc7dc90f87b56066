"""The advice for each column on the Scalers page, and the analyst's own choice."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pages._ui import cache, draw, editors, state, widgets
from pages._ui.panel import Panel
from samescale.preparing.dataset import Dataset
from samescale.preparing.fits.advice import advise_all, advised_choices
from samescale.questions.scalers import advice_section
from samescale.questions.scalers.settings import METHODS_SHOWN
from samescale.scaling import purposes
from samescale.scaling.methods import LOG_STEPS
from samescale.scaling.treatment import PER_COLUMN, after_log
from samescale.study.settings import SCALER, SCALER_BY_COLUMN

_METHODS = ["none", *purposes.offered("one column")]
_CHOICES = [after_log(log, name) for log in ("", *LOG_STEPS) for name in _METHODS]


def _choose(choices: dict[str, str]) -> None:
    """A choice for any column makes the choices per column the scaler of every page."""
    study = state.study()
    state.put(SCALER_BY_COLUMN, {**study[SCALER_BY_COLUMN], **choices})
    state.put(SCALER, PER_COLUMN)
    state.put(METHODS_SHOWN, list(dict.fromkeys([*study[METHODS_SHOWN], PER_COLUMN])))


def adopt() -> None:
    _choose(advised_choices(state.study().dataset_before_groups()))


def _choose_one(column: str, treatment: str) -> None:
    _choose({column: treatment})


def show(frame: Panel, dataset: Dataset) -> None:
    advice = cache.run(advise_all, dataset)
    mine = state.study().my_choices()
    advised = {name: entry.treatment for name, entry in advice.items()}
    with frame.top:
        with st.container(horizontal=True, vertical_alignment="center"):
            in_use = state.study()[SCALER] == PER_COLUMN
            adopted = in_use and all(mine[name] == treatment for name, treatment in advised.items())
            st.button("Use this advice", type="primary", key="adopt", on_click=adopt, disabled=adopted)
            status = (
                "The other pages are using your choice per column."
                if in_use
                else "That, or a choice of your own below, becomes the other pages' scaler."
            )
            draw.fine_print(status)
        with st.container(gap="xsmall"):
            for name in editors.in_view(SCALER_BY_COLUMN.name, advice_section.in_order(advice), 12):
                with editors.line(name, wide=True):
                    widgets.choose(
                        key=f"{SCALER_BY_COLUMN.name}:{name}",
                        options=list(dict.fromkeys([*_CHOICES, mine[name]])),
                        value=mine[name],
                        take=partial(_choose_one, name),
                        show=advice_section.choice_label,
                        width=230,
                        **editors.unlabelled("My choice for", name),
                    )
                    draw.styled(f"Advice · {advice_section.reason(advice[name])}", "beside")
    frame.show(replace(cache.run(advice_section.section, advice), lead=()))
