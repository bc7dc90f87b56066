"""A model's steps, each with the rows that it is fitted on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from pages._ui import draw, state, widgets
from samescale.display.display_names import renamed
from samescale.display.html import strip_html
from samescale.notes import listed
from samescale.questions.leakage import settings
from samescale.questions.leakage.view import LeakageView
from samescale.study.choice import Choice

# For each choice of rows: the words and the style of the training rows, and of the test rows.
_STRIPS = {
    "off": (("Not used", ""), ("", "")),
    "training": (("Fitted on these", "honest"), ("Unseen", "")),
    "all": (("Fitted on these", "honest"), ("and these", "leaky")),
    "test": (("Fitted on these", "honest"), ("Refitted", "leaky")),
}


@contextmanager
def _line() -> Iterator[Any]:
    """The caller's control, and beside it the place for a strip."""
    control, strip = st.columns((8, 9), vertical_alignment="bottom", gap="small")
    with control:
        yield strip


def show(view: LeakageView) -> None:
    sizes = [len(side) for side in view.result().scoring.folds[-1]]

    def step(label: str, setting: Choice[Any], hint: str) -> None:
        with _line() as strip:
            sides = _STRIPS[widgets.switch(label, setting, help=hint)]
            strip.html(strip_html([(text, size, style) for (text, style), size in zip(sides, sizes, strict=True)]))

    def absent(label: str, why: str) -> None:
        draw.fine_print(f"{label}: {why}.")

    with _line() as strip:
        draw.styled("Each step is fitted on", "label")
        names = f"{sizes[0]:,} training rows", f"{sizes[1]:,} test"
        strip.html(strip_html([(name, size, "heading") for name, size in zip(names, sizes, strict=True)]))
    if view.has_gaps and view.shows_values:
        step("1\\. Fill gaps", settings.FILL_FITTED_ON, "With each column's median.")
    else:
        absent("1. Fill gaps", "no feature has one")
    if view.shows_values:
        hint = "Only the training rows are honest: a model in use cannot learn from rows that are yet to come."
        step("2\\. Scale", view.scaler_setting(), hint)
    else:
        absent("2. Scale", "the columns are alike" if view.example else "no feature is a quantity")
    hint = "Keeping the columns most related to the target. Done on all rows, it lets the test rows' answers in."
    step("3\\. Select features", settings.SELECTION_FITTED_ON[view.subject], hint)
    if names_coded := view.categories():
        hint = "Target encoding: each level becomes the average answer of its rows."
        step("4\\. Code categories", view.coding_setting(), hint)
        draw.fine_print(renamed(f"It codes {listed(names_coded)}.", state.shown_names()))
    else:
        absent("4. Code categories", "the table has none")
