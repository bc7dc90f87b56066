"""Choose the table: an upload or a sample."""

import streamlit as st

from pages._ui import cache, draw, samples, state
from pages._ui.samples import Source
from samescale.analyses.dataset import require_numbers, require_rows
from samescale.analyses.plan import make_plan
from samescale.notes import InputError
from samescale.reading.read import read_table


def _open(source: Source) -> None:
    state.open_source(source)
    cache.clear()


def _uploaded() -> None:
    """A file that cannot be used leaves the open table as it is."""
    if (file := state.widget_value("upload")) is None:
        return
    try:
        table = read_table(file.getvalue())
        require_rows(len(table.frame))
        require_numbers(table.frame, make_plan(table.frame, features=[], roles=table.roles))
    except InputError as error:
        state.report(error.note)
    else:
        _open(Source(file.name, table))


def choose_table() -> None:
    st.file_uploader("Upload your table", key="upload", on_change=_uploaded)
    source = state.source()
    mirror = state.mirror("sample", source.sample, after=lambda: _open(samples.sample(state.get("sample", ""))))
    names = samples.catalogue()
    st.selectbox(
        "Or try a sample",
        list(names),
        format_func=lambda name: names[name]["title"],
        placeholder="Choose a sample",
        **mirror,
    )


def show_refusal() -> None:
    if note := state.take_problem():
        draw.problem(note, "That could not be used, so nothing has changed.", refusal=True)
