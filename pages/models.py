"""Which models need scaling on my data?"""

import streamlit as st

from pages._ui import controls, draw, shell, state, widgets
from pages._ui.panel import Panel, panel
from samescale.display.wording import menu_label
from samescale.questions.models import settings
from samescale.questions.models.kinds import KINDS
from samescale.questions.models.sections import so_far
from samescale.questions.models.view import ModelsView, chosen_mechanism


def show_grid(frame: Panel) -> None:
    view = ModelsView(state.study())
    with frame.what_if:
        widgets.pick_many("Scalers", settings.GRID_SCALERS, menu_label, help="Unscaled is always included.")
    with frame.controls:
        controls.split(folds_only=True)
        controls.offer_matching_split()
    with frame.more_settings():
        controls.seed()
    grids = view.grids()
    with frame.top:
        bar = st.progress(0.0)
        preview = st.empty()
    for done, grid in enumerate(grids, 1):
        bar.progress(done / len(KINDS), f"{done} of {len(KINDS)} models scored")
        if done < len(KINDS) and not grids.finished:
            with preview.container():
                draw.Pen(f"preview-{done}").blocks([so_far(grid)])
    bar.empty()
    preview.empty()
    frame.show(view.section())


def render() -> None:
    with panel("grid", __doc__, first=True, finding="models") as grid:
        show_grid(grid)

    with panel("why", "Why does scale matter?", finding="mechanism") as why:
        with why.controls:
            widgets.switch("Show", settings.MECHANISM)
            controls.scaler("models")
        why.show(chosen_mechanism(state.study()))


shell.page(render)
