"""What a briefing says of the models."""

from samescale.display import wording
from samescale.display.brief import Brief, Verdict, brief
from samescale.display.section import Figure
from samescale.notes import listed
from samescale.numerics.intervals import FEWEST_FOLDS
from samescale.questions.models.analysis import ModelGrid
from samescale.questions.models.sections import model_label
from samescale.questions.models.view import ModelsView
from samescale.study.finding import Finding, has_target
from samescale.study.study import Study


def _models(study: Study) -> Brief:
    view = ModelsView(study)
    *_, grid = view.grids()
    section = view.section(grid)
    meaning = f"Each model predicts {study.target()}. {wording.METRIC_MEANINGS[grid.scoring.metric]}"
    support = [" ".join([*brief(section).support, meaning])]
    if len(grid.scoring.folds) < FEWEST_FOLDS:
        return brief(section, support=support)
    return brief(section, support=support, verdict=_verdict(grid), figures=_figures(study, grid), advice=_advice(grid))


def _verdict(grid: ModelGrid) -> Verdict:
    """A model that can only be fitted once scaled has no score to change, so by itself it is a "barely"."""
    helped = [row for row in grid.rows if row.helped_by]
    hurt = [row for row in grid.rows if row.hurt_by]
    tried = f"the {len(grid.rows)} models tried"
    if hurt or any(row.changes for row in helped):
        counts = [f"{verb} {len(rows)}" for verb, rows in (("helps", helped), ("can hurt", hurt)) if rows]
        return Verdict("Predictions", "how well some models predict", "yes", f"Scaling {listed(counts)} of {tried}.")
    if helped:
        exception = f"{listed(model_label(grid, row) for row in helped)} could only be fitted once scaled"
        evidence = f"No model's score detectably changes, but {exception}."
        return Verdict("Predictions", "predictions", "barely", evidence, exception)
    return Verdict("Predictions", "predictions", "no", f"No detectable difference for any of {tried}.")


def _figures(study: Study, grid: ModelGrid) -> list[Figure]:
    """The largest change, under the analyst's own scaler where the grid has it and not under whichever did best."""
    scaler = study.scaler() if study.scaler() in grid.scalers else grid.scalers[-1]
    moved = [row for row in grid.rows if scaler in row.changes and scaler in (*row.helped_by, *row.hurt_by)]
    if not moved:
        return []
    most = max(moved, key=lambda row: abs(row.changes[scaler].size))
    metric = grid.scoring.metric
    before, after = (
        wording.score_text(score, metric) for score in (most.changes[scaler].first, most.changes[scaler].second)
    )
    label = f"{metric} of {model_label(grid, most)} in predicting {study.target()}, unscaled then scaled"
    return [Figure(f"{label}: the largest change of any model", f"{before} → {after}")]


def _advice(grid: ModelGrid) -> dict[str, str]:
    sentences = []
    if helped := [model_label(grid, row) for row in grid.rows if row.helped_by]:
        sentences.append(f"Scale the columns before fitting {listed(helped, 8, 'or')}.")
    if hurt := [model_label(grid, row) for row in grid.rows if row.hurt_by]:
        sentences.append(f"Test the scaler before using it with {listed(hurt, 8, 'or')}.")
    return {"scale-before-models": " ".join(sentences)} if sentences else {}


FINDINGS = (Finding("models", "Which models need scaling", _models, place=50, usual=has_target),)
