"""Put rows in time order, from one column or from several such as a date and an hour."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype, is_timedelta64_dtype

from samescale.arrays import Positions
from samescale.notes import InputError, quoted
from samescale.reading.columns.dates import dates_in
from samescale.words import name_words

# From the longest to the shortest, with the values that each can take.
_PARTS = {
    "quarters": ({"quarter", "qtr"}, 4),
    "months": ({"month", "mnth", "mo", "mm"}, 12),
    "weeks": ({"week", "wk"}, 53),
    "days": ({"day", "dd"}, 366),
    "hours": ({"hour", "hr", "hh", "hora", "heure", "stunde", "time"}, 24),
    "minutes": ({"minute", "min"}, 59),
}
_CLOCK = r"^\s*(?P<hour>\d{1,2})[:.h](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?\s*(?P<half>[ap])?\.?m?\.?\s*$"
_DAY = 86_400
_SECONDS = {"minutes": 60, "hours": 3_600, "days": _DAY, "weeks": 7 * _DAY, "months": 30.4 * _DAY}
_SECONDS |= {"quarters": 91.3 * _DAY, "years": 365.25 * _DAY}


def part_of_a_time(name: str) -> str | None:
    """Such as 'hours' for a column called Hour of day."""
    words = name_words(name)
    words = words[: words.index("of")] if "of" in words else [word for word in words if word != "number"]
    return next((part for part, (names, _) in _PARTS.items() if names.intersection(words[-1:])), None)


def period_numbers(frame: pd.DataFrame, names: Sequence[str]) -> Positions:
    """Numbers that rise with time, the first column counting most. A row with a gap in any has −1."""
    numbers = np.zeros(len(frame), dtype=np.intp)
    for name in names:
        codes, distinct = pd.factorize(_orderable(name, frame[name]), sort=True)
        combined = np.where((codes < 0) | (numbers < 0), np.nan, numbers * len(distinct) + codes)
        numbers = pd.factorize(combined, sort=True)[0]
    return numbers


def with_finer_parts(frame: pd.DataFrame, date: str, candidates: Sequence[str]) -> tuple[str, ...]:
    """The date, and then any of the `candidates` that tell its rows apart in time: a year's month, a day's hour."""
    names = [date]
    periods = period_numbers(frame, names).max()
    for part, (_, largest) in _PARTS.items():
        for name in (name for name in candidates if name != date and part_of_a_time(name) == part):
            if (
                _reads_as_a_part(frame[name], largest)
                and (finer := period_numbers(frame, [*names, name]).max()) > periods
            ):
                names.append(name)
                periods = finer
                break
    return tuple(names)


def period_noun(frame: pd.DataFrame, names: Sequence[str]) -> str:
    """What follows what: 'weeks', or 'dates' where they are unevenly spaced."""
    last = frame[names[-1]]
    if not is_datetime64_any_dtype(last):
        named = part_of_a_time(names[-1]) if is_numeric_dtype(last) else None
        return named or ("years" if {"year", "yr", "yyyy"} & set(name_words(names[-1])) else "times")
    gaps = pd.Series(last.dropna().unique()).sort_values().diff().dt.total_seconds()
    even = (noun for noun, length in _SECONDS.items() if gaps.between(0.9 * length, 1.1 * length).mean() > 0.6)
    return next(even, "dates")


def _reads_as_a_part(values: pd.Series, largest: int) -> bool:
    if is_numeric_dtype(values):
        return bool(values.dropna().isin(range(largest + 1)).all())
    return _clock_seconds(values) is not None


def _clock_seconds(values: pd.Series) -> pd.Series | None:
    """None unless every value is a time of day, such as 9:30 pm."""
    places, distinct = pd.factorize(values)
    parts = pd.Series(distinct).astype("str").str.lower().str.extract(_CLOCK)
    if parts["hour"].isna().any():
        return None
    hours = parts["hour"].astype(float)
    hours = hours.where(parts["half"].isna(), hours % 12 + 12 * parts["half"].eq("p"))
    seconds = 3_600 * hours + 60 * parts["minute"].astype(float) + parts["second"].astype(float).fillna(0)
    return pd.Series(np.append(seconds.to_numpy(), np.nan)[places])


def _orderable(name: str, values: pd.Series) -> pd.Series:
    """Text is read as dates or times of day. Its alphabetical order would be no time order."""
    ordered = isinstance(values.dtype, pd.PeriodDtype) or is_timedelta64_dtype(values)
    if ordered or is_numeric_dtype(values) or is_datetime64_any_dtype(values):
        return values
    if (seconds := _clock_seconds(values)) is not None:
        return seconds
    dates = dates_in(values)
    if dates is None or len(dates.unreadable) or dates.example:
        cause = f"could be day first or month first, such as {quoted(dates.example)}" if dates and dates.example else ""
        message = f"{quoted(name)} holds text that {cause or 'is not all dates'}, so its time order is not known."
        raise InputError.of("not-dates", message, "Choose a column of dates or numbers.", name)
    return pd.Series(dates.values)
