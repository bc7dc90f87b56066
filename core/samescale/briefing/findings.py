"""Each finding that a briefing can hold, worked out from the same views and sections as its page."""

from collections.abc import Callable
from dataclasses import dataclass

from samescale.display import wording
from samescale.display.brief import Brief, brief
from samescale.display.section import SideBySide
from samescale.notes import InputError
from samescale.preparing.budgets import outgrows_the_grid
from samescale.questions.coefficients import findings as model_briefs
from samescale.questions.coefficients.view import CoefficientsView
from samescale.questions.data import sections
from samescale.questions.data.findings import spreads
from samescale.questions.leakage.findings import audit
from samescale.questions.leakage.view import AuditView
from samescale.questions.models.findings import models
from samescale.questions.models.view import ModelsView
from samescale.questions.neighbours.findings import neighbours, prediction
from samescale.questions.neighbours.view import NeighboursView
from samescale.questions.scalers import advice_section
from samescale.questions.scalers.advice import advise_all
from samescale.questions.scalers.findings import advice
from samescale.questions.scalers.view import ScalersView
from samescale.questions.segments import findings
from samescale.questions.segments.view import SegmentsView
from samescale.recipe import findings as column_briefs
from samescale.recipe.view import RecipeView
from samescale.study.study import Study


@dataclass(frozen=True)
class Finding:
    """One that is `personal` shows individual rows. One that is `usual` is in a briefing until it is taken out."""

    title: str
    work_out: Callable[[Study], Brief]
    usual: Callable[[Study], bool] = lambda study: False
    personal: bool = False


def with_rows(study: Study) -> bool:
    return study.get("briefing.rows", False)


def _spreads(study: Study) -> Brief:
    return spreads(study.run(sections.spreads, study.dataset()))


def _neighbours(study: Study) -> Brief:
    view = NeighboursView(study)
    return neighbours(view.whole_table(), view.survival(), view.shares(), view.scaling)


def _segments(study: Study) -> Brief:
    view = SegmentsView(study)
    results = view.comparison(), view.movement(), view.steadiness()
    return findings.segments(*results, (view.against, view.scaling), with_rows=with_rows(study))


def _cards(study: Study) -> Brief:
    view = SegmentsView(study)
    results = view.found(), view.members(), view.names(), view.separations()
    return findings.cards(view.cards(), view.dataset, *results, with_rows=with_rows(study))


def _models(study: Study) -> Brief:
    view = ModelsView(study)
    *_, grid = view.grids()
    return models(view.section(grid), grid, view.dataset.require_target().name, study.scaler())


def _prediction(study: Study) -> Brief:
    view = NeighboursView(study)
    return prediction(view.prediction(), view.scores(), str(study.target()))


def _coefficients(study: Study) -> Brief:
    view = CoefficientsView(study)
    return model_briefs.in_real_units(view.in_real_units(), view.dataset, view.result(), view.checked(), view.focus)


def _equation(study: Study) -> Brief:
    view = CoefficientsView(study)
    section = view.equation()
    support = [wording.METRIC_MEANINGS[view.result().metric]]
    return brief(section, exhibits=brief(section).exhibits[:1], support=support)


def _audit(study: Study) -> Brief:
    view = AuditView(study)
    return audit(view.section(result := view.result()), result)


def _drift(study: Study) -> Brief:
    view = RecipeView(study)
    if (job := view.job()).scaled or view.checked(job).already_scaled:
        raise InputError.of("scaled-batch", "The batch seems already scaled, so it cannot be checked for drift.")
    if job.held_out and job.held_out.seen:
        raise InputError.of("seen-rows", "The recipe was fitted on the test rows too, so they are no check for drift.")
    return column_briefs.drift(view.drift(job), view.checked(job).drifted, held_out=job.held_out is not None)


def _advice(study: Study) -> Brief:
    advised = study.run(advise_all, study.dataset())
    return advice(study.run(advice_section.section, advised), advised, study.scaling(study.scaler()))


def _row(study: Study) -> Brief:
    section = NeighboursView(study).one_row()
    tables = [table for block in section.details if isinstance(block, SideBySide) for table in block.blocks]
    return brief(section, exhibits=tables, support=[])


def _index(study: Study) -> Brief:
    section = SegmentsView(study).top_rows()
    return brief(section, exhibits=section.lead)


def _always(study: Study) -> bool:
    return True


def _has_target(study: Study) -> bool:
    return study.target() is not None


def _outgrows_the_grid(study: Study) -> bool:
    try:
        return outgrows_the_grid(study.dataset(for_model=True))
    except InputError:
        return False


def _has_batch(study: Study) -> bool:
    """Random test rows say nothing of drift, but later ones do."""
    batch = RecipeView(study).batch
    return {"next": True, "upload": "batch" in study.files, "test": study.split().kind == "time"}[batch]


FINDINGS = {
    "spreads": Finding("How widely the columns vary", _spreads, _always),
    "neighbours": Finding("Which rows count as similar", _neighbours, _always),
    "segments": Finding("Who changes segment", _segments, _always),
    "cards": Finding("Who is in each segment", _cards, _always),
    "models": Finding("Which models need scaling", _models, _has_target),
    "coefficients": Finding("Associations in real units", _coefficients, _has_target),
    "audit": Finding("Shortcuts that flatter a model", _audit, _has_target),
    "drift": Finding("Whether a batch has drifted", _drift, _has_batch),
    "advice": Finding("How to scale each column", _advice, _always),
    "column": Finding("One column under each scaler", lambda study: brief(ScalersView(study).one_column(), support=[])),
    "extreme": Finding("What an extreme value does", lambda study: brief(ScalersView(study).what_if())),
    "prediction": Finding("Predicting from neighbours", _prediction, _outgrows_the_grid),
    "equation": Finding("The whole equation", _equation),
    "k": Finding("How many segments there are", lambda study: brief(SegmentsView(study).how_many())),
    "row": Finding("One row's neighbours", _row, personal=True),
    "index": Finding("The top rows on an index", _index, personal=True),
}


def offered(study: Study) -> list[str]:
    return [name for name, finding in FINDINGS.items() if with_rows(study) or not finding.personal]


def chosen(study: Study) -> list[str]:
    usual = [name for name, finding in FINDINGS.items() if finding.usual(study)]
    return study.some_of("briefing.findings", offered(study), usual)
