"""What the menus for a step have on offer."""

import math
from collections.abc import Sequence

import numpy as np
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from samescale.display.numbers import capitalised
from samescale.display.step_sentences import DATE_TEST_WORDS, SUMMARY_WORDS, TEST_WORDS
from samescale.preparing.columns import as_text
from samescale.preparing.steps.conditions import OF_BLANKS, OF_LISTS, Value
from samescale.preparing.steps.roles_and_units import is_a_head_count
from samescale.preparing.steps.roll_up import COUNTS, OF_NUMBERS
from samescale.preparing.steps.shaped import Shaped
from samescale.preparing.steps.values import holds_times_of_day, numbers_of

OPERATION_LABELS = {
    "ratio": "Ratio",
    "sum": "Sum",
    "difference": "Difference",
    "product": "Product",
    "unit": "Change of unit",
    "days since": "Days since a date",
    "days between": "Days between two dates",
    "year": "Year",
    "month": "Month",
    "weekday": "Weekday",
    "hour": "Hour",
    "cycle": "Cycle, such as the hour",
    "flag": "Flag from a condition",
}
PER = (1.0, 100.0, 1_000.0, 10_000.0, 100_000.0, 1_000_000.0)
_MOST_LEVELS = 5_000
_MOST_DAYS = 1_500


def numeric_columns(shaped: Shaped) -> list[str]:
    """Quantities first."""
    names = [name for name in shaped.roles if is_numeric_dtype(shaped.frame[name])]
    return sorted(names, key=lambda name: shaped.roles[name] != "quantity")


def date_columns(shaped: Shaped) -> list[str]:
    return [name for name in shaped.roles if is_datetime64_any_dtype(shaped.frame[name])]


def clock_columns(shaped: Shaped) -> list[str]:
    """Those that have an hour to give."""
    frame = shaped.frame
    timed = [name for name in date_columns(shaped) if frame[name].dt.hour.nunique() > 1]
    return [name for name in shaped.roles if name in timed or holds_times_of_day(frame[name])]


def grouping_columns(shaped: Shaped) -> list[str]:
    """Categories first."""
    order = ("category", "identifier", "flag", "date", "quantity")
    return [name for role in order for name, own in shaped.roles.items() if own == role]


def tests_for(shaped: Shaped, name: str) -> dict[str, str]:
    """With their labels."""
    if is_datetime64_any_dtype(shaped.frame[name]):
        return dict(DATE_TEST_WORDS)
    if shaped.roles[name] == "quantity":
        return dict(TEST_WORDS)
    of_levels = {test: TEST_WORDS[test] for test in (*OF_LISTS, "==", "!=", *OF_BLANKS)}
    return of_levels | TEST_WORDS if is_numeric_dtype(shaped.frame[name]) else of_levels


def levels_of(shaped: Shaped, name: str) -> list[Value]:
    """A column's values in order, or its commonest. A long run of dates is offered by the month."""
    values = shaped.frame[name].dropna()
    if is_datetime64_any_dtype(values):
        days = np.unique(values.to_numpy().astype("datetime64[D]"))
        if len(days) > _MOST_DAYS:
            days = np.unique([days[0], *np.unique(days.astype("datetime64[M]"))[1:][:_MOST_DAYS], days[-1]])
        return [str(day) for day in days.astype("datetime64[D]")]
    commonest = values.value_counts().index[:_MOST_LEVELS]
    if is_numeric_dtype(values):
        return [float(value) for value in sorted(commonest)]
    return [*sorted({as_text(value).strip() for value in commonest} - {""})]


def round_values(shaped: Shaped, name: str) -> list[float]:
    """A few to compare with, in order: powers of ten where the column spans them, and otherwise round quantiles."""
    values = numbers_of(shaped.frame, name)
    if not len(values := values[np.isfinite(values)]):
        return [0.0]
    quantiles = np.quantile(values, [0.05, 0.25, 0.5, 0.75, 0.95])
    if quantiles[0] > 0 and quantiles[-1] > 100 * quantiles[0]:
        powers = range(math.floor(math.log10(quantiles[0])), math.ceil(math.log10(quantiles[-1])) + 1)
        return [float(f"1e{power}") for power in powers[:: math.ceil(len(powers) / 6)]]
    spread = quantiles[-1] - quantiles[0] or abs(quantiles[2]) or 1
    places = -math.floor(math.log10(spread / 2))
    return sorted({round(float(value), places) + 0.0 for value in quantiles})


def usual_name(operation: str, columns: Sequence[str], factor: float = 1.0) -> str:
    first, last = columns[0], columns[-1]
    if operation == "ratio":
        people = is_a_head_count(last)
        return (
            f"{first} per {factor:,.0f} {'people' if people else last}"
            if factor != 1
            else f"{first} per {'head' if people else last}"
        )
    return {
        "sum": " + ".join(columns[:3]) + (" and others" if len(columns) > 3 else ""),
        "difference": f"{first} less {last}",
        "product": " × ".join(columns[:3]) + (" and others" if len(columns) > 3 else ""),
        "unit": f"{first} converted",
        "days since": f"Days since {first}",
        "days between": f"Days from {first} to {last}",
        "cycle": first,
        "flag": f"{first} flag",
    }.get(operation, f"{operation.capitalize()} of {first}")


def summaries_on_offer(shaped: Shaped) -> dict[tuple[str, str], str]:
    """Each source and summary, with the name that its column would get."""
    numbers, dates = set(numeric_columns(shaped)), set(date_columns(shaped))
    offered = {}
    for name in sorted(shaped.roles, key=lambda name: shaped.roles[name] != "quantity"):
        for summary, words in SUMMARY_WORDS.items():
            needs = numbers if summary in OF_NUMBERS else numbers | dates if summary in ("min", "max") else {name}
            if name in needs:
                offered[name, summary] = f"{capitalised(words)} {'of ' if summary in ('sum', *COUNTS) else ''}{name}"
    return offered
