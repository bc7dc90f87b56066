"""What does “normalise” mean?"""

import streamlit as st

from pages._ui import draw, menu, shell, state
from samescale.questions.coefficients.settings import TAB as COEFFICIENTS_TAB
from samescale.questions.guide import sections
from samescale.questions.leakage.settings import COLUMN, SCALER_FITTED_ON, SUBJECT
from samescale.questions.leakage.settings import TAB as LEAKAGE_TAB
from samescale.questions.models.settings import TAB as MODELS_TAB
from samescale.questions.scalers.settings import LOG_FIRST, METHODS_SHOWN
from samescale.questions.scalers.settings import TAB as SCALERS_TAB
from samescale.study.settings import SCALER

# The page that shows each mistake, and the settings under which it does. They last only while it is open.
_ON_MY_DATA = SUBJECT.set_to("mine")
_SCALER_ROWS = SCALER_FITTED_ON["mine"]
DEMONSTRATIONS = {
    "shape": ("scalers", LOG_FIRST.set_to("") | METHODS_SHOWN.set_to(["standard"]) | SCALERS_TAB.set_to("column")),
    "leak": ("leakage", _ON_MY_DATA | _SCALER_ROWS.set_to("all") | LEAKAGE_TAB.set_to("leak")),
    "range": (
        "leakage",
        _ON_MY_DATA
        | _SCALER_ROWS.set_to("training")
        | SCALER.set_to("minmax")
        | COLUMN.set_to("")
        | LEAKAGE_TAB.set_to("values"),
    ),
    "models": ("models", MODELS_TAB.set_to("grid")),
    "cause": ("coefficients", SCALER.set_to("standard") | COEFFICIENTS_TAB.set_to("terms")),
}


def render() -> None:
    st.title(__doc__, anchor=False)
    st.space("xxsmall")
    if state.presenting():
        draw.Pen("meanings").blocks([sections.MEANINGS])
        return
    left, right = st.columns([2, 3], gap="large")
    with left:
        draw.Pen("meanings").blocks([sections.MEANINGS])
        draw.styled("Five common mistakes", "label")
        for name, mistake in sections.MISTAKES.items():
            page, settings = DEMONSTRATIONS[name]
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                st.markdown(f"**“{mistake.belief}.”** {mistake.truth}", width="stretch")
                if st.button(
                    "Show me", key=f"show-{name}", help=f"On the {menu.PAGES[page].title} page, with your table."
                ):
                    state.demonstrate(page, settings)
                    menu.go_to(page)
    with right, st.container(key="unabridged"):
        draw.Pen("names").blocks([sections.names_elsewhere()])
        draw.fine_print(
            "scikit-learn's SD divides by n, not n − 1. R and Excel rank ties and extremes a little differently."
        )


shell.page(render, about_the_table=False)
