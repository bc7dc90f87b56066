"""What the model grid is set to."""

from samescale.display.section import Section
from samescale.preparing.budgets import has_more_rows_than_models_use
from samescale.preparing.neighbour_scores import score_neighbours
from samescale.questions.models import sections, why_scale_matters, why_scale_matters_sections
from samescale.questions.models.analysis import ModelGrid, fill_grid, grid_scoring
from samescale.questions.models.kinds import KINDS
from samescale.questions.models.settings import GRID_SCALERS, MECHANISM
from samescale.reuse import Stream
from samescale.scaling.methods import MAIN_METHODS
from samescale.study.study import Study


class ModelsView:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.dataset = study.dataset(for_model=True)
        self.dataset.require_target()
        self.scalers = [study.scaling(method).scaler for method in study[GRID_SCALERS] or MAIN_METHODS]

    def grids(self) -> Stream[ModelGrid]:
        """Nothing is fitted until it is read, but a table that cannot be scored is refused at once."""
        self.study.run(grid_scoring, self.dataset)
        return self.study.run(Stream, self.study.run(fill_grid, self.dataset, self.scalers, run=self.study.run))

    def section(self, grid: ModelGrid) -> Section:
        return self.study.run(sections.section, self.dataset, grid, self._closer_look(grid))

    def _closer_look(self, grid: ModelGrid) -> sections.CloserLook | None:
        """The Neighbours page can afford more rows, and must not be left to contradict the grid."""
        nearest = next(row for row in grid.rows if row.kind.uses_neighbours)
        if (
            len(grid.rows) < len(KINDS)
            or nearest.helped_by
            or nearest.hurt_by
            or not has_more_rows_than_models_use(self.dataset)
        ):
            return None
        run = self.study.run
        scaler = self.study.scaler("distances")
        scores = run(score_neighbours, self.dataset, 5, self.study.scaling(scaler), run)
        return sections.CloserLook(scaler, scores) if scores.difference.verdict in ("higher", "lower") else None


def chosen_mechanism(study: Study) -> Section:
    """The chosen mechanism, raw against scaled. Principal components need no target."""
    run = study.run
    scaling = study.scaling(study.scaler("models"))
    dataset = study.dataset(for_model=study[MECHANISM] != "components")
    sides = run(why_scale_matters.raw_and_scaled, dataset, scaling)
    match study[MECHANISM]:
        case "components":
            return run(
                why_scale_matters_sections.components,
                dataset,
                sides,
                run(why_scale_matters.principal_components, sides),
                scaling,
            )
        case "lasso":
            return run(
                why_scale_matters_sections.lasso, dataset, sides, run(why_scale_matters.lasso_choices, sides), scaling
            )
        case "descent":
            return run(
                why_scale_matters_sections.descent,
                dataset,
                sides,
                run(why_scale_matters.gradient_descent, sides),
                scaling,
            )
