"""Which recipe, and which batch."""

from dataclasses import dataclass, replace

import pandas as pd

from samescale.display.section import Section
from samescale.notes import InputError, Note
from samescale.preparing.dataset import Dataset
from samescale.preparing.splits import held_out_rows
from samescale.questions.coefficients.view import CoefficientsView
from samescale.questions.segments.names import named_settings
from samescale.questions.segments.view import SegmentsView
from samescale.reading.original import Original
from samescale.recipe import drift_section
from samescale.recipe.applying import Applied, Gaps, apply_contents
from samescale.recipe.batch_file import read_batch, read_scaled
from samescale.recipe.drift import DriftCheck, check_contents
from samescale.recipe.fitting import Extras, fit_contents
from samescale.recipe.format import from_json
from samescale.recipe.inverting import invert_contents
from samescale.recipe.parts import Contents
from samescale.scaling.treatment import Scaling
from samescale.study.source import Upload
from samescale.study.study import Study


@dataclass(frozen=True, eq=False)
class Batch:
    """`batch` is rows of the `original`. One that is already `scaled` is to be converted back.

    `held_out` is set for the table's own test rows.
    """

    contents: Contents
    batch: pd.DataFrame
    original: Original
    notes: tuple[Note, ...] = ()
    scaled: bool = False
    held_out: drift_section.HeldOutRows | None = None

    def output(self, applied: Applied) -> pd.DataFrame:
        return self.original.with_results(applied.results)

    def unscaled_output(self, applied: Applied) -> pd.DataFrame:
        """The batch as it came, with the columns that the recipe adds."""
        return self.original.with_results(applied.frame.iloc[:, self.batch.shape[1] :])


class RecipeView:
    """One recipe is behind all that the page shows and every file that it gives, whichever the batch."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.batches = {**({"next": "Next month"} if study.source.next_batch else {}), "test": "Test rows"}
        self.batches["upload"] = "A file"
        self.uploaded = study.get("recipe.source", "current") == "upload"
        self.has_recipe = not self.uploaded or "recipe" in study.files
        # A saved recipe is seldom meant for the table that happens to be open.
        usual = "upload" if self.uploaded else next(iter(self.batches))
        self.batch = study.one_of("recipe.batch", list(self.batches), usual)
        self.uses_table = not self.uploaded or self.batch != "upload"

    def with_segments(self) -> bool:
        """Segments that were given names are kept unless the analyst says otherwise."""
        if "recipe.segments" in self.study.settings:
            return self.study.get("recipe.segments", False)
        return self._are_named()

    def leaves_names_behind(self) -> bool:
        """Whether segments were named that the present settings no longer give."""
        return bool(named_settings(self.study)) and not self._are_named()

    def _are_named(self) -> bool:
        try:
            return bool(named_settings(self.study)) and SegmentsView(self.study).is_named()
        except InputError:
            return False

    def training_only(self) -> bool:
        """Someone who splits by time or group means to check the test rows against a fit that has not seen them."""
        return self.study.get("recipe.training", self.study.split().kind != "random")

    def fills_gaps(self) -> bool:
        return self.study.get("recipe.fill", False)

    def scaling(self) -> Scaling:
        if self.with_segments():
            return SegmentsView(self.study).scaling
        return self.study.scaling(self.study.scaler(), self.study.get("scalers.log", ""))

    def fitted(self, *, extras: bool = True) -> tuple[Contents, tuple[Note, ...]]:
        """The recipe for the choices on the other pages, with its segments and equation as `extras`."""
        study, added = self.study, self._extras() if extras else Extras()
        # A segment or a prediction needs a value in every gap, so with either the recipe stores one.
        dataset = study.dataset() if self.fills_gaps() or added != Extras() else study.dataset().with_gaps
        return study.run(
            fit_contents, dataset, self.scaling(), study.table(), added, training_only=self.training_only()
        )

    def _extras(self) -> Extras:
        extras = Extras(SegmentsView(self.study).names() if self.with_segments() else ())
        if not (self.study.get("recipe.equation", False) and self.study.target()):
            return extras
        equation = CoefficientsView(self.study)
        return replace(extras, model=equation.model(), model_scaling=equation.scaling)

    def recipe(self) -> tuple[Contents, tuple[Note, ...]]:
        if not self.uploaded:
            return self.fitted()
        if (file := self.study.files.get("recipe")) is None:
            raise InputError.of("no-recipe", "No recipe is uploaded.", "Upload the JSON file that Samescale saved.")
        return self.study.run(_loaded, file), ()

    def job(self) -> Batch:
        study, (contents, _) = self.study, self.recipe()
        if self.batch == "test":
            rows = study.run(_test_rows, study.dataset())
            seen = contents.origin.rows == "all" and contents.origin.fingerprint == study.source.table.fingerprint
            held_out = drift_section.HeldOutRows(rows, study.plan().split, seen)
            return Batch(contents, rows, study.source.original, held_out=held_out)
        if (file := study.source.next_batch if self.batch == "next" else study.files.get("batch")) is None:
            raise InputError.of("no-batch", "No batch is uploaded.", "Upload a table with the same columns.")
        return study.run(_job, contents, file, self.batch == "upload" and study.get("recipe.inverse", False))

    def read_batch(self) -> None:
        """Raises InputError if the batch cannot be used with the recipe."""
        job = self.job()
        self.study.run(invert_contents if job.scaled else check_contents, job.contents, job.batch)

    def can_fill(self, job: Batch) -> bool:
        """Whether the batch has gaps that the recipe has, or could be given, a value for."""
        columns = job.contents.columns
        able = any(c.fill is not None for c in columns) if self.uploaded else self.study.plan().missing == "fill"
        return able and bool((self.checked(job).table["batch_missing"] > 0).any())

    def applied(self, job: Batch) -> Applied:
        gaps: Gaps = "fill" if self.fills_gaps() else "keep"
        return self.study.run(apply_contents, job.contents, job.batch, mark=True, gaps=gaps)

    def checked(self, job: Batch) -> DriftCheck:
        return self.study.run(check_contents, job.contents, job.batch)

    def drift(self, job: Batch) -> Section:
        return self.study.run(drift_section.drift, job.contents, self.checked(job), job.notes, job.held_out)


def _loaded(file: Upload) -> Contents:
    return from_json(file.data)


def _test_rows(dataset: Dataset) -> pd.DataFrame:
    return dataset.frame.iloc[held_out_rows(dataset)[1]]


def _job(contents: Contents, file: Upload, scaled: bool) -> Batch:
    batch = (read_scaled if scaled else read_batch)(contents, file.data)
    return Batch(contents, batch.table.frame, batch, batch.notes, scaled)
