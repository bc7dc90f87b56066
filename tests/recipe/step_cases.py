"""Recipes with every kind of step, and a raw batch for them."""

import warnings
from functools import partial

import duckdb
import numpy as np
import pandas as pd

import samescale as ss
from samescale.recipe.exports import python, sql


def orders(seed, rows=240):
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "Customer id": [f"C{number:02}" for number in draw.integers(0, 40, rows)],
            "Region": draw.choice(
                ["North", "north", "O'Hare *", "South", f"New {seed}"], rows, p=[0.3, 0.2, 0.2, 0.29, 0.01]
            ),
            "Day": pd.Timestamp("2024-11-20") + pd.to_timedelta(draw.integers(0, 2_000, rows), "h"),
            "Sent": pd.Timestamp("2025-03-01") + pd.to_timedelta(draw.integers(0, 20, rows), "D"),
            "Paid": draw.lognormal(3, 1, rows).round(2),
            "Items": draw.integers(0, 6, rows).astype(float),
        }
    )
    for offset, name in enumerate(["Region", "Day", "Paid", "Items"]):
        frame.loc[offset::37, name] = None
    return frame


CALCULATIONS = [
    ss.Calculate("each", "ratio", ["Paid", "Items"], factor=100),
    ss.Calculate("both", "sum", ["Paid", "Items"]),
    ss.Calculate("less", "difference", ["Paid", "each"]),
    ss.Calculate("times", "product", ["Paid", "Items"]),
    ss.Calculate("euros", "unit", "Paid", factor=0.9, offset=-2),
    ss.Calculate("since", "days since", "Day"),
    ss.Calculate("until", "days since", "Day", day="2025-06-30"),
    ss.Calculate("wait", "days between", ["Day", "Sent"]),
    *(ss.Calculate(part, part, "Day") for part in ("year", "month", "weekday", "hour")),
    ss.Calculate("clock", "cycle", "hour", period=24),
    ss.Calculate("large", "flag", "Paid", test="between", value=(20, 90)),
]
FILTERS = [
    ss.Keep("Region", "not in", ["north"], keep_blank=True),
    ss.Keep("Items", "!=", 3),
    ss.Keep("Day", "<=", "2025-01-31"),
    ss.Keep("Paid", "is not blank"),
]
SUMMARIES = {how: ("Paid", how) for how in ("sum", "mean", "median", "min", "max", "count", "first", "last")}
ROLL_UP = ss.RollUp("Customer id", {**SUMMARIES, "kinds": ("Items", "distinct"), "seen": ("Day", "max")}, "Day")


def step_recipes():
    made = [name for step in CALCULATIONS for name in step.outputs]
    fit = partial(ss.Recipe.fit, orders(0))
    with warnings.catch_warnings(action="ignore"):
        return {
            "rows": fit(
                made, steps=[*FILTERS, *CALCULATIONS], roles=dict.fromkeys(made[:-1], "quantity"), missing="keep"
            ),
            "groups": fit(
                ["Paid", "Items"],
                {"Paid": "log+robust", "Items": "minmax"},
                within="Region",
                feature_range=(-1, 1),
                segments=2,
            ),
            "roll-up": fit(
                [*SUMMARIES, "kinds", "Recency"],
                steps=[FILTERS[1], ROLL_UP, ss.Calculate("Recency", "days since", "seen")],
                segments=3,
            ),
            "spread": fit(
                ["up to 15", "over 15 to 40", "over 40"],
                steps=[
                    FILTERS[3],
                    ss.Band("Size", "Paid", [15, 40]),
                    ss.RollUp(["Customer id", "Size"], {"Spent": ("Paid", "sum")}),
                    ss.Spread("Customer id", "Size", "Spent"),
                ],
            ),
        }


def assert_agrees(found, recipe, raw):
    """In any order of rows, since a database keeps none."""
    with warnings.catch_warnings(action="ignore"):
        expected = recipe.apply(raw)
    numbers = list(recipe.parameters.index)
    names = [*numbers, *(["Segment"] if "Segment" in expected else [])]
    found, expected = (
        side[names]
        .astype(dict.fromkeys(numbers, float))
        .sort_values(numbers, key=lambda values: values.round(6))
        .reset_index(drop=True)
        for side in (found, expected)
    )
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, rtol=1e-9, atol=1e-9)


def by_script(recipe, raw):
    script = {"__name__": "exported"}
    exec(python.python_script(recipe.contents), script)
    return script["scaler"].transform(raw)


def by_duckdb(recipe, raw):
    database = duckdb.connect()
    database.register("my_table", raw)
    return database.sql(sql.sql_export(recipe.contents).text).df()
