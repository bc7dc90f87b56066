"""Choose the table."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from pages._ui import boxes, downloads, draw, menu, state, widgets
from pages._ui.session import copies, tab
from pages._ui.session.privacy import discreetly
from pages._ui.table import samples
from samescale.keeping import project, settings_file
from samescale.keeping.budget import REFUSALS
from samescale.keeping.earlier_formats import OtherReading
from samescale.keeping.opening import kind_of, open_upload
from samescale.keeping.saved import Opened
from samescale.keeping.shelf import time_kept
from samescale.keeping.work import Work
from samescale.notes import InputError, Note, quoted
from samescale.recipe.batch import name_key
from samescale.recipe.format import from_json
from samescale.recipe.page.settings import BATCH_SOURCE, RECIPE_SOURCE
from samescale.recipe.page.settings import TAB as RECIPE_TAB
from samescale.recipe.page.view import next_period_settings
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


def take_up(opened: Opened, title: str, *, quietly: bool = False) -> None:
    """If `quietly`, the `title` is shown only above notes."""
    with state.changing_table() as desk:
        notes = [*opened.notes, *desk.open(opened.study, opened.other_reading)]
    if opened.other_reading:
        notes.remove(opened.other_reading.note)
    if notes or not quietly:
        state.report(title, *notes)


def offer_other_reading() -> None:
    """It stays until it is taken or turned down."""

    def settle(taken: OtherReading | None) -> None:
        if taken:
            state.put_all(taken.settings_for(state.own_study()))
        state.desk().change(other_reading=None)

    if state.has_table() and (other := state.desk().work.other_reading):
        with st.container(border=True, horizontal=True, vertical_alignment="center", key="offer-other-reading"):
            draw.notes([other.note])
            st.button(other.label, key="other-reading", on_click=settle, args=(other,))
            st.button("That is right", key="same-reading", on_click=settle, args=(None,), type="tertiary")


def go_on_to(page: str) -> None:
    """A callback cannot change the page, so the run does that, in `land`."""
    state.kept("landing", list[str]).append(page)


def land() -> None:
    if landing := state.kept("landing", list[str]):
        menu.go_to(landing.pop())


@discreetly
def take_file(upload: Upload, table_as: str = "") -> None:
    """As what it is, wherever it was dropped. A table is opened, or else held `table_as` the batch."""
    kind = kind_of(upload.data)
    boxes.collect()  # or what was typed just before would not be in the work that is set aside
    try:
        if kind == "settings" and (state.has_table() or state.refused()):
            _load_settings(upload)
        elif kind == "recipe":
            _use_recipe(upload)
        elif kind != "table":
            take_up(open_upload(upload), "The project is open.")
        elif table_as:
            state.hold(table_as, upload, _measured(upload))
            if table_as == "batch":
                state.put(BATCH_SOURCE, "upload")
        elif _may_be_next_period(source := upload.read()):
            _undecided()[:] = [source]
            copies.LEDGER.count_table(source, source)
        else:
            _open_table(source)
    except InputError as error:
        if kind == "table" and error.note.code not in REFUSALS:
            state.refuse(upload, error.note)
        else:
            state.report(UNCHANGED, replace(error.note, message=f"{upload.name}: {error.note.message}"))


def _measured(batch: Upload) -> Source | None:
    """Any fault but its size is for the Recipe page to tell, which reads it by the recipe's rules."""
    try:
        return batch.read()
    except InputError as error:
        if error.note.code in REFUSALS:
            raise
        return None


def _may_be_next_period(new: Source) -> bool:
    """Of the analyst's own table: another file with all its columns."""
    if not state.has_table() or (old := state.source()).sample or old.table.fingerprint == new.table.fingerprint:
        return False
    return set(map(name_key, old.table.frame)) <= set(map(name_key, new.table.frame))


def _undecided() -> list[Source]:
    return state.kept_for_table("undecided", list)


def ask_about_upload() -> bool:
    """In place of any page, while an upload may be the open table's next period. It gives whether it asked."""
    if not (waiting := _undecided()):
        return False

    @discreetly
    def settle(next_period: bool | None) -> None:
        if not waiting:  # the second of two clicks
            return
        source = waiting.pop()
        if next_period and copies.LEDGER.free() < 0:
            message = "The server has no room for both periods at once just now."
            state.report(UNCHANGED, Note("server-full", message, "Try with fewer columns.", severity="warning"))
        elif next_period and source.upload:
            state.hold("batch", source.upload, source)
            state.put_all(next_period_settings(state.own_study()))
            state.forget(RECIPE_TAB)
            go_on_to("recipe")
        elif next_period is not None:
            _open_table(source)

    with st.container(border=True, key="period-card", width=760):
        st.title("The next period, or a new table?", anchor=False)
        st.text(
            f"{quoted(waiting[0].title)} has the columns of {quoted(state.source().title)}. As the next period, it "
            "keeps this table's ruler, segments, names and weights, and you see who moved. "
            "A new table is fitted afresh."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("The next period", "next-period", on_click=settle, args=(True,), type="primary")
            st.button("A new table", "new-table", on_click=settle, args=(False,))
            st.button("Cancel", "neither", on_click=settle, args=(None,), type="tertiary")
    return True


def _load_settings(file: Upload) -> None:
    """A file that was refused may be waiting for the saved way of reading it."""
    saved = settings_file.from_json(file.data)
    if refusal := state.refused():
        plain = Study(saved.read(replace(refusal[0], overrides={})))
    else:
        source = state.source()
        if source.upload:
            source = saved.read(replace(source.upload, overrides={})).described(source.description, source.next_batch)
        plain = Study(source, files=state.own_study().files)
    take_up(saved.opened_on(plain), "The settings are loaded.")


def _use_recipe(file: Upload) -> None:
    from_json(file.data)  # which refuses a damaged one
    if not state.has_table():
        _open_table(first_sample(None))
    state.hold("recipe", file)
    state.put(RECIPE_SOURCE, "upload")
    go_on_to("recipe")


def _open_table(source: Source) -> None:
    with state.changing_table() as desk:
        notes = desk.open_table(source)
    _tell(notes)


def _tell(notes: list[Note]) -> None:
    if notes:
        state.report("The table is open.", *notes)


def _sampled(name: str) -> None:
    boxes.collect()
    if name in samples.catalogue() and (source := _sample(name)):
        _open_table(source)


def choose_table() -> None:
    hint = (
        "CSV, text, Excel, Parquet, JSON, Stata, SPSS, or a zip or gzip of those. "
        "A saved project, settings file or recipe will do too. "
        f"The server keeps it in memory only, for up to {time_kept()} after its last use."
    )
    source = state.source() if state.has_table() else None
    style: dict[str, Any]
    with st.container(gap="xxsmall"):
        widgets.upload("Upload your table", "upload", take_file, help=hint)
        if source and source.upload:
            draw.fine_print(f"In use: {source.upload.name}")
            with st.container(horizontal=True, gap="small"):
                save_project("download-project-data", type="tertiary")
                style = {"type": "tertiary", "icon": ":material/delete:"}
                st.button(
                    "Forget this table", key="forget", on_click=tab.forget, args=(state.desk().work.uploads,), **style
                )
    titles = {name: entry["title"] for name, entry in samples.catalogue().items()}
    chosen = source.sample if source else None
    with st.container(gap="xxsmall"):
        style = {"placeholder": "Choose a sample"}
        widgets.choose("Or try a sample", "sample", list(titles), chosen, _sampled, titles.__getitem__, **style)
        for place, earlier in enumerate(state.desk().kept.set_aside):
            _set_aside(place, earlier)


def _set_aside(place: int, earlier: Work) -> None:
    draw.fine_print(f"Set aside: {earlier.title}")
    with st.container(horizontal=True, gap="small"):
        label = "Back to my work" if earlier.sample else "Back to my table"
        # Keyed by what they act on, so that a second click cannot land on the next.
        key = f"{place}@{id(earlier)}"
        st.button(label, f"back-to-{key}", on_click=_go_back, args=(earlier,), type="tertiary", icon=":material/undo:")
        if earlier.uploads:
            style: dict[str, Any] = {"type": "tertiary", "icon": ":material/delete:"}
            st.button("Forget it", f"forget-{key}", on_click=tab.let_go, args=(earlier,), **style)


@discreetly
def _go_back(earlier: Work) -> None:
    boxes.collect()

    def go_back(file: Upload) -> None:
        with state.changing_table() as desk:
            _tell(desk.go_back_to(earlier))

    widgets.take_if_there_is_room(earlier.table, go_back, replaces_table=True)


def save_project(key: str, **style: Any) -> None:
    name = re.sub(r"[^\w-]+", "-", Path(state.source().title).stem).strip("-")[:60] or "project"
    downloads.offer(
        "Save project", lambda: project.to_bytes(state.study_to_save()), name + project.SUFFIX, key, **style
    )
