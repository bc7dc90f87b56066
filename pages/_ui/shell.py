"""What surrounds every page."""

from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages._ui import controls, draw, menu, sharing, state, widgets
from pages._ui.panel import Presented
from pages._ui.privacy import discreetly, keep_uploads_in_memory
from samescale.notes import counted
from samescale.study.memory import release_memory, use_system_allocator

# Set while the shell runs a page.
_place_for_choices = ContextVar[DeltaGenerator | None]("place_for_choices", default=None)


@discreetly
def main() -> None:
    keep_uploads_in_memory()
    use_system_allocator()
    # Set before navigating, or the browser would fetch the page's Material icon from Google.
    st.set_page_config(page_icon=Path(__file__).with_name("icon.svg"), layout="wide")
    current = menu.current()
    st.set_page_config(page_title=f"{current.title} · Samescale")
    st.html(Path(__file__).with_name("style.css"))
    if state.is_new():
        sharing.follow_link()
    if state.presenting():
        st.html(Path(__file__).with_name("presenter.css"))
    place = _bar()
    with st.container():
        if report := state.take_report():
            draw.report(*report)
    sharing.update_link()
    token = _place_for_choices.set(place)
    try:
        with suppress(Presented):
            current.run()
    finally:
        _place_for_choices.reset(token)
        release_memory()
    sharing.update_link()


def page(render: Callable[[], None], *, about_the_table: bool | Callable[[], bool] = True) -> None:
    """Above a page that is `about_the_table`, the bar names it and offers the choices that hold everywhere."""
    if (place := _place_for_choices.get()) is None:
        main()  # a deep link on a cold server runs a page without dashboard.py
        return
    if not state.presenting() and (about_the_table() if callable(about_the_table) else about_the_table):
        with place:
            _choices()
    render()


def _bar() -> DeltaGenerator:
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center", key="bar"):
        place = st.container(horizontal=True, vertical_alignment="center", key="choices")
        if not state.presenting():
            sharing.menu()
        with st.container(width="content"):
            widgets.toggle("Presenter view", "presenter")
    return place


def _choices() -> None:
    source, plan = state.source(), state.study().plan()
    target = f"target: {plan.target}" if plan.target else "no target"
    with st.container(width="content", key="table-in-use"):
        sizes = counted(len(source.table.frame), "row"), counted(len(plan.features), "feature")
        draw.fine_print(" · ".join([source.title, *sizes, target]))
    with st.popover("Change", type="tertiary"), st.container(width=380):
        controls.features()
        controls.target()
        controls.missing()
    if doubts := sum(note.severity != "info" for note in source.table.notes):
        label = f"{counted(doubts, 'warning')} about how the file was read"
        st.page_link(menu.PAGES[menu.HOME].page(), label=label, icon=":material/warning:")
