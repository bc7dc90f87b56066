"""What the Scalers page is set to."""

import pandas as pd

from samescale.display.section import Section
from samescale.questions.scalers import analysis, extremes, extremes_section, sections
from samescale.scaling.methods import MAIN_METHODS, METHODS
from samescale.scaling.purposes import offered
from samescale.scaling.treatment import PER_COLUMN, ScalerChoice, after_log
from samescale.study.study import Study

OPTIONS = [*(name for name, method in METHODS.items() if method.changes_values), PER_COLUMN]


class ScalersView:
    def __init__(self, study: Study) -> None:
        self.study, self.dataset = study, study.dataset().with_gaps
        quantities = self.dataset.require_quantities()
        self.names = [column.name for column in quantities]
        self.column = study.one_of("scalers.column", self.names, study.run(analysis.most_telling, quantities))
        self.chosen, self.log = study.some_of("scalers.methods", OPTIONS, MAIN_METHODS), study.get("scalers.log", "")
        self.methods = [study.scaling(method, self.log).scaler for method in self.chosen or MAIN_METHODS]
        self.summary = self.dataset.feature(self.column).summary
        self.extremes = extremes.suggested_values(self.summary)
        self.extreme = study.one_of("whatif.value", self.extremes, self.extremes[len(self.extremes) // 2])

    def one_column(self) -> Section:
        run = self.study.run
        comparison = run(analysis.compare_on, self.dataset, self.column, ["none", *self.methods], run)
        return run(sections.one_column, self.dataset, comparison, self.column)

    def all_columns(self) -> Section:
        run = self.study.run
        return run(
            sections.all_columns, self.dataset, run(analysis.compare, self.dataset, ["none", *self.methods], run)
        )

    def can_fill(self) -> bool:
        return any(column.summary.missing for column in self.dataset.quantities)

    def scaled_table(self, method: ScalerChoice) -> pd.DataFrame:
        fill = self.study.get("scalers.fill", False)
        return self.study.source.original.with_results(analysis.scaled_columns(self.dataset, method, fill=fill))

    def what_if(self) -> Section:
        by_column = (PER_COLUMN, *offered("one column"))
        methods = [method for method, key in zip(self.methods, self.chosen, strict=False) if key in by_column]
        methods = methods or [after_log(self.log, method) for method in MAIN_METHODS]
        change: extremes.Change = self.study.get("whatif.change", "add")
        result = self.study.run(extremes.what_if, self.dataset, self.column, methods, change, self.extreme)
        return self.study.run(extremes_section.what_if, self.dataset, result)
