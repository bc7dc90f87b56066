"""What a briefing says of the coefficients."""

import math

import numpy as np
import pandas as pd

from samescale.display import charts, palette
from samescale.display.brief import Brief, Exhibit, Verdict, brief
from samescale.display.numbers import ABSENT, capitalised, with_unit
from samescale.display.section import Figure, Grid, Section
from samescale.notes import Note
from samescale.preparing.dataset import Dataset
from samescale.questions.coefficients import effects, sections
from samescale.questions.coefficients.analysis import AGREEMENT, PENALISED, FittedEquation
from samescale.questions.coefficients.held_out import HeldOut

_MOST_EFFECTS = 8
# Beside a larger ratio, the other bars could not be seen.
_LARGEST_DRAWN_RATIO = 6


def in_real_units(
    section: Section, dataset: Dataset, result: FittedEquation, checked: HeldOut | Note, focus: effects.Focus
) -> Brief:
    found, outcome = effects.effects(dataset, result, focus), effects.outcome_name(dataset, result)
    ranked = [found[j] for j in sections.term_order(result, focus)]
    stated = [effect for effect in ranked if not effect.no_effect_because and effect.size]
    held = ", other columns held constant" * (len(dataset.features) > 1)
    figures = [
        Figure(
            f"{outcome} {'goes' if result.positive is None else 'go'} with {effect.phrase}{held}",
            effects.change(dataset, result, effect),
        )
        for effect in sections.standing_out(result, ranked)[:1]
    ]
    caveats = [note for note in section.caveats if note.code != "association"]
    if isinstance(checked, HeldOut) and not checked.beats_guessing:
        message = f"On rows it has not seen, the equation for {dataset.plan.target} does not detectably beat guessing."
        caveats.append(Note("no-signal", message, severity="warning"))
    verdict = None
    if (
        result.model not in PENALISED
        and result.disagreement <= AGREEMENT
        and all(c.treatment.linear for c in result.ruler.columns)
    ):
        verdict = Verdict(
            "Regression", "the regression", "no", "In real units, its equation is the same scaled or not."
        )
    support = "These are associations, not causes."
    if result.model not in PENALISED:
        support += " Where the 95% interval reaches 0, there is no detectable association."
    exhibits = [_effects(dataset, result, stated[:_MOST_EFFECTS], len(ranked))] if stated else []
    return brief(section, exhibits=exhibits, support=[support], caveats=caveats, verdict=verdict, figures=figures)


def _effects(dataset: Dataset, result: FittedEquation, shown: list[effects.Effect], terms: int) -> Exhibit:
    outcome, ratio = effects.outcome_name(dataset, result), effects.is_ratio(result)
    title = f"What goes with a difference in {'the ' * (result.positive is not None)}{outcome}"
    title += f": {len(shown)} of the {terms:,} terms" if len(shown) < terms else ""
    sizes = [effects.change(dataset, result, effect).removesuffix(" the") for effect in shown]
    ends = np.array([[effect.size + side * effect.margin for side in (-1, 1)] for effect in shown])
    values = np.column_stack([[effect.size for effect in shown], ends])
    if ratio and np.nanmax(values) > math.log(_LARGEST_DRAWN_RATIO):
        cells = [
            (
                e.step,
                "no detectable difference" if e.undetectable else size,
                effects.interval(dataset, result, e) or ABSENT,
            )
            for e, size in zip(shown, sizes, strict=True)
        ]
        return Grid(title, ("Difference between two rows", capitalised(outcome), "95% interval"), cells)
    rows = pd.DataFrame(100 * np.expm1(values) if ratio else values, columns=["value", "low", "high"])
    rows["name"] = [effect.step for effect in shown]
    rows["colour"] = [palette.GUESS if effect.undetectable else palette.RAW for effect in shown]
    rows["text"] = ["not detectable" if e.undetectable else size for e, size in zip(shown, sizes, strict=True)]
    rows["tip"] = rows["name"] + ": " + rows["text"]
    axis = with_unit(f"Difference in {outcome}", "%" if ratio else dataset.unit(outcome).replace("%", "points"))
    return charts.bars(title, rows, axis, "; ".join(rows["tip"]), charts.room_for_labels(rows))
