"""The Leakage page's results, for a table and its settings."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from samescale.display.section import Section
from samescale.equation.held_out import Trial
from samescale.notes import InputError
from samescale.preparing.dataset import Dataset
from samescale.questions.leakage import audit, audit_section, examples, scores_section, values_section
from samescale.questions.leakage.audit import Audit
from samescale.questions.leakage.pipeline import FittedOn, ScalerRows, SelectionRows
from samescale.questions.leakage.scores import LeakScores, categories_to_code, score_leak
from samescale.questions.leakage.settings import (
    AUDIT_DATES,
    AUDIT_GROUPS,
    CODING_FITTED_ON,
    COLUMN,
    COLUMNS_KEPT,
    FILL_FITTED_ON,
    MODEL,
    NOISE_COLUMNS,
    SCALER_FITTED_ON,
    SELECTION_FITTED_ON,
    SUBJECT,
    Subject,
    rows_to_split,
)
from samescale.questions.leakage.shortcuts import AuditSetup
from samescale.questions.leakage.suspects import find_giveaways
from samescale.questions.leakage.values import leak_values
from samescale.scaling.treatment import Scaling
from samescale.study.choice import Choice
from samescale.study.equation import StudyEquation
from samescale.study.study import Study

_EXAMPLES = {"hours": examples.study_hours, "noise": examples.pure_noise}


class LeakageView:
    """The analyst's own table, or the `example` that they chose, with each step fitted on the rows that they chose."""

    def __init__(self, study: Study, example: Subject) -> None:
        """Each panel has one `example` to offer."""
        self.study = study
        self.subjects = SUBJECT.among(
            {own: label for own, label in SUBJECT.on_offer(study).items() if own in ("mine", example)}
        )
        self.subject = study[self.subjects]
        self.example = study.run(_EXAMPLES[self.subject]) if self.subject in _EXAMPLES else None
        self.rows = self.example.dataset if self.example else rows_to_split(study)
        self.shows_values = self.subject in SCALER_FITTED_ON and bool(self.rows.quantities)
        self.has_gaps = any(column.summary.missing for column in self.rows.features)
        self.scaling = study.scaling(study.scaler("leakage")) if self.shows_values else Scaling()

    def _scaling_steps(self, scaler: Callable[[], Choice[ScalerRows]]) -> FittedOn:
        if not self.shows_values:
            return FittedOn()
        fill = self.study[FILL_FITTED_ON] if self.has_gaps else "training"
        return FittedOn(self.study[scaler()], fill)

    def values(self) -> Section:
        if not self.shows_values:
            return Section("No feature is a quantity, so no scaler can leak. Other steps still can.", ())
        column = self.rows.quantities[0].name if self.example else self.study[COLUMN]
        result = self.study.run(
            leak_values, self.rows, column, self._scaling_steps(self.wrong_rows_setting), self.scaling
        )
        return self.study.run(values_section.values, self.rows, result, self.scaling)

    def rows_to_score(self) -> Dataset:
        dataset = self.example.dataset if self.example else self.study.dataset_for_leaks()
        dataset.require_target()
        return dataset

    def categories(self) -> list[str]:
        return [] if self.example else self.study.run(categories_to_code, self.rows_to_score())

    def _coding_inflates(self) -> bool:
        return bool(self.categories()) and self._scored(FittedOn(coding="all")).difference.verdict == "higher"

    def coding_setting(self) -> Choice[SelectionRows]:
        return CODING_FITTED_ON.starting_on("all" if self._coding_inflates() else "off")

    def scaler_setting(self) -> Choice[ScalerRows]:
        """The pipeline opens on one shortcut, so that its score is the headline's."""
        return SCALER_FITTED_ON[self.subject].starting_on("training" if self._coding_inflates() else "all")

    def wrong_rows_setting(self) -> Choice[ScalerRows]:
        """For the values, which always have the training rows' beside them."""
        setting = SCALER_FITTED_ON[self.subject]
        return setting.among(
            {rows: label for rows, label in setting.on_offer(self.study).items() if rows != "training"}
        )

    def _scored(self, steps: FittedOn, noise: int = 0) -> LeakScores:
        study = self.study
        scaling = self.scaling if self.example else study.for_distances(self.scaling)
        return study.run(score_leak, self.rows_to_score(), steps, scaling, study[MODEL], noise, study.run)

    def result(self) -> LeakScores:
        study = self.study
        steps = replace(self._scaling_steps(self.scaler_setting), selection=study[SELECTION_FITTED_ON[self.subject]])
        if self.example:
            return self._scored(replace(steps, keep=self.example.keep), self.example.noise)
        if self.categories():
            steps = replace(steps, coding=study[self.coding_setting()])
        if steps.selection == "off":
            return self._scored(steps)
        return self._scored(replace(steps, keep=study[COLUMNS_KEPT]), study[NOISE_COLUMNS])

    def scores(self) -> Section:
        return self.study.run(scores_section.scores, self.rows_to_score(), self.result(), self.scaling)


class AuditView:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.dataset = study.dataset_for_leaks()
        self.dataset.require_target()
        scaling = study.for_distances(study.scaling(study.scaler("leakage")))
        self.setup = AuditSetup(
            scaling, study[MODEL], date=study[AUDIT_DATES] or None, groups=study[AUDIT_GROUPS] or None
        )

    def models(self) -> list[tuple[Dataset, AuditSetup]]:
        """The equation that the Coefficients page shows, and then the chosen one. Neither is given a giveaway."""
        giveaways = list(self.study.run(find_giveaways, self.dataset, self.study.run).scores)
        models = [(self.study.run(_without, self.dataset, giveaways), self.setup)]
        with suppress(InputError):  # that page says why there is no equation
            trial = StudyEquation(self.study).trial(without=giveaways)
            self.study.run(Trial.scoring, trial)
            models.insert(0, (trial.dataset, replace(self.setup, trial=trial)))
        return models

    def result(self, progress: Callable[[float], object] = lambda done: None) -> Audit:
        return audit.audit(self.dataset, self.models(), run=self.study.run, progress=progress)

    def section(self, result: Audit) -> Section:
        return audit_section.section(self.dataset, result)


def _without(dataset: Dataset, names: list[str]) -> Dataset:
    features = tuple(column for column in dataset.features if column.name not in names)
    return replace(dataset, features=features) if 0 < len(features) < len(dataset.features) else dataset
