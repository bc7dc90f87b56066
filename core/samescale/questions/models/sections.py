"""The grid of models by scalers."""

from dataclasses import dataclass
from typing import Any

import altair as alt
import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.numbers import capitalised
from samescale.display.section import Block, Chart, Grid, Section, Text
from samescale.display.template import on, slot, template, text_slot
from samescale.display.wording import scaler_heading
from samescale.notes import Note, counted, listed
from samescale.numerics.intervals import FEWEST_FOLDS
from samescale.preparing.dataset import Dataset
from samescale.preparing.neighbour_scores import NeighbourScores
from samescale.questions.models.analysis import NEGLIGIBLE, UNSCALED, ModelGrid, ModelRow
from samescale.questions.models.kinds import KINDS

# After a model's name on the chart. Gradient descent's name says it already.
_GROUP_TAGS = {"distance": " · distance", "penalty": " · penalty", "gradient": "", "not at all": " · scale-free"}


@dataclass(frozen=True)
class CloserLook:
    """A change in k-NN's score that shows on more rows than the grid has."""

    scaler: str
    scores: NeighbourScores


def model_label(result: ModelGrid, row: ModelRow) -> str:
    return row.kind.label_for_classes if result.scoring.classes else row.kind.label


def _scalers(names: list[str]) -> str:
    return listed(wording.scaler_label(name) for name in names)


def verdicts(result: ModelGrid) -> tuple[list[str], list[str]]:
    """The sentences on what scaling changes, and those on what it does not and on which scaler is best."""
    if len(folds := result.scoring.folds) < FEWEST_FOLDS:
        return [f"The split gives only {counted(len(folds), 'fold')}, too few for a verdict on any model."], []
    rows = result.rows
    helped = [row for row in rows if row.helped_by]
    hurt = [f"{model_label(result, row)} under {_scalers(row.hurt_by)}" for row in rows if row.hurt_by]
    unmoved = [model_label(result, row) for row in rows if row.changes and not row.helped_by and not row.hurt_by]
    partly = {row: f" (under {_scalers(row.helped_by)})" for row in helped if len(row.helped_by) < len(row.changes)}
    gaining = listed((model_label(result, row) + partly.get(row, "") for row in helped if row.changes), 8)
    rescued = listed(model_label(result, row) for row in helped if not row.changes)
    scope = ""
    if any(note.code == "sampled" for note in result.scoring.notes):
        scope = f" in a sample of {len(result.scoring.rows):,} rows"
    if gaining:
        changes = [
            f"Scaling helps {sum(bool(row.changes) for row in helped)} of these {len(rows)} kinds of model: {gaining}."
        ]
    else:
        changes = [f"No model predicts detectably better for scaling{scope or ' here'}."]
    if rescued:
        changes.append(f"Without scaling, {rescued} cannot be fitted.")
    if hurt:
        changes.append(f"Scaling hurts {'; '.join(hurt)}.")
    rest = []
    if unmoved and (helped or hurt):
        rest.append(f"There is no detectable difference{scope} for {listed(unmoved, 8, 'or')}.")
    return changes, [*rest, *_best_scaler(result, helped)]


def _best_scaler(result: ModelGrid, helped: list[ModelRow]) -> list[str]:
    winners = [f"{wording.scaler_label(row.winner)} for {model_label(result, row)}" for row in helped if row.winner]
    if winners:
        return [f"The best scaler is {listed(winners, 3)}."]
    # A model that merely cannot be fitted unscaled has no gain for the scalers to tie on.
    if not any(row.changes for row in helped) or len(result.scalers) <= 2:
        return []
    differ = any(row.beats for row in helped)
    return ["No one scaler beats the rest." if differ else "Where scaling helps, the scalers tie."]


def _on_more_rows(scores: NeighbourScores) -> str:
    scoring = scores.scoring
    verb = "raises" if scores.difference.verdict == "higher" else "lowers"
    raw, scaled = (
        wording.score_text(value, scoring.metric) for value in (scores.difference.first, scores.difference.second)
    )
    return f"On {len(scoring.rows):,} rows, scaling {verb} the score of k-NN from {raw} to {scaled}."


def section(dataset: Dataset, result: ModelGrid, closer: CloserLook | None = None) -> Section:
    """It can be drawn while models are still being scored."""
    scoring = result.scoring
    finished = len(result.rows) == len(KINDS)
    cells = [
        (capitalised(row.kind.group), _name(result, row), *(_cell(result, row, scaler) for scaler in result.scalers))
        for row in result.rows
    ]
    header = (
        "Scale matters through",
        "Model",
        *("Unscaled" if s == UNSCALED else scaler_heading(s) for s in result.scalers),
    )
    title = f"Held-out {scoring.metric}, with the change from unscaled and its interval. Guessing scores "
    caveats = wording.own_notes(dataset, result.notes, but="filled")
    if failed := [model_label(result, row) for row in result.rows if UNSCALED in row.failures]:
        message = f"Unscaled, {listed(failed)} did not converge, so there is no score to measure a change from."
        caveats.append(Note("not-converged", message))
    if all(scores.mean() <= result.guess + NEGLIGIBLE for row in result.rows for scores in row.scores.values()):
        caveats.append(Note("no-signal", "No model beats guessing, scaled or not.", severity="warning"))
    changes, rest = (
        verdicts(result) if finished else ([f"Scored {len(result.rows)} of {len(KINDS)} models so far."], [])
    )
    said = " ".join([*changes, _on_more_rows(closer.scores)] if closer else changes)
    lead: list[Block] = [_chart(result, closer, said).named("exhibit")]
    if rest:
        lead.append(Text(" ".join(rest), name="unchanged"))
    return Section(
        said,
        lead,
        [Grid(title + wording.score_text(result.guess, scoring.metric), header, cells, 2, result.table)],
        caveats,
        [
            f"Each model predicts {dataset.plan.target}. Filling, scaling and the tuning of a "
            "penalty are fitted on each "
            "split's training rows alone. Other settings are modest and fixed, so these are "
            "not each model's best scores.",
            *wording.scoring_method(scoring),
            f"Scaling helps when some scaler's interval lies above 0 and its gain is over {NEGLIGIBLE:g}, or when the "
            "model converges only once scaled. A scaler is best only if it beats each other one in the same way.",
            " ".join([wording.conventions(dataset.plan.scaling.ddof), *wording.rows_method(dataset)]),
        ],
    )


def _name(result: ModelGrid, row: ModelRow) -> str:
    label = model_label(result, row)
    return label if row.kind.uses_neighbours else capitalised(label)  # its k is a symbol


def _cell(result: ModelGrid, row: ModelRow, scaler: str) -> str:
    """The score, then its change from unscaled with the interval."""
    metric = result.scoring.metric
    if scaler in row.failures:
        return f"no convergence in {row.failures[scaler]} of {len(result.scoring.folds)}"
    score = wording.score_text(float(row.scores[scaler].mean()), metric)
    if (difference := row.changes.get(scaler)) is None:
        return score
    if difference.low == difference.high == 0:
        return f"{score} (the same)"
    span = "" if difference.verdict == "undecided" else f"; {wording.interval_ends(difference, metric)}"
    return f"{score} ({wording.difference_number(difference.size, metric)}{span})"


def _chart(result: ModelGrid, closer: CloserLook | None, description: str) -> Chart:
    scoring = result.scoring
    scalers = [name for name in result.scalers if name != UNSCALED]
    stretch = wording.points_in_one(scoring.metric)
    points = []
    remarks = []
    names = []
    for row in result.rows:
        name = _name(result, row) + _GROUP_TAGS[row.kind.group]
        names.append(name)
        for scaler, difference in row.changes.items():
            tip = f"{_name(result, row)}, {wording.scaler_label(scaler)}: {_cell(result, row, scaler)}"
            points.append(
                (
                    name,
                    scaler_heading(scaler),
                    *(stretch * v for v in (difference.size, difference.low, difference.high)),
                    tip,
                )
            )
        if UNSCALED in row.failures:
            remarks.append((name, "converges only when scaled" if row.scores else "does not converge"))
        if closer and row.kind.uses_neighbours and (scores := closer.scores).scoring.metric == scoring.metric:
            names.append(name := f"{_name(result, row)} on {len(scores.scoring.rows):,} rows")
            ends = (stretch * v for v in (scores.difference.size, scores.difference.low, scores.difference.high))
            points.append((name, scaler_heading(closer.scaler), *ends, _on_more_rows(scores)))
            if closer.scaler not in scalers:
                scalers.append(closer.scaler)
    return _dots().fill(
        "Each model's change from unscaled, with its 95% interval",
        description,
        pd.DataFrame(points, columns=["name", "scaler", "value", "low", "high", "tip"]).astype(
            {"value": float, "low": float, "high": float}
        ),
        charts.rows_height(len(names), 11 * max(len(scalers), 3) + 8) + 30,
        remarks=pd.DataFrame(remarks, columns=["name", "text"], dtype="str"),
        names=names,
        scalers=[scaler_heading(scaler) for scaler in scalers],
        hues=[palette.hue(scaler) for scaler in scalers],
        axis=f"Change in {scoring.metric}" + (", in points" if scoring.classes else ""),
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
        .mark_text(color=palette.INK, fontStyle="italic")
        .encode(y=y, text="text:N"),  # in the middle, since from 0 it could run off a phone
        charts.zero_line(),
    ).configure_legend(layout={"bottom": {"anchor": "end"}})  # on a phone it then has room under the names
