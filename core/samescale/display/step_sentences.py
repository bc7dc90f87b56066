"""Steps as sentences, and which rows a result is about."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np

from samescale.display.numbers import capitalised, day
from samescale.notes import counted, listed
from samescale.preparing.steps.band import Band
from samescale.preparing.steps.calculate import Calculate
from samescale.preparing.steps.conditions import NEGATED, Condition, Value, is_day
from samescale.preparing.steps.keep import Keep
from samescale.preparing.steps.leave_out import LeaveOut
from samescale.preparing.steps.roll_up import RollUp
from samescale.preparing.steps.running import AnyStep
from samescale.preparing.steps.shaped import Shaped, StepOutcome
from samescale.preparing.steps.spread import Regrouping, Spread
from samescale.preparing.steps.within import Within
from samescale.reading.table import YEAR
from samescale.units import is_currency

TEST_WORDS = {
    ">=": "is at least",
    ">": "is above",
    "<=": "is at most",
    "<": "is below",
    "between": "is between",
    "==": "is",
    "!=": "is not",
    "in": "is one of",
    "not in": "is none of",
    "is blank": "is blank",
    "is not blank": "is not blank",
}
DATE_TEST_WORDS = TEST_WORDS | {">=": "is on or after", ">": "is after", "<=": "is on or before", "<": "is before"}
SUMMARY_WORDS = {
    "sum": "sum",
    "mean": "mean",
    "median": "median",
    "min": "lowest",
    "max": "highest",
    "count": "count",
    "distinct": "distinct count",
    "first": "first",
    "last": "last",
}


def condition_text(condition: Condition, unit: str = "") -> str:
    test = (
        {"in": "==", "not in": "!="}.get(condition.test, condition.test)
        if len(condition.values) == 1
        else condition.test
    )
    words = (DATE_TEST_WORDS if condition.kind == "date" else TEST_WORDS)[test]
    values = [_value_text(value, unit) for value in condition.values]
    return f"{condition.column} {words} {listed(values, 4)}".strip()


def _value_text(value: Value, unit: str) -> str:
    """In full, since it is exactly what is compared."""
    if isinstance(value, str):
        return day(datetime.fromisoformat(value)) if is_day(value) else value
    digits = np.format_float_positional(value, trim="-")
    if unit == YEAR or (not unit and value in range(1_000, 2_200)):
        return digits
    whole, point, fraction = digits.lstrip("-").partition(".")
    size = f"{int(whole):,}{point}{fraction}"
    sign = "−" if value < 0 else ""
    return f"{sign}{unit}{size}" if is_currency(unit) else f"{sign}{size}{unit if unit == '%' else f' {unit}'}".strip()


def _kept_text(step: Keep, unit: str) -> str:
    if step.keep_blank and step.test in NEGATED:  # a blank is not that value either
        return condition_text(step.condition, unit)
    return condition_text(step.condition, unit) + (", or is blank" if step.keep_blank else "")


def step_sentence(step: AnyStep | LeaveOut, unit: str = "") -> str:
    """`unit` is that of the column that it tests."""
    if isinstance(step, LeaveOut):
        return f"Leave out the row on line {step.line:,} of the file"
    if isinstance(step, Keep):
        return f"Keep rows where {_kept_text(step, unit)}"
    if isinstance(step, Calculate):
        return f"Calculate {listed(step.outputs)}: {_formula(step, unit)}"
    if isinstance(step, Band):
        return f"Cut {step.column} into {step.name}: {listed(step.labels, 6)}"
    if isinstance(step, Spread):
        return f"Spread {step.values} to one row for each {listed(step.keys)}, with a column for each {step.names}"
    if isinstance(step, RollUp):
        made = (f"{name} ({SUMMARY_WORDS[how]} of {source})" for name, (source, how) in step.columns.items())
        order = f", in order of {step.order_by}" if step.order_by else ""
        return f"Roll up to one row for each {listed(step.keys)}, with {listed(made, 8)}{order}"
    if isinstance(step, Within):
        treatments = [treatment for _, treatment in step.columns.values()]
    else:
        treatments = [ruler.pooled.treatment for ruler in step.rulers.values()]
    scalers = listed(dict.fromkeys(treatment.label_in_a_list for treatment in treatments))
    return f"Scale {listed(step.inputs[1:])} within each {step.group} ({scalers})"


def _formula(step: Calculate, unit: str) -> str:
    first, last = step.columns[0], step.columns[-1]
    factor = _value_text(step.factor, " ")
    if step.operation == "flag":
        return f"1 where {condition_text(step.condition, unit)}, and otherwise 0"
    if step.operation == "unit":
        offset = f" {'+' if step.offset > 0 else '−'} {_value_text(abs(step.offset), ' ')}" if step.offset else ""
        return f"{factor} × {first}{offset}"
    until = _value_text(step.day, "") if step.day else "the last day in the table"
    return {
        "ratio": f"{first} ÷ {last}" + (f" × {factor}" if step.factor != 1 else ""),
        "sum": " + ".join(step.columns),
        "difference": f"{first} − {last}",
        "product": " × ".join(step.columns),
        "days since": f"the days from {first} to {until}",
        "days between": f"the days from {first} to {last}",
        "weekday": f"the weekday of {first}, from 1 for Monday",
        "cycle": f"{first} as a point on a circle that comes round every {step.period or 0:g}",
    }.get(step.operation, f"the {step.operation} of {first}")


def outcome_sentence(outcome: StepOutcome, *, naming: bool = True) -> str:
    """Without `naming`, it quotes no identifier that the step tests, and nothing of a step that was skipped."""
    sentence = step_sentence(outcome.step, outcome.unit)
    if not naming and (outcome.names_rows or outcome.fault):
        sentence = capitalised(outcome.step.title)
    if outcome.fault:
        return f"{sentence}: skipped"
    if isinstance(outcome.step, Keep | LeaveOut):
        return f"{sentence}: {outcome.rows_after:,} of {outcome.rows_before:,}"
    if isinstance(outcome.step, Regrouping):
        return f"{sentence}: {outcome.rows_after:,} rows from {outcome.rows_before:,}"
    return sentence


def rows_in_use(shaped: Shaped, noun: str, count: int, without: Sequence[str] = (), *, naming: bool = True) -> str:
    """Such as '155 of 195 countries, where Population is at least 1,000,000'.

    Of the rows that the steps leave, `count` remain `without` repeats or gaps.
    """
    whole = len(shaped.raw)
    clauses: list[str] = []
    by_hand = 0
    for outcome in (outcome for outcome in shaped.outcomes if not outcome.fault):
        if isinstance(outcome.step, Regrouping):
            rolled = f"one for each {listed(outcome.step.keys)}, from {outcome.rows_before:,} rows"
            clauses = [" ".join([rolled, *clauses])]
            whole = outcome.rows_after
        elif isinstance(outcome.step, Keep) and outcome.names_rows and not naming:
            clauses.append(f"chosen by {outcome.step.column}")
        elif isinstance(outcome.step, Keep):
            clauses.append(f"where {_kept_text(outcome.step, outcome.unit)}")
        elif isinstance(outcome.step, LeaveOut):
            by_hand += 1
    if by_hand:
        clauses.append(f"with {counted(by_hand, 'row')} left out by hand")
    if count < len(shaped.frame):
        clauses.append(f"without {listed(without, last='or')}")
    text = ", ".join([f"{count:,} {noun}" if count == whole else f"{count:,} of {whole:,} {noun}", *clauses[:1]])
    return "; ".join([text, *clauses[1:]])
