"""The grid of models by scalers."""

from typing import Any

import altair as alt
import pandas as pd

from samescale.analyses.dataset import Dataset
from samescale.analyses.model_kinds import KINDS
from samescale.analyses.models import NEGLIGIBLE, UNSCALED, ModelComparison, ModelRow
from samescale.analyses.neighbours import NeighbourScores
from samescale.analyses.scoring import FEWEST_FOLDS
from samescale.notes import Note, counted, listed
from samescale.present import charts, palette, wording
from samescale.present.numbers import capitalised
from samescale.present.scalers import panel_title
from samescale.present.section import Chart, Grid, Section
from samescale.present.template import on, slot, template, text_slot


def model_label(result: ModelComparison, row: ModelRow) -> str:
    return row.kind.label_for_classes if result._trial.classes else row.kind.label


def _scalers(names: list[str]) -> str:
    return listed(wording.scaler_label(name) for name in names)


def headline(result: ModelComparison) -> str:
    return " ".join(verdicts(result))


def verdicts(result: ModelComparison) -> list[str]:
    if len(result._trial.folds) < FEWEST_FOLDS:
        return [
            f"The split gives only {counted(len(result._trial.folds), 'fold')}, too few for a verdict on any model."
        ]
    rows = result._rows
    helped = [row for row in rows if row.helped_by]
    hurt = [f"{model_label(result, row)} under {_scalers(row.hurt_by)}" for row in rows if row.hurt_by]
    unmoved = [model_label(result, row) for row in rows if row.changes and not row.helped_by and not row.hurt_by]
    partly = {row: f" (under {_scalers(row.helped_by)})" for row in helped if len(row.helped_by) < len(row.changes)}
    gaining = listed((model_label(result, row) + partly.get(row, "") for row in helped if row.changes), 8)
    rescued = listed(model_label(result, row) for row in helped if not row.changes)
    sentences = [f"Scaling helps {gaining} here."] * bool(gaining)
    sentences += [f"Without scaling, {rescued} would not converge."] * bool(rescued)
    size = len(result._trial.rows)
    scope = f" in a sample of {size:,} rows" * any(note.code == "sampled" for note in result._trial.notes)
    sentences = sentences or [f"No model detectably gains from scaling{scope or ' here'}."]
    if hurt:
        sentences.append(f"Scaling hurts {'; '.join(hurt)}.")
    if unmoved and (helped or hurt):
        sentences.append(f"There is no detectable difference{scope} for {listed(unmoved, 8, 'or')}.")
    if winners := [
        f"{wording.scaler_label(row.winner)} for {model_label(result, row)}" for row in helped if row.winner
    ]:
        sentences.append(f"The best scaler is {listed(winners, 3)}.")
    elif helped and len(result._scalers) > 2:
        sentences.append(
            "No one scaler beats the rest."
            if any(row.beats for row in helped)
            else "Where scaling helps, the scalers tie."
        )
    return sentences


def _on_more_rows(result: ModelComparison, scores: NeighbourScores | None) -> str:
    """The Neighbours page can afford more rows, and must not be left to contradict the grid."""
    nearest = next(row for row in result._rows if row.kind.name == "knn")
    if scores is None or nearest.helped_by or nearest.hurt_by or scores.gap.verdict not in ("higher", "lower"):
        return ""
    trial, verb = scores.trial, "raise" if scores.gap.verdict == "higher" else "lower"
    raw, scaled = (wording.score_text(value, trial.metric) for value in (scores.gap.first, scores.gap.second))
    return f" On {len(trial.rows):,} rows, scaling does {verb} k-NN's {trial.metric}, from {raw} to {scaled}."


def section(dataset: Dataset, result: ModelComparison, neighbours: NeighbourScores | None = None) -> Section:
    trial, finished = result._trial, len(result._rows) == len(KINDS)
    cells = [
        (capitalised(row.kind.group), _name(result, row), *(_cell(result, row, scaler) for scaler in result._scalers))
        for row in result._rows
    ]
    header = (
        "Scale matters through",
        "Model",
        *("Unscaled" if s == UNSCALED else panel_title(s) for s in result._scalers),
    )
    title = f"Held-out {trial.metric}, with the change from unscaled and its interval. Guessing scores "
    caveats = wording.own_notes(dataset, result.notes, but="filled")
    if failed := [model_label(result, row) for row in result._rows if UNSCALED in row.failures]:
        message = f"Unscaled, {listed(failed)} did not converge, so there is no score to measure a change from."
        caveats.append(Note("not-converged", message))
    if all(scores.mean() <= result.guess + NEGLIGIBLE for row in result._rows for scores in row.scores.values()):
        caveats.append(Note("no-signal", "No model beats guessing, scaled or not.", severity="warning"))
    said = (
        headline(result) + _on_more_rows(result, neighbours)
        if finished
        else f"Scored {len(result._rows)} of {len(KINDS)} models so far."
    )
    return Section(
        said,
        [_chart(result, said)],
        [Grid(title + wording.score_text(result.guess, trial.metric), header, cells, 2, result.table)],
        caveats,
        [
            f"Each model predicts {dataset.plan.target}. Filling, scaling and the tuning of a "
            "penalty are fitted on each "
            "split's training rows alone. Other settings are modest and fixed, so these are "
            "not each model's best scores.",
            *wording.trial_method(trial),
            f"Scaling helps when some scaler's interval lies above 0 and its gain is over {NEGLIGIBLE:g}, or when the "
            "model converges only once scaled. A scaler is best only if it beats each other one in the same way.",
            " ".join([wording.conventions(dataset.plan.scaling.ddof), *wording.rows_method(dataset)]),
        ],
    )


def _name(result: ModelComparison, row: ModelRow) -> str:
    label = model_label(result, row)
    return label if "-" in label else capitalised(label)


def _cell(result: ModelComparison, row: ModelRow, scaler: str) -> str:
    metric = result._trial.metric
    if scaler in row.failures:
        return f"no convergence in {row.failures[scaler]} of {len(result._trial.folds)}"
    score = wording.score_text(float(row.scores[scaler].mean()), metric)
    if (gap := row.changes.get(scaler)) is None:
        return score
    if gap.low == gap.high == 0:
        return f"{score} (the same)"
    span = (
        ""
        if gap.verdict == "undecided"
        else f"; {wording.gap_number(gap.low, metric)} to {wording.gap_number(gap.high, metric)}"
    )
    return f"{score} ({wording.gap_number(gap.size, metric)}{span})"


def _chart(result: ModelComparison, description: str) -> Chart:
    trial, scalers = result._trial, [name for name in result._scalers if name != UNSCALED]
    stretch, points, remarks, names = 100 if trial.classes else 1, [], [], []
    for row in result._rows:
        names.append(name := f"{_name(result, row)} · {row.kind.group.replace('not at all', 'scale-free')}")
        for scaler, gap in row.changes.items():
            tip = f"{_name(result, row)}, {wording.scaler_label(scaler)}: {_cell(result, row, scaler)}"
            points.append((name, panel_title(scaler), *(stretch * v for v in (gap.size, gap.low, gap.high)), tip))
        if UNSCALED in row.failures:
            remarks.append((name, "converges only when scaled" if row.scores else "does not converge"))
    return _dots().fill(
        "Each model's change from unscaled, with its 95% interval",
        description,
        pd.DataFrame(points, columns=["name", "scaler", "value", "low", "high", "tip"]).astype(
            {"value": float, "low": float, "high": float}
        ),
        charts.rows_height(len(names), 11 * max(len(scalers), 3) + 8) + 30,
        remarks=pd.DataFrame(remarks, columns=["name", "text"], dtype="str"),
        names=names,
        scalers=[panel_title(scaler) for scaler in scalers],
        hues=[palette.hue(scaler) for scaler in scalers],
        axis=f"Change in {trial.metric}" + (", in points" if trial.classes else ""),
    )


@template
def _dots() -> Any:
    y = charts.name_axis(230).scale(domain=slot("names"), paddingInner=0.3)
    legend = alt.Legend(title=None, orient="bottom", offset=6)
    colour = alt.Color("scaler:N", scale=alt.Scale(domain=slot("scalers"), range=slot("hues")), legend=legend)
    offset = alt.YOffset("scaler:N", scale=alt.Scale(domain=slot("scalers")))
    base = on().encode(y=y, yOffset=offset, color=colour, tooltip=charts.tip())
    x = alt.X("value:Q", axis=charts.number_axis(text_slot("axis")), scale=alt.Scale(nice=False, padding=14))
    return alt.layer(
        base.mark_circle(size=70, opacity=1).encode(x=x),
        base.mark_rule(strokeWidth=2).encode(x="low:Q", x2="high:Q"),
        on("remarks")
        .mark_text(align="left", dx=8, color=palette.INK, fontStyle="italic")
        .encode(y=y, x=alt.XDatum(0), text="text:N"),
        charts.zero_line(),
    ).configure_legend(layout={"bottom": {"anchor": "end"}})  # on a phone it then has room under the names
