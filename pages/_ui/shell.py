"""What surrounds every page."""

from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from pages._ui import boxes, controls, downloads, draw, menu, state, widgets
from pages._ui.panel import Presented
from pages._ui.session import arrival, sharing, tab
from pages._ui.session.internals import Container, apply_size_limit, keep_uploads_in_memory
from pages._ui.session.privacy import discreetly
from pages._ui.table import doubts, opening, reading, steps
from samescale.notes import counted
from samescale.study.memory import release_memory, use_system_allocator
from samescale.study.settings import PRESENTING


class _Places(NamedTuple):
    choices: Container
    lines: Container


# Set while the shell runs a page.
_places = ContextVar[_Places | None]("places", default=None)


@discreetly
def main() -> None:
    """One run: take what was typed, find the tab's work, draw the bar and the page, then keep the work."""
    boxes.collect()
    keep_uploads_in_memory()
    apply_size_limit()
    use_system_allocator()
    st.set_page_config(page_icon=Path(__file__).with_name("icon.svg"), layout="wide")
    current = menu.current()
    st.set_page_config(page_title=f"{current.title} · Samescale")
    st.html(Path(__file__).with_name("style.css"))
    if tab.is_new():
        if (key := tab.earlier_key()) is None:
            return
        arrival.arrive(key)
    tab.keep()
    opening.land()
    tab.tell_browser()
    menu.guard_clicks()
    downloads.begin_run()
    if not state.has_table():
        _notices()
        arrival.ask_for_table()
        downloads.end_run()
        return
    if opening.ask_about_upload():
        downloads.end_run()
        return
    if state.presenting():
        st.html(Path(__file__).with_name("presenter.css"))
    state.arrive_on(current.url_path)
    demonstrating = state.demonstrating()
    place = _bar()
    _notices(demonstrating=demonstrating)
    sharing.update_link()
    # In one container that is always there: a line that came and went would have the page drawn afresh, from its top.
    with (lines := st.container(key="lines", gap="xxsmall")):
        _sample_line()
        sharing.warn_if_the_link_falls_short()
        if current.url_path != "data":  # which shows them in full
            doubts.notice_line()
    token = _places.set(_Places(place, lines))
    try:
        with suppress(Presented):
            current.run()
    finally:
        _places.reset(token)
        release_memory()
    sharing.update_link()
    state.note_seen()
    tab.keep()
    downloads.end_run()


def _notices(*, demonstrating: bool = False) -> None:
    """They stay in view however far the page is scrolled."""
    with st.container(key="notices"):
        if report := state.take_report():
            with st.container(border=True):
                draw.report(*report)
                st.button("Dismiss", key="dismiss-report", type="tertiary")
        reading.show_refusal()
        opening.offer_other_reading()
        if demonstrating:
            with st.container(horizontal=True, vertical_alignment="center"):
                draw.fine_print("This is the Guide's example, on this page only. Your own choices are unchanged.")
                st.button("Back to my choices", key="end-demonstration", on_click=state.end_demonstration)
    with st.container(key="refused-file"):
        reading.show_refused_file()


def page(
    render: Callable[[], None], *, about_the_table: bool | Callable[[], bool] = True, names_its_rows: bool = False
) -> None:
    """Above a page that is `about_the_table`, the bar names it and offers the choices that hold everywhere."""
    if (places := _places.get()) is None:
        main()  # a deep link on a cold server runs a page without dashboard.py
        return
    if about_the_table() if callable(about_the_table) else about_the_table:
        if doubt := doubts.first_doubt():  # no verdict is given while it could be reversed
            question, side = st.columns((5, 2), gap="large")
            with question:
                doubts.card(doubt)
            with side:
                opening.choose_table()
            return
        if not state.presenting():
            with places.choices:
                _choices()
        if not names_its_rows:
            with places.lines:
                steps.rows_line()
                _left_out_line()
    render()


def _left_out_line() -> None:
    if notes := state.study().left_out():
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="left-out-line"):
            draw.fine_print(" ".join(note.message for note in notes))
            if not state.presenting():
                st.page_link(menu.PAGES["data"].page(), label="Change this")


def _sample_line() -> None:
    source = state.source()
    if whole := source.drawn_from:
        with st.container(key="sample-line"):
            draw.fine_print(
                f"These pages use a random sample of {len(source.table.frame):,} of the {whole.rows:,} rows, and so "
                f"do their downloads{'. A recipe that is fitted on all rows uses every one' if whole.path else ''}."
            )


def _bar() -> Container:
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center", key="bar"):
        place = st.container(horizontal=True, vertical_alignment="center", key="choices")
        if not state.presenting():
            sharing.menu()
        with st.container(width="content"):
            widgets.toggle("Presenter view", PRESENTING)
    return place


def _choices() -> None:
    source = state.source()
    plan = state.study().plan()
    target = f"target: {state.shown_names().get(plan.target, plan.target)}" if plan.target else "no target"
    with st.container(width="content", key="table-in-use"):
        rows = f"{len(state.study().rows()):,} {state.study().row_noun()}"
        sizes = rows, counted(len(plan.features), "feature")
        draw.fine_print(" · ".join([source.title, *sizes, target]))
    with st.popover("Change", type="tertiary"), st.container(width=380):
        controls.features()
        controls.target()
        controls.row_noun()
        controls.missing()
