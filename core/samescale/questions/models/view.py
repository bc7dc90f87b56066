"""What the model grid is set to."""

from samescale.display.section import Section
from samescale.preparing.budgets import outgrows_the_grid
from samescale.preparing.neighbour_scores import score_neighbours
from samescale.questions.models import sections
from samescale.questions.models.analysis import ModelGrid, fill_grid, grid_scoring
from samescale.questions.models.kinds import KINDS
from samescale.reuse import Stream
from samescale.scaling.methods import MAIN_METHODS
from samescale.scaling.treatment import PER_COLUMN
from samescale.study.study import Study, scaler_options

MOST_SCALERS = 5


class ModelsView:
    def __init__(self, study: Study) -> None:
        self.study, self.dataset = study, study.dataset(for_model=True)
        self.dataset.require_target()
        usual = [*MAIN_METHODS, *[PER_COLUMN] * (study.scaler() == PER_COLUMN)]
        self.chosen = study.some_of("models.scalers", scaler_options("models"), usual)
        self.scalers = [study.scaling(method).scaler for method in self.chosen or MAIN_METHODS]

    def grids(self) -> Stream[ModelGrid]:
        """Nothing is fitted until it is read, but a table that cannot be scored is refused at once."""
        self.study.run(grid_scoring, self.dataset)
        return self.study.run(Stream, self.study.run(fill_grid, self.dataset, self.scalers, run=self.study.run))

    def section(self, grid: ModelGrid) -> Section:
        return self.study.run(sections.section, self.dataset, grid, self._closer_look(grid))

    def _closer_look(self, grid: ModelGrid) -> sections.CloserLook | None:
        """The Neighbours page can afford more rows, and must not be left to contradict the grid."""
        nearest = next(row for row in grid.rows if row.kind.name == "knn")
        if len(grid.rows) < len(KINDS) or nearest.helped_by or nearest.hurt_by or not outgrows_the_grid(self.dataset):
            return None
        run, scaler = self.study.run, self.study.scaler("distances")
        scores = run(score_neighbours, self.dataset, 5, self.study.scaling(scaler), run)
        return sections.CloserLook(scaler, scores) if scores.difference.verdict in ("higher", "lower") else None
