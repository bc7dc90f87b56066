"""The controls that set a ranking up."""

import math

import streamlit as st

from pages._ui import controls, draw, editors, state, widgets
from pages._ui.boxes import ANY_NUMBER
from samescale.display.html import text_html
from samescale.display.wording import scaler_heading
from samescale.notes import Note
from samescale.questions.rankings import settings
from samescale.questions.rankings.view import RankingsView
from samescale.study.setting import WEIGHT_LIMITS
from samescale.study.settings import LOGS

_DIRECTIONS = {"up": "Higher", "down": "Lower"}
_LINES_IN_VIEW = 6


def directions_and_weights(view: RankingsView) -> None:
    of_all = len(settings.COLUMNS.on_offer(view.study))
    with st.popover(f"Columns: {len(view.columns)} of {of_all}", width="stretch", key="ranking-columns"):
        widgets.pick_many("Rank by", settings.COLUMNS, help="For this page only. The cross clears them all.", width=420)
    with st.container(gap="xsmall"):
        draw.fine_print("Which way is better, and how much does it count?")
        for name in editors.in_view("rankings", view.columns, _LINES_IN_VIEW):
            with editors.line(name) as remarks:
                editors.choice_for(settings.DIRECTIONS, "Better in", name, _DIRECTIONS, placeholder="Which?", width=104)
                remarks.append(editors.number_for(settings.WEIGHTS, "Weight of", name, 1.0, WEIGHT_LIMITS, width=52))
    if view.unasked():
        label = "Higher is better in " + ("all of them" if view.unasked() == view.weighted else "the rest")
        st.button(label, key="higher-is-better", on_click=state.put_all, args=(view.higher_for_the_rest(),))


def ruler() -> None:
    hint = "It puts the columns on one scale. A column with goalposts uses those instead."
    widgets.pick(
        "Scaler", settings.RULER, lambda name: "None (raw)" if name == "none" else scaler_heading(name), help=hint
    )


def _goalposts(column: str, unit: str) -> list[Note | None]:
    """Which end a box is stands beside it, since a placeholder goes once a value is typed."""
    remarks = []
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        for setting, end in ((settings.LOW_GOALPOSTS, "Low"), (settings.HIGH_GOALPOSTS, "High")):
            st.html(text_html(end, "fine"), width="content")
            style = {"placeholder": "goalpost", "width": 100, "unit": unit}
            remarks.append(editors.number_for(setting, f"{end} goalpost of", column, math.nan, ANY_NUMBER, **style))
    return remarks


def logs_goalposts_and_pillars(view: RankingsView) -> None:
    draw.fine_print(
        "Goalposts are the fixed values that count as the bottom and the top of a column's scale. "
        "Columns in one pillar are averaged first, and together count as one."
    )
    logs = {name: label if name else "No log" for name, label in LOGS.items()}
    pillars = {name: f"Pillar {name}" if name else "No pillar" for name in settings.PILLARS.each["enum"]}
    with st.container(gap="xsmall"):
        for name in editors.in_view("goalposts", view.weighted, 2 * _LINES_IN_VIEW):
            with editors.line(name, wide=True) as remarks:
                remarks += _goalposts(name, view.dataset.unit(name))
                editors.choice_for(settings.LOGS, "Log of", name, logs, width=130)
                editors.choice_for(settings.PILLARS, "Pillar of", name, pillars, width=130)
    with st.container(width=380):
        hint = "In a geometric mean, a strong column cannot fully make up for a weak one."
        widgets.switch("Combine by", settings.COMBINE, help=hint)


def more() -> None:
    controls.conventions()
    controls.seed()
