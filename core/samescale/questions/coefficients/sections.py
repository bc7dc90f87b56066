"""The Coefficients page's findings."""

import numpy as np
import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.numbers import number, share
from samescale.display.section import Chart, Grid, Section, SideBySide, Text
from samescale.notes import Note, listed, quoted
from samescale.preparing.dataset import Dataset
from samescale.questions.coefficients import effects
from samescale.questions.coefficients.analysis import FittedEquation
from samescale.questions.coefficients.coefficient_table import coefficient_grid, slope_text
from samescale.questions.coefficients.headline import choose_headline, headline_text, term_order
from samescale.questions.coefficients.held_out import HeldOut
from samescale.questions.coefficients.model import Model
from samescale.questions.coefficients.terms import HIGH_VIF
from samescale.scaling.treatment import Scaling

_MOST_BARS = 14


def in_real_units(
    dataset: Dataset,
    result: FittedEquation,
    scaling: Scaling,
    model: Model,
    checked: HeldOut | Note,
    focus: effects.Focus,
) -> Section:
    """The coefficients scaled and per unit, and each as a sentence."""
    found = effects.effects(dataset, result, focus)
    order = term_order(result, focus)
    headline = choose_headline(dataset, result, focus)
    drawn = order[:_MOST_BARS]
    more = f" The charts show {len(drawn)} of {len(order):,} terms." if len(drawn) < len(order) else ""
    return Section(
        headline_text(dataset, result, headline, checked),
        [
            SideBySide(_bars(dataset, result, drawn, scaling), name="exhibit"),
            Text(_rankings(result) + more, name="rankings"),
        ],
        [
            _sentences(dataset, result, [found[j] for j in order[: effects.MOST_TERMS]]),
            coefficient_grid(result, order[: effects.MOST_TERMS]),
        ],
        [
            *effects.step_notes(dataset, focus),
            *_overlap(result, headline.effect),
            *result.notes,
            *_caveats(result),
        ],
        _method(dataset, result, scaling, model),
    )


def _rankings(result: FittedEquation) -> str:
    """Whether the largest coefficient belongs to the same quantity scaled as per unit."""
    table = result.table[result.table["per_unit_rank"].notna() & (result.table["scaled"] != 0)]
    if len(table) < 2:
        return "Two rankings take at least two quantities with a coefficient per unit."
    scaled = table["scaled_rank"].idxmin()
    per_unit = table["per_unit_rank"].idxmin()
    if len(table) < (result.table["scaled_rank"].notna() & (result.table["scaled"] != 0)).sum():
        return (
            f"Among the quantities with a coefficient per unit, {per_unit} has the largest, and {scaled} once scaled."
        )
    if scaled != per_unit:
        return f"The largest coefficient of a quantity belongs to {scaled} once scaled, but to {per_unit} per unit."
    same = table["scaled_rank"].rank().equals(table["per_unit_rank"].rank())
    return f"Of the quantities, {scaled} has the largest coefficient both ways, " + (
        "and the rankings agree." if same else "but the rankings differ below it."
    )


def _bars(dataset: Dataset, result: FittedEquation, drawn: list[int], scaling: Scaling) -> list[Chart]:
    table = result.table
    margin = result.scaled.margins
    half = np.full(len(table), np.nan) if margin is None else margin
    scaled = pd.DataFrame({"value": table["scaled"], "low": table["scaled"] - half, "high": table["scaled"] + half})
    per_unit = table[["per_unit", "low", "high"]].rename(columns={"per_unit": "value"})
    outcome = effects.left_side(dataset, result)
    scaled_outcome = f"scaled {outcome}" if result.target_ruler.treatment.method.changes_values else outcome
    scaled_title = f"Scaled: {wording.scaler_label(scaling.scaler)}"
    sides = {
        "scaled": (scaled_title, scaled, palette.hue(scaling.scaler), f"{scaled_outcome}, per scaled unit"),
        "per unit": ("In original units", per_unit, palette.RAW, f"{outcome}, per original unit"),
    }
    panels = []
    for name, (title, values, colour, axis) in sides.items():
        shown = values.iloc[drawn].dropna(subset="value").reset_index(names="name").assign(colour=colour)
        if len(shown):
            # Beside a column with small units, the bar of one with large units is too short to see.
            shown["text"] = shown["value"].map(slope_text)
            shown["tip"] = shown["name"] + ": " + shown["text"]
            description = f"{title}. " + "; ".join(shown["tip"])
            panels.append(charts.bars(title, shown, axis, description, charts.room_for_labels(shown)).named(name))
    return panels


def _overlap(result: FittedEquation, effect: effects.Effect | None) -> list[Note]:
    """The headline's term is the one that gets repeated, so it is held to a lower VIF than the rest."""
    factors = dict(zip(result.table.index, result.table["vif"], strict=True))
    if effect is None or not HIGH_VIF / 2 < factors[effect.name] <= HIGH_VIF:
        return []
    message = (
        f"The other features predict {share(1 - 1 / factors[effect.name])} of the variation in "
        f"{quoted(effect.name)}, so this figure depends on which are held constant."
    )
    return [Note("overlap", message, "Leave out any that is calculated from it.", "warning")]


def _caveats(result: FittedEquation) -> list[Note]:
    message = "These are associations in this table. A larger coefficient does not show a stronger cause."
    notes = [Note("association", message)]
    if not result.form.penalised and len(result.table) >= 10:
        notes.append(Note("many-terms", "About 1 in 20 unrelated terms looks detectable by chance."))
    if result.form.penalised:
        message = "Penalised coefficients are shrunk towards 0, change with the scaler and have no valid intervals."
        notes.append(Note("no-intervals", message, "Check the held-out score before quoting them."))
    elif result.original.margins is not None and np.isnan(result.original.margins).any():
        notes.append(Note("one-row-term", "A term that rests on a single row has no interval."))
    return notes


def _method(dataset: Dataset, result: FittedEquation, scaling: Scaling, model: Model) -> list[str]:
    classes = result.classes
    columns = list(dict.fromkeys(t.column for t in result.terms))
    lines = [
        f"The model is {result.form.named_for(classes=classes)} regression on all {result.rows:,} usable rows. "
        f"Each coefficient holds the other features constant, out of {listed(columns, 40)}.",
        "A slope per unit is the scaled slope divided by the column's spread, and the intercept loses slope × centre "
        "for each column. A logged column is given per doubling. Flags and categories are not ranked.",
    ]
    if result.penalty is not None:
        how = "as you set it" if result.penalty == model.penalty else "chosen by cross-validation for this scaler"
        lines.append(
            f"The penalty is {number(result.penalty)}, {how}. It is scikit-learn's {'1/C' if classes else 'alpha'}."
        )
    elif classes:
        lines.append("Intervals are Wald intervals on the log-odds. They assume that rows are independent.")
    else:
        lines.append(
            "Intervals use HC3 standard errors, which allow uneven scatter. They assume that rows are independent."
        )
    return [*lines, wording.scaling_method(dataset, scaling)]


def _sentences(dataset: Dataset, result: FittedEquation, shown: list[effects.Effect]) -> Grid:
    """A penalised fit has no intervals to put beside them."""
    columns = {"In words": [effects.sentence(dataset, result, effect) for effect in shown]}
    if not result.form.penalised:
        columns["95% interval"] = [effects.interval(dataset, result, effect) for effect in shown]
    return Grid("What each term says", list(columns), list(zip(*columns.values(), strict=True)), name="sentences")
