"""The guesses that a table opens on: what its rows are, what to explain, and which columns to use."""

from functools import partial

import streamlit as st

from pages._ui import controls, draw, state
from samescale.preparing.first_choices import LEAVES_OUT
from samescale.questions.data.settings import GUESSES_ACCEPTED
from samescale.study.settings import FEATURES, TARGET


def await_a_look() -> bool:
    study = state.study()
    return study.source.upload is not None and not study[GUESSES_ACCEPTED] and not state.presenting()


def card() -> None:
    with st.container(border=True, gap="xsmall", key="guesses"):
        rows, target, features = st.columns((2, 3, 6))
        with rows:
            controls.row_noun()
        with target:
            controls.target()
        with features:
            controls.features()
        left_out()
        with st.container(horizontal=True, vertical_alignment="center"):
            accept = partial(state.put, GUESSES_ACCEPTED, True)
            st.button("Looks right", key="accept-guesses", on_click=accept, type="primary")
            asking = "No column stands out as the one to explain. Choose a target if you have one."
            undecided = state.study().target() is None and TARGET not in state.study()
            draw.fine_print(asking if undecided else "These are guesses from your file. Change any that is wrong.")


def left_out() -> None:
    """The quantities that the guess did not make features, and why."""
    first = state.study().first_choices()
    if first and first.left_out:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            draw.fine_print(" ".join(note.message for note in first.notes if note.code in LEAVES_OUT))
            everything = [name for name in state.study().roles() if name in (*first.features, *first.left_out)]
            label = "Put it back" if len(first.left_out) == 1 else "Put them back"
            st.button(label, key="put-back", on_click=state.put, args=(FEATURES, everything), type="tertiary")
