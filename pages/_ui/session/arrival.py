"""What a new session opens on: the tab's earlier work, the file that the command named, a link, or a sample."""

import os
from dataclasses import replace
from pathlib import Path

import streamlit as st

from pages._ui import draw, state
from pages._ui.session import copies, tab
from pages._ui.table import opening
from samescale.cli.app import OPENING_FILE
from samescale.keeping import links
from samescale.keeping.earlier_formats import page_for
from samescale.keeping.opening import open_path
from samescale.keeping.saved import Opened
from samescale.keeping.shelf import time_kept
from samescale.keeping.work import Kept, Work
from samescale.notes import InputError, Note
from samescale.study.study import Study


def arrive(key: str) -> None:
    """`key` is the one that the tab held, if any. If its own table is gone, no sample takes its place."""
    query = st.query_params.to_dict()
    linked = links.SAMPLE in query
    kept = copies.SHELF.get(key.removesuffix(tab.OWN_FILES)) or Kept()
    if kept.open and (not linked or _is_link_to(kept.open, query)):
        _resume(kept, kept.open)
        return
    state.desk().kept = kept  # which is set aside for whatever is opened
    gone = key.endswith(tab.OWN_FILES) and not kept.open
    notes = [Note("work-gone", _why_gone(), severity="warning")] if gone and not kept.uploads else []
    if path := os.environ.get(OPENING_FILE):
        with st.spinner("Opening the table"):
            opened = open_path(Path(path))
        opening.take_up(replace(opened, notes=[*opened.notes, *notes]), "The file is opened afresh.", quietly=True)
    elif linked or not gone:
        _follow_link(query, notes)


def _resume(kept: Kept, work: Work) -> None:
    """If others have taken its room meanwhile, the work waits among what is set aside."""
    try:
        with state.admitting(work.table), state.changing_table() as desk:
            desk.resume(kept)
    except InputError as error:
        state.desk().kept = Kept(None, (work, *kept.set_aside))
        _follow_link({}, [])
        state.report("Your table is set aside, with all your work.", replace(error.note, severity="warning"))


def _is_link_to(work: Work, query: dict[str, str]) -> bool:
    if work.sample is None:
        return False
    study = Study(work.sample, work.settings, files=work.files, snapshot=work.snapshot)
    return any(query == links.link_to(study, typed_numbers=typed).query for typed in (True, False))


def _follow_link(query: dict[str, str], notes: list[Note]) -> None:
    wanted = query.get(links.SAMPLE)
    source = opening.first_sample(wanted)
    if wanted is not None and wanted != source.sample:
        note = Note("stale-link", "The link names a sample that is not offered here.", severity="warning")
        opening.take_up(Opened(Study(source), [note]), "This link is out of date, so the defaults are shown.")
        return
    opened = links.from_query(source, query)
    title = "Part of this link is out of date or was edited, so defaults stand in."
    opening.take_up(
        opened if opened.notes else replace(opened, notes=notes),
        title if opened.notes else "Your own files are no longer here.",
        quietly=True,
    )
    if page := page_for(query):
        opening.go_on_to(page)


def _why_gone() -> str:
    return (
        f"The server keeps a table and its settings in memory for up to {time_kept()} after their last use. "
        "They go sooner if it restarts, runs short of room or is told to forget them."
    )


def ask_for_table() -> None:
    """In place of any page, while no table is open."""
    if tab.was_forgotten():
        st.title("Your table is forgotten", anchor=False)
        st.text("The server has dropped it and its settings.")
    else:
        st.title("Your table is no longer here", anchor=False)
        st.text(_why_gone())
    with st.container(width=480):
        draw.styled("Open it again, or a project that you saved.", "label")
        opening.choose_table()
