"""The Scalers page's results, for a table and its settings."""

import pandas as pd

from samescale.display.section import Section
from samescale.preparing.steps.leave_out import PageStep
from samescale.questions.scalers import analysis, extremes, extremes_section, sections
from samescale.questions.scalers.settings import (
    COLUMN,
    EXTREME_CHANGE,
    EXTREME_VALUE,
    FILL_DOWNLOAD,
    LOG_FIRST,
    METHODS_SHOWN,
    with_the_target,
)
from samescale.scaling.methods import MAIN_METHODS
from samescale.scaling.treatment import ScalerChoice
from samescale.study.setting import Number
from samescale.study.settings import scaler_options
from samescale.study.study import Study


class ScalersView:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.features = study.dataset_before_groups().with_gaps
        self.column = study[COLUMN]
        self.dataset = with_the_target(study).with_gaps if self.column == study.target() else self.features
        self.summary = self.dataset.feature(self.column).summary
        self.chosen = study[METHODS_SHOWN]
        self.methods = [self._with_log(method) for method in self.chosen or MAIN_METHODS]

    def _with_log(self, method: str) -> ScalerChoice:
        return self.study.scaling(method, self.study[LOG_FIRST]).scaler

    def one_column(self) -> Section:
        run = self.study.run
        comparison = run(analysis.compare_on, self.dataset, self.column, ["none", *self.methods], run)
        return run(sections.one_column, self.dataset, comparison, self.column)

    def all_columns(self) -> Section:
        run = self.study.run
        comparison = run(analysis.compare, self.dataset, ["none", *self.methods], run)
        return run(sections.all_columns, self.dataset, comparison)

    def can_fill(self) -> bool:
        return any(column.summary.missing for column in self.features.quantities)

    def scaled_table(self, method: ScalerChoice) -> pd.DataFrame:
        scaled = analysis.scaled_columns(self.features, method, fill=self.study[FILL_DOWNLOAD])
        return self.study.original().with_results(scaled)

    def extreme_rows(self) -> list[tuple[str, PageStep]]:
        lines = None if self.study.source.drawn_from else self.study.shaped().lines
        return self.study.run(extremes_section.named_extremes, self.dataset, self.column, lines)

    def extreme_setting(self) -> Number:
        values = extremes.suggested_values(self.summary)
        return EXTREME_VALUE.of(self.column).starting_on(values[len(values) // 2])

    def what_if(self) -> Section:
        """Under those of the chosen scalers that take one column at a time."""
        by_column = [method for method in self.chosen if method in scaler_options("one column")]
        methods = [self._with_log(method) for method in by_column or MAIN_METHODS]
        change = self.study[EXTREME_CHANGE]
        result = self.study.run(
            extremes.what_if, self.dataset, self.column, methods, change, self.study[self.extreme_setting()]
        )
        return self.study.run(extremes_section.what_if, self.dataset, result)
