"""What the answer and a briefing say of the models."""

from typing import Any

from samescale.display import palette, wording
from samescale.display.brief import EXCEPTION, Brief, brief
from samescale.display.section import Chart, Figure
from samescale.notes import Note, listed
from samescale.questions.models.analysis import ModelGrid, ModelRow
from samescale.questions.models.sections import largest_change, model_label
from samescale.questions.models.verdict import ScalingEffect
from samescale.questions.models.view import ModelsView, chosen_mechanism
from samescale.study.finding import Decision, Finding, has_target
from samescale.study.study import Study


def _models(study: Study) -> Brief:
    view = ModelsView(study)
    effect = view.result()
    grid = effect.grid
    section = view.section()
    target = view.dataset.require_target().name
    rescued = listed((model_label(grid, row) for row in effect.rescued), last="or")
    exception = {EXCEPTION: f"but scale them before fitting {rescued}"} if rescued else {}
    compared = [row for row in effect.useful if effect.scaler in row.changes]
    best = max(compared, key=lambda row: row.changes[effect.scaler].second, default=None)
    columns = listed((column.name for column in view.dataset.features), 10)
    used = {
        "Models": f"{len(grid.rows)} kinds predict {target} from {columns}, raw and under "
        f"{wording.scaler_label(effect.scaler)} scaling. Each is scored on rows that it and its scaler had not seen."
    }
    shared: dict[str, Any] = {"finding": _best(effect, best, target), "used": used}
    if effect.most is None:
        exhibits = [_scores(effect, best, target, "The best model")] if best else section.lead[:1]
        return brief(section, exhibits=exhibits, support=[], advice=exception, says_nothing=True, **shared)
    matters = effect.verdict.change == "yes"
    change, metric = effect.most.changes[effect.scaler], effect.most.scoring.metric
    before, after = (wording.score_text(value, metric) for value in (change.first, change.second))
    return brief(
        section,
        title=f"Scaling {largest_change(effect, effect.most)}" + (", but others do without it" if effect.rival else ""),
        exhibits=[_scores(effect, effect.most, target, "The model that changes most")],
        support=[f"Scores are for {view.dataset.noun} that the model had not seen."],
        caveats=[*_may_flatter(study, grid), *section.caveats],
        advice=_advice(effect) if matters else exception,
        says_nothing=not matters,
        figures=[Figure(f"{metric} of {model_label(grid, effect.most)} with scaling; {before} without", after)],
        **shared,
    )


def _best(effect: ScalingEffect, best: ModelRow | None, target: str) -> str:
    if best is None or not best.detectably_beats_guessing():
        return f"No model here is shown to predict {target} better than guessing"
    metric = best.scoring.metric
    score = wording.score_text(best.changes[effect.scaler].second, metric)
    return (
        f"Of {len(effect.grid.rows)} kinds of model, {model_label(effect.grid, best)} scores highest for {target}: "
        f"{metric} {score}"
    )


def _may_flatter(study: Study, grid: ModelGrid) -> list[Note]:
    """The page offers the matching split beside its scores, which a slide cannot."""
    if grid.scoring.split.kind != "random" or not (found := study.dependence().found):
        return []
    noun = study.row_noun()
    shared = f"with the same {found.cluster}" if found.cluster else "that are close in time"
    message = f"These scores may be too high: the models learnt from, and were tested on, {noun} {shared}."
    return [Note("dependent-rows", message, "Choose the matching split on Models.", "warning")]


def _scores(effect: ScalingEffect, row: ModelRow, target: str, title: str) -> Chart:
    difference = row.changes[effect.scaler]
    scores = {
        "With scaling": (difference.second, palette.hue(effect.scaler)),
        "Without": (difference.first, palette.RAW),
    }
    if effect.rival:
        scores["Another model, without"] = effect.rival.changes[effect.scaler].first, palette.RAW
    scores["Guessing"] = row.scoring.guess, palette.GUESS
    return wording.score_bars(f"{title}: {model_label(effect.grid, row)}", row.scoring.metric, target, scores)


def _advice(effect: ScalingEffect) -> dict[str, str]:
    if effect.hurt:
        return {"test-models": "Try any model both with and without scaling: here it makes at least one worse."}
    return {"scale-models": "before fitting a model"}


_DECISION = Decision("models", "Prediction", "Choose a target to see whether scaling helps to predict it.")
FINDINGS = (
    Finding("models", "Which models need scaling", _models, applies=has_target, decision=_DECISION),
    Finding("mechanism", "Why scale matters", lambda study: brief(chosen_mechanism(study))),
)
