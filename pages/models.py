"""Models: which of them need scaling on this data, and why."""

import streamlit as st

from pages._ui import cache, controls, draw, shell, state, study, widgets
from pages._ui.panel import Panel, panel
from samescale.analyses import mechanisms
from samescale.analyses.model_kinds import KINDS
from samescale.analyses.models import fill_grid
from samescale.analyses.scalers import PER_COLUMN
from samescale.present import mechanisms as present_why
from samescale.present import methods
from samescale.present import models as present
from samescale.scaling.methods import MAIN_METHODS

VIEWS = {"components": "PCA", "lasso": "Lasso", "descent": "Gradient descent"}


def show_grid(frame: Panel) -> None:
    dataset = study.dataset(for_model=True)
    dataset.require_target()
    with frame.controls:
        options, hint = [*methods.offered("models"), PER_COLUMN], "Unscaled is always included."
        usual = [*MAIN_METHODS, *[PER_COLUMN] * (state.get("scaler", "") == PER_COLUMN)]
        chosen = widgets.pick_many(
            "Scalers", "models.scalers", options, usual, methods.menu_label, help=hint, max_selections=5
        )
        controls.split()
    scalers = [study.scaling(method).scaler for method in chosen or MAIN_METHODS]
    grids = cache.stream(fill_grid, dataset, scalers)
    with frame.top:
        if not draw.started("Compare the models", "models", dataset, scalers):
            draw.fine_print(
                f"It scores {len(KINDS)} models, unscaled and under each scaler, on the same held-out rows."
            )
            return
        bar, preview = st.progress(0.0), st.empty()
    for done, grid in enumerate(grids, 1):
        bar.progress(done / len(KINDS), f"{done} of {len(KINDS)} models scored")
        if done < len(KINDS) and not grids.finished:
            with preview.container():
                draw.Pen(f"preview-{done}").blocks(present.section(dataset, grid).lead)
    bar.empty()
    preview.empty()
    frame.show(cache.run(present.section, dataset, grid))


def render() -> None:
    with panel("grid", shell.question("models"), first=True) as grid:
        show_grid(grid)

    with panel("why", "Why does scale matter?") as why:
        with why.controls:
            view = widgets.switch("Show", "models.view", VIEWS, "components")
            scaling = study.scaling(controls.scaler("models"))
        dataset = study.dataset(for_model=view != "components")
        sides = cache.run(mechanisms.both_sides, dataset, scaling)
        if view == "components":
            why.show(
                cache.run(
                    present_why.components, dataset, sides, cache.run(mechanisms.principal_components, sides), scaling
                )
            )
        elif view == "lasso":
            why.show(cache.run(present_why.lasso, dataset, sides, cache.run(mechanisms.lasso_choices, sides), scaling))
        else:
            why.show(
                cache.run(present_why.descent, dataset, sides, cache.run(mechanisms.gradient_descent, sides), scaling)
            )


shell.page(render)
