"""Navigation, and what surrounds every page."""

from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from pages._ui import controls, draw, sharing, state, widgets
from pages._ui.panel import Presented
from pages._ui.privacy import discreetly, keep_uploads_in_memory
from samescale.notes import counted
from samescale.study.memory import release_memory, use_system_allocator

_FOLDER = Path(__file__).resolve().parents[1]
_inside_shell = ContextVar("inside_shell", default=False)


@dataclass(frozen=True)
class Entry:
    """With `choices`, a bar above the page shows the table and the choices that hold everywhere."""

    title: str
    icon: str
    question: str
    choices: bool = True


# By file name, which is also the page's URL.
PAGES = {
    "data": Entry("Data", "table", "Do the units of my columns change my answer?", choices=False),
    "scalers": Entry("Scalers", "straighten", "What does each scaler do to my columns?"),
    "neighbours": Entry("Neighbours", "scatter_plot", "Does scaling change which rows count as similar?"),
    "leakage": Entry("Leakage", "water_drop", "Do my test rows leak into training?"),
    "coefficients": Entry("Coefficients", "function", "What do my coefficients mean in real units?"),
    "models": Entry("Models", "model_training", "Which models need scaling on my data?"),
    "segments": Entry("Segments", "groups", "Does scaling change my segments?"),
    "recipe": Entry("Recipe", "receipt_long", "Does today's scaling still fit new data?"),
    "briefing": Entry("Briefing", "co_present", "What do I tell my manager?"),
    "calculator": Entry("Calculator", "calculate", "How do I work it out by hand?", choices=False),
    "guide": Entry("Guide", "menu_book", "What does “normalise” mean?", choices=False),
}


def question(name: str) -> str:
    return PAGES[name].question


def link(name: str) -> None:
    entry = PAGES[name]
    st.page_link(_page(name), label=f"**{entry.title}:** {entry.question}", icon=f":material/{entry.icon}:")


def go_to(name: str) -> None:
    st.switch_page(_page(name))


def _page(name: str) -> st.Page:
    entry, home = PAGES[name], name == "data"
    path, icon = _FOLDER / f"{name}.py", f":material/{entry.icon}:"
    return st.Page(path, title=entry.title, icon=icon, url_path="home" if home else name, default=home)


@discreetly
def main() -> None:
    keep_uploads_in_memory()
    use_system_allocator()
    # Set before navigating, or the browser would fetch the page's Material icon from Google.
    st.set_page_config(page_icon=Path(__file__).with_name("icon.svg"), layout="wide")
    # The default page has no URL of its own, so /data would be "not found".
    alias = st.Page(lambda: go_to("data"), title="Data", url_path="data", visibility="hidden")
    current = st.navigation([*map(_page, PAGES), alias], position="top")
    st.set_page_config(page_title=f"{current.title} · Samescale")
    st.html(Path(__file__).with_name("style.css"))
    if state.is_new():
        sharing.follow_link()
    if state.presenting():
        st.html(Path(__file__).with_name("presenter.css"))
    _bar(with_choices=PAGES[current.url_path or "data"].choices)
    with st.container():
        if report := state.take_report():
            draw.report(*report)
    sharing.update_link()
    token = _inside_shell.set(True)
    try:
        with suppress(Presented):
            current.run()
    finally:
        _inside_shell.reset(token)
        release_memory()
    sharing.update_link()


def page(render: Callable[[], None]) -> None:
    """A deep link on a cold server runs a page without dashboard.py, so the page starts the shell itself."""
    if _inside_shell.get():
        render()
    else:
        main()


def _bar(*, with_choices: bool) -> None:
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center", key="bar"):
        with st.container(horizontal=True, vertical_alignment="center", key="choices"):
            if with_choices and not state.presenting():
                _choices()
        if not state.presenting():
            sharing.menu()
        with st.container(width="content"):
            widgets.toggle("Presenter view", "presenter")


def _choices() -> None:
    source, plan = state.source(), state.study().plan()
    target = f"target: {plan.target}" if plan.target else "no target"
    with st.container(width="content"):
        sizes = counted(len(source.table.frame), "row"), counted(len(plan.features), "feature")
        draw.fine_print(" · ".join([source.title, *sizes, target]))
    with st.popover("Change", type="tertiary"), st.container(width=380):
        controls.features()
        controls.target()
        controls.missing()
    if doubts := sum(note.severity != "info" for note in source.table.notes):
        label = f"{counted(doubts, 'warning')} about how the file was read"
        st.page_link(_page("data"), label=label, icon=":material/warning:")
