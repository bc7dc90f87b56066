"""Which models need scaling on my data?"""

from collections.abc import Callable

import streamlit as st

from pages._ui import cache, controls, draw, shell, state, widgets
from pages._ui.panel import Panel, panel
from samescale.display.section import Section
from samescale.display.wording import menu_label
from samescale.questions.models import mechanism_sections, mechanisms
from samescale.questions.models.kinds import KINDS
from samescale.questions.models.view import MOST_SCALERS, ModelsView
from samescale.study.study import scaler_options

VIEWS: dict[str, tuple[str, Callable[[mechanisms.RawAndScaled], object], Callable[..., Section]]] = {
    "components": ("PCA", mechanisms.principal_components, mechanism_sections.components),
    "lasso": ("Lasso", mechanisms.lasso_choices, mechanism_sections.lasso),
    "descent": ("Gradient descent", mechanisms.gradient_descent, mechanism_sections.descent),
}


def show_grid(frame: Panel) -> None:
    view = ModelsView(state.study())
    with frame.what_if:
        options, hint = scaler_options("models"), "Unscaled is always included."
        widgets.pick_many(
            "Scalers", "models.scalers", options, view.chosen, menu_label, help=hint, max_selections=MOST_SCALERS
        )
    with frame.controls:
        controls.split(folds_only=True)
    with frame.more_settings():
        controls.seed()
    grids = view.grids()
    with frame.top:
        if not draw.started("Compare the models", "models", view.dataset, view.scalers):
            draw.fine_print(
                f"It scores {len(KINDS)} models, unscaled and under each scaler, on the same held-out rows."
            )
            return
        bar, preview = st.progress(0.0), st.empty()
    for done, grid in enumerate(grids, 1):
        bar.progress(done / len(KINDS), f"{done} of {len(KINDS)} models scored")
        if done < len(KINDS) and not grids.finished:
            with preview.container():
                draw.Pen(f"preview-{done}").blocks(view.section(grid).lead)
    bar.empty()
    preview.empty()
    frame.show(view.section(grid))


def render() -> None:
    with panel("grid", __doc__, first=True) as grid:
        show_grid(grid)

    with panel("why", "Why does scale matter?") as why:
        with why.controls:
            view = widgets.switch(
                "Show", "models.view", {name: entry[0] for name, entry in VIEWS.items()}, "components"
            )
            scaling = state.study().scaling(controls.scaler("models"))
        dataset = state.study().dataset(for_model=view != "components")
        sides = cache.run(mechanisms.raw_and_scaled, dataset, scaling)
        _, analyse, present = VIEWS[view]
        why.show(cache.run(present, dataset, sides, cache.run(analyse, sides), scaling))


shell.page(render)
