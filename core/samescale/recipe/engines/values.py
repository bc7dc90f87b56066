"""An engine's column as numbers, words or days, meaning what it would in pandas."""

import math
import sys
from dataclasses import dataclass
from typing import Literal

import narwhals as nw
from narwhals.dtypes import DType

from samescale.notes import InputError, quoted
from samescale.reading.columns.dates import ZONE

# A moment is a time whose zone the engine has not kept.
Kind = Literal["whole", "float", "boolean", "text", "day", "time", "moment", "untyped", "other"]
NUMERIC: tuple[Kind, ...] = ("whole", "float")
DATED: tuple[Kind, ...] = ("day", "time", "moment")
NO_NUMBER = nw.lit(None, nw.Float64)
NO_TEXT = nw.lit(None, nw.String)
_HOLDS = {
    **dict.fromkeys(NUMERIC, "numbers"),
    **dict.fromkeys(DATED, "dates"),
    "boolean": "true or false",
    **dict.fromkeys(("text", "untyped"), "text"),
    "other": "values of a type that a recipe cannot use",
}


@dataclass(frozen=True)
class Field:
    name: str
    alias: str
    kind: Kind

    @property
    def column(self) -> nw.Expr:
        return nw.col(self.alias)


def kind_of(dtype: DType, *, keeps_zones: bool) -> Kind:
    """Decimals and 128-bit integers are taken as floats. A UUID is untyped, as is a column of nothing but null."""
    if isinstance(dtype, nw.Datetime) and dtype.time_zone and not keeps_zones:
        return "moment"
    if dtype.is_numeric():
        return "whole" if dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128) else "float"
    kinds: dict[type[DType], Kind] = {nw.Boolean: "boolean", nw.Date: "day", nw.Datetime: "time"}
    kinds |= dict.fromkeys((nw.String, nw.Categorical, nw.Enum), "text")
    kinds[nw.Unknown] = "untyped"
    return kinds.get(dtype.base_type(), "other")


def literal(value: float) -> nw.Expr:
    """From its digits, since PostgreSQL would take a bare number as a decimal."""
    return nw.lit(repr(float(value))).cast(nw.Float64) if math.isfinite(value) else nw.lit(float(value))


def how_many(condition: nw.Expr) -> nw.Expr:
    """PostgreSQL casts a boolean only to 32 bits."""
    return condition.cast(nw.Int32).cast(nw.Int64).sum()


def finite(x: nw.Expr) -> nw.Expr:
    """Null for an infinity or NaN. Not every engine can test for them, but none puts them below a finite number."""
    return nw.when(x.abs() <= literal(sys.float_info.max)).then(x)


def beyond(x: nw.Expr, low: float, high: float) -> nw.Expr:
    return (x < literal(low)) | (x > literal(high))


def number(field: Field, *, infinite: bool = False) -> nw.Expr:
    """As a float, so that no sum overflows. NaN is a gap, and so is an infinity unless it is asked for."""
    if field.kind == "boolean":
        return field.column.cast(nw.Int32).cast(nw.Float64)
    if field.kind == "untyped":
        return finite(plain(field).cast(nw.Float64))
    if field.kind not in NUMERIC:
        raise wrong_type(field, "numbers")
    x = field.column.cast(nw.Float64)
    if field.kind == "whole":
        return x
    return nw.when(x.abs() <= literal(float("inf"))).then(x) if infinite else finite(x)


def plain(field: Field) -> nw.Expr:
    if field.kind == "float":
        return number(field, infinite=True)
    return field.column.cast(nw.String) if field.kind in ("text", "untyped") else field.column


def words(field: Field, padding: str | None) -> nw.Expr:
    """Without padding, with 3.0 as 3, and empty for a gap."""
    text = field.column.cast(nw.String)
    if field.kind == "other":
        raise wrong_type(field, "words")
    if field.kind == "moment":
        raise no_clock_time(field)
    if field.kind == "text":
        text = text.str.strip_chars(padding)
    elif field.kind == "float":
        x = number(field)
        small = nw.when(x.abs() < 2.0**63).then(x)
        text = nw.when(small == small.floor()).then(small.cast(nw.Int64).cast(nw.String)).otherwise(x.cast(nw.String))
    elif field.kind == "time":
        text = text.str.slice(0, len("2025-01-31 00:00:00"))
    return text.fill_null("")


def day(field: Field) -> nw.Expr:
    """Whole days from 1 January 1970, by the calendar, since not every engine gives a timestamp as a number."""
    year = date_part(field, "year")
    leap_days = ((year - 1969) / 4).floor() - ((year - 1901) / 100).floor() + ((year - 1601) / 400).floor()
    return (year - 1970) * 365 + leap_days + field.column.dt.ordinal_day().cast(nw.Float64) - 1


def date_part(field: Field, part: str) -> nw.Expr:
    if field.kind not in DATED:
        raise wrong_type(field, "dates")
    if field.kind == "moment":
        raise no_clock_time(field)
    if part == "day":
        return day(field)
    if part == "weekday":  # 1 January 1970 was a Thursday
        return day(field) + 4 - ((day(field) + 3) / 7).floor() * 7
    if part == "hour" and field.kind == "day":
        return date_part(field, "year") * 0
    result: nw.Expr = getattr(field.column.dt, part)().cast(nw.Float64)
    return result


def full_time(text: nw.Expr) -> nw.Expr:
    """Text that matches `ISO_TIME`, without its zone and with its seconds. Not every engine reads a short form."""
    time = text.str.slice(len("2025-01-31T")).str.replace_all(f"{ZONE}$", "")
    seconds = nw.when(time.str.len_chars() == len("09:30")).then(nw.lit(":00")).otherwise(nw.lit(""))
    ending = nw.when(time == "").then(nw.lit("00:00:00")).otherwise(seconds)
    whole = nw.concat_str(text.str.slice(0, len("2025-01-31")), nw.lit("T"), time, ending)
    return nw.when(text != "").then(whole)


def no_clock_time(field: Field) -> InputError:
    message = f"{quoted(field.name)} holds times with a zone, and the engine has not kept the clock time of each."
    return InputError.of("zoned-times", message, "Load it as text, or as times without a zone.", field.name)


def wrong_type(field: Field, wanted: str) -> InputError:
    message = f"{quoted(field.name)} holds {_HOLDS[field.kind]}, where {wanted} are needed."
    return InputError.of("wrong-type", message, "Cast it at the source first.", field.name)
