"""What the Neighbours page is set to."""

from dataclasses import replace

import pandas as pd

from samescale.display.section import Section
from samescale.notes import InputError, quoted
from samescale.preparing.dataset import Dataset
from samescale.preparing.neighbour_scores import NeighbourScores, score_neighbours
from samescale.questions.neighbours import analysis, sections
from samescale.questions.neighbours.analysis import NeighbourSearch, Query, Survival
from samescale.questions.neighbours.map_window import opening_view
from samescale.study.study import Study
from samescale.study.typed_row import typed_row

MOST_K = 25
FACTORS = {0.001: "÷ 1,000", 0.01: "÷ 100", 1.0: "As they are", 100.0: "× 100", 1000.0: "× 1,000"}


class NeighboursView:
    """The change of units is a what-if about one row, so the findings for the whole table leave it out."""

    def __init__(self, study: Study) -> None:
        self.study, self.dataset = study, (dataset := study.dataset())
        self.quantities = [column.name for column in dataset.require_quantities()]
        self.drawable = [column.name for column in dataset.features if column.role != "category"]
        typical, self.telling = study.run(opening_view, dataset, study.run)
        # By place in the file, which stays the same when other rows are dropped.
        place = int(dataset.positions.searchsorted(position := study.get("neighbours.row", -1)))
        self.row = place if position in dataset.positions[place : place + 1] else typical
        self.most_k = min(len(dataset) - 1, MOST_K)
        self.k = min(study.get("neighbours.k", 5), self.most_k)
        self.changed = study.one_of("neighbours.units", self.quantities, self.telling[-1])
        self.factor = study.one_of("neighbours.factor", list(FACTORS), 1.0)
        scaling = study.scaling(study.scaler("distances"), study.get("neighbours.log", ""))
        self.scaling = replace(scaling, weights=study.weights("neighbours.weights", dataset))

    def query(self) -> Query:
        if self.study.get("neighbours.typing", False):
            return typed_row(self.study, self.dataset, "neighbours.typed")
        if not (label := self.study.get("neighbours.row.label", "")):
            return self.row
        if (found := self.study.run(Dataset.find, self.dataset, label)) is None:
            raise InputError.of("unknown-row", f"No row in use is called {quoted(label)}.", "Check the spelling.")
        return found

    def found(self) -> NeighbourSearch:
        return self.study.run(analysis.neighbours_of, self.dataset, self.query(), self.k, self.scaling, self.study.run)

    def one_row(self) -> Section:
        run, shown, found, units = self.study.run, self.dataset, self.found(), None
        if self.factor != 1:
            change = self.changed, self.factor
            shown = run(analysis.in_other_units, self.dataset, *change)
            found, units = run(analysis.change_units, self.dataset, self.query(), self.k, self.scaling, *change, run)
        axes = self.study.some_of("neighbours.axes", self.drawable, self.telling) or self.telling
        zoom = self.study.get("neighbours.zoom", True)
        return run(sections.one_row, self.study.source.original, shown, found, self.scaling, axes, zoom, units)

    def survival(self) -> Survival:
        return self.study.run(analysis.survey_survival, self.dataset, self.k, self.scaling, self.study.run)

    def shares(self) -> pd.DataFrame:
        return self.study.run(analysis.distance_shares, self.dataset, self.scaling, self.study.run)

    def whole_table(self) -> Section:
        return self.study.run(sections.whole_table, self.dataset, self.shares(), self.survival(), self.scaling)

    def scores(self) -> NeighbourScores:
        run = self.study.run
        return run(score_neighbours, self.study.dataset(for_model=True), self.k, self.scaling, run)

    def prediction(self) -> Section:
        return self.study.run(sections.prediction, self.study.dataset(for_model=True), self.scores(), self.scaling)
