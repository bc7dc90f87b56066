"""Scaling from stored numbers alone, with no table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.notes import InputError, quoted
from samescale.numerics.distances import TIE_TOLERANCE
from samescale.numerics.equations import Fit, per_unit
from samescale.scaling.ruler import ColumnRuler, Ruler
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import Treatment


@dataclass(frozen=True)
class StoredParameters:
    minimum: float
    maximum: float
    mean: float
    sd: float
    median: float
    iqr: float


@dataclass(frozen=True, eq=False)
class RestatedCoefficients:
    """`table` has coefficient, sd, mean, per_unit and both ranks. The intercept is NaN if a mean is missing."""

    table: pd.DataFrame
    intercept: float
    target_sd: float | None
    level: float  # the prediction when every predictor is at its mean


@dataclass(frozen=True, eq=False)
class ComparedPoints:
    """The frames have a row for each point and a column for each measure. `distances` has "raw" and "scaled"."""

    measures: pd.DataFrame
    original: pd.DataFrame
    scaled: pd.DataFrame
    scaled_query: Floats
    distances: pd.DataFrame
    given_scaled: bool

    def nearest(self, side: str) -> list[str]:
        distances = self.distances[side]
        return list(distances.index[distances <= distances.min() * (1 + TIE_TOLERANCE)])


def stored_from(values: Floats, ddof: int = 1) -> StoredParameters:
    summary = Summary(values)
    return StoredParameters(
        summary.minimum, summary.maximum, summary.mean, summary.sd(ddof), summary.median, summary.iqr
    )


def stored_rulers(stored: StoredParameters) -> dict[str, ColumnRuler]:
    """For the methods whose parameters were given. A spread of 0 stays 0: with no data, nothing can stand in."""
    if stored.maximum < stored.minimum or stored.sd < 0 or stored.iqr < 0:
        raise InputError.of(
            "bad-parameters", "A range, SD or IQR is negative.", "Check the order of minimum and maximum."
        )
    pairs = {
        "minmax": (stored.minimum, stored.maximum - stored.minimum),
        "standard": (stored.mean, stored.sd),
        "robust": (stored.median, stored.iqr),
    }
    return {name: ColumnRuler("x", Treatment(name), *pair) for name, pair in pairs.items() if not math.isnan(sum(pair))}


def typed_rows(
    rows: Sequence[Mapping[str, object]], numbers: Sequence[str], needed: Sequence[str], noun: str
) -> pd.DataFrame:
    """Rows typed into a table, by name. Those left blank are passed over."""
    table = pd.DataFrame(list(rows), columns=["name", *numbers]).astype(dict.fromkeys(numbers, float))
    table = table[table[list(numbers)].notna().any(axis="columns")]
    names = [
        str(name).strip() if pd.notna(name) and str(name).strip() else f"{noun} {n}"
        for n, name in enumerate(table["name"], 1)
    ]
    table = table.drop(columns="name").set_axis(names)
    if table.empty:
        raise InputError.of("too-few-rows", f"There is no {noun} yet.", "Type at least one.")
    if table.index.has_duplicates:
        raise InputError.of(
            "repeated-name", f"{quoted(table.index[table.index.duplicated()][0])} is used twice.", "Rename one."
        )
    if lacking := list(table.index[table[list(needed)].isna().any(axis="columns")]):
        raise InputError.of("incomplete", f"A number is missing for {quoted(*lacking)}.", "Fill it in.")
    if "sd" in table and (flat := list(table.index[table["sd"] <= 0])):
        raise InputError.of("bad-parameters", f"The SD of {quoted(*flat)} is not above 0.", "Correct it.")
    return table


def _standard_ruler(table: pd.DataFrame) -> Ruler:
    return Ruler(tuple(ColumnRuler(str(n), Treatment(), m, sd) for n, m, sd in table[["mean", "sd"]].itertuples()))


def restate_published(
    rows: Sequence[Mapping[str, object]], target_sd: float | None, level: float | None
) -> RestatedCoefficients:
    """`target_sd` is given if the target was standardised too. `level` is then its mean, or else the intercept."""
    table = typed_rows(rows, ["coefficient", "sd", "mean"], ["coefficient", "sd"], "predictor")
    if target_sd is not None and target_sd <= 0:
        raise InputError.of("bad-parameters", "The target's SD is not above 0.", "Correct it, or leave it blank.")
    target = ColumnRuler("target", Treatment(), math.nan if level is None else level, target_sd or 1.0)
    fit = per_unit(Fit(0.0, table["coefficient"].to_numpy()), _standard_ruler(table), target)
    table["per_unit"] = fit.slopes
    for name in ("coefficient", "per_unit"):
        table[f"{name}_rank"] = (
            table[name].abs().map(lambda size: float(f"{size:.12g}")).rank(ascending=False, method="min")
        )
    return RestatedCoefficients(table, fit.intercept, target_sd, target.centre)


def measure_names(measures: Sequence[Mapping[str, object]]) -> list[str]:
    return [str(row.get("name") or f"measure {place}") for place, row in enumerate(measures, 1)]


def compare_points(
    measures: Sequence[Mapping[str, object]], points: Sequence[Mapping[str, object]], given_scaled: bool
) -> ComparedPoints:
    """Each measure has a mean, an sd and the query's value. A point has a value for each, keyed by its place."""
    needed = ["sd", "value", "mean"] if given_scaled else ["sd", "value"]
    table = typed_rows(measures, ["mean", "sd", "value"], needed, "measure").fillna({"mean": 0.0})
    places = [
        str(place)
        for place, row in enumerate(measures)
        if any(row.get(key) is not None for key in ("mean", "sd", "value"))
    ]
    given = typed_rows(points, places, places, "point").set_axis(table.index, axis="columns")
    ruler = _standard_ruler(table)
    converted = pd.DataFrame(
        (ruler.invert if given_scaled else ruler.apply)(given.to_numpy()), given.index, given.columns
    )
    original, scaled = (converted, given) if given_scaled else (given, converted)
    query = table["value"].to_numpy()
    scaled_query = ruler.apply(query[None])[0]
    distances = {
        "raw": np.linalg.norm(original - query, axis=1),
        "scaled": np.linalg.norm(scaled - scaled_query, axis=1),
    }
    return ComparedPoints(table, original, scaled, scaled_query, pd.DataFrame(distances, given.index), given_scaled)
