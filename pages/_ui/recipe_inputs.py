"""Which recipe, and which batch."""

from dataclasses import dataclass, replace

import pandas as pd
import streamlit as st

from pages._ui import cache, current, draw, samples, state, study, widgets
from pages._ui.samples import Upload
from samescale.analyses.dataset import Dataset
from samescale.analyses.splits import held_out_rows
from samescale.notes import InputError, Note
from samescale.reading import limits
from samescale.reading.read import read_table
from samescale.recipe.batch import read_batch, unit_notes
from samescale.recipe.fitting import Extras, fit_contents
from samescale.recipe.format import from_json
from samescale.recipe.parts import Contents


@dataclass(frozen=True, eq=False)
class Job:
    """A batch that is already `scaled` is to be converted back."""

    contents: Contents
    batch: pd.DataFrame
    notes: tuple[Note, ...] = ()
    scaled: bool = False


def fitted(*, training_only: bool) -> tuple[Contents, tuple[Note, ...]]:
    """The recipe for the choices on the other pages."""
    scaling, extras = study.scaling(study.scaler(), state.get("scalers.log", "")), Extras()
    if state.get("recipe.segments", False):
        scaling, names = current.segments()
        extras = replace(extras, names=names)
    if state.get("recipe.equation", False) and study.target():
        model, model_scaling = current.equation()
        extras = replace(extras, model=model, model_scaling=model_scaling)
    return cache.run(fit_contents, study.dataset(), scaling, state.source().table, extras, training_only=training_only)


def uploaded() -> Contents | None:
    if state.get("recipe.source", "current") == "current":
        return None
    if (file := state.held("recipe")) is None:
        raise InputError.of("no-recipe", "No recipe is uploaded.", "Upload the JSON file that Samescale saved.")
    return cache.run(_loaded, file)


def _loaded(file: Upload) -> Contents:
    return from_json(file.data)


def _uploader(label: str, name: str) -> None:
    def hold() -> None:
        if file := state.widget_value(f"upload-{name}"):
            state.hold(name, Upload(file.name, file.getvalue()))

    st.file_uploader(
        label,
        key=f"upload-{name}",
        on_change=hold,
        max_upload_size=limits.most_megabytes(),
        label_visibility="collapsed",
    )
    if (file := state.held(name)) and not state.widget_value(f"upload-{name}"):
        draw.fine_print(f"Using {file.name}.")


def choose() -> Job:
    if (
        widgets.switch("Recipe", "recipe.source", {"current": "From my choices", "upload": "A saved one"}, "current")
        == "upload"
    ):
        _uploader("A saved recipe", "recipe")
    later = samples.next_batch(state.source().sample)
    options = {**({"next": "Next month"} if later else {}), "test": "Test rows", "upload": "A file"}
    source, scaled = widgets.switch("Batch", "recipe.batch", options, next(iter(options))), False
    if source == "upload":
        _uploader("A new batch", "batch")
        scaled = widgets.toggle("It is scaled: convert it back", "recipe.inverse")
    contents = uploaded() or fitted(training_only=source == "test")[0]
    if source == "test":
        return Job(contents, cache.run(_test_rows, study.dataset()))
    if (file := later if source == "next" else state.held("batch")) is None:
        raise InputError.of("no-batch", "No batch is uploaded.", "Upload a table with the same columns.")
    return cache.run(_job, contents, file, scaled)


def _test_rows(dataset: Dataset) -> pd.DataFrame:
    return dataset.frame.iloc[held_out_rows(dataset)[1]]


def _job(contents: Contents, file: Upload, scaled: bool) -> Job:
    # The recipe's reading rules describe original values, not scaled ones.
    table = read_table(file.data) if scaled else read_batch(contents, file.data)
    return Job(contents, table.frame, (*table.notes, *(() if scaled else unit_notes(contents, table))), scaled)
