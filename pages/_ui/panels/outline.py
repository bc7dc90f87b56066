"""The deck's slides as a list, to edit, reorder and remove."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages._ui import boxes, draw, state
from samescale.briefing.contents import Shown, with_room_for_all, worked_out
from samescale.briefing.outline import Slide, as_stored, follows_the_job, planned_slides
from samescale.briefing.settings import LONGEST_REMARK, LONGEST_TITLE, SLIDES
from samescale.notes import Note

Edit = Callable[[list[Slide]], list[Slide]]


def show() -> None:
    """The topics are drawn at once. Each gives way to its slide when that is worked out."""
    study = state.study()
    planned = planned_slides(study)
    waiting = st.empty()
    shown: list[Shown] = []
    for slide in planned:
        with waiting.container(gap="xsmall"):
            for title in (
                *(own.title for own in shown if not own.left_out),
                *(own.topic for own in planned[len(shown) :]),
            ):
                draw.styled(title, "name")
        shown.append(worked_out(slide, study))
    waiting.empty()
    shown = with_room_for_all(shown, study)
    passed_over = [own for own in shown if own.left_out and follows_the_job(study)]
    listed = [own for own in shown if own not in passed_over]
    for place, own in enumerate(listed):
        _line(place, own, partial(_edit, [own.slide for own in listed]))
    if passed_over:
        with st.expander(f"{len(passed_over)} left out", type="compact"):
            draw.notes(Note(own.slide.finding, f"{own.slide.topic}: {own.left_out}") for own in passed_over)
    if not follows_the_job(study):
        style: dict[str, Any] = {"type": "tertiary", "icon": ":material/undo:", "key": "reset-slides"}
        st.button("Go back to the job's slides", on_click=state.forget, args=(SLIDES,), **style)


def _edit(listed: Sequence[Slide], change: Edit) -> None:
    """Several edits can arrive in one run, so each starts from what the last one left."""
    slides = list(listed) if follows_the_job(state.study()) else planned_slides(state.study())
    state.put_all(as_stored(change(slides)))


def _line(place: int, shown: Shown, edit: Callable[[Edit], None]) -> None:
    def replacing(change: Callable[[Slide], Slide]) -> None:
        edit(lambda slides: [change(own) if at == place else own for at, own in enumerate(slides)])

    def retitle(typed: str) -> None:
        if brief := shown.brief:
            replacing(lambda slide: slide.retitled(typed, brief))

    def move(up: bool) -> None:
        boxes.collect()
        edit(
            lambda slides: [
                *slides[: place - up],
                *slides[place : place + up],
                *slides[place - up : place],
                *slides[place + 1 :],
            ]
        )

    number = place + 2  # the answer comes first
    hidden: dict[str, Any] = {"label_visibility": "collapsed"}
    with st.container(gap="xxsmall", key=f"slide-{place}", border=True):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
            draw.fine_print(f"{number}. {shown.topic}")
            style: dict[str, Any] = {"type": "tertiary", "on_click": move}
            up = ":material/arrow_upward:"
            st.button(
                f"Move slide {number} up",
                f"arrow_upward-slide-{place}",
                args=(True,),
                icon=up,
                disabled=not place,
                **style,
            )
            st.button(
                f"Remove slide {number}",
                f"close-slide-{place}@{len(planned_slides(state.study()))}",
                args=(False,),
                icon=":material/close:",
                **style,
            )
        if shown.left_out:
            draw.notes([Note("left-out", f"Left out. {shown.left_out}", severity="warning")])
            return
        boxes.text(
            f"Title of slide {number}",
            f"slide.title:{place}",
            shown.title,
            retitle,
            lines=True,
            height=68,
            max_chars=max(LONGEST_TITLE, len(shown.title)),
            **hidden,
        )
        boxes.text(
            f"Remark on slide {number}",
            f"slide.remark:{place}",
            shown.slide.remark,
            lambda typed: replacing(lambda slide: replace(slide, remark=typed)),
            placeholder="Your remark",
            max_chars=LONGEST_REMARK,
            **hidden,
        )
        if shown.stale and shown.brief:
            message = (
                f"The numbers have changed since you typed this title. The finding is now: {shown.brief.short_title}."
            )
            draw.notes([Note("stale-title", message, "Correct it, or empty the box.", "warning")])
