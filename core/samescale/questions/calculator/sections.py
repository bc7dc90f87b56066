"""The Calculator's working, with the numbers filled in."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.display import charts, palette
from samescale.display.numbers import ABSENT, capitalised, number, scaled_number
from samescale.display.section import Block, Grid, Section, SideBySide, Text
from samescale.display.wording import conventions
from samescale.notes import Note, counted, listed
from samescale.questions.calculator.analysis import ComparedPoints, RestatedCoefficients, StoredParameters
from samescale.reading.typed import NumberList
from samescale.scaling.methods import MEAN
from samescale.scaling.ruler import ColumnRuler

_MOST_LISTED = 100
_PARAMETER_NAMES = ("Minimum", "maximum", "mean", "SD", "median", "IQR")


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
    """Scale `value` and convert `back`, where they are given, under each scaler whose spread is not 0."""
    defined = [ruler for ruler in rulers.values() if ruler.spread]
    caveats = [_zero_spread_note(ruler) for ruler in rulers.values() if not ruler.spread]
    if value < stored.minimum or value > stored.maximum:
        message = "The value lies outside the stored range, so min-max leaves 0 to 1. That is not an error."
        caveats.append(Note("outside", message))
    blocks: list[Block] = []
    if pasted is not None:
        blocks += _numbers_taken(pasted, stored, ddof)
        caveats += pasted.notes
    header = ("Scaler", "Formula", "With your numbers", "Result")
    if not math.isnan(value):
        blocks.append(
            Grid(f"Scaling {_exact(value)}", header, [_scaling(ruler, stored, value) for ruler in defined], 3)
        )
    if not math.isnan(back):
        blocks.append(
            Grid(f"Converting {_exact(back)} back", header, [_converting(ruler, back) for ruler in defined], 3)
        )
    return Section(_value_headline(defined, value, back), blocks, caveats=caveats)


def _value_headline(defined: Sequence[ColumnRuler], value: float, back: float) -> str:
    rulers = sorted(defined, key=lambda ruler: ruler.treatment.method.centre is not MEAN)
    if not rulers:
        return "With no spread, nothing can be scaled."
    if math.isnan(value) and math.isnan(back):
        return "Now type a value to scale, or one to convert back."
    if math.isnan(value):
        originals = (f"{_converting(ruler, back)[-1]} from the {ruler.treatment.label} scale" for ruler in rulers)
        return f"{_exact(back)} converts back to {listed(originals)}."
    results = listed(
        f"a z-score of {scaled_number(ruler.at(value))}"
        if ruler.treatment.method.centre is MEAN
        else f"{scaled_number(ruler.at(value))} on the {ruler.treatment.label} scale"
        for ruler in rulers
    )
    return f"{_exact(value)} is {results}."


def _method_name(ruler: ColumnRuler) -> str:
    return "z-score (standard)" if ruler.treatment.method.centre is MEAN else capitalised(ruler.treatment.label)


def _zero_spread_note(ruler: ColumnRuler) -> Note:
    message = f"The {ruler.spread_name} is 0, so {ruler.treatment.label} scaling is not defined."
    return Note("zero-spread", message, severity="warning")


def _numbers_taken(pasted: NumberList, stored: StoredParameters, ddof: int) -> list[Text]:
    count = len(pasted.values)
    taken = "; ".join(map(_exact, pasted.values[:_MOST_LISTED])) + ("; …" if count > _MOST_LISTED else "")
    named = ", ".join(f"{name} {_exact(value)}" for name, value in zip(_PARAMETER_NAMES, astuple(stored), strict=True))
    return [Text(f"{counted(count, 'number')} taken: {taken}."), Text(f"{named}. {conventions(ddof)}")]


def _scaling(ruler: ColumnRuler, stored: StoredParameters, value: float) -> tuple[str, ...]:
    method = ruler.treatment.method
    centre, spread = _term(ruler.centre), _exact(ruler.spread)
    shown = f"({_exact(stored.maximum)} − {centre})" if method.stretches else spread
    working = f"({_exact(value)} − {centre}) ÷ {shown} = {_exact(value - ruler.centre)} ÷ {spread}"
    formula = f"(x − {method.centre.name}) ÷ {method.spread.name}"
    return _method_name(ruler), formula, working, scaled_number(ruler.at(value))


def _converting(ruler: ColumnRuler, scaled: float) -> tuple[str, ...]:
    method = ruler.treatment.method
    working = f"{_exact(ruler.centre)} + {_term(scaled)} × {_exact(ruler.spread)}"
    formula = f"{method.centre.name} + scaled × {method.spread.name}"
    return _method_name(ruler), formula, working, _exact(float(ruler.invert(np.array([scaled]))[0]))


def published(result: RestatedCoefficients) -> Section:
    """Each standardised coefficient per unit: coefficient × the target's SD ÷ the predictor's SD."""
    table = result.table
    times = f" × {_exact(result.target_sd)}" if result.target_sd else ""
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
    """From the typed point to each other one, raw and scaled, with the squares written out."""
    raw, scaled = (listed(result.nearest(side)) for side in ("raw", "scaled"))
    if raw == scaled:
        headline = f"Nearest, both raw and scaled: {raw}."
    else:
        headline = f"Scaling changes the nearest from {raw} to {scaled}."
    measures = result.measures
    query = result.measures["value"].to_numpy()
    steps = "; ".join(
        f"({_exact(v)} − {_term(m)}) ÷ {_exact(sd)}" for m, sd, v in measures[["mean", "sd", "value"]].to_numpy()
    )
    conversions = [("Your point", _point(query), _point(result.scaled_query), steps)]
    workings = []
    for name in result.original.index:
        original = result.original.loc[name].to_numpy()
        standard = result.scaled.loc[name].to_numpy()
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
