"""Choose the table, see how it was read, and override the reading."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from pages._ui import cache, draw, samples, state, widgets
from pages._ui.privacy import discreetly
from samescale.cli import OPENING_FILE
from samescale.notes import InputError, counted
from samescale.present import reading
from samescale.reading.dialect import HEAD_ROWS, SEPARATORS
from samescale.reading.formats import detect_format
from samescale.reading.read import file_bytes
from samescale.reading.workbook import sheet_names
from samescale.study.source import Source, Upload

UNCHANGED = "That could not be used, so nothing has changed."
_AUTOMATIC = "Automatic"


def first_source(wanted: str | None) -> Source:
    """The file that the command named, or else the sample that a link did, or else the first that can be read."""
    if path := os.environ.get(OPENING_FILE):
        return Upload(Path(path).name, file_bytes(path)).read()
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
        state.open_source(upload.read())
    except InputError as error:
        state.refuse(upload, error.note)


def _sampled() -> None:
    if (name := state.get("sample", "")) in samples.catalogue() and (source := _sample(name)):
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
    hint = "CSV, TSV, text, Excel or Parquet. It stays in this session's memory."
    widgets.upload("Upload your table", "upload", _try, help=hint)
    mirror = state.mirror("sample", state.source().sample, after=_sampled)
    names = samples.catalogue()
    st.selectbox(
        "Or try a sample",
        list(names),
        format_func=lambda name: names[name]["title"],
        placeholder="Choose a sample",
        **mirror,
    )


def show_refusal() -> None:
    if refusal := state.refused():
        upload, note = refusal
        with st.container(border=True):
            draw.problem(note, "That file could not be used, so the table below is unchanged.", refusal=True)
            if note.code not in ("not-a-table", "damaged-file") and not note.code.startswith(("too-large", "too-many")):
                _overrides(upload, "retry")
            st.button("Dismiss", on_click=state.dismiss_refusal, key="dismiss", type="tertiary")


def show_reading() -> None:
    """What needs a decision stands in the open; the full account is one click away."""
    source = state.source()
    if (upload := source.upload) is None:
        return
    draw.notes(note for note in source.table.notes if note.severity != "info")
    rules = source.table.reading
    for place, (value, names) in enumerate(rules.stand_ins.items()):
        chosen = {name: [*rule.missing_values, *[value] * (name in names)] for name, rule in rules.columns.items()}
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
        draw.Pen("reading").blocks(cache.run(reading.account, source.table))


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
        controls = [("Encoding", "encoding", reading.ENCODINGS), ("Separator", "separator", separators), *controls]
    elif place == "retry":
        controls.insert(0, ("Sheet", "sheet", {name: name for name in cache.run(sheet_names, upload.data)}))
    with st.container(horizontal=True):
        for label, option, choices in controls:
            with st.container(width=150):
                _pick(upload, label, option, {None: _AUTOMATIC, **choices}, place, upload.overrides.get(option))


def _pick(upload: Upload, label: str, option: str, choices: Mapping[Any, str], place: str, value: object) -> None:
    by_label, name = {text: choice for choice, text in choices.items()}, f"reading.{place}.{option}"
    mirror = state.mirror(name, choices[value], after=lambda: _override(upload, option, by_label[state.get(name, "")]))
    st.selectbox(label, list(by_label), **mirror)
