"""Read a column of text as numbers, however they are written."""

import re
from dataclasses import dataclass, field, replace
from typing import get_args

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import is_numeric_dtype

from samescale.arrays import Floats, Mask, Positions
from samescale.reading.cells import Texts, blanked, distinct, flags, glance, matching, may_contain, texts_of, trimmed
from samescale.reading.columns.missing import DASHES, IN_NUMBERS, is_one_of
from samescale.reading.columns.number_parts import CURRENCY, TWO_WAYS, VALID, NumberParts, is_there
from samescale.reading.columns.number_units import Suffixes, read_suffixes
from samescale.reading.table import Decimal, Form

# A digit with at most a short currency code before it.
_STARTS_LIKE_A_NUMBER = re.compile(r"[\W_]*(?:[^\W\d_]{1,3}[\W_]*)?\d")
FEWEST_FOR_A_GLANCE = 2_000
_SIMPLE_FORMS = {"zero dashes", "gap dashes", "thousands", "percent signs"}
_LIMIT = "^[<>≤≥]"
_PLAIN = r"(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)$"
# What the reader is told of each thing that was assumed.
_REMARKS = {
    "zero dashes": "accounting dashes read as zero",
    "gap dashes": "dashes read as missing",
    "brackets": "brackets read as negative",
    "magnitudes": "suffixes such as k and M multiplied out",
    "footnotes": "footnote letters left out",
    "marks": "marks such as * after a number left out",
    "debits": "DR read as negative",
    "margins": "margins after ± left out",
    "no unit": "numbers without a unit taken to be in {unit}",
}


@dataclass(frozen=True, eq=False)
class Numbers:
    """`decimal` is the mark that the column proves. If it reads two ways, `example` shows a value that does.

    `bounded` are the cells such as <0.05, which were given the value of their limit.
    """

    values: Floats
    unreadable: Positions = field(default_factory=lambda: np.array([], dtype=np.intp))
    decimal: Decimal | None = None
    example: str | None = None
    unit: str = ""
    other_units: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    bounded: Positions = field(default_factory=lambda: np.array([], dtype=np.intp))
    forms: tuple[Form, ...] = ()


def read_numbers(texts: Texts, assumed: Decimal) -> Numbers | None:
    """None if the column is plainly not numbers. `assumed` settles values such as 1,234."""
    if (plain := _plain(texts, ".", assumed)) is not None:
        return plain
    sample = trimmed(glance(texts))
    sample = sample.filter(~is_one_of(pc.utf8_lower(sample), IN_NUMBERS))
    numeric = np.array([bool(_STARTS_LIKE_A_NUMBER.match(text)) for text in sample.to_pylist()], dtype=bool)
    if 2 * (numeric | matching(sample, r"^\W*\p{Sc}")).sum() < len(sample):
        return None
    return _not_plain(texts, assumed)


def read_any_numbers(texts: Texts, assumed: Decimal) -> Numbers:
    """As `read_numbers`, however few of the cells are numbers."""
    texts = texts.cast(pa.string())
    return _plain(texts, ".", assumed) or _not_plain(texts, assumed)


def could_be_numbers(texts: Texts) -> Mask:
    """Whether the digits and marks of each make one number, with a decimal point or a decimal comma."""
    digits = pc.replace_substring_regex(texts, r"^[^\d.,]+|[^\d.,]+$", "")
    return matching(digits, VALID["."]) | matching(digits, VALID[","])


def plain_numbers(cells: pd.Series) -> Floats:
    """A DataFrame's column as floats, with NaN for text such as 1,250, since a frame does not say which mark it has."""
    if cells.dtype == object:
        cells = cells.convert_dtypes()  # numbers or booleans beside None
    if is_numeric_dtype(cells):
        return cells.to_numpy() if cells.dtype == np.float64 else cells.to_numpy(np.float64, na_value=np.nan)
    texts = trimmed(texts_of(cells))
    return np.asarray(blanked(texts, ~matching(texts, _PLAIN)).cast(pa.float64()))


def numbers_in(cells: pd.Series, assumed: Decimal = ".") -> Numbers:
    """A DataFrame's column of text, or of text and numbers mixed, as a file's would be read."""
    plain = plain_numbers(cells)
    if assumed == "." and np.count_nonzero(~np.isnan(plain)) == cells.count():
        return Numbers(plain)
    return read_any_numbers(texts_of(cells), assumed)


def _not_plain(texts: Texts, assumed: Decimal) -> Numbers:
    """Try the quick way again with a decimal comma, then without gaps' markers, before the slow one."""
    if (plain := _plain(texts, ",", assumed)) is not None:
        return plain
    texts = trimmed(texts)
    dashes = is_one_of(texts, DASHES)
    present = blanked(texts, is_one_of(pc.utf8_lower(texts), IN_NUMBERS))
    for mark in (".", ","):
        if not dashes.any() and (plain := _plain(present, mark, assumed)) is not None:
            return plain
    return _in_one_form(present, dashes, assumed) or _written(present, dashes, assumed)


def _in_one_form(texts: Texts, dashes: Mask, assumed: Decimal) -> Numbers | None:
    """For a long column of amounts: learn its mark and unit from a few, and check the rest in one pass."""
    if len(texts) < FEWEST_FOR_A_GLANCE:
        return None
    few = _written(sample := glance(texts), np.zeros(len(sample), dtype=bool), assumed)
    if few.decimal is None or re.search(r"[\d.,]", few.unit):
        return None
    unit, digits = re.escape(few.unit), VALID[few.decimal][1:-1]
    amount = f"(?:{unit} ?{digits}|{digits} ?{unit})"
    if not (matching(texts, rf"^(?:-?{amount}|{unit}-{digits}|\({amount}\))$") | flags(texts.is_null())).all():
        return None
    thousands = "," if few.decimal == "." else "."
    bare = pc.utf8_trim(texts, f"{few.unit}-() ")
    for mark, plain in [(thousands, ""), ("'", ""), (" ", ""), (",", ".")]:
        bare = pc.replace_substring(bare, mark, plain) if may_contain(bare, mark) else bare
    bracketed, grouped = (flags(pc.match_substring(texts, mark)) for mark in ("(", thousands))
    values = np.asarray(bare.cast(pa.float64())).copy()
    values[bracketed | flags(pc.match_substring(texts, "-"))] *= -1
    # What is said of the column comes from the slow way, on cells that show all that it has.
    telling = [int(rows.argmax()) for rows in (dashes, bracketed, grouped)]
    shown = pa.array([*texts.take(telling).to_pylist(), *sample.to_pylist()], pa.string())
    told = _written(shown, np.append(dashes[telling], np.zeros(len(sample), dtype=bool)), assumed)
    values[dashes] = told.values[0]
    return replace(told, values=values) if set(told.forms) <= _SIMPLE_FORMS else None


def plain_mark(texts: Texts) -> Decimal | None:
    """The decimal mark, if these are bare numbers that can be read only one way."""
    numbers = _plain(texts, ".", ".") or _plain(texts, ",", ",")
    return numbers.decimal if numbers else None


def _plain(texts: Texts, mark: Decimal, assumed: Decimal) -> Numbers | None:
    """The quick way: digits, a sign, an exponent and one decimal mark."""
    first = texts.slice(0, 200)
    try:
        for part in (first, texts):
            if mark == "," and flags(pc.match_substring(part, ".")).any():
                return None
            values = np.asarray(pc.cast(pc.replace_substring(part, ",", ".") if mark == "," else part, pa.float64()))
    except pa.ArrowInvalid:
        return None
    if not may_contain(texts, mark):
        return Numbers(values)
    for part in (first, texts):
        marked = part.filter(flags(pc.match_substring(part, mark)))
        if not matching(marked, TWO_WAYS).all():
            return Numbers(values, decimal=mark)
    if not len(marked):
        return Numbers(values)
    if np.nanmax(np.abs(values)) >= 1000:  # a four-digit number without a thousands mark
        return Numbers(values, decimal=mark)
    if mark != assumed:
        values = np.asarray(pc.cast(pc.replace_substring(texts, mark, ""), pa.float64()))
    return Numbers(values, example=marked[0].as_py(), forms=() if mark == assumed else ("thousands",))


def _written(texts: Texts, dashes: Mask, assumed: Decimal) -> Numbers:
    """The slow way, which works on the different values and then spreads the result over the cells."""
    written, counts, places = distinct(texts)
    parts = NumberParts.of(written)
    proved = parts.proved_mark(counts)
    readable = parts.readable(proved or assumed)
    suffixes = read_suffixes(parts, readable, counts)
    readable &= np.isin(suffixes.units, [suffixes.unit, ""]) & ~((suffixes.powers > 0) & is_there(parts.exponent))
    numbers = parts.numbers(proved or assumed, suffixes.powers, readable)
    values = np.append(numbers, np.nan)[places]

    seen = _ways_of_writing(parts, suffixes, numbers, readable, proved or assumed)
    accounting = "brackets" in seen or bool(matching(pa.array([suffixes.unit]), f"^(?:{CURRENCY})$")[0])
    if dashes.any():
        seen.add("zero dashes" if accounting else "gap dashes")
        values[dashes] = 0.0 if accounting else np.nan
    two_ways = matching(parts.digits, TWO_WAYS)
    return Numbers(
        values,
        forms=tuple(form for form in get_args(Form) if form in seen),
        unreadable=np.flatnonzero(np.append(np.isnan(numbers), False)[places]),
        decimal=proved,
        example=parts.words[int(two_ways.argmax())].as_py() if proved is None and two_ways.any() else None,
        unit=suffixes.unit,
        other_units=suffixes.found[1:],
        remarks=_remarks(seen | {"zero dashes"} if parts.no_money.any() else seen, suffixes.unit),
        bounded=np.flatnonzero(np.append(matching(written, _LIMIT) & readable, False)[places]),
    )


def _ways_of_writing(
    parts: NumberParts, suffixes: Suffixes, numbers: Floats, readable: Mask, mark: Decimal
) -> set[str]:
    """Each `Form` that the column has, and what else is worth a remark."""
    debits = matching(parts.written, "DR$")
    having = {
        "brackets": is_one_of(parts.signs, {"()"}) & readable,
        "magnitudes": (suffixes.powers > 0) & readable,
        "footnotes": suffixes.footnoted,
        "marks": matching(parts.written, r"\d ?[*#†‡]+$") & readable,
        "margins": is_there(parts.margin) & readable,
        "limits": matching(parts.written, _LIMIT) & readable,
        "debits": debits,
        "sign last": debits | (flags(pc.match_substring(parts.after, "-")) & readable),
        "typeset": matching(parts.written, r"[\x{FF00}-\x{FFEF}]|[x×*·] ?10") & readable,
        "no unit": (suffixes.units != suffixes.unit) & readable & (numbers != 0),
        "unreadable": np.isnan(numbers),
        "thousands": flags(pc.match_substring(parts.digits, "," if mark == "." else ".")) & readable,
        "percent signs": suffixes.units == "%",
    }
    return {way for way, rows in having.items() if rows.any()}


def _remarks(seen: set[str], unit: str) -> tuple[str, ...]:
    return tuple(remark.format(unit=unit) for way, remark in _REMARKS.items() if way in seen)
