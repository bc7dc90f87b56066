"""Which models need scaling on my data?"""

import streamlit as st

from pages._ui import controls, draw, shell, widgets
from pages._ui.panel import Panel, Tab, show_open_tab
from samescale.display.wording import menu_label
from samescale.questions.models import settings
from samescale.questions.models.kinds import KINDS
from samescale.questions.models.sections import so_far
from samescale.questions.models.view import ModelsView, chosen_mechanism
from samescale.study.study import Study


def show_grid(frame: Panel, study: Study) -> None:
    view = ModelsView(study)
    with frame.what_if:
        widgets.pick_many("Scalers", settings.GRID_SCALERS, menu_label, help="Unscaled is always included.")
    with frame.controls:
        controls.offer_matching_split()
    with frame.more_settings():
        controls.split(folds_only=True)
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


def show_mechanism(frame: Panel, study: Study) -> None:
    with frame.controls:
        widgets.switch("Show", settings.MECHANISM)
        controls.scaler("models")
    frame.show(chosen_mechanism(study))


def render() -> None:
    every = {
        "grid": Tab(__doc__, show_grid, "models"),
        "why": Tab("Why does scale matter?", show_mechanism, "mechanism"),
    }
    show_open_tab(settings.TAB, every, lambda study: study)


shell.page(render)
