"""The guesses that a table opens on: what its rows are, what to explain, and which columns to use."""

from functools import partial

import streamlit as st

from pages._ui import cache, controls, draw, state
from samescale.preparing.guesses.likely_target import likeliest_targets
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
            asking = "No column stands out as the one to explain. Is it one of these?"
            undecided = state.study().target() is None and state.study().stored(TARGET) is None
            draw.fine_print(asking if undecided else "These are guesses from your file. Change any that is wrong.")
            for place, name in enumerate(likely_targets() if undecided else ()):
                st.button(draw.as_label(name), f"target-{place}", on_click=state.put, args=(TARGET, name))


def likely_targets() -> list[str]:
    study = state.study()
    return cache.run(likeliest_targets, study.table().frame, study.roles())


def left_out() -> None:
    """The quantities that the guess did not make features, and why."""
    study = state.study()
    if notes := study.left_out():
        names = [name for note in notes for name in note.left_out]
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            draw.fine_print(" ".join(note.message for note in notes))
            everything = [name for name in study.roles() if name in (*study[FEATURES], *names)]
            label = "Put it back" if len(names) == 1 else "Put them back"
            st.button(label, key="put-back", on_click=state.put, args=(FEATURES, everything), type="tertiary")
