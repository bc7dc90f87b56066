"""The Neighbours page's results, for a table and its settings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from samescale.cached import cached_property
from samescale.display.section import Section
from samescale.notes import InputError, Note, quoted
from samescale.preparing.dataset import Dataset
from samescale.preparing.models.neighbour_scores import NeighbourScores, score_neighbours
from samescale.preparing.new_row import starting_values
from samescale.questions.neighbours import analysis, sections
from samescale.questions.neighbours.analysis import Group, NeighbourSearch, Query, Survey, Survival
from samescale.questions.neighbours.settings import (
    AXES,
    CHANGED_COLUMN,
    FACTOR,
    LOG_FIRST,
    NEIGHBOUR_COUNT,
    NEW_ROW,
    ROW,
    ROW_LABEL,
    SAME_GROUP,
    TYPED_GROUP,
    TYPING_A_ROW,
    WEIGHTS,
    ZOOM,
    opening,
)
from samescale.study.study import Study


class NeighboursView:
    """The change of units is a what-if about one row, so the findings for the whole table leave it out."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.dataset = study.dataset().with_gaps
        self.dataset.require_quantities()
        self.k = study[NEIGHBOUR_COUNT]
        scaling = study.scaling(study.scaler("distances"), study[LOG_FIRST])
        self.scaling = replace(scaling, weights=WEIGHTS.changed_in(study, self.dataset))

    @cached_property
    def row(self) -> int:
        """A row that has since been dropped gives way to a typical one."""
        matches = np.flatnonzero(self.dataset.positions == self.study[ROW])
        return int(matches[0]) if len(matches) else opening(self.study).row

    def query(self) -> Query:
        """The typed row, the row whose label was typed, or the one chosen from the list."""
        if self.study[TYPING_A_ROW]:
            return NEW_ROW.typed_in(self.study, self.dataset) or starting_values(self.dataset)
        if not (label := self.study[ROW_LABEL]):
            return self.row
        if (found := self.study.run(Dataset.find, self.dataset, label)) is None:
            raise InputError.of("unknown-row", f"No row in use is called {quoted(label)}.", "Check the spelling.")
        return found

    def typing_notes(self) -> tuple[Note, ...]:
        if self.study[TYPING_A_ROW] and not NEW_ROW.typed_in(self.study, self.dataset):
            message = "Nothing is typed yet, so this is a row of medians."
            return (Note("nothing-typed", message, "Type what you know, and leave the rest blank.", "warning"),)
        return ()

    def levels_to_type(self) -> Sequence[str]:
        """Those of the column to stay within, commonest first."""
        return self.study.run(Dataset.category, self.dataset, self.study[SAME_GROUP]).levels

    def group(self) -> Group | None:
        """That of the row. A typed row's is chosen, and starts as the commonest."""
        if not (column := self.study[SAME_GROUP]):
            return None
        if isinstance(query := self.query(), int):
            return Group.of_row(self.dataset, column, query)
        levels = self.levels_to_type()
        return Group(column, self.study[TYPED_GROUP] if self.study[TYPED_GROUP] in levels else levels[0])

    def found(self) -> NeighbourSearch:
        run = self.study.run
        return run(analysis.neighbours_of, self.dataset, self.query(), self.k, self.scaling, run, self.group())

    def axes(self) -> list[str]:
        """A typed row is drawn on columns that it has."""
        axes = self.study[AXES] or opening(self.study).axes
        if isinstance(query := self.query(), int) or all(name in query for name in axes):
            return axes
        typed = [column.name for column in self.dataset.quantities if column.name in query]
        return sorted(typed, key=lambda name: name not in axes)[:2] or axes

    def one_row(self) -> Section:
        study = self.study
        shown = self.dataset
        found = self.found()
        units = None
        if study[FACTOR] != 1:
            change = study[CHANGED_COLUMN], study[FACTOR]
            shown = study.run(analysis.in_other_units, self.dataset, *change)
            found, units = study.run(
                analysis.change_units,
                self.dataset,
                self.query(),
                self.k,
                self.scaling,
                *change,
                study.run,
                self.group(),
            )
        original = study.original()
        section = study.run(sections.one_row, original, shown, found, self.scaling, self.axes(), study[ZOOM], units)
        return replace(section, caveats=[*notes, *section.caveats]) if (notes := self.typing_notes()) else section

    def survival(self) -> Survival:
        return self.study.run(analysis.survey_survival, self.dataset, self.k, self.scaling, self.study.run)

    def shares(self) -> pd.DataFrame:
        return self.study.run(analysis.distance_shares, self.dataset, self.scaling, self.study.run)

    def survey(self) -> Survey:
        return self.study.run(Survey.of, self.dataset, self.shares(), self.survival(), self.scaling)

    def whole_table(self) -> Section:
        return self.study.run(sections.whole_table, self.dataset, self.survey(), self.scaling)

    def scores(self) -> NeighbourScores:
        run = self.study.run
        return run(score_neighbours, self.study.dataset(for_model=True), self.k, self.scaling, run)

    def prediction(self) -> Section:
        return self.study.run(sections.prediction, self.study.dataset(for_model=True), self.scores(), self.scaling)
