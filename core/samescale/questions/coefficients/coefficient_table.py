"""The table of coefficients, on the page and as a download."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from samescale.display.numbers import ABSENT, number, per_round_amount
from samescale.display.section import Grid
from samescale.questions.coefficients.analysis import FittedEquation


def slope_text(value: float) -> str:
    multiple, per = per_round_amount(value)
    return number(value * multiple) + per


def coefficient_grid(result: FittedEquation, order: Sequence[int]) -> Grid:
    """A tiny slope is restated per 1,000 or per million, and its interval and odds ratio with it."""
    rows = []
    for position in order:
        term = result.terms[position]
        row = result.table.iloc[position]
        multiple, per = per_round_amount(row["per_unit"])
        slope = number(row["per_unit"] * multiple) + per
        if not math.isnan(row["per_doubling"]):
            slope = f"{number(row['per_doubling'])} per doubling"
        span = (
            ABSENT
            if math.isnan(row["low"])
            else " to ".join(number(row[end] * multiple) for end in ("low", "high")) + per
        )
        name = term.name if term.level is None else f"{term.column}: {term.level}, against {term.reference}"
        cells = [name, number(row["scaled"]), number(row["scaled_rank"]), slope, number(row["per_unit_rank"])]
        if not result.form.penalised:
            cells.append(span)
        if result.classes:
            ratio = row["odds_ratio"] if multiple == 1 else math.exp(row["per_unit"] * multiple)
            cells.append(number(ratio, beside=abs(ratio - 1) * 10) + per)
        rows.append(cells)
    header = ["Term", "Scaled", "Rank, scaled", "Per unit", "Rank, per unit"]
    if not result.form.penalised:
        header.append("95% interval, per unit")
    if result.classes:
        header.append("Odds ratio per unit")
    title = "Coefficients" + (", as log-odds" if result.classes else "")
    title += f": the first {len(order)}" if len(order) < len(result.table) else ""
    return Grid(title, header, rows, data=_download(result), name="coefficients")


def _download(result: FittedEquation) -> pd.DataFrame:
    """Each error and bound is named for its kind. A penalised fit has none, so it gets no such columns."""
    table = result.table.copy()
    fit = result.original
    if fit.margins is None:
        table = table.drop(columns=["std_error", "low", "high"])
    else:
        kind = "hc3" if not result.classes else "wald"
        errors = fit.margins / fit.errors_in_margin
        if not result.classes:
            table.insert(3, "std_error_hc3", np.where(table["per_unit"].isna(), np.nan, errors))
        if (logged := table["per_doubling"].notna()).any():
            table[f"per_doubling_std_error_{kind}"] = np.where(logged, errors * math.log(2), np.nan)
            table[f"per_doubling_low_95_{kind}"] = table["per_doubling"] - fit.margins * math.log(2)
            table[f"per_doubling_high_95_{kind}"] = table["per_doubling"] + fit.margins * math.log(2)
        plain = "classical" if not result.classes else kind
        table = table.rename(
            columns={"std_error": f"std_error_{plain}", "low": f"low_95_{kind}", "high": f"high_95_{kind}"}
        )
    intercept = pd.DataFrame({"scaled": result.scaled_intercept, "per_unit": result.intercept}, index=["(intercept)"])
    return pd.concat([table, intercept]).reset_index(names="term")
