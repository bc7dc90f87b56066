"""Read a column that the steps take as dates."""

import re

import pandas as pd

from samescale.recipe.exports.script.numbers import present, require_mostly_read

RUN_TOGETHER = {6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}


def counted_dates(numbers: pd.Series) -> pd.Series:
    """Its parts run together, a spreadsheet's count of days, or Unix time."""
    texts = numbers.map("{:.0f}".format)
    if (pattern := RUN_TOGETHER.get(len(texts.iloc[0]))) and texts.str[:4].between("1800", "2100").all():
        stamps: pd.Series = pd.to_datetime(texts, format=pattern, errors="coerce")
        if stamps.dt.strftime(pattern).eq(texts).all():
            return stamps
    if numbers.max() <= 60_000:
        return pd.to_datetime(((numbers - 25_569) * 86_400).round(), unit="s")
    return pd.to_datetime(numbers, unit="s" if numbers.max() <= 4e9 else "ms")


def with_century(text: str) -> str:
    """68 is 2068 and 69 is 1969. Left to itself, pandas would go by today's date."""
    before = r"\d\d?[-/. ]+\w+[-/. ]+|[A-Za-z]+[-/ ]\d\d?,?[-/ ]|[A-Za-z]+-(?=\d\d$)"
    return re.sub(rf"^({before})(\d\d)\b(?!:)", lambda at: f"{at[1]}{20 if at[2] <= '68' else 19}{at[2]}", text)


def dates(values: pd.Series, day_first: bool) -> pd.Series:
    if pd.api.types.is_datetime64_any_dtype(values):
        return pd.Series(values.dt.tz_localize(None))
    cells = values.reset_index(drop=True)
    texts = present(cells)
    if len(texts) and texts.str.fullmatch(r"\d+(\.\d+)?").all():
        return counted_dates(texts.astype(float)).reindex(cells.index).set_axis(values.index)
    texts = texts.map(with_century).astype(str)
    iso = texts.str.match(r"\d{4}\b")
    written = pd.to_datetime(texts.where(~iso), format="mixed", dayfirst=day_first, errors="coerce")
    stamps: pd.Series = pd.to_datetime(texts.where(iso), format="mixed", errors="coerce").dt.tz_localize(None)
    stamps = stamps.where(iso, written.dt.tz_localize(None)).reindex(cells.index)
    require_mostly_read(str(values.name), cells, stamps, "a date")
    return pd.Series(stamps.array, values.index)


def days(values: pd.Series) -> pd.Series:
    since: pd.Series = values.dt.normalize() - pd.Timestamp("1970-01-01")
    return pd.Series(since.dt.days, dtype=float)
