"""The list of steps, the offers, and adding or editing one."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages._ui import boxes, draw, menu, state, widgets
from pages._ui.session.privacy import discreetly
from pages._ui.table import opening, step_form
from samescale.catalogue import SETTINGS
from samescale.display.step_sentences import outcome_sentence
from samescale.keeping.desk import Desk
from samescale.notes import InputError, Note, counted, quoted
from samescale.preparing.steps.leave_out import LeaveOut, PageStep
from samescale.preparing.steps.running import heading
from samescale.preparing.steps.shaped import StepOutcome
from samescale.questions.shape.editing import require_sound, with_step_replaced, with_steps_changed
from samescale.questions.shape.view import ShapeView
from samescale.reuse import Run
from samescale.study.settings import STEPS, TARGET, WITHIN
from samescale.study.study import Study

_KINDS = {
    "keep": "Keep rows",
    "calculate": "Calculate",
    "band": "Cut into bands",
    "roll up": "Roll up",
    "spread": "Spread into columns",
    "within": "Scale within groups",
}
_FORMS = {
    "keep": step_form.keep,
    "calculate": step_form.calculate,
    "band": step_form.band,
    "roll up": step_form.roll_up,
    "spread": step_form.spread,
}


def _draft() -> dict[str, Any]:
    """The fields of the step that is being put together. `place` is set if it is to replace one."""
    return state.kept_for_table("draft", dict)


def _start(draft: Mapping[str, Any]) -> None:
    _draft().clear()
    _draft().update(draft)


def _start_on(kind: str) -> None:
    """A table has one scaling within groups, so that starts from the present one."""
    present = state.study()[WITHIN] if kind == "within" else {}
    log, _, method = present.get("scaler", "").rpartition("+")
    _start({**present, "kind": kind, "log": log, "method": method})


def _changed(steps: Sequence[PageStep], within: Mapping[str, Any] | None = None) -> Study:
    study = state.own_study()
    return with_steps_changed(study, steps, study[WITHIN] if within is None else within, SETTINGS)


@discreetly
def _set(steps: Sequence[PageStep], within: Mapping[str, Any] | None = None, describing: Sequence[str] = ()) -> None:
    """The form is closed afterwards, so that a further click finds nothing to add."""
    with _telling_of_the_target():
        state.desk().change_steps(
            steps, state.own_study()[WITHIN] if within is None else within, state.memo(), describing
        )
    _start({"kind": None})


@contextmanager
def _telling_of_the_target() -> Iterator[None]:
    before = state.own_study().target()
    yield
    after = state.own_study()
    if before and after.stored(TARGET) and not after.target():
        message = f"{quoted(before)} is not in the table now. It is the target again when it is back."
        state.report("There is no target.", Note("target-gone", message, severity="warning"))


@discreetly
def append(steps: Sequence[PageStep], chosen: Mapping[str, Any] | None = None, describing: Sequence[str] = ()) -> None:
    """From a button, with any settings that go with it. Steps that cannot be taken change nothing."""
    boxes.collect()
    earlier = state.own_study().steps()
    if all(step in earlier for step in steps):  # the second of two clicks
        return
    try:
        require_sound(_changed([*earlier, *steps]).shaped().outcomes[len(earlier) : len(earlier) + len(steps)])
    except InputError as error:
        state.report(opening.UNCHANGED, error.note)
    else:
        state.put_all(chosen or {})
        _set([*earlier, *steps], None, describing)


@discreetly
def _travel(way: Callable[[Desk, Run], None]) -> None:
    boxes.collect()
    with _telling_of_the_target():
        way(state.desk(), state.memo())
    _start({"kind": None})


def show_offers(view: ShapeView) -> None:
    for place, offer in enumerate(view.offers()):
        with st.container(horizontal=True, vertical_alignment="center", key=f"offer-{place}"):
            draw.styled(offer.reason, "note")
            st.button(offer.label, f"take-offer-{place}", on_click=append, args=(offer.steps, None, offer.describing))


def show_list(view: ShapeView) -> None:
    steps = view.study.steps()
    for place, outcome in enumerate(view.shaped.outcomes):
        with st.container(gap="xxsmall"):
            with st.container(
                horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall", key=f"step-{place}"
            ):
                st.text(f"{place + 1}. {outcome_sentence(outcome)}", width="stretch")
                for icon, (label, action) in _actions(steps, place).items():
                    style: dict[str, Any] = {
                        "type": "tertiary",
                        "icon": f":material/{icon}:",
                        "disabled": action is None,
                    }
                    st.button(f"{label} step {place + 1}", f"{icon}-step-{place}{_version()}", on_click=action, **style)
            notes = [outcome.fault] if outcome.fault else outcome.notes
            draw.notes(
                replace(note, message=note.message.removeprefix(heading(place + 1, outcome.step))) for note in notes
            )
    work = state.desk().work
    if work.done or work.undone:
        with st.container(horizontal=True, gap="small"):
            for name, way, changes in (("undo", Desk.undo, work.done), ("redo", Desk.redo, work.undone)):
                style = {"type": "tertiary", "icon": f":material/{name}:", "disabled": not changes}
                st.button(name.capitalize(), f"{name}-step", on_click=_travel, args=(way,), **style)


def _version() -> str:
    """For a key, so that a click which was meant for an earlier list of steps does nothing."""
    study = state.study()
    return f"@{zlib.crc32(repr((study[STEPS], study[WITHIN])).encode()):x}"


def _actions(steps: list[PageStep], place: int) -> dict[str, tuple[str, Callable[[], None] | None]]:
    """Scaling within groups is fitted, so it stays last."""
    if place == len(steps):
        return {"edit": ("Edit", partial(_start_on, "within")), "close": ("Remove", partial(_set, steps, {}))}
    rest = [*steps[:place], *steps[place + 1 :]]
    moved = [*rest[: place - 1], steps[place], *rest[place - 1 :]]
    step = steps[place]
    edit = None if isinstance(step, LeaveOut) else partial(_start, {**step_form.draft_of(step), "place": place})
    return {
        "edit": ("Edit", edit),
        "arrow_upward": ("Move up", partial(_set, moved) if place else None),
        "close": ("Remove", partial(_set, rest)),
    }


def show_form(view: ShapeView) -> None:
    """The button is read here, and not by a callback, so that what was typed just before the click counts."""
    draft = _draft()
    steps = view.study.steps()
    editing = draft.get("place")
    kind = draft.get("kind", "keep")
    place = len(steps) if editing is None else editing
    if editing is None:
        widgets.choose(
            "Add a step", "step.kind", list(_KINDS), kind, _start_on, _KINDS.__getitem__, placeholder="Choose one"
        )
        if kind is None:
            return
    else:
        draw.styled(f"Step {editing + 1}: {_KINDS[kind].lower()}", "label")
        if lost := [name for name in steps[editing].inputs if name not in view.before(place).roles]:
            message = f"The table has no {quoted(*lost)} at this step, so the form starts on another column."
            draw.notes([Note("unknown-column", message, severity="warning")])
    menus = st.container(key="menus-of-a-step")
    with st.container(horizontal=True):
        replaces = editing is not None or (kind == "within" and view.study[WITHIN])
        pressed = st.button("Save the step" if replaces else "Add the step", f"add-step{_version()}", type="primary")
        if editing is not None:
            st.button("Cancel", "cancel-step", on_click=_start, args=({"kind": None},), type="tertiary")
    draft["refused"] = False
    form = step_form.StepForm(draft, view.before(place))
    chosen: tuple[Sequence[PageStep], Mapping[str, Any]]
    outcomes: Sequence[StepOutcome]
    try:
        with menus:
            make = step_form.within(form) if kind == "within" else _FORMS[kind](form)
        made = make()
        if kind == "calculate" and editing is None and not isinstance(made, dict):
            with menus:
                form.offer_to_describe([name for step in made for name in step.outputs])
        if isinstance(made, dict):
            chosen = steps, made
            outcomes = _changed(*chosen).shaped().outcomes[-1:]
        else:
            chosen = with_step_replaced(view.study, place, made)
            outcomes = view.tried(place, made)
        require_sound(outcomes)
        if pressed and not draft["refused"]:
            _set(*chosen, form.describing)
            st.rerun()
    except InputError as error:
        draw.notes([replace(error.note, severity="error" if pressed else "info")])
        return
    draw.fine_print(" ".join(f"{outcome_sentence(own)}." for own in outcomes))


def rows_line() -> None:
    """For every other page: which rows it is about, and any step that was skipped."""
    study = state.study()
    if study.shaped().outcomes or len(study.rows()) < len(study.table().frame):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="rows-line"):
            within = study.shaped().within
            grouped = f" Some columns are scaled within each {within.group}." if within else ""
            draw.fine_print(f"Rows used: {study.rows_in_use()}.{grouped}")
            if study.shaped().outcomes and not state.presenting():
                st.page_link(menu.PAGES["shape"].page(), label=counted(len(study.shaped().outcomes), "step"))
        draw.notes(study.shaped().faults)
