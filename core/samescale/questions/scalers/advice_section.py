"""The advice for each column, with its measured reason."""

import math
from collections import Counter
from collections.abc import Mapping

from samescale.display.numbers import capitalised, number, share
from samescale.display.section import Grid, Section
from samescale.notes import counted, listed
from samescale.preparing.fits import advice as rules
from samescale.preparing.fits.advice import Advice
from samescale.scaling.summary import EXTREME_IQRS
from samescale.scaling.treatment import Treatment


def choice_label(treatment: str) -> str:
    chosen = Treatment(treatment)
    return capitalised(chosen.label) if chosen.changes_values else "Leave"


def reason(advice: Advice) -> str:
    """The treatment, and the measurement that led to it."""
    summary = advice.summary
    label = choice_label(advice.treatment)
    skew = number(round(summary.skew, 1))
    match advice.reason:
        case "place":
            return "Half of one place. Neighbours measures it in kilometres, with one spread for both halves"
        case "flag":
            return f"{label}: a 0/1 flag"
        case "constant":
            return f"{label}: the same in every row"
        case "many-magnitudes":
            return f"{label}: spans {summary.orders:.0f} orders of magnitude, so a linear scaler loses the small values"
        case "zero-iqr":
            return f"{label}. Not robust: the IQR is 0"
        case "long-tail":
            return f"{label}: skew {skew} falls to {number(round(advice.skew_after, 1))}"
        case "extremes":
            others = share(min(1 - advice.extremes / summary.count, 0.99))
            return (
                f"{label}: {counted(advice.extremes, 'extreme value')} would squeeze the other {others} "
                f"into {share(advice.squeezed_into)} of the min-max range"
            )
        case "bounded":
            return f"{label}: bounded {number(summary.minimum)} to {number(summary.maximum)} in this table"
        case "incurable-skew":
            return f"{label}: skew is {skew}, but a log would not cure it and no extreme value dominates"
        case "ordinary":
            tail = (
                "only a moderate tail" if abs(round(summary.skew, 1)) >= rules.MOST_SKEW_AFTER_LOG else "no long tail"
            )
            return f"{label}: {tail}" + ("" if math.isnan(summary.skew) else f" (skew {skew})")


def in_order(advice: Mapping[str, Advice]) -> list[str]:
    """The columns that need special care first, so that a long table can be read from the top."""
    return sorted(advice, key=lambda name: (advice[name].reason in ("ordinary", "flag"), advice[name].treatment))


def section(advice: Mapping[str, Advice]) -> Section:
    tally = Counter(entry.treatment for entry in advice.values())
    if len(tally) == 1:
        subject = "The one column" if len(advice) == 1 else f"All {len(advice):,} columns"
        headline = f"{subject} can take the same advice: {choice_label(next(iter(tally))).lower()}."
    else:
        parts = (_for_how_many(Treatment(name), count) for name, count in tally.most_common())
        headline = f"Of the {len(advice):,} columns, the advice is {listed(parts, 8)}."
    rows = [(name, reason(advice[name])) for name in in_order(advice)]
    return Section(
        headline,
        [Grid("Advice for each column", ("Column", "Advice"), rows, text_columns=2, name="exhibit")],
        method=[
            "The advice is a rule of thumb from each column's shape. It does not promise a better model.",
            f"A log is advised when skew is {rules.LONG_TAIL:g} or more and the log brings it under "
            f"{rules.MOST_SKEW_AFTER_LOG:g} and under half. Failing that, robust is advised when values more than "
            f"{EXTREME_IQRS} IQRs beyond the quartiles leave the rest under {rules.SQUEEZED:.0%} of the range. "
            "Min-max is advised for a column that runs from one end of a usual scale to the other.",
        ],
    )


def _for_how_many(treatment: Treatment, count: int) -> str:
    return f"{treatment.label_in_a_list} for {count:,}" if treatment.changes_values else f"to leave {count:,}"
