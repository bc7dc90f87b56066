"""The frame for one question: its title, the answer, a chart with controls beside it, then the detail."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Generic, TypeVar

import streamlit as st

from pages._ui import cache, controls, draw, menu, state, widgets
from pages._ui.evidence import to_the_briefing
from pages._ui.session.internals import Container
from samescale.display.display_names import renamed
from samescale.display.section import Section
from samescale.notes import InputError, Note
from samescale.study.choice import Choice
from samescale.study.settings import FEATURES
from samescale.study.study import Study

View = TypeVar("View")
NEEDS_TARGET = {"no-target", "bad-target", "one-class", "too-many-classes", "target-missing"}
_NEEDS_ENTRY = {"no-recipe", "no-batch", "incomplete", "nothing-to-compare"}
_NEEDS_FEATURES = {"no-features", "too-wide", "dependent-columns", "not-a-feature", "too-large-value"}


# The widths of a panel whose controls are its picture, and so stand on the left.
CONTROLS_FIRST = (1, 1)


class Presented(BaseException):
    """The presenter view shows a page's first panel only, so the rest is not worked out."""


class Panel:
    """Widgets go beside the chart (`what_if`, `controls`, `more_settings()`), above it (`top`) or under it (`aside`).

    The presenter view keeps `what_if` and `top`, and hides the rest, whose widgets still give their values.
    """

    def __init__(self, name: str, beside: bool, widths: tuple[int, int], finding: str, own_names: bool) -> None:
        self.name = name
        self.finding = finding
        self._own_names = own_names
        self.shown = False
        self._hidden = count()
        self._headline = st.container(key=f"headline-{name}")
        if beside:
            left, right = st.columns((7, 2) if state.presenting() and widths != CONTROLS_FIRST else widths, gap="large")
            self.main, self._side = (right, left) if widths == CONTROLS_FIRST else (left, right)
        else:
            self.main = self._side = st.container()
        self.top = self.main.container()
        self._lead = self.main.container()
        self._details = st.container()

    def _hideable(self, place: Container) -> Container:
        return place.container(key=f"offstage-{self.name}-{next(self._hidden)}") if state.presenting() else place

    @property
    def what_if(self) -> Container:
        return self._side

    @property
    def controls(self) -> Container:
        return self._hideable(self._side)

    @property
    def aside(self) -> Container:
        return self._hideable(self.main)

    def more_settings(self) -> Container:
        return self.controls.expander("More settings", icon=":material/tune:", key=f"more-{self.name}")

    def show(self, section: Section, on_pick: draw.OnPick | None = None) -> None:
        """Warnings stand with the lead, and other notes after the details."""
        pen = draw.Pen(self.name, on_pick)
        self.shown = True
        if not self._own_names:
            section = cache.run(renamed, section, state.study().display_names())
        self._headline.text(section.headline)
        with self._lead:
            pen.blocks(section.lead)
            draw.notes(note for note in section.caveats if note.severity != "info")
        if state.presenting():
            return
        if self.finding:
            with self._lead:
                to_the_briefing(self.finding)
        with self._details:
            pen.blocks(section.details)
            draw.notes(note for note in section.caveats if note.severity == "info")
            if section.method:
                with st.expander("How this was computed", type="compact", icon=":material/function:"):
                    for line in section.method:
                        st.text(line)

    @contextmanager
    def meanwhile(self, section: Section | None) -> Iterator[None]:
        """Show what is ready while slower work is done, and then take it away."""
        headline, lead = self._headline.empty(), self._lead.empty()
        if section:
            headline.text(section.headline)
            with lead.container():
                draw.Pen(f"meanwhile-{self.name}").blocks(section.lead)
        yield
        headline.empty()
        lead.empty()

    def explain(self, note: Note) -> None:
        """Say why there is no answer, and offer the control that would give one."""
        with self.main.container(key=f"problem-{self.name}"):
            fixable = note.code in NEEDS_TARGET | _NEEDS_FEATURES
            draw.problem(
                note,
                "This needs a choice from you."
                if fixable or note.code in _NEEDS_ENTRY
                else "This cannot be worked out.",
            )
            if note.code == "dependent-columns":
                rest = [name for name in state.study().plan().features if name != note.column]
                st.button("Leave that one out", on_click=state.put, args=(FEATURES, rest), key=f"leave-out-{self.name}")
            if fixable:
                (controls.target if note.code in NEEDS_TARGET else controls.features)(f"-{self.name}")


@dataclass(frozen=True)
class Tab(Generic[View]):
    """`show` fills its panel. The other fields are as for `panel`."""

    question: str
    show: Callable[[Panel, View], None]
    finding: str = ""
    beside: bool = True
    widths: tuple[int, int] = (5, 2)
    own_names: bool = False


def show_open_tab(setting: Choice[str], tabs: Mapping[str, Tab[View]], view_of: Callable[[Study], View]) -> Panel:
    """Its question is the title, with the tabs beside it. Only it is worked out, as a panel of its own name."""
    name = state.study()[setting]
    tab = tabs[name]
    with menu.beside_title(tab.question):
        widgets.switch("Show", setting, label_visibility="collapsed", width="content")
    with panel(name, finding=tab.finding, beside=tab.beside, widths=tab.widths, own_names=tab.own_names) as frame:
        tab.show(frame, view_of(state.study()))
    return frame


@contextmanager
def panel(
    name: str,
    question: str = "",
    *,
    first: bool = False,
    beside: bool = True,
    widths: tuple[int, int] = (5, 2),
    finding: str = "",
    own_names: bool = False,
) -> Iterator[Panel]:
    """Input that the work cannot go on with ends this panel with a message; later panels still run.

    `finding` is what "Add to briefing" keeps. With `own_names`, columns go by the file's names and not the analyst's.
    """
    if first:
        st.title(question, anchor=False)
    elif question:
        st.header(question, anchor=False)
    frame = Panel(name, beside, widths, finding, own_names)
    try:
        with frame.main, st.spinner("Working it out", show_time=True):
            yield frame
    except InputError as error:
        frame.explain(error.note)
    if state.presenting():
        raise Presented
