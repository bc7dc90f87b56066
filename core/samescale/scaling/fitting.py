"""Fit a treatment to a column. What a column cannot take is dropped with a note, so that the others go on."""

import math
from collections.abc import Sequence
from dataclasses import replace

from samescale.arrays import Floats
from samescale.expression.evaluating import evaluate
from samescale.expression.tree import Given
from samescale.notes import Note, counted, quoted
from samescale.parallel import parallel_if_long
from samescale.scaling.ruler import ColumnRuler, Ruler
from samescale.scaling.summary import ROUNDING_NOISE, Summary
from samescale.scaling.treatment import Treatment

# A float has 16 digits, so beside a value this many powers of ten larger, a small one keeps under four.
MOST_ORDERS = 12


def fit_ruler(names: Sequence[str], matrix: Floats, treatments: Sequence[Treatment]) -> Ruler:
    def fit(name: str, values: Floats, asked: Treatment) -> ColumnRuler:
        return fit_column(name, Summary(values), asked)

    return Ruler(tuple(parallel_if_long(len(matrix), fit, names, matrix.T, treatments)))


def feasible_treatment(column: str, summary: Summary, treatment: Treatment) -> tuple[Treatment, tuple[Note, ...]]:
    """Drop a step that is not defined for these values."""
    if not summary.minimum <= treatment.floor:
        return treatment, ()
    log = treatment.log
    if log and summary.minimum <= log.floor:
        floor = log.floor
        step = log.label
        simpler = replace(treatment, name=treatment.method.name)
        code = "log-declined"
        outcome = "used without that step"
        remedy = "Use log(1 + x), which allows zeros." if summary.minimum >= 0 else ""
    else:
        floor = treatment.floor
        step = treatment.label
        simpler = treatment.standard_instead
        code = "method-declined"
        outcome = "standardised instead"
        remedy = "Yeo-Johnson allows any value."
    outside = counted(summary.count_at_most(floor), "value")
    message = f"{quoted(column)} has {outside} of {floor:g} or less, where {step} is not defined, so it is {outcome}."
    simpler, more = feasible_treatment(column, summary, simpler)
    return simpler, (Note(code, message, remedy, "warning", column), *more)


def fit_column(column: str, summary: Summary, asked: Treatment) -> ColumnRuler:
    """The log, then any change of shape, then the centre and spread of what those give."""
    if not summary.count:
        message = f"{quoted(column)} has no values, so there is nothing to scale."
        empty = Note("empty-column", message, "Fill it in or leave it out.", "warning", column)
        return ColumnRuler(column, asked, math.nan, math.nan, notes=(empty,))
    ruler, shaped = fit_shape(column, summary, asked)
    return fit_line(ruler, summary, shaped)


def fit_shape(column: str, summary: Summary, asked: Treatment) -> tuple[ColumnRuler, Summary]:
    """A ruler with the steps that come before the linear one, and the values that they give."""
    treatment, notes = feasible_treatment(column, summary, asked)
    shaped = Summary(treatment.log.apply(summary.values)) if treatment.log else summary
    shape_step = None
    if treatment.method.shape_step:
        if not shaped.constant and (shape_step := treatment.method.shape_step.fit(shaped)):
            if treatment.method.spread.name:
                shaped = Summary(evaluate(shape_step.reshaped(Given(shaped.ordered), column)))
        else:
            message = (
                f"No {treatment.method.label} fit to {quoted(column)} converts back, so it is standardised instead."
            )
            notes += (
                () if shaped.constant else (Note("method-declined", message, "Try a log first.", "warning", column),)
            )
            treatment = treatment.standard_instead
    return ColumnRuler(column, treatment, 0.0, 1.0, shape_step, notes=notes), shaped


def fit_line(ruler: ColumnRuler, summary: Summary, shaped: Summary) -> ColumnRuler:
    """The ruler with the centre and spread of `shaped`, which is what its earlier steps make of `summary`."""
    column = ruler.column
    treatment = ruler.treatment
    notes = ruler.notes
    method = treatment.method
    centre, spread = method.centre.of(shaped, treatment.ddof), method.spread.of(shaped, treatment.ddof)
    lost = lost_digits(column, summary, treatment)
    ruler = ColumnRuler(column, treatment, centre, spread, ruler.shape_step, notes=notes + lost)
    if shaped.constant and method.changes_values and not method.row_wise:
        scaled = ruler.at(summary.minimum)
        message = f"{quoted(column)} is the same in every row, so it scales to {scaled:g} and tells no rows apart."
        return replace(ruler, notes=(*notes, Note("constant-column", message, "Leave it out.", column=column)))
    # A spread that is only rounding noise, in a column that really varies, is as good as 0.
    if spread == 0 or (method.spread.name and spread <= ROUNDING_NOISE * abs(centre) < shaped.sd() / 1e3):
        message = (
            f"{quoted(column)} varies, but half or more of its values are equal, "
            f"so its {method.spread.name} is 0. Its SD is used as the spread instead."
        )
        fallback = Note("zero-spread", message, "Another scaler suits it better.", "warning", column)
        return replace(ruler, spread=shaped.sd(treatment.ddof), sd_fallback=True, notes=(*ruler.notes, fallback))
    return ruler


def lost_digits(column: str, summary: Summary, treatment: Treatment) -> tuple[Note, ...]:
    """A warning where a linear scaler would round a column's small values away."""
    if not (treatment.linear and treatment.changes_values and summary.orders > MOST_ORDERS):
        return ()
    message = (
        f"{quoted(column)} spans {summary.orders:.0f} orders of magnitude, so its small values are lost: "
        "once scaled they cannot be told apart, and they may not convert back."
    )
    return (Note("small-values-lost", message, "Take a log first.", "warning", column),)
