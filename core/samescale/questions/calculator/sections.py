"""The Calculator's working, with the numbers filled in."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.display import charts, palette
from samescale.display.numbers import ABSENT, capitalised, number, scaled_number
from samescale.display.section import Grid, Section, SideBySide, Text
from samescale.display.wording import conventions
from samescale.notes import Note, counted, listed
from samescale.questions.calculator.analysis import ComparedPoints, RestatedCoefficients, StoredParameters
from samescale.reading.typed import NumberList
from samescale.scaling.ruler import ColumnRuler

_MOST_LISTED = 100


def _exact(value: float) -> str:
    return number(value, 10 if value == float(f"{value:.10g}") else 6)


def _term(value: float) -> str:
    return f"({_exact(value)})" if value < 0 else _exact(value)


def _point(values: Sequence[float] | Floats) -> str:
    return f"({'; '.join(number(round(value, 12), 4) for value in values)})"


def _squares(differences: Floats) -> str:
    return " + ".join(f"{number(round(abs(difference), 12), 4)}²" for difference in differences)


def one_value(
    stored: StoredParameters,
    rulers: Mapping[str, ColumnRuler],
    value: float,
    back: float,
    pasted: NumberList | None,
    ddof: int,
) -> Section:
    forward, backward, landed, caveats = [], [], [], []
    for ruler in rulers.values():
        label, method = ruler.treatment.label, ruler.treatment.method
        centre, spread = _term(ruler.centre), _exact(ruler.spread)
        if not ruler.spread:
            caveats.append(
                Note(
                    "zero-spread",
                    f"The {method.spread.name} is 0, so {label} scaling is not defined.",
                    severity="warning",
                )
            )
            continue
        shown = f"({_exact(stored.maximum)} − {centre})" if method.stretches else spread
        working = f"({_exact(value)} − {centre}) ÷ {shown} = {_exact(value - ruler.centre)} ÷ {spread}"
        forward.append(
            (
                capitalised(label),
                f"(x − {method.centre.name}) ÷ {method.spread.name}",
                working,
                scaled_number(ruler.at(value)),
            )
        )
        original = float(ruler.invert(np.array([back]))[0])
        working = f"{_exact(ruler.centre)} + {_term(back)} × {spread}"
        backward.append(
            (capitalised(label), f"{method.centre.name} + scaled × {method.spread.name}", working, _exact(original))
        )
        landed.append(f"{scaled_number(ruler.at(value))} ({label})")
    if not stored.minimum <= value <= stored.maximum:
        caveats.append(
            Note("outside", "The value lies outside the stored range, so min-max leaves 0 to 1. That is not an error.")
        )
    header = ("Scaler", "Formula", "With your numbers", "Result")
    blocks: list[Text | Grid] = [
        Grid(f"Scaling {_exact(value)}", header, forward, 3),
        Grid(f"Converting {_exact(back)} back", header, backward, 3),
    ]
    if pasted is not None:
        parameters = ", ".join(
            f"{name.upper() if len(name) < 4 else name} {_exact(v)}" for name, v in vars(stored).items()
        )
        count = len(pasted.values)
        taken = "; ".join(map(_exact, pasted.values[:_MOST_LISTED])) + ("; …" if count > _MOST_LISTED else "")
        blocks[:0] = (
            Text(f"{counted(count, 'number')} taken: {taken}."),
            Text(f"{capitalised(parameters)}. {conventions(ddof)}"),
        )
        caveats += pasted.notes
    headline = f"{_exact(value)} scales to {listed(landed)}." if landed else "With no spread, nothing can be scaled."
    return Section(headline, blocks, caveats=caveats)


def published(result: RestatedCoefficients) -> Section:
    table, times = result.table, f" × {_exact(result.target_sd)}" if result.target_sd else ""
    leaders = [list(table.index[table[f"{name}_rank"] == 1]) for name in ("coefficient", "per_unit")]
    standardised, in_units = (listed(names) for names in leaders)
    if len(table) == 1:
        headline = f"The coefficient of {standardised} is {number(table['per_unit'].iloc[0])} per unit."
    elif leaders[0] == leaders[1]:
        headline = f"{standardised} ranks first both standardised and per unit."
    else:
        headline = (
            f"Standardised, {standardised} ranks first; per unit, {in_units} does. The units decide the second ranking."
        )
    rows = [
        (
            str(name),
            f"{_exact(row['coefficient'])}{times} ÷ {_exact(row['sd'])}",
            number(row["per_unit"], 4),
            number(row["coefficient_rank"]),
            number(row["per_unit_rank"]),
        )
        for name, row in table.iterrows()
    ]
    header = (
        "Predictor",
        f"Coefficient{' × target SD' if times else ''} ÷ SD",
        "Per unit",
        "Rank, standardised",
        "Rank, per unit",
    )
    if math.isnan(result.intercept):
        intercept = "The intercept takes every predictor's mean and the target's."
    else:
        losses = "".join(f" − {_term(row['per_unit'])} × {_term(row['mean'])}" for _, row in table.iterrows())
        intercept = f"Intercept = {_exact(result.level)}{losses} = {_exact(round(result.intercept, 12))}"
    panels = []
    for title, name, colour in (
        ("Standardised", "coefficient", palette.hue("standard")),
        ("Per unit", "per_unit", palette.RAW),
    ):
        bars = pd.DataFrame({"name": table.index, "value": table[name].to_numpy(), "colour": colour})
        bars["tip"] = bars["name"] + ": " + bars["value"].map(number)
        panels.append(charts.bars(title, bars, "Coefficient", f"{title}. " + "; ".join(bars["tip"])))
    caveats = [Note("association", "Neither ranking shows which is the stronger cause.")]
    if not times:
        message = "If the target was standardised too, these are in SDs of the target."
        caveats.append(Note("target-units", message, "Give its SD to get its own units."))
    return Section(
        headline, [SideBySide(panels), Grid("The working", header, rows, 2), Text(intercept)], caveats=caveats
    )


def distances(result: ComparedPoints) -> Section:
    raw, scaled = (listed(result.nearest(side)) for side in ("raw", "scaled"))
    if raw == scaled:
        headline = f"Nearest, both raw and scaled: {raw}."
    else:
        headline = f"Scaling changes the nearest from {raw} to {scaled}."
    measures, query = result.measures, result.measures["value"].to_numpy()
    steps = "; ".join(
        f"({_exact(v)} − {_term(m)}) ÷ {_exact(sd)}" for m, sd, v in measures[["mean", "sd", "value"]].to_numpy()
    )
    conversions, workings = [("Your point", _point(query), _point(result.scaled_query), steps)], []
    for name in result.original.index:
        original, standard = result.original.loc[name].to_numpy(), result.scaled.loc[name].to_numpy()
        pairs = zip(original, standard, measures["mean"], measures["sd"], strict=True)
        steps = "; ".join(
            f"{_exact(m)} + {_term(z)} × {_exact(sd)}"
            if result.given_scaled
            else f"({_exact(x)} − {_term(m)}) ÷ {_exact(sd)}"
            for x, z, m, sd in pairs
        )
        conversions.append((name, _point(original), _point(standard), steps))
        roots = [
            f"√({_squares(differences)}) = {number(result.distances[side][name])}"
            for side, differences in (("raw", original - query), ("scaled", standard - result.scaled_query))
        ]
        marks = [side for side in ("raw", "scaled") if name in result.nearest(side)]
        workings.append((name, *roots, " and ".join(marks) or ABSENT))
    order = "; ".join(measures.index)
    return Section(
        headline,
        [
            Grid("Distance from your point", ("To", "Raw", "Scaled", "Nearest"), workings, 4),
            Grid(f"Each point as ({order})", ("Point", "Original units", "Scaled", "The working"), conversions, 4),
        ],
    )
