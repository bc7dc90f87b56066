"""What is in my table?"""

import streamlit as st

from pages._ui import cache, controls, draw, menu, shell, state
from pages._ui.panel import panel
from pages._ui.table import column_list, doubts, guesses, opening, reading, steps
from samescale.notes import counted
from samescale.questions.data import sections
from samescale.questions.shape.view import ShapeView


def render() -> None:
    source = state.source()
    frame = state.study().rows()
    with st.container():
        steps.rows_line()
        if doubt := doubts.first_doubt():
            doubts.card(doubt)
    menu.table_title(__doc__)
    with panel("spreads", finding="spreads", own_names=True) as spreads:
        with spreads.controls:
            opening.choose_table()
        with spreads.top:
            if not state.presenting():
                doubts.show_notices()
            if on_the_card := guesses.await_a_look():
                guesses.card()
        if not on_the_card:
            with spreads.what_if:
                controls.features()
            with spreads.controls:
                guesses.left_out()
                controls.target()
                if source.upload:
                    controls.row_noun()
        with spreads.controls:
            controls.missing()
        with spreads.aside:
            sizes = f"{len(frame):,} {state.study().row_noun()}, {counted(frame.shape[1], 'column')}"
            draw.fine_print(f"{source.title}: {sizes}. {source.credit}")
            for offer in ShapeView(state.study()).offers()[:1]:
                with st.container(horizontal=True, vertical_alignment="center", key="offer-0"):
                    draw.styled(offer.reason, "note")
                    st.page_link(menu.PAGES["shape"].page(), label="See what to do on Shape", icon=":material/tune:")
        spreads.show(cache.run(sections.spreads, state.study().dataset()))

    reading.show_file()

    st.header("What is in each column?", anchor=False)
    column_list.show()
    with st.expander("The first rows", type="compact", icon=":material/table_rows:"):
        st.dataframe(frame.iloc[:50, :200], hide_index=True, alt="The first rows of the table")


shell.page(render, about_the_table=False)  # the page itself has the bar's controls
