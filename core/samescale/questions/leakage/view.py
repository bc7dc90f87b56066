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
from samescale.questions.leakage.pipeline import FittedOn
from samescale.questions.leakage.scores import score_leak
from samescale.questions.leakage.settings import (
    AUDIT_DATES,
    AUDIT_GROUPS,
    COLUMN,
    COLUMNS_KEPT,
    FILL_FITTED_ON,
    MODEL,
    NOISE_COLUMNS,
    SCALER_FITTED_ON,
    SELECTION_FITTED_ON,
    SUBJECT,
    rows_to_split,
)
from samescale.questions.leakage.shortcuts import AuditSetup
from samescale.questions.leakage.suspects import find_giveaways
from samescale.questions.leakage.values import leak_values
from samescale.scaling.treatment import Scaling
from samescale.study.equation import StudyEquation
from samescale.study.study import Study

_EXAMPLES = {"hours": examples.study_hours, "noise": examples.pure_noise}


class LeakageView:
    """The analyst's own table, or the `example` that they chose, with each step fitted on the rows that they chose."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.subject = study[SUBJECT]
        self.example = study.run(_EXAMPLES[self.subject]) if self.subject in _EXAMPLES else None
        self.rows = self.example.dataset if self.example else rows_to_split(study)
        self.shows_values = self.subject in SCALER_FITTED_ON and bool(self.rows.quantities)
        self.has_gaps = any(column.summary.missing for column in self.rows.features)
        self.scaling = study.scaling(study.scaler("leakage")) if self.shows_values else Scaling()

    def _scaling_steps(self) -> FittedOn:
        if not self.shows_values:
            return FittedOn()
        fill = self.study[FILL_FITTED_ON] if self.has_gaps else "training"
        return FittedOn(self.study[SCALER_FITTED_ON[self.subject]], fill)

    def values(self) -> Section:
        if not self.shows_values:
            return Section("No feature is a quantity, so no scaler can leak. Other steps still can.", ())
        column = self.rows.quantities[0].name if self.example else self.study[COLUMN]
        result = self.study.run(leak_values, self.rows, column, self._scaling_steps(), self.scaling)
        return self.study.run(values_section.values, self.rows, result, self.scaling)

    def rows_to_score(self) -> Dataset:
        dataset = self.example.dataset if self.example else self.study.dataset_for_leaks()
        dataset.require_target()
        return dataset

    def scores(self) -> Section:
        study = self.study
        dataset = self.rows_to_score()
        steps = replace(self._scaling_steps(), selection=study[SELECTION_FITTED_ON[self.subject]])
        noise = 0
        if self.example:
            steps = replace(steps, keep=self.example.keep)
            noise = self.example.noise
        elif steps.selection != "off":
            steps = replace(steps, keep=study[COLUMNS_KEPT])
            noise = study[NOISE_COLUMNS]
        scaling = self.scaling if self.example else study.for_distances(self.scaling)
        result = study.run(score_leak, dataset, steps, scaling, study[MODEL], noise, study.run)
        return study.run(scores_section.scores, dataset, result, self.scaling)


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
