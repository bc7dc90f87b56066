"""Which recipe, and which batch."""

from dataclasses import dataclass, replace

import pandas as pd

from samescale.analyses.dataset import Dataset
from samescale.analyses.splits import held_out_rows
from samescale.notes import InputError, Note
from samescale.present import drift as present
from samescale.present.section import Section
from samescale.recipe.applying import Applied
from samescale.recipe.batch_file import BatchFile, read_batch, read_scaled
from samescale.recipe.drift import Drift, check_contents
from samescale.recipe.fitting import Extras, fit_contents
from samescale.recipe.format import from_json
from samescale.recipe.parts import Contents
from samescale.study.coefficients import CoefficientsView
from samescale.study.segments import SegmentsView, named_settings
from samescale.study.source import Upload
from samescale.study.study import Study


@dataclass(frozen=True, eq=False)
class Job:
    """A batch that is already `scaled` is to be converted back. `held_out` is set for the table's own test rows."""

    contents: Contents
    batch: pd.DataFrame
    notes: tuple[Note, ...] = ()
    scaled: bool = False
    file: BatchFile | None = None
    held_out: present.HeldOutRows | None = None

    def output(self, applied: Applied) -> pd.DataFrame:
        return self.file.output(applied) if self.file else applied.frame

    def unscaled_output(self, applied: Applied) -> pd.DataFrame:
        """The batch as it came, with the columns that the recipe adds."""
        width = self.batch.shape[1]
        frame = pd.concat([self.batch, applied.frame.iloc[:, width:]], axis="columns")
        return self.output(replace(applied, frame=frame, changed=list(range(width, frame.shape[1]))))


class RecipeView:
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

    def keeps_training_fit(self) -> bool:
        """Someone who splits by time or group and checks the test rows means to keep the recipe that they checked."""
        return self.study.get("recipe.training", self.batch == "test" and self.study.split().kind != "random")

    def fitted(self, *, training_only: bool, segments: bool = True) -> tuple[Contents, tuple[Note, ...]]:
        """The recipe for the choices on the other pages."""
        study = self.study
        scaling, extras = study.scaling(study.scaler(), study.get("scalers.log", "")), Extras()
        if self.with_segments():
            view = SegmentsView(study)
            scaling, extras = view.scaling, replace(extras, names=view.names() if segments else ())
        if study.get("recipe.equation", False) and study.target():
            equation = CoefficientsView(study)
            extras = replace(extras, model=equation.model(), model_scaling=equation.scaling)
        table = study.source.table
        return study.run(fit_contents, study.dataset(), scaling, table, extras, training_only=training_only)

    def saved(self) -> Contents | None:
        if not self.uploaded:
            return None
        if (file := self.study.files.get("recipe")) is None:
            raise InputError.of("no-recipe", "No recipe is uploaded.", "Upload the JSON file that Samescale saved.")
        return self.study.run(_loaded, file)

    def _to_check(self) -> Contents:
        """Training rows give other segments than were named, so those are shown only if they will be kept."""
        held_out = self.batch == "test"
        return self.fitted(training_only=held_out, segments=not held_out or self.keeps_training_fit())[0]

    def job(self) -> Job:
        study, contents = self.study, self.saved() or self._to_check()
        if self.batch == "test":
            upload = study.source.upload
            source = BatchFile(study.source.table, upload.data, upload.overrides) if upload else None
            rows = study.run(_test_rows, study.dataset())
            return Job(contents, rows, file=source, held_out=present.HeldOutRows(rows, study.plan().split))
        if (file := study.source.next_batch if self.batch == "next" else study.files.get("batch")) is None:
            raise InputError.of("no-batch", "No batch is uploaded.", "Upload a table with the same columns.")
        return study.run(_job, contents, file, self.batch == "upload" and study.get("recipe.inverse", False))

    def checked(self, job: Job) -> Drift:
        return self.study.run(check_contents, job.contents, job.batch)

    def drift(self, job: Job) -> Section:
        return self.study.run(present.drift, job.contents, self.checked(job), job.notes, job.held_out)


def _loaded(file: Upload) -> Contents:
    return from_json(file.data)


def _test_rows(dataset: Dataset) -> pd.DataFrame:
    return dataset.frame.iloc[held_out_rows(dataset)[1]]


def _job(contents: Contents, file: Upload, scaled: bool) -> Job:
    batch = (read_scaled if scaled else read_batch)(contents, file.data)
    return Job(contents, batch.table.frame, batch.notes, scaled, batch)
