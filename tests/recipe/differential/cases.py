"""A random recipe with steps, next month's file, and the right result, worked out in pandas from the known values."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

import samescale as ss
from samescale.recipe.format import to_json
from tests.recipe.differential import months
from tests.recipe.differential.months import CODE, MEASURES

FAULTS = ("", "", "", "other unit", "", "", "one other unit", "", "word")
_LINES = {
    "standard": lambda x: (x.mean(), x.std()),
    "minmax": lambda x: (x.min(), x.max() - x.min()),
    "robust": lambda x: (x.median(), x.quantile(0.75) - x.quantile(0.25)),
}
# Each step, with the same in pandas.
_FILTERS = [
    (ss.Keep("Paid", "==", "T"), lambda rows: rows["Paid"] == "T"),
    (ss.Keep("Shop", "in", ["North", "East"]), lambda rows: rows["Shop"] != "South"),
    (ss.Keep("Visits", ">", 2_000), lambda rows: rows["Visits"] > 2_000),
]
_CALCULATIONS = [
    (
        ss.Calculate("Age", "days since", ["Day"], day="2026-12-31"),
        lambda rows: (pd.Timestamp("2026-12-31") - rows["Day"]).dt.days,
    ),
    (ss.Calculate("Hour", "hour", ["Sent"]), lambda rows: rows["Sent"].dt.hour),
    (ss.Calculate("Each", "ratio", ["Amount", "Level"]), lambda rows: rows["Amount"] / rows["Level"]),
]


@dataclass(frozen=True)
class Case:
    """`expected` has the scaled columns, indexed by the `key` of each row."""

    recipe: ss.Recipe
    rows: pd.DataFrame
    style: months.Style
    key: str
    expected: pd.DataFrame

    @property
    def csv(self):
        return months.as_csv(self.rows, self.style)


def _some(draw, choices, share):
    return [choice for choice in choices if draw.random() < share]


@cache
def case(seed):
    draw = np.random.default_rng(seed)
    fault = FAULTS[seed % len(FAULTS)]
    style = months.random_style(draw)
    style = replace(style, symbols=True) if "unit" in fault else style
    old = months.orders(draw, 120, pd.date_range("2025-01-01", "2025-12-31"))
    # In the first twelve days of a month, nothing shows which number is the day.
    new = months.orders(draw, 36, pd.date_range("2026-03-01", draw.choice(["2026-03-12", "2026-04-25"])))
    new.loc[0, ["Paid", "Visits"]] = "T", 5_000.0  # no filter leaves out the row with the fault
    filters, calculations = _some(draw, _FILTERS, 0.35), _some(draw, _CALCULATIONS, 0.6)
    features = [*dict.fromkeys(["Length", *_some(draw, MEASURES, 0.7)]), *(step.name for step, _ in calculations)]
    steps = [step for step, _ in (*filters, *calculations)]
    scaler, fills = str(draw.choice(list(_LINES))), draw.random() < 0.3
    shape = draw.choice(["rows", "rows", "Shop", "Till", "rolled"])
    within = str(shape) if shape in old and not fills else None
    summaries = {f"Mean {name}": (name, "mean") for name in [*features, "Boxed"]}
    if shape == "rolled":
        steps.append(ss.RollUp("Till", summaries))
        features = list(summaries)

    def prepared(rows):
        for _, passes in filters:
            rows = rows[passes(rows)]
        rows = rows.assign(**{step.name: value for step, value in calculations})
        return rows.groupby("Till").agg(**summaries) if shape == "rolled" else rows.set_index("Order id")

    def scaled(rows, fitted_on):
        columns = {}
        for name in features:
            centre, spread = _LINES[scaler](fitted_on[name])
            columns[name] = (rows[name].fillna(fitted_on[name].median() if fills else np.nan) - centre) / spread
        return pd.DataFrame(columns)

    before, after = prepared(old), prepared(new)
    if within:
        expected = pd.concat(scaled(own, before[before[within] == group]) for group, own in after.groupby(within))
    else:
        expected = scaled(after, before)
    if seed % 4 == 1:
        table = ss.read_table(months.as_workbook(old, style), sheet="Actual", missing_values=[CODE])
    else:
        table = ss.read_table(months.as_csv(old, style), missing_values=[CODE])
    roles = dict.fromkeys([*features, *MEASURES], "quantity") | {"Order id": "identifier"}
    roles = {name: role for name, role in roles.items() if shape != "rolled" or name in features}
    options = {"steps": steps, "within": within, "roles": roles, "missing": "fill" if fills else "keep"}
    recipe = ss.Recipe.load(to_json(ss.Recipe.fit(table, features, scaler, **options).contents).encode())
    return Case(recipe, new, months.next_style(draw, style, fault), str(expected.index.name), expected.sort_index())
