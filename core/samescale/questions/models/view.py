"""What the model grid is set to."""

from samescale.display.section import Section
from samescale.questions.models import sections, why_scale_matters, why_scale_matters_sections
from samescale.questions.models.analysis import ModelGrid, fill_grid, grid_scoring
from samescale.questions.models.settings import GRID_SCALERS, MECHANISM
from samescale.questions.models.verdict import ScalingEffect, effect_of_scaling
from samescale.reuse import Stream
from samescale.scaling.methods import MAIN_METHODS
from samescale.scaling.treatment import DEFAULT_METHOD
from samescale.study.study import Study


class ModelsView:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.dataset = study.dataset(for_model=True)
        self.dataset.require_target()
        self.methods = study[GRID_SCALERS] or list(MAIN_METHODS)
        self.scalers = [study.scaling(method).scaler for method in self.methods]

    def grids(self) -> Stream[ModelGrid]:
        """Nothing is fitted until it is read, but a table that cannot be scored is refused at once."""
        self.study.run(grid_scoring, self.dataset, self.study.run)
        return self.study.run(Stream, self.study.run(fill_grid, self.dataset, self.scalers, run=self.study.run))

    def result(self) -> ScalingEffect:
        """For the shared scaler, if the grid has it."""
        *_, grid = self.grids()
        method = next(name for name in (self.study.scaler(), DEFAULT_METHOD, *self.methods) if name in self.methods)
        return self.study.run(effect_of_scaling, self.dataset, grid, self.study.scaling(method))

    def section(self) -> Section:
        return self.study.run(sections.section, self.dataset, self.result())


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
