"""What the model grid is set to."""

from samescale.analyses.model_kinds import KINDS
from samescale.analyses.models import ModelComparison, fill_grid
from samescale.analyses.neighbours import score_neighbours
from samescale.analyses.reuse import Stream
from samescale.analyses.scalers import PER_COLUMN
from samescale.analyses.scoring import affordable_rows
from samescale.present import models as present
from samescale.present.section import Section
from samescale.scaling.methods import MAIN_METHODS
from samescale.study.study import Study, scaler_options

MOST_SCALERS = 5


class ModelsView:
    def __init__(self, study: Study) -> None:
        self.study, self.dataset = study, study.dataset(for_model=True)
        self.dataset.require_target()
        usual = [*MAIN_METHODS, *[PER_COLUMN] * (study.scaler() == PER_COLUMN)]
        self.chosen = study.some_of("models.scalers", scaler_options("models"), usual)
        self.scalers = [study.scaling(method).scaler for method in self.chosen or MAIN_METHODS]

    def grids(self) -> Stream[ModelComparison]:
        return self.study.run(Stream, self.study.run(fill_grid, self.dataset, self.scalers))

    def section(self, grid: ModelComparison) -> Section:
        run, neighbours = self.study.run, None
        if len(grid._rows) == len(KINDS) and len(grid._trial.rows) < min(
            grid._trial.available, affordable_rows(len(self.dataset.features))
        ):
            scaling = self.study.scaling(self.study.scaler("distances"))
            neighbours = run(score_neighbours, self.dataset, 5, scaling, run)
        return run(present.section, self.dataset, grid, neighbours)
