"""The tables of effects and coefficients, on the page and as downloads."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from samescale.display.numbers import ABSENT, capitalised, number, per_round_amount
from samescale.display.section import Grid
from samescale.notes import level_name
from samescale.preparing.dependence import Dependence
from samescale.questions.coefficients.effects import Effect, Effects


def slope_text(value: float, otherwise: str = "") -> str:
    """A tiny slope is given per some round amount, and any other is followed by `otherwise`."""
    multiple, per = per_round_amount(value)
    return number(value * multiple) + (per or otherwise)


def interval_kind(dependence: Dependence, classes: bool) -> str:
    """For the headings of a download."""
    if dependence:
        return "time" if dependence.cluster is None else "clustered"
    return "wald" if classes else "hc3"


def full_label(effect: Effect) -> str:
    reference = effect.term.reference
    return effect.label if reference is None else f"{effect.label}, against {level_name(reference)}"


def effects_grid(effects: Effects, shown: Sequence[Effect]) -> Grid:
    """Each effect in words, beside the coefficient that it comes from. A tiny one is restated per 1,000 or more."""
    result = effects.result
    rows = result.table.iloc[[effect.place for effect in shown]]
    columns = {
        "Difference between two rows": list(map(full_label, shown)),
        capitalised(effects.outcome.name): list(map(effects.size_in_words, shown)),
    }
    if not result.form.penalised:
        columns["95% interval"] = [effects.outcome.interval(effect.size, effect.margin) or ABSENT for effect in shown]
    if result.classes:
        columns["Odds ratio, for that"] = [_odds_ratio(effects, effect) for effect in shown]
    columns["Log-odds per unit" if result.classes else "Per unit"] = [
        slope_text(slope) if math.isnan(doubling) else f"{number(doubling)} per doubling"
        for slope, doubling in zip(rows["per_unit"], rows["per_doubling"], strict=True)
    ]
    columns["Scaled"] = list(map(number, rows["scaled"]))
    title = "Coefficients" + (f": the first {len(shown)}" if len(shown) < len(result.table) else "")
    cells = list(zip(*columns.values(), strict=True))
    return Grid(title, list(columns), cells, data=lambda: _download(effects), name="coefficients")


def _odds_ratio(effects: Effects, effect: Effect) -> str:
    """For the effect's step."""
    if effect.no_effect_because:
        return ABSENT
    ratio = math.exp(min(effects.result.original.slopes[effect.place] * effect.step, 200))
    return number(ratio, beside=abs(ratio - 1) * 10)


def _download(effects: Effects) -> pd.DataFrame:
    """Each error and bound is named for its kind. A penalised fit has none, so it gets no such columns."""
    result = effects.result
    table = result.table.copy()
    fit = result.original
    kind = interval_kind(result.dependence, result.classes)
    in_order = sorted(effects.terms, key=lambda effect: effect.place)
    sizes, margins = (np.array([getattr(effect, field) for effect in in_order]) for field in ("size", "margin"))
    table["step"] = list(map(full_label, in_order))
    table["effect_of_step"] = effects.outcome.drawn(sizes)
    table["effect_is"] = str(effects.outcome.axis)
    if fit.margins is None:
        table = table.drop(columns=["std_error", "low", "high", "points_low", "points_high"], errors="ignore")
    else:
        table[f"effect_low_95_{kind}"] = effects.outcome.drawn(sizes - margins)
        table[f"effect_high_95_{kind}"] = effects.outcome.drawn(sizes + margins)
        errors = fit.margins / fit.errors_in_margin
        plain = "wald" if result.classes else "classical"
        if kind != plain:
            table.insert(3, f"std_error_{kind}", np.where(table["per_unit"].isna(), np.nan, errors))
        if (logged := table["per_doubling"].notna()).any():
            table[f"per_doubling_std_error_{kind}"] = np.where(logged, errors * math.log(2), np.nan)
            table[f"per_doubling_low_95_{kind}"] = table["per_doubling"] - fit.margins * math.log(2)
            table[f"per_doubling_high_95_{kind}"] = table["per_doubling"] + fit.margins * math.log(2)
        bounds = {name: f"{name}_95_{kind}" for name in ("low", "high", "points_low", "points_high")}
        table = table.rename(columns={"std_error": f"std_error_{plain}", **bounds})
    intercept = pd.DataFrame({"scaled": result.scaled_intercept, "per_unit": result.intercept}, index=["(intercept)"])
    return pd.concat([table, intercept]).reset_index(names="term")
