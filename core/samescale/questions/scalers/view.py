"""The Scalers page's results, for a table and its settings."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from samescale.display.section import Section
from samescale.notes import Note
from samescale.preparing.dataset import Dataset
from samescale.preparing.steps.leave_out import PageStep
from samescale.questions.scalers import analysis, extremes, extremes_section, one_axis_section, ruler_setters, sections
from samescale.questions.scalers.one_axis import on_one_axis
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
from samescale.scaling.treatment import ScalerChoice, choice_name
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

    def _by_column(self) -> list[ScalerChoice]:
        """Those of the chosen scalers that take one column at a time."""
        chosen = [method for method in self.chosen if method in scaler_options("one column")]
        return [self._with_log(method) for method in chosen or MAIN_METHODS]

    def all_columns(self) -> Section:
        found = self.study.run(on_one_axis, self.dataset, self.column, self._by_column())
        in_use = choice_name(self._with_log(self.study.scaler()))
        start = in_use if in_use in found.rulers else next(iter(found.rulers))
        return self.study.run(one_axis_section.all_columns, self.dataset, found, start)

    def setters(self) -> list[ruler_setters.Setter]:
        return self.study.run(ruler_setters.ruler_setters, self.features)

    def values_that_set_the_ruler(self) -> Section:
        return ruler_setters.section(self.features, self.setters())

    def steps_to_leave_out(self, setter: ruler_setters.Setter) -> list[PageStep]:
        lines = None if self.study.source.drawn_from else self.study.shaped().lines
        return ruler_setters.steps_to_leave_out(self.features, setter, lines)

    def reading_that_blanks(self, setter: ruler_setters.Setter) -> dict[str, Any] | None:
        """The overrides under which its values are gaps. None where they are not the file's own."""
        source, name = self.study.source, setter.column.name
        rules = source.table.reading.columns
        if (
            source.drawn_from
            or name in self.study.shaped().made_from
            or name not in rules
            or rules[name].kind == "text"
        ):
            return None
        codes = {own: list(rule.missing_values) for own, rule in rules.items() if rule.missing_values}
        codes[name] = [*codes.get(name, []), *setter.values.tolist()]
        given = source.original.overrides.get("missing_values")
        kept = given if isinstance(given, Mapping) else {own: [] for own in rules if given is not None}
        return {**source.original.overrides, "missing_values": {**kept, **codes}}

    def losses(self) -> list[Note]:
        """Where a download could not be converted back in full."""
        scalings = map(self.features.plan.scaling.using, self._by_column())
        rulers = (self.study.run(Dataset.ruler, self.features, scaling) for scaling in scalings)
        return [note for ruler in rulers for note in ruler.notes if note.code == "small-values-lost"]

    def can_fill(self) -> bool:
        return any(column.summary.missing for column in self.features.quantities)

    def scaled_table(self, method: ScalerChoice) -> pd.DataFrame:
        scaled = analysis.scaled_columns(self.features, method, fill=self.study[FILL_DOWNLOAD])
        return self.study.original().with_results(scaled)

    def extreme_setting(self) -> Number:
        values = extremes.suggested_values(self.summary)
        return EXTREME_VALUE.of(self.column).starting_on(values[len(values) // 2])

    def what_if(self) -> Section:
        methods = self._by_column()
        change = self.study[EXTREME_CHANGE]
        result = self.study.run(
            extremes.what_if, self.dataset, self.column, methods, change, self.study[self.extreme_setting()]
        )
        return self.study.run(extremes_section.what_if, self.dataset, result)
