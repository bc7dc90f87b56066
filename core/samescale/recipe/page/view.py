"""Which recipe, and which batch."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from samescale.display.section import Section
from samescale.notes import InputError, Note, quoted
from samescale.preparing.dataset import Dataset
from samescale.preparing.rows.splits import held_out_rows
from samescale.preparing.steps.prepared_cells import PreparedCells
from samescale.preparing.steps.running import run_steps
from samescale.preparing.steps.shaped import Shaped
from samescale.questions.rankings.view import RankingsView
from samescale.questions.scalers.settings import LOG_FIRST
from samescale.questions.segments.names import named_sets
from samescale.questions.segments.settings import WORTH
from samescale.questions.segments.view import SegmentsView
from samescale.reading.original import Original
from samescale.reading.table import Table
from samescale.recipe.applying import Applied, apply_contents
from samescale.recipe.batch import match_columns
from samescale.recipe.batch_file import read_batch, read_scaled
from samescale.recipe.drift.checking import DriftCheck, check_contents
from samescale.recipe.drift.raw_or_scaled import require_state
from samescale.recipe.fitting import Extras, fit_contents
from samescale.recipe.format import from_json
from samescale.recipe.inverting import invert_contents, stale_marks
from samescale.recipe.page import drift_section, moves_section
from samescale.recipe.page.disclosures import disclosures
from samescale.recipe.page.settings import (
    BATCH_IS_SCALED,
    BATCH_SOURCE,
    CELL,
    FILL_GAPS,
    KEY,
    RECIPE_SOURCE,
    TAKEN_REGARDLESS,
    TRAINING_ROWS_ONLY,
    WITH_EQUATION,
    WITH_SCORE,
    WITH_SEGMENTS,
    has_named_segments,
)
from samescale.recipe.parts import Contents
from samescale.recipe.periods.moves import Period, compare_periods
from samescale.recipe.replay import replay, replay_file
from samescale.scaling.treatment import Scaling
from samescale.study.choice import Choice
from samescale.study.equation import StudyEquation
from samescale.study.equation_settings import KEPT, ROW_WEIGHTS
from samescale.study.source import Upload
from samescale.study.study import Study


@dataclass(frozen=True, eq=False)
class Batch:
    """A recipe, and the `rows` of the `original` to apply it to. One that is already `scaled` is to be converted back.

    `held_out` is set for the table's own test rows.
    """

    contents: Contents
    rows: pd.DataFrame
    original: Original
    notes: tuple[Note, ...] = ()
    scaled: bool = False
    held_out: drift_section.HeldOutRows | None = None

    @property
    def as_it_came(self) -> pd.DataFrame:
        return self.rows if self.held_out else self.original.table.frame

    def output(self, applied: Applied) -> pd.DataFrame:
        table = self.original.with_results(applied.results)
        return table.drop(columns=stale_marks(self.contents, table.columns)) if self.scaled else table

    def unscaled_output(self, applied: Applied) -> pd.DataFrame:
        """The batch as it came, with the columns that the recipe adds."""
        return self.original.with_results(applied.frame.iloc[:, self.rows.shape[1] :])


class RecipeView:
    """One recipe is behind all that the page shows and every file that it gives, whichever the batch."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.uploaded = study[RECIPE_SOURCE] == "upload"
        self.batch_source = study[BATCH_SOURCE]
        self.uses_table = not self.uploaded or self.batch_source != "upload"

    def leaves_names_behind(self) -> bool:
        """Whether segments were named that the present settings no longer give."""
        return bool(named_sets(self.study)) and not has_named_segments(self.study)

    def scaling(self) -> Scaling:
        """As on the Segments page if the recipe has its segments, and otherwise as on the Scalers page."""
        if self.study[WITH_SEGMENTS]:
            return SegmentsView(self.study).scaling
        return self.study.for_distances(self.study.scaling(self.study.scaler(), self.study[LOG_FIRST]))

    def dataset(self) -> Dataset:
        """A gap stays a gap, unless the analyst asks here for it to be filled."""
        return self.study.dataset() if self.study[FILL_GAPS] else self.study.dataset().with_gaps

    def fitted(self, *, extras: bool = True) -> tuple[Contents, tuple[Note, ...]]:
        """The recipe for the choices on the other pages, with its segments and equation as `extras`."""
        study = self.study
        added = self.extras() if extras else Extras()
        dataset = self.dataset()
        parts = dataset, self.scaling(), study.table_as_read(), added, study.shaped()
        fitted = study.run(fit_contents, *parts, training_only=study[TRAINING_ROWS_ONLY])
        if whole := study.source.drawn_from:
            from samescale.recipe.page.sample_file import fitted_on_whole  # which loads DuckDB

            return study.run(fitted_on_whole, fitted, dataset.plan, study.table_as_read(), whole)
        return fitted

    def extras(self) -> Extras:
        extras = Extras(SegmentsView(self.study).names() if self.study[WITH_SEGMENTS] else ())
        if self.study[WITH_SCORE]:
            ranking = RankingsView(self.study)
            if self.study[WITH_EQUATION] and (target := self.study.target()) in ranking.weighted:
                message = f"The ranking counts {quoted(target)}, so a recipe cannot also predict it."
                raise InputError.of("ranks-on-target", message, "Leave the score or the equation out.", target)
            only_ranked = [name for name in ranking.weighted if name not in self.study.plan().features]
            extras = replace(extras, ranking=ranking.setup, only_ranked=only_ranked)
        if not (self.study[WITH_EQUATION] and self.study.target()):
            return extras
        equation = StudyEquation(self.study)
        return replace(
            extras,
            model=equation.shared.model,
            model_scaling=equation.scaling,
            categories=[name for name in equation.categories if name not in self._naming_in_the_equation()],
            kept=self.study[KEPT],
            row_weights=self.study[ROW_WEIGHTS],
        )

    def _naming_in_the_equation(self) -> list[str]:
        """A recipe names nobody, so it cannot hold such a column constant as the page does."""
        return [name for name in StudyEquation(self.study).categories if self.study.roles()[name] == "identifier"]

    def scaled_table(self) -> pd.DataFrame:
        """The rows in use under the recipe for the analyst's choices, so that the two downloads are one fit."""
        study = self.study
        contents, _ = self.fitted()
        batch = _own_rows(contents, study.rows(), study.source.original, study.shaped())
        return batch.output(apply_contents(contents, batch.rows))

    def disclosures(self, *, of_the_upload: bool = False) -> list[Note]:
        """Where the recipe for the analyst's choices, or else the saved one, amounts to rows of its table."""
        if of_the_upload:
            return disclosures(self.recipe()[0], {}, names_rows=False)
        contents, _ = self.fitted()
        smallest, notes = {}, []
        if contents.segments:
            smallest["segment"] = int(SegmentsView(self.study).segmentation().sizes.min())
        if contents.equation:
            equation = StudyEquation(self.study).shared.result
            sizes = list(map(equation.rows_behind, range(len(equation.terms))))
            if equation.absorbed and equation.absorbed.column.name in contents.equation.categories:
                sizes.append(int(np.bincount(equation.absorbed.levels.codes).min()))
            smallest["level in its equation"] = min(sizes)
            if naming := [name for name in self._naming_in_the_equation() if name in equation.names]:
                message = (
                    f"A recipe names nobody, so its equation does not hold {quoted(*naming)} constant as "
                    "the page's does."
                )
                notes.append(Note("equation-across", message, severity="warning"))
        names_rows = any(own.names_rows for own in self.study.shaped().outcomes)
        return [*disclosures(contents, smallest, names_rows=names_rows), *notes]

    def files_in_use(self) -> list[str]:
        return [name for name, used in (("recipe", self.uploaded), ("batch", self.batch_source == "upload")) if used]

    def recipe(self) -> tuple[Contents, tuple[Note, ...]]:
        """The uploaded one, or the one for the analyst's choices."""
        if not self.uploaded:
            return self.fitted()
        if (file := self.study.files.get("recipe")) is None:
            raise InputError.of("no-recipe", "No recipe is uploaded.", "Upload the JSON file that Samescale saved.")
        return self.study.run(_loaded, file), ()

    def batch(self) -> Batch:
        study = self.study
        contents, _ = self.recipe()
        if self.batch_source == "test":
            rows = study.run(_test_rows, study.dataset())
            seen = contents.origin.rows == "all" and contents.origin.fingerprint == study.source.table.fingerprint
            held_out = study.run(drift_section.HeldOutRows, rows, study.plan().split, seen)
            return study.run(_own_rows, contents, rows, study.source.original, study.shaped(), held_out)
        if (file := study.source.next_batch if self.batch_source == "next" else study.files.get("batch")) is None:
            raise InputError.of("no-batch", "No batch is uploaded.", "Upload a table with the same columns.")
        uploaded = self.batch_source == "upload"
        return study.run(
            _read_batch, contents, file, uploaded and study[BATCH_IS_SCALED], uploaded and self._is_strict()
        )

    def read_batch(self) -> None:
        """Raises InputError if the batch cannot be used with the recipe."""
        batch = self.batch()
        (self.converted if batch.scaled else self.checked)(batch)

    def can_fill(self, batch: Batch) -> bool:
        """Whether the batch has gaps that the recipe could be given a value for. A saved one stays as it is."""
        able = not self.uploaded and self.study.plan().missing == "fill"
        return able and bool((self.checked(batch).table["batch_missing"] > 0).any())

    def applied(self, batch: Batch) -> Applied:
        self._require_state(batch)
        return self.study.run(apply_contents, batch.contents, batch.rows, mark=True)

    def converted(self, batch: Batch) -> Applied:
        self._require_state(batch)
        return self.study.run(invert_contents, batch.contents, batch.rows)

    def _require_state(self, batch: Batch) -> None:
        if self.batch_source == "upload" and self._is_strict():
            self.study.run(require_state, batch.contents, batch.as_it_came, "scaled" if batch.scaled else "raw")

    def _is_strict(self) -> bool:
        return self.study[TAKEN_REGARDLESS] != self.batch_fingerprint()

    def batch_fingerprint(self) -> str:
        file = self.study.files.get("batch")
        return file.fingerprint if file else "none"

    def checked(self, batch: Batch) -> DriftCheck:
        return self.study.run(check_contents, batch.contents, batch.rows, None, batch.as_it_came)

    def drift(self, batch: Batch, called: str = "batch") -> Section:
        return self.study.run(
            drift_section.drift, batch.contents, self.checked(batch), batch.notes, batch.held_out, called
        )

    def changes(self) -> moves_section.Changes:
        """From the open table to the batch. Both go through the recipe's steps, as in `samescale compare`."""
        study = self.study
        if self.batch_source == "test":
            raise InputError.of("no-batch", "Test rows are not another period.", "Choose a file as the batch.")
        if study.source.drawn_from:
            message = "The open table is a sample, so it cannot say who is new or has gone."
            raise InputError.of("sampled", message, "Use samescale compare on the two files.")
        batch = self.batch()
        self._require_state(batch)
        if batch.scaled:
            raise InputError.of("scaled-batch", "The batch is scaled.", "Convert it back, and upload that.")
        if not study[KEY]:
            raise InputError.of("incomplete", "No key is chosen.", "Choose what names each row in both periods.")
        before = study.run(_period, batch.contents, study.table_as_read())
        after = study.run(Period, batch.rows, batch.as_it_came, batch.notes)
        worth = next(iter(study[WORTH]), "")
        name = study.dataset().label_column or ""
        moves = study.run(compare_periods, batch.contents, before, after, study[KEY], worth, name)
        return study.run(moves_section.Changes, moves, study.row_noun(), study.units().get(worth, ""))

    def cell_setting(self) -> Choice[int]:
        cells = self.changes().cells
        return CELL.among(dict(zip(cells.index, cells["label"], strict=True)))

    def segment_moves(self) -> Section:
        return self.study.run(moves_section.segment_moves, self.changes(), self.study[self.cell_setting()])

    def rank_moves(self) -> Section:
        return self.study.run(moves_section.rank_moves, self.changes())


def next_period_settings(study: Study) -> dict[str, Any]:
    """Those under which an uploaded batch is the open table's next period, placed as the table is now."""
    chosen = RECIPE_SOURCE.set_to("current") | BATCH_SOURCE.set_to("upload") | BATCH_IS_SCALED.set_to(False)
    chosen |= TRAINING_ROWS_ONLY.set_to(False)
    if study[KEY] and not study[WITH_SCORE] and study.stored(WITH_SEGMENTS) is None:
        chosen |= WITH_SEGMENTS.set_to(True)
    return chosen


def _period(contents: Contents, table: Table) -> Period:
    try:
        rows, notes = replay(contents, table.frame)
        match_columns(contents.used, rows)
    except InputError as error:
        message = "The open table is the earlier period, but the recipe cannot be applied to it."
        raise InputError.of("no-batch", message, "Open the earlier period on the Data page.") from error
    return Period(rows, table.frame, notes)


def _loaded(file: Upload) -> Contents:
    return from_json(file.data)


def _test_rows(dataset: Dataset) -> pd.DataFrame:
    return dataset.frame.iloc[held_out_rows(dataset)[1]]


def _own_rows(
    contents: Contents,
    rows: pd.DataFrame,
    file: Original,
    shaped: Shaped,
    held_out: drift_section.HeldOutRows | None = None,
) -> Batch:
    """Rows that the table's own steps have shaped take only the recipe's scaling within groups."""
    if not shaped.taken and not contents.all_steps:
        return Batch(contents, rows, file, held_out=held_out)
    if shaped.steps:
        rows, notes = run_steps(rows, contents.all_steps[len(contents.steps) :], len(contents.steps) + 1)
    else:
        rows, notes = replay(contents, rows)
    cells = PreparedCells.after(file, rows, shaped.steps or contents.steps, contents.groups)
    return Batch(contents, rows, cells, tuple(notes), held_out=held_out)


def _read_batch(contents: Contents, file: Upload, scaled: bool, strict: bool) -> Batch:
    if scaled:
        batch = read_scaled(contents, file.data, strict=strict)
        return Batch(contents, batch.table.frame, batch, batch.notes, scaled)
    batch = read_batch(contents, file.data, strict=strict)
    rows, cells, notes = replay_file(contents, batch)
    return Batch(contents, rows, cells, (*batch.notes, *notes))
