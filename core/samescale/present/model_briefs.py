"""Briefs on predictions: the models, the coefficients and the leak audit."""

import math

import numpy as np
import pandas as pd

from samescale.analyses.coefficients import AGREEMENT, PENALISED, FittedEquation
from samescale.analyses.held_out import HeldOut
from samescale.analyses.models import ModelGrid
from samescale.display import charts, palette, wording
from samescale.display.brief import Brief, Change, Exhibit, Verdict, brief
from samescale.display.numbers import ABSENT, capitalised, with_unit
from samescale.display.section import Figure, Grid, Section
from samescale.notes import Note, listed
from samescale.numerics.intervals import FEWEST_FOLDS
from samescale.preparing.dataset import Dataset
from samescale.present import coefficients, effects
from samescale.present.models import model_label
from samescale.scaling.treatment import ScalerChoice, choice_name

_MOST_EFFECTS = 8
# Beside a larger ratio, the other bars could not be seen.
_LARGEST_DRAWN_RATIO = 6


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


def in_real_units(
    section: Section, dataset: Dataset, result: FittedEquation, checked: HeldOut | Note, focus: effects.Focus
) -> Brief:
    found, outcome = effects.effects(dataset, result, focus), effects.outcome_name(dataset, result)
    ranked = [found[j] for j in coefficients.term_order(result, focus)]
    stated = [effect for effect in ranked if not effect.no_effect_because and effect.size]
    held = ", other columns held constant" * (len(dataset.features) > 1)
    figures = [
        Figure(
            f"{outcome} {'goes' if result.positive is None else 'go'} with {effect.phrase}{held}",
            effects.change(dataset, result, effect),
        )
        for effect in coefficients.standing_out(result, ranked)[:1]
    ]
    caveats = [note for note in section.caveats if note.code != "association"]
    if isinstance(checked, HeldOut) and not checked.beats_guessing:
        message = f"On rows it has not seen, the equation for {dataset.plan.target} does not detectably beat guessing."
        caveats.append(Note("no-signal", message, severity="warning"))
    verdict = None
    if (
        result.model not in PENALISED
        and result.disagreement <= AGREEMENT
        and all(c.treatment.linear for c in result.ruler.columns)
    ):
        verdict = Verdict(
            "Regression", "the regression", "no", "In real units, its equation is the same scaled or not."
        )
    support = "These are associations, not causes."
    if result.model not in PENALISED:
        support += " Where the 95% interval reaches 0, there is no detectable association."
    exhibits = [_effects(dataset, result, stated[:_MOST_EFFECTS], len(ranked))] if stated else []
    return brief(section, exhibits=exhibits, support=[support], caveats=caveats, verdict=verdict, figures=figures)


def _effects(dataset: Dataset, result: FittedEquation, shown: list[effects.Effect], terms: int) -> Exhibit:
    outcome, ratio = effects.outcome_name(dataset, result), effects.is_ratio(result)
    title = f"What goes with a difference in {'the ' * (result.positive is not None)}{outcome}"
    title += f": {len(shown)} of the {terms:,} terms" if len(shown) < terms else ""
    sizes = [effects.change(dataset, result, effect).removesuffix(" the") for effect in shown]
    ends = np.array([[effect.size + side * effect.margin for side in (-1, 1)] for effect in shown])
    values = np.column_stack([[effect.size for effect in shown], ends])
    if ratio and np.nanmax(values) > math.log(_LARGEST_DRAWN_RATIO):
        cells = [
            (
                e.step,
                "no detectable difference" if e.undetectable else size,
                effects.interval(dataset, result, e) or ABSENT,
            )
            for e, size in zip(shown, sizes, strict=True)
        ]
        return Grid(title, ("Difference between two rows", capitalised(outcome), "95% interval"), cells)
    rows = pd.DataFrame(100 * np.expm1(values) if ratio else values, columns=["value", "low", "high"])
    rows["name"] = [effect.step for effect in shown]
    rows["colour"] = [palette.GUESS if effect.undetectable else palette.RAW for effect in shown]
    rows["text"] = ["not detectable" if e.undetectable else size for e, size in zip(shown, sizes, strict=True)]
    rows["tip"] = rows["name"] + ": " + rows["text"]
    axis = with_unit(f"Difference in {outcome}", "%" if ratio else dataset.unit(outcome).replace("%", "points"))
    return charts.bars(title, rows, axis, "; ".join(rows["tip"]), charts.room_for_labels(rows))
