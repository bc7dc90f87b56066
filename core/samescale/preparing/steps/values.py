"""A column as a step needs it: as numbers, dates or words. A value that is none of those is refused, not blanked."""

from collections.abc import Callable
from datetime import date
from functools import cache, partial

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype, is_string_dtype

from samescale.arrays import Floats, Mask
from samescale.expression.evaluating import Groups
from samescale.notes import InputError, counted, quoted, shortened
from samescale.preparing.columns import as_text
from samescale.reading.columns.dates import dates_in
from samescale.reading.columns.numbers import plain_numbers
from samescale.reading.table import DateOrder


class FrameColumns:
    """A frame as a formula reads it. Each column is converted once, and `words` may be at hand already."""

    def __init__(self, frame: pd.DataFrame, words: Callable[[str], Groups] | None = None) -> None:
        self.numbers = cache(partial(numbers_of, frame))
        self.words: Callable[..., Groups] = words or cache(partial(groups_of, frame))
        self.date_part = cache(partial(date_part_of, frame))


# Only printable ASCII is surely no space, by any definition.
_MAYBE_PADDED = "^$|^[^!-~]|[^!-~]$"


def numbers_of(frame: pd.DataFrame, name: str) -> Floats:
    values = frame[name]
    numbers = plain_numbers(values)
    if not is_numeric_dtype(values):
        _require_all(name, values, np.isnan(numbers), "a number")
    return numbers


def dates_of(frame: pd.DataFrame, name: str, order: DateOrder | None = None) -> pd.Series:
    """In local time. Text is read as a file's is, but a day and month that could be either way round are refused."""
    values = frame[name]
    if is_datetime64_any_dtype(values):
        return values.dt.tz_localize(None) if values.dt.tz else values
    found = None if is_numeric_dtype(values) else dates_in(values, order)
    stamps = found.values if found else np.full(len(values), np.datetime64("NaT", "us"))
    _require_all(name, values, np.isnat(stamps), "a date")
    if found and found.example and not order:
        message = f"{quoted(name)} does not show whether day or month comes first, as in {quoted(found.example)}."
        raise InputError.of("ambiguous-date", message, "Convert it to dates first, or use read_table.", name)
    return pd.Series(stamps, values.index)


def holds_times_of_day(values: pd.Series) -> bool:
    """Such as 13:08, by its first values."""
    first = values.iloc[:1_000].dropna() if is_string_dtype(values.dtype) else values[:0]
    return len(first) > 0 and bool(first.astype(str).str.fullmatch(r"\d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?").all())


def date_part_of(frame: pd.DataFrame, name: str, part: str) -> Floats:
    """As `DatePart` describes them."""
    if part == "hour" and holds_times_of_day(frame[name]):
        frame = ("1970-01-01 " + frame[name].astype("str")).to_frame(name)
    dates = dates_of(frame, name)
    if part == "day":
        days = dates.to_numpy().astype("datetime64[D]")
        return np.where(np.isnat(days), np.nan, days.astype(np.int64))
    numbers: pd.Series = dates.dt.day_of_week + 1 if part == "weekday" else getattr(dates.dt, part)
    return numbers.to_numpy(np.float64, na_value=np.nan)


def days_spanned(frame: pd.DataFrame, name: str) -> int:
    days = date_part_of(frame, name, "day")
    return int(np.nan_to_num(np.fmax.reduce(days, initial=np.nan) - np.fmin.reduce(days, initial=np.nan))) + 1


def day_number(day: str) -> int:
    return (date.fromisoformat(day) - date(1970, 1, 1)).days


def groups_of(frame: pd.DataFrame, name: str) -> Groups:
    """By their words, without padding, as levels are matched everywhere."""
    dated = is_datetime64_any_dtype(frame[name])
    places, distinct = pd.factorize(dates_of(frame, name) if dated else frame[name])
    codes, names = pd.factorize(pd.Series([as_text(value).strip() or None for value in distinct], dtype=object))
    return Groups(list(names), np.append(codes, -1)[places])


def trimmed(values: pd.Series) -> pd.Series:
    """Text without its padding, and blank where nothing else is left."""
    if not is_string_dtype(values.dtype):
        return values
    if isinstance(values.dtype, pd.StringDtype) and not values.str.contains(_MAYBE_PADDED).any():
        return values
    places, distinct = pd.factorize(values)
    written = distinct.tolist()
    tidy = [(value.strip() or None) if isinstance(value, str) else value for value in written]
    if tidy == written:
        return values
    return pd.Series(np.array([*tidy, None], dtype=object)[places], values.index, values.dtype, values.name)


def holds_dates(frame: pd.DataFrame, name: str) -> bool:
    values = frame[name]
    if is_datetime64_any_dtype(values) or is_numeric_dtype(values):
        return is_datetime64_any_dtype(values)
    found = dates_in(values.dropna().iloc[:200])
    return found is not None and not found.unreadable.size


def _require_all(name: str, values: pd.Series, lost: Mask, wanted: str) -> None:
    unread = values[lost].dropna()
    if (unread := unread[unread.astype("str").str.strip() != ""]).size:
        example = quoted(shortened(str(unread.iloc[0]), 30))
        message = f"{quoted(name)} has {counted(len(unread), 'value')} other than {wanted}, such as {example}."
        raise InputError.of("bad-value", message, "Correct them, or leave them blank.", name)
