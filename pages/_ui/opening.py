"""Choose the table, see how it was read, and override the reading."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from pages._ui import cache, downloads, draw, samples, state, tab, widgets
from pages._ui.privacy import discreetly
from samescale.catalogue import SETTINGS
from samescale.notes import InputError, counted
from samescale.questions.data import reading_account
from samescale.reading.dialect import SEPARATORS
from samescale.reading.encodings import ENCODINGS
from samescale.reading.formats import detect_format
from samescale.reading.grid import HEAD_ROWS
from samescale.reading.workbook import sheet_names
from samescale.study import project
from samescale.study.opening import open_upload
from samescale.study.shelf import time_kept
from samescale.study.source import Source, Upload
from samescale.study.study import Study

UNCHANGED = "That could not be used, so nothing has changed."
_AUTOMATIC = "Automatic"
_NO_OVERRIDE_HELPS = ("not-a-table", "damaged-file", "too-large", "too-many-cells", "too-many-columns")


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
def _try(upload: Upload) -> None:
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


def _override(upload: Upload, option: str, value: object) -> None:
    # What was chosen for one sheet says nothing about the next.
    kept = {} if option == "sheet" else upload.overrides
    _try(replace(upload, overrides={**kept, option: value}))


def _as_missing(upload: Upload, values: Mapping[str, list[float]], done: str) -> None:
    _override(upload, "missing_values", values)
    if not state.refused():
        state.report(done)


def choose_table() -> None:
    hint = (
        "CSV, TSV, text, Excel, Parquet or a saved project. "
        f"The server keeps it in memory only, for up to {time_kept()} after its last use."
    )
    source = state.source() if state.has_table() else None
    style: dict[str, Any]
    with st.container(gap="xxsmall"):
        widgets.upload("Upload your table", "upload", _try, help=hint)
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


def show_refusal() -> None:
    """With the reading's overrides, where one of them might open the file."""
    if refusal := state.refused():
        upload, note = refusal
        with st.container(border=True):
            outcome = ", so the open table is unchanged" if state.has_table() else ""
            named = replace(note, message=f"{upload.name}: {note.message}")
            draw.problem(named, f"That file could not be used{outcome}.", refusal=True)
            beyond_help = note.code in _NO_OVERRIDE_HELPS
            if not beyond_help and not project.is_project(upload.data):
                _overrides(upload, "retry")
            st.button("Dismiss", on_click=state.dismiss_refusal, key="dismiss", type="tertiary")


def show_reading() -> None:
    """What needs a decision stands in the open; the full account is one click away."""
    source = state.source()
    if (upload := source.upload) is None:
        return
    table = state.study().table()
    draw.notes(note for note in table.notes if note.severity != "info")
    rules = source.table.reading
    for place, (value, names) in enumerate(rules.stand_ins.items()):
        chosen = {name: list(rule.missing_values) for name, rule in rules.columns.items()}
        for name in names:
            chosen[name].append(value)
        st.button(
            f"Treat {value:g} as missing",
            key=f"stand-in-{place}",
            on_click=_as_missing,
            args=(upload, chosen, f"{value:g} now counts as missing in {counted(len(names), 'column')}."),
        )
    if len(rules.sheets) > 1:
        _pick(upload, "Sheet", "sheet", {name: name for name in rules.sheets}, "open", rules.sheet)
    with st.expander("How this file was read", icon=":material/fact_check:", key="reading"):
        _overrides(upload, "open")
        if upload.overrides:
            st.button("Undo my overrides", key="undo-overrides", on_click=_try, args=(replace(upload, overrides={}),))
        draw.Pen("reading").blocks(cache.run(reading_account.account, table))


def _overrides(upload: Upload, place: str) -> None:
    kind = cache.run(detect_format, upload.data)
    if kind == "parquet":
        return
    controls: list[tuple[str, str, Mapping[Any, str]]] = [
        ("Header row", "header_row", {0: "No header", **{line: f"Line {line}" for line in range(1, HEAD_ROWS + 1)}}),
        ("Decimal mark", "decimal", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
        ("Date order", "date_order", {"day-first": "Day first", "month-first": "Month first"}),
    ]
    if kind == "text":
        separators = {mark: name.capitalize() for mark, name in SEPARATORS.items()}
        controls = [("Encoding", "encoding", ENCODINGS), ("Separator", "separator", separators), *controls]
    elif place == "retry":
        controls.insert(0, ("Sheet", "sheet", {name: name for name in cache.run(sheet_names, upload.data)}))
    with st.container(horizontal=True):
        for label, option, choices in controls:
            with st.container(width=150):
                _pick(upload, label, option, {None: _AUTOMATIC, **choices}, place, upload.overrides.get(option))


def _pick(upload: Upload, label: str, option: str, choices: Mapping[Any, str], place: str, value: object) -> None:
    by_label = {text: choice for choice, text in choices.items()}

    def take(text: str) -> None:
        _override(upload, option, by_label[text])

    widgets.choose(label, f"reading.{place}.{option}", list(by_label), choices.get(value, _AUTOMATIC), take)
