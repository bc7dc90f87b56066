"""What the answer and a briefing say of the models."""

from samescale.display import charts, palette, wording
from samescale.display.brief import EXCEPTION, Brief, Change, Verdict, brief
from samescale.display.section import Chart
from samescale.display.verdict_thresholds import due_to_units
from samescale.notes import Note, listed
from samescale.numerics.intervals import FEWEST_FOLDS, Difference
from samescale.questions.models.analysis import NEGLIGIBLE, ModelGrid, ModelRow
from samescale.questions.models.sections import model_label
from samescale.questions.models.view import ModelsView, chosen_mechanism
from samescale.scaling.treatment import DEFAULT_METHOD
from samescale.study.finding import Decision, Finding, has_target
from samescale.study.study import Study

_TOPIC = "how well some models predict"
_LEAST_FOR_YES = 0.03


def _models(study: Study) -> Brief:
    """Under one scaler, and not under whichever did best."""
    view = ModelsView(study)
    *_, grid = view.grids()
    section = view.section(grid)
    target = view.dataset.require_target().name
    method = [section.headline, *section.method]
    if len(grid.scoring.folds) < FEWEST_FOLDS:
        return brief(section, verdict=Verdict("Prediction", _TOPIC, "unclear", section.headline), says_nothing=True)
    scaler = next(name for name in (study.scaler(), DEFAULT_METHOD, grid.scalers[-1]) if name in grid.scalers)
    scored = [row for row in grid.rows if scaler in row.changes]
    # A model that is no better than guessing either way has no score worth changing.
    useful = [
        row
        for row in scored
        if max(row.changes[scaler].first, row.changes[scaler].second) > max(grid.guess, 0) + NEGLIGIBLE
    ]
    moved = [row for row in useful if scaler in (*row.helped_by, *row.hurt_by)]
    # A model that cannot be fitted unscaled has no score to change, so it is an exception and not a verdict.
    rescued = [model_label(grid, row) for row in grid.rows if useful and row.helped_by and not row.changes]
    exception = {EXCEPTION: f"but scale them before fitting {listed(rescued, last='or')}"} if rescued else {}
    if not moved:
        though = f", though {len(rescued)} cannot be fitted without it" if rescued else ""
        headline = f"None of the models that we tried predicts {target} detectably better or worse for scaling{though}."
        if not useful:
            headline = f"None of the models that we tried predicts {target} better than guessing, scaled or not."
        best = max(scored, key=lambda row: row.changes[scaler].second, default=None)
        exhibits = [_scores(grid, best, scaler, target, "The best model")] if best else []
        verdict = Verdict("Prediction", "predictions", "no", headline)
        return brief(
            section,
            headline=headline,
            exhibits=exhibits,
            support=[],
            method=method,
            verdict=verdict,
            advice=exception,
            says_nothing=True,
            pictured=bool(useful),
        )
    most = max(moved, key=lambda row: abs(row.changes[scaler].size))
    difference = most.changes[scaler]
    before, after = wording.plain_scores(difference.first, difference.second)
    title = f"Scaling {'lifts' if difference.size > 0 else 'lowers'} one model's score from {before} to {after}"
    best_unscaled = max(row.changes[scaler].first for row in scored)
    rival = best_unscaled if _is_rivalled(difference, best_unscaled) else None
    if rival is not None:
        title += f"; another scores {wording.plain_score(rival)} without it"
    change: Change = due_to_units(
        "yes" if abs(difference.size) >= _LEAST_FOR_YES else "barely", view.dataset, study.scaling(scaler)
    )
    evidence = f"Scaling changes the score of {len(moved)} of the {len(grid.rows)} kinds of model that we tried."
    support = f"Scores are for {view.dataset.noun} that the model had not seen, and 100% would be perfect."
    if grid.scoring.metric == "R²":
        support += " They say how close it comes, and not how often it is right."
    if rival is None:
        support = f"The best of them without scaling scores {wording.plain_score(best_unscaled)}. {support}"
    return brief(
        section,
        title=title,
        headline=evidence,
        exhibits=[_scores(grid, most, scaler, target, "The model that changes most", rival)],
        support=[support],
        caveats=[*_may_flatter(study, grid), *section.caveats],
        method=[f"The model in the chart is {model_label(grid, most)}.", *method],
        verdict=Verdict(
            "Prediction",
            _TOPIC,
            change,
            f"In predicting {target}, {title[0].lower()}{title[1:]}.",
            f"scaling changes how well some models predict {target}",
        ),
        advice=_advice(grid, scaler) if change == "yes" else exception,
        says_nothing=change != "yes",
    )


def _is_rivalled(difference: Difference, best_unscaled: float) -> bool:
    """Whether another model has most of the gain with no scaling. Told alone, the gain would seem to need it."""
    return difference.size > 0 and best_unscaled > difference.first + difference.size / 2


def _may_flatter(study: Study, grid: ModelGrid) -> list[Note]:
    """The page offers the matching split beside its scores, which a slide cannot."""
    if grid.scoring.split.kind != "random" or not (found := study.dependence().found):
        return []
    noun = study.row_noun()
    shared = f"with the same {found.cluster}" if found.cluster else "that are close in time"
    message = f"These scores may be too high: the models learnt from, and were tested on, {noun} {shared}."
    return [Note("dependent-rows", message, "Choose the matching split on Models.", "warning")]


def _scores(grid: ModelGrid, row: ModelRow, scaler: str, target: str, title: str, rival: float | None = None) -> Chart:
    difference = row.changes[scaler]
    shares = {"With scaling": (difference.second, palette.hue(scaler)), "Without": (difference.first, palette.RAW)}
    if rival is not None:
        shares["Another model, without"] = rival, palette.RAW
    shares["Guessing"] = grid.guess, palette.GUESS
    return charts.compared_shares(title, wording.plain_metric(grid.scoring.metric, target), shares)


def _advice(grid: ModelGrid, scaler: str) -> dict[str, str]:
    if any(scaler in row.hurt_by for row in grid.rows):
        return {"test-models": "Try any model both with and without scaling: here it makes at least one worse."}
    return {"scale-models": "before fitting a model"}


_DECISION = Decision("models", "Prediction", "grid", "Choose a target to see whether scaling helps to predict it.")
FINDINGS = (
    Finding("models", "Which models need scaling", _models, place=50, usual=has_target, decision=_DECISION),
    Finding("mechanism", "Why scale matters", lambda study: brief(chosen_mechanism(study)), place=125),
)
