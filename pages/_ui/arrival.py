"""What a new session opens on: the tab's earlier work, the file that the command named, a link, or a sample."""

import os
from dataclasses import replace
from pathlib import Path

import streamlit as st

from pages._ui import draw, menu, opening, samples, state, tab
from samescale.catalogue import SETTINGS
from samescale.cli.app import OPENING_FILE
from samescale.notes import Note
from samescale.questions.rankings.former_index import holds_an_index
from samescale.study import links
from samescale.study.shelf import Kept, time_kept
from samescale.study.study import Study


def arrive(key: str) -> None:
    """`key` is the one that the tab held, if any. If its work is gone, no sample takes its place."""
    query = st.query_params.to_dict()
    kept = tab.SHELF.get(key)
    if kept and (links.SAMPLE not in query or kept.sample) and _resume(kept, query):
        return
    if path := os.environ.get(OPENING_FILE):
        from samescale.recipe.engines.sample_file import open_path  # which loads DuckDB

        with st.spinner("Opening the table"):
            study, notes = open_path(Path(path), SETTINGS)
        state.open_study(study)
        if key:
            notes.append(Note("work-gone", _why_gone(), severity="warning"))
        if notes:
            state.report("The file is opened afresh.", *notes)
    elif key and links.SAMPLE not in query:
        tab.claim()
    else:
        _follow_link(query)


def _resume(kept: Kept, query: dict[str, str]) -> bool:
    """Unless the address is a link to some other view."""
    project = kept.project
    source = samples.sample(kept.sample) if kept.sample and kept.sample in samples.catalogue() else project.source()
    study = Study(source, project.settings, files=project.files)
    if links.SAMPLE in query and query != links.to_query(study, SETTINGS, typed_numbers=False):
        return False
    state.open_study(study)
    return True


def _follow_link(query: dict[str, str]) -> None:
    wanted = query.pop(links.SAMPLE, None)
    study = Study(opening.first_sample(wanted))
    if wanted is not None and wanted != study.source.sample:
        note = Note("stale-link", "The link names a sample that is not offered here.", severity="warning")
        state.report("This link is out of date, so the defaults are shown.", note)
    elif query:
        settings, notes = links.from_query(study.source, query, SETTINGS)
        study = replace(study, settings=settings)
        if notes:
            state.report("Part of this link is out of date or was edited, so defaults stand in.", *notes)
    state.open_study(study)
    if holds_an_index(query):
        state.kept_for_table("landing", list[str]).append("rankings")


def land() -> None:
    """Go on to the page that now has what the link was about."""
    if landing := state.kept_for_table("landing", list[str]):
        menu.go_to(landing.pop())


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
