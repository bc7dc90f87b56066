"""The list as a chart, as a table and as a download."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from samescale.display import charts, palette
from samescale.display.brief import FEWEST_TO_SHOW
from samescale.display.numbers import ABSENT, capitalised, number, per_round_amount, share
from samescale.display.section import Chart, Grid
from samescale.equation.fitted import FittedEquation
from samescale.equation.table import coefficients_of, table_of
from samescale.notes import listed
from samescale.questions.coefficients.ranking.effects import Effect, Side
from samescale.questions.coefficients.ranking.outcome import Level, left_side
from samescale.questions.coefficients.ranking.ranked import RankedEffects

# The download has the rest.
MOST_TERMS = 200


def slope_text(value: float) -> str:
    """A tiny slope is given per some round amount."""
    multiple, per = per_round_amount(value)
    return number(value * multiple) + per


def interval_kind(result: FittedEquation) -> str:
    """For the headings of a download."""
    if result.dependence:
        return "time" if result.dependence.cluster is None else "clustered"
    if result.logit:
        return "wald" if result.dataset.row_weights is None else "sandwich"
    return "hc3"


def ranked_chart(drawn: Sequence[Effect], solid: Sequence[Effect]) -> Chart:
    """Any that is not `solid` is grey, and has no figure."""
    outcome = drawn[0].outcome
    sizes, margins = (np.array([getattr(own.span, field) for own in drawn]) for field in ("size", "margin"))
    rows = pd.DataFrame({"name": [own.span.label for own in drawn], "value": outcome.drawn(sizes)})
    rows["low"], rows["high"] = outcome.drawn(sizes - margins), outcome.drawn(sizes + margins)
    rows["colour"] = [palette.EFFECT if own in solid else palette.GUESS for own in drawn]
    rows["text"] = [_beside_its_bar(own) if own in solid else _unclear(own) for own in drawn]
    # Its bar would be the longest by luck alone.
    rows.loc[[own not in solid and _rests_on_too_little(own) for own in drawn], ["value", "low", "high"]] = [
        0,
        np.nan,
        np.nan,
    ]
    rows["tip"] = rows["name"] + ": " + rows["text"]
    held = len(drawn[0].result.names) > 1
    title = f"What goes with {outcome.name}" + (f", among otherwise similar {drawn[0].result.dataset.noun}" * held)
    description = f"{title}. " + "; ".join(rows["tip"])
    return charts.bars(title, rows, outcome.axis, description, _with_room_for_text(rows), longest_name=260).named(
        "exhibit"
    )


def _with_room_for_text(rows: pd.DataFrame) -> tuple[float, float]:
    """Each bar's text starts at its right end, and a letter takes about a hundredth of the chart's width."""
    low, _ = charts.room_for_labels(rows)
    starts = rows[["value", "high"]].max(axis="columns").clip(lower=0)
    widths = (0.02 + rows["text"].str.len() / 95).clip(upper=0.6)
    return low, float((low + (starts - low) / (1 - widths)).max())


def _rests_on_too_little(effect: Effect) -> bool:
    return effect.rows < FEWEST_TO_SHOW or (math.isnan(effect.margin) and not effect.result.form.penalised)


def _unclear(effect: Effect) -> str:
    has_a_size = effect.detectable and not _rests_on_too_little(effect)
    return f"{effect.outcome.signed(effect.span.size)}, but unclear" if has_a_size else "unclear"


def _beside_its_bar(effect: Effect) -> str:
    whole, stepped = (effect.outcome.signed(size) for size in (effect.span.size, effect.size))
    if effect.kind != "quantity" or whole == stepped:
        return whole
    logged = effect.result.ruler.columns[effect.place].treatment.log
    per = "doubling" if logged else effect.label.removeprefix(f"{effect.column} +")
    per = "unit" if per == "1" else per.removeprefix("1 ")
    return f"{whole} ({stepped.removesuffix(' points')} per {per})"


def in_order(ranking: RankedEffects, first: Effect) -> list[Effect]:
    """Every effect, by column: that of `first`, those in the list, and then the rest."""
    leading = [first.source, *(line.source for line in ranking.lines)]
    return sorted(ranking.effects, key=lambda own: leading.index(own.source) if own.source in leading else len(leading))


def effects_grid(ranking: RankedEffects, first: Effect, fewest: int = 0) -> Grid:
    """The plain figures with their counts, the adjusted one, and the coefficient that it comes from.

    A level with under `fewest` rows is left out.
    """
    result, effects = ranking.result, in_order(ranking, first)
    shown = [own for own in effects if own.kind == "quantity" or own.rows >= fewest][:MOST_TERMS]
    columns = {
        "Difference": [effect.label for effect in shown],
        "In plain figures": [f"{_side(own, own.own)} against {_side(own, own.other)}" for own in shown],
        f"Among similar {result.dataset.noun}": [_size_in_words(own, ranking) for own in shown],
    }
    if not result.form.penalised:
        columns["95% interval"] = [ranking.outcome.interval(own.size, own.margin) or ABSENT for own in shown]
    columns["Log-odds per unit" if result.classes else "Per unit"] = list(map(_per_unit, shown))
    columns["Scaled"] = [
        number(own.result.scaled.slopes[own.place]) if own.result.logit == result.logit else ABSENT for own in shown
    ]
    title = "Every figure" + (f": the first {len(shown)}" if len(shown) < len(effects) else "")
    caption = "A quantity's plain figures set its high rows against its low ones. Counts of rows are in brackets."
    cells = list(zip(*columns.values(), strict=True))
    return Grid(title, list(columns), cells, 3, lambda: _download(ranking, effects), caption, name="coefficients")


def _side(effect: Effect, side: Side) -> str:
    if not side.rows:
        return ABSENT
    return f"{share(side.mean) if effect.result.classes else Level(effect.result).text(side.mean)} ({side.rows:,})"


def _size_in_words(effect: Effect, ranking: RankedEffects) -> str:
    if effect.no_effect_because:
        return effect.no_effect_because
    if effect.undetectable:
        return "No detectable difference"
    size = capitalised(effect.outcome.change(effect.size))
    if effect.kind == "quantity" and any(own.kind == "bands" and own.column == effect.column for own in ranking.lines):
        return f"{size} on average, but it goes in bands"
    if effect.doubted_by:
        return f"{size}, but {effect.doubted_by} may account for it"
    return size if effect.clear else f"{size}, but could be chance"


def _per_unit(effect: Effect) -> str:
    result = effect.result
    treatment, slope = result.ruler.columns[effect.place].treatment, result.original.slopes[effect.place]
    if not treatment.method.linear or result.model.straight_line:
        return ABSENT
    text = f"{number(slope * math.log(2))} per doubling" if treatment.log else slope_text(slope)
    following = [product.column for product in result.derived if effect.term.name in product.sources]
    return f"{text}, before {listed(following)} follows" if following else text


def _download(ranking: RankedEffects, effects: Sequence[Effect]) -> pd.DataFrame:
    """The whole equation, and then the figures from others. Each error and bound is named for its kind."""
    result, outcome = ranking.result, ranking.outcome
    kind = interval_kind(result)
    tables = {own: _with_errors(own, table_of(own), kind) for own in {effect.result for effect in effects}}
    lines = []
    for effect in effects:
        size, margin = effect.size, effect.margin
        sizes = outcome.drawn(np.array([size, size - margin, size + margin, effect.span.size]))
        told = {"step": effect.label, "effect_of_step": sizes[0], "effect_is": str(outcome.axis)}
        told |= {f"effect_low_95_{kind}": sizes[1], f"effect_high_95_{kind}": sizes[2], "clear": effect.clear}
        told |= {"span": effect.span.label, "effect_of_span": sizes[3], "rows": effect.result.rows}
        told |= {"plain": effect.own.mean, "plain_rows": effect.own.rows}
        told |= {"plain_against": effect.other.mean, "plain_against_rows": effect.other.rows}
        told["equation"] = (
            "shared"
            if effect.result is result
            else f"for {left_side(effect.result)}, on {listed(effect.result.names, 200)}"
        )
        coefficients = {str(name): value for name, value in tables[effect.result].iloc[effect.place].items()}
        lines.append({"term": effect.term.name, **coefficients, **told})
    said = {effect.term.name for effect in effects if effect.result is result}
    whole = coefficients_of(result).table
    rest = whole.loc[[name not in said for name in whole.index], ["scaled", "per_unit"]].reset_index()
    intercept = pd.DataFrame(
        {"term": ["(intercept)"], "scaled": result.scaled.intercept, "per_unit": result.original.intercept}
    )
    table = pd.concat([pd.DataFrame(lines), pd.concat([rest, intercept]).assign(equation="shared")], ignore_index=True)
    uncertain = [name for name in table if "_95_" in str(name) or "std_error" in str(name)]
    return table.drop(columns=uncertain) if result.form.penalised else table


def _with_errors(result: FittedEquation, table: pd.DataFrame, kind: str) -> pd.DataFrame:
    fit = result.original
    errors = fit.margins / fit.errors_in_margin
    plain = "wald" if result.classes else "classical"
    if kind != plain:
        table.insert(3, f"std_error_{kind}", np.where(table["per_unit"].isna(), np.nan, errors))
    if (logged := table["per_doubling"].notna()).any():
        table[f"per_doubling_std_error_{kind}"] = np.where(logged, errors * math.log(2), np.nan)
        table[f"per_doubling_low_95_{kind}"] = table["per_doubling"] - fit.margins * math.log(2)
        table[f"per_doubling_high_95_{kind}"] = table["per_doubling"] + fit.margins * math.log(2)
    bounds = {name: f"{name}_95_{kind}" for name in map(str, table) if name.rpartition("_")[2] in ("low", "high")}
    return table.rename(columns={"std_error": f"std_error_{plain}", **bounds})
