"""The grid of models by scalers."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.numbers import capitalised
from samescale.display.section import Block, Chart, Grid, Section, Text, Verdict
from samescale.display.template import on, slot, template, text_slot
from samescale.display.wording import scaler_heading
from samescale.notes import Note, counted, listed
from samescale.numerics.intervals import FEWEST_FOLDS
from samescale.preparing.dataset import Dataset
from samescale.preparing.models.neighbour_scores import USUAL_K
from samescale.questions.models.analysis import NEGLIGIBLE, UNSCALED, ModelGrid, ModelRow
from samescale.questions.models.kinds import KINDS, NEIGHBOURS
from samescale.questions.models.verdict import ScalingEffect

# After a model's name on the chart. Gradient descent's name says it already.
_GROUP_TAGS = {"distance": " · distance", "penalty": " · penalty", "gradient": "", "not at all": " · scale-free"}


def model_label(result: ModelGrid, row: ModelRow) -> str:
    return row.kind.label_for_classes if result.scoring.classes else row.kind.label


def _labels(result: ModelGrid, rows: Sequence[ModelRow], last: str = "and") -> str:
    return listed((model_label(result, row) for row in rows), 8, last)


def largest_change(effect: ScalingEffect, most: ModelRow) -> str:
    """Such as 'lifts the score of k-NN from 0.298 to 0.497'."""
    difference = most.changes[effect.scaler]
    before, after = (wording.score_text(value, most.scoring.metric) for value in (difference.first, difference.second))
    verb = "lifts" if difference.size > 0 else "lowers"
    return f"{verb} the score of {model_label(effect.grid, most)} from {before} to {after}"


def headline(effect: ScalingEffect, target: str) -> str:
    grid = effect.grid
    if len(folds := grid.scoring.folds) < FEWEST_FOLDS:
        return f"The split gives only {counted(len(folds), 'fold')}, too few for a verdict on any model."
    if not effect.useful:
        return f"None of these {len(grid.rows)} kinds of model predicts {target} better than guessing, scaled or not."
    if effect.most is None and not any(row.detectably_beats_guessing() for row in effect.useful):
        return f"None of these {len(grid.rows)} kinds of model detectably beats guessing at {target}, scaled or not."
    if effect.most is None:
        scope = f", in a sample of {len(grid.scoring.rows):,} rows" if _is_sampled(grid) else ""
        text = f"Scaling makes no detectable difference to the models that beat guessing at {target}{scope}."
    else:
        counts = [f"{verb} {len(rows)}" for verb, rows in (("helps", effect.helped), ("hurts", effect.hurt)) if rows]
        text = f"Scaling {listed(counts)} of these {len(grid.rows)} kinds of model to predict {target}."
        text += f" It {largest_change(effect, effect.most)}"
        if effect.rival:
            unscaled = wording.score_text(effect.rival.changes[effect.scaler].first, grid.scoring.metric)
            text += f", though {model_label(grid, effect.rival)} scores {unscaled} without it"
        text += f".{effect.verdict.remark}"
    return text + (f" Unscaled, {_labels(grid, effect.rescued)} cannot be fitted." if effect.rescued else "")


def _is_sampled(grid: ModelGrid) -> bool:
    return any(note.code == "sampled" for note in grid.scoring.notes)


def model_by_model(effect: ScalingEffect) -> list[str]:
    """Which models the headline counts, and why it counts no other that the chart shows to change."""
    grid, scaler = effect.grid, effect.scaler
    if not effect.useful and not any(row.helped_by or row.hurt_by for row in grid.rows):
        return []
    others = [row for row in grid.rows if row not in (*effect.helped, *effect.hurt, *effect.rescued)]
    changing = [row for row in others if row.changes and (row.helped_by or row.hurt_by)]
    named = f"{capitalised(wording.scaler_label(scaler))} scaling"
    groups = {
        f"{named} helps {{}}.": effect.helped,
        f"{named} hurts {{}}.": effect.hurt,
        "Only another scaler makes a detectable difference to {}.": [row for row in changing if row in effect.useful],
        "Scaling changes {} too, but guessing does as well.": [row for row in changing if row not in effect.useful],
        "There is no detectable difference for {}.": [row for row in others if row.changes and row not in changing],
    }
    lines = [sentence.format(_labels(grid, rows)) for sentence, rows in groups.items() if rows]
    return [*lines, *_best_scaler(grid, effect.helped)]


def _best_scaler(result: ModelGrid, helped: list[ModelRow]) -> list[str]:
    winners = [f"{wording.scaler_label(row.winner)} for {model_label(result, row)}" for row in helped if row.winner]
    if winners:
        return [f"The best scaler is {listed(winners, 3)}."]
    if not helped or len(result.scalers) <= 2:
        return []
    differ = any(row.beats for row in helped)
    return ["No one scaler beats the rest." if differ else "Where scaling helps, the scalers tie."]


def so_far(result: ModelGrid) -> Chart:
    """While models are still being scored."""
    return _chart(result, f"Scored {len(result.rows)} of {len(KINDS)} models so far.")


def section(dataset: Dataset, effect: ScalingEffect) -> Section:
    result = effect.grid
    scoring = result.scoring
    target = dataset.require_target().name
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
    failing = [row for row in result.rows if UNSCALED in row.failures]
    if failed := [row for row in failing if row.scores]:
        message = (
            f"Unscaled, {_labels(result, failed)} did not converge, so there is no score to measure a change from."
        )
        caveats.append(Note("not-converged", message))
    if hopeless := [row for row in failing if not row.scores]:
        message = (
            f"{capitalised(_labels(result, hopeless))} did not settle on an answer under any scaler, so has no score. "
            "No scaler cures columns that nearly repeat each other, or a few far values that throw its steps off."
        )
        caveats.append(
            Note("never-converged", message, "Use least squares or ridge, or log the long tails.", "warning")
        )
    said = headline(effect, target)
    lead: list[Block] = [_chart(result, said).named("exhibit")]
    if lines := model_by_model(effect):
        lead.append(Text(" ".join(lines), name="model by model"))
    reason = f"{largest_change(effect, effect.most)} in predicting {target}" if effect.most else ""
    topic = "predictions" if effect.verdict.change == "no" else "how well some models predict"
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
            *(_neighbours_method(row) for row in result.rows if row.kind is NEIGHBOURS),
            f"The verdict is for {wording.scaler_label(effect.scaler)} scaling, and for the models that beat guessing. "
            f"It helps one when the interval lies above 0 and the gain is over {NEGLIGIBLE:g}. "
            "A scaler is best only if it beats each other one in the same way.",
            " ".join([wording.conventions(dataset.plan.scaling.ddof), *wording.rows_method(dataset)]),
        ],
        Verdict(topic, effect.verdict.change, said, reason),
    )


def _neighbours_method(row: ModelRow) -> str:
    splits = f"{counted(len(row.scoring.folds), 'split')} of {len(row.scoring.rows):,} rows"
    return f"k-NN takes {USUAL_K} neighbours, and is scored as on the Neighbours page: on {splits}."


def _name(result: ModelGrid, row: ModelRow) -> str:
    label = model_label(result, row)
    return label if row.kind is NEIGHBOURS else capitalised(label)  # its k is a symbol


def _cell(result: ModelGrid, row: ModelRow, scaler: str) -> str:
    """The score, then its change from unscaled with the interval."""
    metric = result.scoring.metric
    if scaler in row.failures:
        return f"no convergence in {row.failures[scaler]} of {len(row.scoring.folds)}"
    score = wording.score_text(float(row.scores[scaler].mean()), metric)
    if (difference := row.changes.get(scaler)) is None:
        return score
    if difference.low == difference.high == 0:
        return f"{score} (the same)"
    span = "" if difference.verdict == "undecided" else f"; {wording.interval_ends(difference, metric)}"
    return f"{score} ({wording.difference_number(difference.size, metric)}{span})"


def _chart(result: ModelGrid, description: str) -> Chart:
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
