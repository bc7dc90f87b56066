"""Choose the table."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from pages._ui import downloads, draw, samples, state, tab, widgets
from pages._ui.privacy import discreetly
from samescale.catalogue import SETTINGS
from samescale.notes import InputError
from samescale.study import project
from samescale.study.opening import open_upload
from samescale.study.shelf import time_kept
from samescale.study.source import Source, Upload
from samescale.study.study import Study

UNCHANGED = "That could not be used, so nothing has changed."


def first_sample(wanted: str | None) -> Source:
    """The one that a link named, or else the first that can be read."""
    *names, last = sorted(samples.catalogue(), key=lambda name: name != wanted)
    return next(filter(None, map(_sample, names)), None) or samples.sample(last)


def _sample(name: str) -> Source | None:
    try:
        return samples.sample(name)
    except InputError as error:
        state.report("A sample could not be read.", replace(error.note, message=f"{name}: {error.note.message}"))
        return None


@discreetly
def try_to_open(upload: Upload) -> None:
    """A file that cannot be used leaves the open table as it is."""
    try:
        if project.is_project(upload.data):
            study, notes = open_upload(upload, SETTINGS)
            state.open_study(study)
            state.report("The project is open.", *notes)
        else:
            state.open_source(upload.read())
    except InputError as error:
        state.refuse(upload, error.note)


def _sampled(name: str) -> None:
    if name in samples.catalogue() and (source := _sample(name)):
        state.open_source(source)


def choose_table() -> None:
    hint = (
        "CSV, text, Excel, Parquet, JSON, Stata, SPSS, a zip or gzip of those, or a saved project. "
        f"The server keeps it in memory only, for up to {time_kept()} after its last use."
    )
    source = state.source() if state.has_table() else None
    style: dict[str, Any]
    with st.container(gap="xxsmall"):
        widgets.upload("Upload your table", "upload", try_to_open, help=hint)
        if source and source.upload:
            draw.fine_print(f"In use: {source.upload.name}")
            with st.container(horizontal=True, gap="small"):
                save_project("download-project-data", type="tertiary")
                style = {"type": "tertiary", "icon": ":material/delete:"}
                st.button("Forget this table", key="forget", on_click=tab.forget_table, **style)
    titles = {name: entry["title"] for name, entry in samples.catalogue().items()}
    chosen = source.sample if source else None
    with st.container(gap="xxsmall"):
        style = {"placeholder": "Choose a sample"}
        widgets.choose("Or try a sample", "sample", list(titles), chosen, _sampled, titles.__getitem__, **style)
        if earlier := state.set_aside():
            draw.fine_print(f"Set aside: {earlier.table.name}")
            style = {"type": "tertiary", "icon": ":material/undo:"}
            st.button("Back to my table", key="back-to-upload", on_click=_reopen, args=(earlier,), **style)


@discreetly
def _reopen(earlier: project.Project) -> None:
    state.open_study(Study(earlier.source(), earlier.settings, files=earlier.files))


def save_project(key: str, **style: Any) -> None:
    study = state.own_study()
    name = re.sub(r"[^\w-]+", "-", Path(study.source.title).stem).strip("-")[:60] or "project"
    downloads.offer("Save project", lambda: project.to_bytes(study, SETTINGS), name + project.SUFFIX, key, **style)
