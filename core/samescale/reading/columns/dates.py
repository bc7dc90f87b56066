"""Read a column of text as dates."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samescale.arrays import Positions
from samescale.notes import listed
from samescale.reading.cells import Texts, blanked, distinct, glance, matching, texts_of, trimmed
from samescale.reading.columns.missing import IN_NUMBERS, is_one_of
from samescale.reading.table import DateOrder

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = "(?P<name>" + "|".join(_MONTHS) + r")(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_TIME = (
    r"(?:(?:t|,? +(?:at )?)(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?P<zone>[-+]\d\d?:?(?:\d\d)?)?)?"
)
_SPELLINGS = [
    f"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{date}{_TIME}$"
    for date in (
        *(rf"(?P<year>\d{{4}})[{mark}](?P<month>\d\d?)[{mark}](?P<day>\d\d?)" for mark in "-/."),
        rf"(?P<first>\d\d?)[-/](?P<then>\d\d?)[-/]{_YEAR}",
        r"(?P<first>\d\d?)\. ?(?P<then>\d\d?)\. ?(?P<year>\d{4})",
        r"(?P<first>\d\d)\.(?P<then>\d\d)\.(?P<year>\d\d)",
        rf"{_DAY}\.?[-/ ]?{_MONTH},?[-/ ]?{_YEAR}",
        rf"{_MONTH}[-/ ]{_DAY},?[-/ ]{_YEAR}",
        rf"(?P<year>\d{{4}})[-/ ]{_MONTH}(?:[-/ ]{_DAY})?",
        rf"{_MONTH},?[-/ ](?P<year>\d{{4}})",
        rf"{_MONTH}-(?P<year>\d\d)",
        r"(?P<year>(?:19|20)\d\d)[-/m](?P<month>\d\d)",
        r"(?P<month>\d\d?)/(?P<year>(?:19|20)\d\d)",
    )
]
_SPELLINGS.append(
    r"^(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)[t _:](?P<hour>\d\d):?(?P<minute>\d\d)"
    r"(?::?(?P<second>\d\d(?:\.\d+)?))?z?$"
)
# For engines and databases, in the syntax that they all share.
ZONE = " ?(Z|UTC|[-+][0-9][0-9](:?[0-9][0-9])?)"
ISO_TIME = f"[0-9]{{4}}-[0-9][0-9]-[0-9][0-9]([ T][0-9][0-9]:[0-9][0-9](:[0-9][0-9]([.][0-9]+)?)?({ZONE})?)?"
_RUN_TOGETHER = {6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_PARTS = ["year", "month", "day", "first", "then", "hour", "minute", "second"]
_WORDS = ["name", "half", "zone"]
LAST_SHORT_YEAR = 29  # 29 is 2029 and 30 is 1930, unless the column shows that it runs on
_FARTHEST_SHORT_YEAR = 49


@dataclass(frozen=True, eq=False)
class Dates:
    """`order` is the one used, if any date needed one. If the column did not prove it, `example` is such a date."""

    values: NDArray[np.datetime64]
    unreadable: Positions
    order: DateOrder | None = None
    example: str | None = None
    remarks: tuple[str, ...] = ()
    year_in_doubt: bool = False
    zoned: bool = False
    last_short_year: int | None = None


def read_dates(texts: Texts, assumed: DateOrder | None, last_short_year: int | None = None) -> Dates | None:
    """None if the column is plainly not dates. `assumed` settles one in which no day is above 12."""
    sample = pc.utf8_lower(trimmed(glance(texts, 40)))
    sample = sample.filter(~is_one_of(sample, IN_NUMBERS))
    if not len(sample) or not matching(sample, r"\d[-/. ]+\w|\w[-/ ]\d|\d[a-z]{3}\d|\d{4}[tm_:]\d").mean() >= 0.5:
        return None
    try:
        return Dates(np.asarray(pc.cast(texts, pa.timestamp("us"))), np.array([], dtype=np.intp))
    except pa.ArrowInvalid:
        if 2 * np.any([matching(sample, spelling) for spelling in _SPELLINGS], axis=0).sum() < len(sample):
            return None
    texts = trimmed(texts)
    words, counts, places = distinct(blanked(texts, is_one_of(pc.utf8_lower(texts), IN_NUMBERS)))
    parts = _split(pc.utf8_lower(words))
    first, then = parts["first"], parts["then"]
    if matching(words, r"^\d{4}[-/]\d\d$").all() and ((parts["year"] + 1) % 100 == parts["month"]).all():
        return None  # financial years, such as 2011-12
    days, months = counts[(first > 12) & (then <= 12)].sum(), counts[(then > 12) & (first <= 12)].sum()
    order: DateOrder | None = None
    example = None
    if first.notna().any():
        # Monthly figures are dated the 1st. Otherwise, most of the world puts the day first.
        likelier: DateOrder = "month-first" if then.max() == 1 < first.max() else "day-first"
        order = "day-first" if days > months else "month-first" if months > days else assumed or likelier
        if (days == months or (days and months)) and (two_ways := (first != then) & (first <= 12) & (then <= 12)).any():
            example = words[int(two_ways.argmax())].as_py()
        day, month = (first, then) if order == "day-first" else (then, first)
        parts["day"], parts["month"] = parts["day"].fillna(day), parts["month"].fillna(month)
    doubt = parts["year"].max() <= 31 and 0 < first.nunique() < parts["year"].nunique() and first.min() > 1
    short_years = parts["year"][parts["year"] < 100]
    last_short_year = (last_short_year or _last_short_year(short_years)) if len(short_years) else None
    stamps, remarks = _assembled(parts, last_short_year or LAST_SHORT_YEAR)
    unreadable = np.flatnonzero(np.append(np.isnat(stamps), False)[places])
    return Dates(
        np.append(stamps, np.datetime64("NaT", "us"))[places],
        unreadable,
        order,
        example,
        remarks,
        bool(doubt),
        bool(parts["zone"].notna().any()),
        last_short_year,
    )


def _last_short_year(years: pd.Series) -> int:
    """Dates that run from these days into the 2030s and stop there, such as those on which loans end, stay together."""
    runs_on = years.between(LAST_SHORT_YEAR - 4, LAST_SHORT_YEAR).any() and years.max() > LAST_SHORT_YEAR
    stops = not years.between(_FARTHEST_SHORT_YEAR + 1, 79).any()
    return _FARTHEST_SHORT_YEAR if runs_on and stops else LAST_SHORT_YEAR


def dates_in(cells: pd.Series, assumed: DateOrder | None = None) -> Dates | None:
    """A DataFrame's column of text, as a file's would be read."""
    return read_dates(texts_of(cells), assumed)


def _split(words: Texts) -> pd.DataFrame:
    """A column for each part of a date, from the first spelling that each text matches."""
    found = dict.fromkeys(_PARTS + _WORDS, pa.nulls(len(words), pa.string()))
    for spelling in _SPELLINGS:
        match = pc.extract_regex(words, spelling)
        for part in match.type:
            text = pc.struct_field(match, part.name)
            found[part.name] = pc.coalesce(found[part.name], pc.if_else(pc.equal(text, ""), None, text))
        words = blanked(words, np.asarray(match.is_valid()))
    numbers = {name: np.asarray(pc.cast(found[name], pa.float64())) for name in _PARTS}
    return pd.DataFrame(numbers | {name: found[name].to_pandas() for name in _WORDS})


def _assembled(parts: pd.DataFrame, last_short_year: int) -> tuple[NDArray[np.datetime64], tuple[str, ...]]:
    """The dates, with NaT for one that cannot be, and remarks on what was assumed."""
    short = parts["year"] < 100
    year = parts["year"] + short * np.where(parts["year"] <= last_short_year, 2000, 1900)
    month = parts["month"].fillna(parts["name"].map({name: n for n, name in enumerate(_MONTHS, 1)}).astype(float))
    day = parts["day"].fillna(1)
    hour, minute, second = (parts[name].fillna(0) for name in ("hour", "minute", "second"))
    hour = hour.where(parts["half"].isna(), hour % 12 + 12 * (parts["half"] == "pm"))
    valid = (year.notna() & month.between(1, 12) & (day >= 1) & (hour <= 24) & (minute < 60) & (second < 61)).to_numpy()
    seconds = (day - 1) * 86_400 + hour * 3_600 + minute * 60 + second
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype(np.int64).astype("datetime64[M]")
    valid = valid & (day <= ((months + 1).astype("datetime64[D]") - months).astype(int)).to_numpy()
    stamps = months + np.rint(seconds.to_numpy() * 1e6).astype(np.int64).astype("timedelta64[us]")
    remarks = {
        f"two-digit years read as 19{last_short_year + 1} to 20{last_short_year}": short.any(),
        "times with a zone read as the clock time that is written": parts["zone"].notna().any(),
    }
    return np.where(valid, stamps, np.datetime64("NaT", "us")), tuple(
        remark for remark, used in remarks.items() if used
    )


def dates_from_numbers(numbers: NDArray[np.float64]) -> Dates | None:
    """For a column that is named as a date: its parts run together, a spreadsheet's day count, or Unix time."""
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    if dates := periods_from_numbers(numbers):
        return dates
    if 20_000 <= low <= high <= 60_000:
        stamps = pd.to_datetime(pd.Series(np.rint((numbers - 25_569) * 86_400)), unit="s")
        remark = "numbers read as a spreadsheet's count of days"
    elif 5e8 <= low <= high <= 4e9 or 5e11 <= low <= high <= 4e12:
        stamps = pd.to_datetime(pd.Series(numbers), unit="s" if high <= 4e9 else "ms")
        remark = "numbers read as Unix time"
    else:
        return None
    if stamps.isna().sum() > np.isnan(numbers).sum():
        return None
    return Dates(stamps.to_numpy(dtype="datetime64[us]"), np.array([], dtype=np.intp), remarks=(remark,))


def periods_from_numbers(numbers: NDArray[np.float64]) -> Dates | None:
    """202501, 20250131, 2025013118 and so on, if every one is a real month, day or time."""
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    digits = len(f"{low:.0f}")
    if digits not in _RUN_TOGETHER or not 1800 <= low / 10 ** (digits - 4) <= high / 10 ** (digits - 4) < 2101:
        return None
    places, values = pd.factorize(numbers)
    written = pd.Series([f"{value:.0f}" for value in values])
    stamps = pd.to_datetime(written, format=_RUN_TOGETHER[digits], errors="coerce")
    if np.any(values % 1) or not stamps.dt.strftime(_RUN_TOGETHER[digits]).eq(written).all():
        return None
    parts = listed(["year", "month", "day", "hour", "minute", "second"][: digits // 2 - 1])
    dates = np.append(stamps.to_numpy(dtype="datetime64[us]"), np.datetime64("NaT", "us"))[places]
    return Dates(dates, np.array([], dtype=np.intp), remarks=(f"numbers read as {parts}",))
