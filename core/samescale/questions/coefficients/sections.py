"""The Coefficients page's findings."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy

from samescale.display import charts, palette, wording
from samescale.display.numbers import ABSENT, number, per_round_amount, share
from samescale.display.section import Chart, Grid, Section, SideBySide, Text
from samescale.notes import Note, listed, quoted
from samescale.preparing.dataset import Dataset
from samescale.questions.coefficients import effects
from samescale.questions.coefficients.analysis import PENALISED, FittedEquation, Model
from samescale.questions.coefficients.held_out import HeldOut
from samescale.questions.coefficients.terms import HIGH_VIF
from samescale.scaling.treatment import Scaling

_MOST_BARS = 14


def model_label(name: str, classes: bool) -> str:
    plain = {"ols": "least squares", "logistic": "logistic"}
    return plain.get(name, f"{name} logistic" if classes else name)


def in_real_units(
    dataset: Dataset,
    result: FittedEquation,
    scaling: Scaling,
    model: Model,
    checked: HeldOut | Note,
    focus: effects.Focus,
) -> Section:
    found = effects.effects(dataset, result, focus)
    order = term_order(result, focus)
    asked = [found[j] for j in order if result.terms[j].column == focus.column]
    ranked = asked or [found[j] for j in order]
    quoted_effect = _to_quote(result, ranked, bool(asked))
    headline = _headline(dataset, result, ranked, quoted_effect, checked, focus.column if asked else "")
    drawn = order[:_MOST_BARS]
    more = f" The charts show {len(drawn)} of {len(order):,} terms." if len(drawn) < len(order) else ""
    sentences = [
        (effects.sentence(dataset, result, found[j]), effects.interval(dataset, result, found[j]))
        for j in order[: effects.MOST_TERMS]
    ]
    columns = 1 if result.model in PENALISED else 2
    return Section(
        headline,
        [SideBySide(_bars(dataset, result, drawn, scaling)), Text(_rankings(result) + more)],
        [
            Grid("What each term says", ("In words", "95% interval")[:columns], [s[:columns] for s in sentences]),
            _coefficient_grid(result, order[: effects.MOST_TERMS]),
        ],
        [
            *effects.step_notes(dataset, focus),
            *_overlap(result, quoted_effect),
            *result.notes,
            *_caveats(result),
        ],
        _method(dataset, result, scaling, model),
    )


def term_order(result: FittedEquation, focus: effects.Focus) -> list[int]:
    """The column asked about; then quantities, since only they have a rank; then by size once scaled."""
    table, others = result.table, [term.column != focus.column for term in result.terms]
    return list(map(int, np.lexsort(np.array([-table["scaled"].abs(), table["scaled_rank"].isna(), others]))))


def standing_out(result: FittedEquation, ranked: list[effects.Effect]) -> list[effects.Effect]:
    """A term picked from several must clear a bar that allows for their number (Bonferroni)."""
    if result.model in PENALISED:
        return []
    freedom = result.rows - len(result.table) - 1
    stricter = scipy.special.stdtrit(freedom, 1 - 0.025 / len(ranked)) / scipy.special.stdtrit(freedom, 0.975)
    return [effect for effect in ranked if abs(effect.size) > stricter * effect.margin]


def _to_quote(result: FittedEquation, ranked: list[effects.Effect], asked: bool) -> effects.Effect | None:
    """The term that the headline gives a figure for. A column's only term is given if it is asked for."""
    stated = [effect for effect in ranked if not effect.no_effect_because]
    if result.model in PENALISED:
        return next((effect for effect in stated if effect.size != 0), None)
    return next(iter(standing_out(result, ranked) or stated * (asked and len(ranked) == 1)), None)


def _headline(
    dataset: Dataset,
    result: FittedEquation,
    ranked: list[effects.Effect],
    effect: effects.Effect | None,
    checked: HeldOut | Note,
    asked: str,
) -> str:
    """`ranked` has the terms to pick from: all of them, or those of the column that was `asked` about."""
    outcome = ("the " if result.positive is not None else "") + effects.outcome_name(dataset, result)
    stated = [effect for effect in ranked if not effect.no_effect_because]
    if not stated:
        return ranked[0].no_effect_because
    if result.model in PENALISED:
        if effect is None:
            return (
                f"The {result.model} leaves out {asked}."
                if asked
                else f"The {result.model} keeps no feature that has an effect per unit on {outcome}."
            )
        if not isinstance(checked, HeldOut):
            return f"This {result.model} fit cannot be checked on held-out rows, so its coefficients may be chance."
        if not checked.beats_guessing:
            return f"This {result.model} fit does not detectably beat guessing, so its coefficients may be chance."
        doubt = " It has no interval, so it may be chance." * bool(asked)
        return f"In this {result.model} fit: {effects.sentence(dataset, result, effect)}{doubt}"
    if effect and not asked:
        return effects.sentence(dataset, result, effect)
    if effect:
        span = effects.interval(dataset, result, effect)
        doubt = f" The 95% interval is {span}." if span else " It rests on a single row."
        return effects.sentence(dataset, result, effect) + doubt
    if asked:
        return f"No level of {asked} differs from the commonest in {outcome} by more than chance gives."
    if any(other.detectable for other in stated):
        return f"No association with {outcome} stands out from what chance gives among {len(ranked):,} terms."
    held = " once the others are held constant" if len(ranked) > 1 else ""
    return f"No feature has a detectable association with {outcome}{held}."


def _rankings(result: FittedEquation) -> str:
    table = result.table[result.table["per_unit_rank"].notna() & (result.table["scaled"] != 0)]
    if len(table) < 2:
        return "Two rankings take at least two quantities with a coefficient per unit."
    scaled, per_unit = table["scaled_rank"].idxmin(), table["per_unit_rank"].idxmin()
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
    table, margin = result.table, result.scaled.margins
    half = np.full(len(table), np.nan) if margin is None else margin
    scaled = pd.DataFrame({"value": table["scaled"], "low": table["scaled"] - half, "high": table["scaled"] + half})
    per_unit = table[["per_unit", "low", "high"]].rename(columns={"per_unit": "value"})
    outcome = effects.left_side(dataset, result)
    scaled_outcome = f"scaled {outcome}" if result.target_ruler.treatment.method.changes_values else outcome
    sides = (
        (
            f"Scaled: {wording.scaler_label(scaling.scaler)}",
            scaled,
            palette.hue(scaling.scaler),
            f"{scaled_outcome}, per scaled unit",
        ),
        ("In original units", per_unit, palette.RAW, f"{outcome}, per original unit"),
    )
    panels = []
    for title, values, colour, axis in sides:
        shown = values.iloc[drawn].dropna(subset="value").reset_index(names="name").assign(colour=colour)
        if len(shown):
            # Beside a column with small units, the bar of one with large units is too short to see.
            shown["text"] = shown["value"].map(_slope)
            shown["tip"] = shown["name"] + ": " + shown["text"]
            description = f"{title}. " + "; ".join(shown["tip"])
            panels.append(charts.bars(title, shown, axis, description, charts.room_for_labels(shown)))
    return panels


def _slope(value: float) -> str:
    multiple, per = per_round_amount(value)
    return number(value * multiple) + per


def _coefficient_grid(result: FittedEquation, order: Sequence[int]) -> Grid:
    rows = []
    for position in order:
        term, row = result.terms[position], result.table.iloc[position]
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
        cells += [] if result.model in PENALISED else [span]
        if "odds_ratio" in row:
            ratio = row["odds_ratio"] if multiple == 1 else math.exp(row["per_unit"] * multiple)
            cells.append(number(ratio, beside=abs(ratio - 1) * 10) + per)
        rows.append(cells)
    header = ["Term", "Scaled", "Rank, scaled", "Per unit", "Rank, per unit"]
    header += [] if result.model in PENALISED else ["95% interval, per unit"]
    header += ["Odds ratio per unit"] if "odds_ratio" in result.table else []
    title = "Coefficients" + (", as log-odds" if result.positive is not None else "")
    title += f": the first {len(order)}" if len(order) < len(result.table) else ""
    return Grid(title, header, rows, data=_download(result))


def _download(result: FittedEquation) -> pd.DataFrame:
    """Each error and bound is named for its kind. A penalised fit has none, so it gets no such columns."""
    table, fit = result.table.copy(), result.original
    if fit.margins is None:
        table = table.drop(columns=["std_error", "low", "high"])
    else:
        kind = "hc3" if result.positive is None else "wald"
        errors = fit.margins / fit.errors_in_margin
        if result.positive is None:
            table.insert(3, "std_error_hc3", np.where(table["per_unit"].isna(), np.nan, errors))
        if (logged := table["per_doubling"].notna()).any():
            table[f"per_doubling_std_error_{kind}"] = np.where(logged, errors * math.log(2), np.nan)
            table[f"per_doubling_low_95_{kind}"] = table["per_doubling"] - fit.margins * math.log(2)
            table[f"per_doubling_high_95_{kind}"] = table["per_doubling"] + fit.margins * math.log(2)
        plain = "classical" if result.positive is None else kind
        table = table.rename(
            columns={"std_error": f"std_error_{plain}", "low": f"low_95_{kind}", "high": f"high_95_{kind}"}
        )
    intercept = pd.DataFrame({"scaled": result.scaled_intercept, "per_unit": result.intercept}, index=["(intercept)"])
    return pd.concat([table, intercept]).reset_index(names="term")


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
    if result.model not in PENALISED and len(result.table) >= 10:
        notes.append(Note("many-terms", "About 1 in 20 unrelated terms looks detectable by chance."))
    if result.model in PENALISED:
        message = "Penalised coefficients are shrunk towards 0, change with the scaler and have no valid intervals."
        notes.append(Note("no-intervals", message, "Check the held-out score before quoting them."))
    elif result.original.margins is not None and np.isnan(result.original.margins).any():
        notes.append(Note("one-row-term", "A term that rests on a single row has no interval."))
    return notes


def _method(dataset: Dataset, result: FittedEquation, scaling: Scaling, model: Model) -> list[str]:
    classes, columns = result.positive is not None, list(dict.fromkeys(t.column for t in result.terms))
    lines = [
        f"The model is {model_label(result.model, classes)} regression on all {result.rows:,} usable rows. "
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
