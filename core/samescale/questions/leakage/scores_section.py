"""What fitting on the wrong rows does to the score."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.section import Chart, Section, Text
from samescale.display.template import on, slot, template, text_slot
from samescale.notes import Note, listed
from samescale.preparing.dataset import Dataset
from samescale.questions.leakage.pipeline import FittedOn
from samescale.questions.leakage.scores import LeakScores
from samescale.scaling.treatment import Scaling

MODEL_LABELS = {"knn": "5 nearest neighbours", "linear": "a linear model (ridge)"}
MODEL_NAMES = {"knn": "k-NN", "linear": "ridge"}


SHORTCUTS = {
    "scaler": "fitting the scaler on all rows",
    "scaler-refit": "refitting the scaler on the test rows",
    "fill": "filling gaps from all rows",
    "selection": "selecting features on all rows",
    "target-encoding": "coding a category by all rows' answers",
    "duplicates": "leaving duplicates across the split",
    "time": "shuffling dated rows",
    "group": "splitting without regard to groups",
}


def shortcuts(steps: FittedOn) -> list[str]:
    """A phrase for each step that is fitted on the wrong rows."""
    taken = {
        "scaler": steps.scaler == "all",
        "scaler-refit": steps.scaler == "test",
        "fill": steps.fill == "all",
        "selection": steps.selection == "all",
        "target-encoding": steps.coding == "all",
    }
    return [SHORTCUTS[leak] for leak, used in taken.items() if used]


def scores(dataset: Dataset, result: LeakScores, scaling: Scaling) -> Section:
    difference = result.difference
    scoring = result.scoring
    taken = shortcuts(result.steps)
    metric = scoring.metric
    target = dataset.require_target().name
    honest, leaky = (wording.score_text(value, metric) for value in (difference.first, difference.second))
    bars = {
        "Would be reported": (difference.second, palette.LEAKY if taken else palette.EFFECT),
        "Honest": (difference.first, palette.EFFECT),
        "Guessing": (result.guess, palette.GUESS),
    }
    chart = wording.score_bars("", metric, target, bars).named("exhibit")
    model = f"The model is {MODEL_LABELS[result.model]}, predicting {target}."
    if result.steps.selection != "off":
        model += f" An F-test keeps {min(result.steps.keep, result.columns):,} of {result.columns:,} columns"
        model += f", of which {result.noise:,} are added noise." if result.noise else "."
    if result.coded:
        model += f" Each level of {listed(result.coded)} is coded by its rows' average {target}."
    method = [model, *wording.scoring_method(scoring, paired=bool(taken)), wording.scaling_method(dataset, scaling)]
    caveats = [note for note in result.notes if note not in dataset.notes or note.severity != "info"]
    extras = ["selected columns"] * (result.steps.selection != "off") + ["coded categories"] * bool(result.coded)
    name = MODEL_NAMES[result.model] + (f" with {listed(extras)}" if extras else "")
    split = wording.split_name(scoring)
    if not taken:
        headline = f"With every step fitted on training rows alone, {name} scores {honest} on {split}."
        return Section(headline, [chart], (), caveats, method)
    interval = wording.interval_text(difference, scoring)
    headline = {
        "higher": f"Yes: {listed(taken)} inflates the score of {name} from {honest} to {leaky}, on {split}.",
        "lower": f"Yes: {listed(taken)} lowers the score of {name} from {honest} to {leaky}, on {split}.",
        "none": f"Not detectably: on {split}, {name} scores {honest}, and {leaky} after {listed(taken)}.",
        "undecided": f"There is no verdict on {listed(taken)}: {interval}.",
    }[difference.verdict]
    if difference.verdict == "none" and not any(
        note.code in ("nothing-to-fill", "nothing-to-select") for note in result.notes
    ):
        message = "No detectable effect is not proof of none, and other data may differ."
        caveats.append(Note("no-effect", message, "Fitting on training rows alone is always safe."))
    gap = f"The difference is {wording.difference_with_interval(difference, scoring)}."
    return Section(
        headline,
        [chart, _differences_chart(result, headline).named("differences"), Text(gap, name="gap")],
        (),
        caveats,
        method,
    )


def _differences_chart(result: LeakScores, description: str) -> Chart:
    """A dot for each split's leaky minus honest score, and their mean with its interval."""
    scoring = result.scoring
    difference = result.difference
    stretch = wording.points_in_one(scoring.metric)
    differences = np.round(result.leaky - result.honest, 9)
    table = pd.DataFrame({"name": "Single splits", "value": stretch * differences})
    table["tip"] = [f"Split {n}: {wording.difference_number(d, scoring.metric)}" for n, d in enumerate(differences, 1)]
    mean = pd.DataFrame(
        {
            "name": ["Mean and interval"],
            "value": stretch * difference.size,
            "low": stretch * difference.low,
            "high": stretch * difference.high,
        }
    )
    mean["tip"] = wording.difference_with_interval(difference, scoring)
    farthest = 1.15 * float(np.nanmax(np.abs([*table["value"], *mean["low"], *mean["high"]]))) or stretch / 100
    title = f"Reported minus honest {scoring.metric}" + (", in points" if scoring.classes else "")
    height = charts.rows_height(2, 24)
    return _difference_dots().fill("", description, table, height, mean=mean, axis=title, domain=[-farthest, farthest])


@template
def _difference_dots() -> Any:
    x = alt.X("value:Q", axis=charts.number_axis(text_slot("axis")), scale=alt.Scale(domain=slot("domain"), nice=False))
    single, overall = (on(name).encode(y=charts.name_axis(), tooltip=charts.tip()) for name in ("rows", "mean"))
    return alt.layer(
        single.mark_circle(size=90, opacity=0.35, color=palette.LEAKY).encode(x=x),
        overall.mark_point(size=170, shape="diamond", filled=True, opacity=1, color=palette.LEAKY).encode(x=x),
        overall.mark_rule(strokeWidth=3, color=palette.LEAKY).encode(x="low:Q", x2="high:Q"),
        charts.zero_line(),
    )
