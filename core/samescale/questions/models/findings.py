"""What a briefing says of the models."""

from samescale.display import wording
from samescale.display.brief import Brief, Change, Verdict, brief
from samescale.display.section import Figure, Section
from samescale.notes import listed
from samescale.numerics.intervals import FEWEST_FOLDS
from samescale.questions.models.analysis import ModelGrid
from samescale.questions.models.sections import model_label
from samescale.scaling.treatment import ScalerChoice, choice_name


def models(section: Section, result: ModelGrid, target: str, scaler: ScalerChoice) -> Brief:
    """Scores are quoted under the analyst's own `scaler` where the grid has it, not under whichever did best."""
    scoring, rows = result.scoring, result.rows
    meaning = f"Each model predicts {target}. {wording.METRIC_MEANINGS[scoring.metric]}"
    support = [" ".join([*brief(section).support, meaning])]
    if len(scoring.folds) < FEWEST_FOLDS:
        return brief(section, support=support)
    helped, hurt = [row for row in rows if row.helped_by], [row for row in rows if row.hurt_by]
    gaining, rescued = ([row for row in helped if bool(row.changes) is scored] for scored in (True, False))
    change: Change = "yes" if gaining or hurt else "barely" if rescued else "no"
    counts = [f"{verb} {len(some)}" for verb, some in (("helps", helped), ("can hurt", hurt)) if some]
    needy = listed(model_label(result, row) for row in rescued)
    exception = f"{needy} could only be fitted once scaled" * (change == "barely")
    evidence = {
        "yes": f"Scaling {listed(counts)} of the {len(rows)} models tried.",
        "barely": f"No model's score detectably changes, but {exception}.",
        "no": f"No detectable difference for any of the {len(rows)} models tried.",
    }[change]
    own, figures = choice_name(scaler) if choice_name(scaler) in result.scalers[1:] else result.scalers[-1], []
    if moved := [row for row in rows if own in row.changes and own in (*row.helped_by, *row.hurt_by)]:
        most = max(moved, key=lambda row: abs(row.changes[own].size))
        before, after = (
            wording.score_text(v, scoring.metric) for v in (most.changes[own].first, most.changes[own].second)
        )
        label = f"{scoring.metric} of {model_label(result, most)} in predicting {target}, unscaled then scaled"
        figures = [Figure(f"{label}: the largest change of any model", f"{before} → {after}")]
    advice = [f"Scale the columns before fitting {listed((model_label(result, row) for row in helped), 8, 'or')}."]
    check = f"Test the scaler before using it with {listed((model_label(result, row) for row in hurt), 8, 'or')}."
    return brief(
        section,
        support=support,
        verdict=Verdict(
            "Predictions",
            "how well some models predict" if change == "yes" else "predictions",
            change,
            evidence,
            exception,
        ),
        figures=figures,
        advice=[" ".join(advice * bool(helped) + [check] * bool(hurt))] * bool(counts),
    )
