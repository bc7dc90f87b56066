"""Navigation, and what surrounds every page."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from pages._ui import controls, draw, state, study
from samescale.notes import counted

_FOLDER = Path(__file__).resolve().parents[1]
_inside_shell = ContextVar("inside_shell", default=False)


@dataclass(frozen=True)
class Entry:
    title: str
    icon: str
    question: str


# By file name, which is also the page's URL.
PAGES = {
    "data": Entry("Data", "table", "Do the units of my columns change my answer?"),
    "scalers": Entry("Scalers", "straighten", "What does each scaler do to my columns?"),
    "neighbours": Entry("Neighbours", "scatter_plot", "Does scaling change which rows count as similar?"),
    "leakage": Entry("Leakage", "water_drop", "Do my test rows leak into training?"),
    "coefficients": Entry("Coefficients", "function", "What do my coefficients mean in real units?"),
}


def question(name: str) -> str:
    return PAGES[name].question


def link(name: str) -> None:
    entry = PAGES[name]
    st.page_link(_page(name), label=f"**{entry.title}:** {entry.question}", icon=f":material/{entry.icon}:")


def _page(name: str) -> st.Page:
    entry = PAGES[name]
    return st.Page(_FOLDER / f"{name}.py", title=entry.title, icon=f":material/{entry.icon}:", default=name == "data")


def main() -> None:
    current = st.navigation([_page(name) for name in PAGES], position="top")
    # A Material icon here would be fetched from Google.
    st.set_page_config(f"{current.title} · Samescale", Path(__file__).with_name("icon.svg"), layout="wide")
    st.html(Path(__file__).with_name("style.css"))
    if current.url_path:
        _choices_bar()
    token = _inside_shell.set(True)
    try:
        current.run()
    finally:
        _inside_shell.reset(token)


def page(render: Callable[[], None]) -> None:
    """A deep link on a cold server runs a page without dashboard.py, so the page starts the shell itself."""
    if _inside_shell.get():
        render()
    else:
        main()


def _choices_bar() -> None:
    source, plan = state.source(), study.plan()
    target = f"target: {plan.target}" if plan.target else "no target"
    with st.container(horizontal=True, vertical_alignment="center", key="choices"):
        with st.container(width="content"):
            sizes = counted(len(source.table.frame), "row"), counted(len(plan.features), "feature")
            draw.fine_print(" · ".join([source.title, *sizes, target]))
        with st.popover("Change", type="tertiary"), st.container(width=380):
            controls.features()
            controls.target()
            controls.missing()
