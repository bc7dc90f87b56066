"""An equation's terms as bars: for a step in real units, and scaled."""

import math
from collections.abc import Hashable, Sequence
from itertools import groupby

import numpy as np
import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.section import Chart
from samescale.notes import level_name
from samescale.questions.coefficients.coefficient_table import full_label, slope_text
from samescale.questions.coefficients.effects import Effect, Effects
from samescale.questions.coefficients.outcome import left_side
from samescale.scaling.treatment import Scaling


def whole_columns(terms: Sequence[Effect], most: int) -> list[Effect]:
    """The first column, and then each that fits with all its levels. Quantities leave room for some categories."""
    columns = [list(levels) for _, levels in groupby(terms, key=lambda effect: effect.term.column)]
    levels_to_come = sum(effect.term.level is not None for effect in terms[len(columns[0]) :])
    shown = columns[0]
    for own in columns[1:]:
        room = most - (min(levels_to_come, most // 2) if own[0].term.level is None else 0)
        if len(shown) + len(own) <= room:
            shown = [*shown, *own]
    return shown


def _with_references(shown: Sequence[Effect], rows: pd.DataFrame) -> pd.DataFrame:
    """A category of several levels starts with its reference, at 0. A level that stands alone names it."""
    lines: list[dict[Hashable, object]] = []
    for _, group in groupby(zip(shown, rows.to_dict("records"), strict=True), key=lambda pair: pair[0].term.column):
        pairs = list(group)
        term = pairs[0][0].term
        if len(pairs) > 1:
            name = f"{term.column}: {level_name(term.reference or '')}"
            lines.append(
                {"name": name, "value": 0.0, "colour": palette.GUESS, "text": "baseline", "tip": name, "baseline": True}
            )
        lines += [{**row, "tip": f"{full_label(effect)}: {row['text']}", "baseline": False} for effect, row in pairs]
    return pd.DataFrame(lines).dropna(subset="value")


def real_units_chart(effects: Effects, shown: Sequence[Effect], title: str) -> Chart:
    outcome = effects.outcome
    sizes, margins = (np.array([getattr(effect, field) for effect in shown]) for field in ("size", "margin"))
    rows = pd.DataFrame({"name": [effect.label for effect in shown], "value": outcome.drawn(sizes)})
    rows["low"], rows["high"] = outcome.drawn(sizes - margins), outcome.drawn(sizes + margins)
    rows["colour"] = [palette.GUESS if effect.undetectable else palette.EFFECT for effect in shown]
    rows["text"] = ["unclear" if e.undetectable or math.isnan(e.size) else outcome.signed(e.size) for e in shown]
    return _bars(title, _with_references(shown, rows), outcome.axis).named("real units")


def scaled_chart(effects: Effects, shown: Sequence[Effect], scaling: Scaling) -> Chart:
    result = effects.result
    places = [effect.place for effect in shown]
    slopes = result.scaled.slopes[places]
    margins = np.nan if result.scaled.margins is None else result.scaled.margins[places]
    rows = pd.DataFrame({"name": [effect.name for effect in shown], "value": slopes})
    rows = rows.assign(low=slopes - margins, high=slopes + margins, colour=palette.hue(scaling.scaler))
    rows["text"] = list(map(slope_text, slopes))
    left = left_side(effects.dataset, result)
    axis = f"{'scaled ' if result.target_ruler.treatment.method.changes_values else ''}{left}, per scaled unit"
    return _bars(f"Scaled: {wording.scaler_label(scaling.scaler)}", _with_references(shown, rows), axis).named("scaled")


def _bars(title: str, rows: pd.DataFrame, axis: str) -> Chart:
    return charts.bars(title, rows, axis, f"{title}. " + "; ".join(rows["tip"]), charts.room_for_labels(rows, 0.5))
