"""Read a column of text as numbers, however they are written."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samescale.arrays import Floats, Mask, Positions
from samescale.reading.cells import Texts, blanked, distinct, flags, glance, matching, may_contain, trimmed
from samescale.reading.columns.missing import DASHES, IN_NUMBERS, is_one_of
from samescale.reading.table import Decimal, Form
from samescale.units import is_unit

_CURRENCY = r"[A-Z]{0,2}\p{Sc}|(?:USD|EUR|GBP|CHF|JPY|CNY|INR|AUD|CAD|NZD|SEK|NOK|DKK|PLN|BRL|ZAR|MXN|Rs\.?|kr\.?)"
_WRITTEN = (
    rf"^(?P<before>[(+\- ]*)(?P<currency>{_CURRENCY})?(?P<between>[(+\- ]*)"
    r"(?P<digits>\d(?:[\d.,' ]*\d)?\.?|[.,]\d+)(?P<exponent>[eE][-+]?\d+)?(?P<error> ?± ?[\d.,]+)?"
    r"(?P<closed>\)?) ?(?P<suffix>[\pL\p{Sc}%‰°][\pL\p{Sc}%°/²³^. ]*[23]?)?(?P<after>[)\- ]*)$"
)
# Checked apart from the pattern, where a count of Unicode letters would take 50 ms to compile for each column.
_LONGEST_SUFFIX = 14  # besides a closing 2 or 3
# A digit with at most a short currency code before it.
_STARTS_LIKE_A_NUMBER = re.compile(r"[\W_]*(?:[^\W\d_]{1,3}[\W_]*)?\d")
_SPELLINGS = {
    r"[\x{00A0}\x{202F}\x{2009}]": " ",
    "[−–]": "-",
    "’": "'",
    r" ?[x×*·] ?10 ?(?:\^|\*\*)\(?([-+]?\d+)\)?": r"e\1",
    r" ?(?:[x×] ?10([-+]\d+)|× ?10(\d+))$": r"e\1\2",
    r"(\d) ?[*#†‡]+$": r"\1",
    r"^[<>≤≥]=? ?": "",
    "^'": "",
    " ?CR$": "",
    " ?DR$": "-",
}
# Thousands come in threes, or in twos and a last three as in India.
_VALID = {
    mark: rf"^(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}})"
    rf"(?:[{mark}]\d*)?|[{mark}]\d+)$"
    for mark, other in ((".", ","), (",", "."))
}
_TWO_WAYS = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
MAGNITUDES = {"k": 3, "thousand": 3, "lakh": 5, "mn": 6, "Mio": 6, "million": 6, "crore": 7, "bn": 9, "Bn": 9}
MAGNITUDES |= {"billion": 9, "tn": 12, "trillion": 12, "lakhs": 5, "lac": 5, "lacs": 5, "crores": 7}
MAGNITUDES |= {word.title(): power for word, power in MAGNITUDES.items() if len(word) > 2}
# These are also kelvin, metres, bytes and tonnes.
POSSIBLE_MAGNITUDES = {"K": 3, "M": 6, "m": 6, "MM": 6, "Cr": 7, "B": 9, "b": 9, "T": 12, "t": 12}
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")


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
    return matching(digits, _VALID["."]) | matching(digits, _VALID[","])


def numbers_in(cells: pd.Series) -> Numbers:
    """For a DataFrame's column of text, or of text and numbers mixed. A point is taken as the decimal mark."""
    return read_any_numbers(pa.array(cells.astype("str")), ".")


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
    return _written(present, dashes, assumed)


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
        if not matching(marked, _TWO_WAYS).all():
            return Numbers(values, decimal=mark)
    if not len(marked):
        return Numbers(values)
    if np.nanmax(np.abs(values)) >= 1000:  # a four-digit number without a thousands mark
        return Numbers(values, decimal=mark)
    if mark != assumed:
        values = np.asarray(pc.cast(pc.replace_substring(texts, mark, ""), pa.float64()))
    return Numbers(values, example=marked[0].as_py())


def _written(texts: Texts, dashes: Mask, assumed: Decimal) -> Numbers:
    """Work on the distinct values, then spread the result over the cells."""
    words, counts, places = distinct(texts)
    respelt = matching(words, r"[\x{FF00}-\x{FFEF}]|[x×*·] ?10")
    if matching(words, r"[\x{FF00}-\x{FFEF}]").any():
        words = pc.utf8_normalize(words, "NFKC")
    if matching(words, "10[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]").any():
        words = pa.array([re.sub(r"(?<=10)[⁰¹²³⁴-⁹⁻⁺]+", _as_power, word) for word in words.to_pylist()])
    debits = matching(words, "DR$").any()
    starred = matching(words, r"\d ?[*#†‡]+$")
    bounded = matching(words, "^[<>≤≥]")
    for pattern, plain in _SPELLINGS.items():
        words = pc.replace_substring_regex(words, pattern, plain)
    found = pc.extract_regex(words, _WRITTEN)
    parts = {part.name: pc.struct_field(found, part.name).fill_null("") for part in found.type}
    too_long = pc.greater(pc.utf8_length(pc.utf8_rtrim(parts["suffix"], "23")), _LONGEST_SUFFIX)
    digits = pc.if_else(too_long, "", parts["digits"])
    valid = {mark: matching(digits, pattern) for mark, pattern in _VALID.items()}
    points, commas = counts[valid["."] & ~valid[","]].sum(), counts[valid[","] & ~valid["."]].sum()
    proved: Decimal | None = None if points == commas else "." if points > commas else ","
    mark = proved or assumed
    two_ways = matching(digits, _TWO_WAYS)

    signs = pc.binary_join_element_wise(*(parts[name] for name in ("before", "between", "closed", "after")), "")
    signs = pc.replace_substring(signs, " ", "")
    negative = is_one_of(signs, {"-", "()"})
    readable = valid[mark] & (negative | is_one_of(signs, {"", "+"}))
    powers, units = _suffixes(parts, words, readable)
    # A letter set apart after a few of the numbers is a footnote, as in official statistics.
    lettered = matching(words, r"\d [a-z]{1,3}$") & ~np.isin(units, [unit for unit in set(units) if is_unit(unit)])
    various = len(set(units[lettered])) > 1 and (units == "")[readable].any()
    footnoted = lettered & (various or 2 * counts[units != ""].sum() < counts.sum())
    units = np.where(footnoted, "", units)
    tally = pd.Series(counts[readable & (units != "")]).groupby(units[readable & (units != "")]).sum()
    tally = tally.sort_values(ascending=False, kind="stable")
    unit = str(tally.index[0]) if len(tally) else ""
    readable &= (units == unit) | (units == "")

    bare = pc.replace_substring(pc.replace_substring_regex(digits, rf"[^\d{mark}]", ""), ",", ".")
    # As an exponent, so that 1.1k is exactly 1100.
    exponents = pc.if_else(powers > 0, pa.array(np.char.add("e", powers.astype(str))), parts["exponent"])
    readable &= (powers == 0) | flags(pc.equal(parts["exponent"], ""))
    numbers = np.asarray(pc.cast(blanked(pc.binary_join_element_wise(bare, exponents, ""), ~readable), pa.float64()))
    numbers = np.where(negative, -numbers, numbers)
    infinite = matching(words, r"(?i)^[-+]?(inf|infinity|∞)$")
    nothing = matching(words, rf"^(?:{_CURRENCY}) *-+$|^- *(?:{_CURRENCY})$")
    numbers[infinite] = np.inf
    numbers[nothing] = 0.0
    values = np.append(numbers, np.nan)[places]

    accounting = bool(matching(pa.array([unit]), f"^(?:{_CURRENCY})$")[0] or is_one_of(signs, {"()"})[readable].any())
    if accounting:
        values[dashes] = 0.0
    remarks = {
        "accounting dashes read as zero": nothing.any() or (accounting and dashes.any()),
        "dashes read as missing": dashes.any() and not accounting,
        "brackets read as negative": is_one_of(signs, {"()"})[readable].any(),
        "suffixes such as k and M multiplied out": powers[readable].any(),
        "footnote letters left out": footnoted.any(),
        "marks such as * after a number left out": starred[readable].any(),
        "DR read as negative": debits,
        "margins after ± left out": flags(pc.not_equal(parts["error"], ""))[readable].any(),
        f"numbers without a unit taken to be in {unit}": unit and ((units == "") & readable & (numbers != 0)).any(),
    }
    forms: dict[Form, object] = {
        "zero dashes" if accounting else "gap dashes": dashes.any(),
        "magnitudes": powers[readable].any(),
        "footnotes": footnoted.any(),
        "marks": starred[readable].any(),
        "margins": flags(pc.not_equal(parts["error"], ""))[readable].any(),
        "limits": bounded[readable].any(),
        "sign last": debits or flags(pc.match_substring(parts["after"], "-"))[readable].any(),
        "typeset": respelt[readable].any(),
        "unreadable": np.isnan(numbers).any(),
    }
    return Numbers(
        values,
        forms=tuple(form for form, found in forms.items() if found),
        unreadable=np.flatnonzero(np.append(np.isnan(numbers), False)[places]),
        decimal=proved,
        example=words[int(two_ways.argmax())].as_py() if proved is None and two_ways.any() else None,
        unit=unit,
        other_units=tuple(map(str, tally.index[1:])),
        remarks=tuple(remark for remark, applies in remarks.items() if applies),
        bounded=np.flatnonzero(np.append(bounded & readable, False)[places]),
    )


def _as_power(raised: re.Match[str]) -> str:
    return "^" + raised[0].translate(_SUPERSCRIPTS)


def _suffixes(parts: dict[str, Texts], words: Texts, readable: Mask) -> tuple[Positions, NDArray[np.str_]]:
    """Each value's power of ten and its unit. The loop is over the different suffixes, which are few."""
    joined = pc.binary_join_element_wise(parts["currency"], trimmed(parts["suffix"]), "|")
    kinds, _, places = distinct(blanked(joined, ~readable))
    pairs = [kind.split("|") for kind in kinds.to_pylist()]
    leads = {suffix.split()[0].rstrip("$€£") for _, suffix in pairs if suffix}
    money = any(currency or suffix[-1:] in tuple("$€£") for currency, suffix in pairs)
    # Nobody writes 2.7 million as 2700K; a lamp's colour is written so.
    attached = matching(words, r"\d[MB]$|(^|\D)\d{1,3}K$")[readable].any()
    magnitudes = dict(MAGNITUDES)
    if leads <= {"", *MAGNITUDES, *POSSIBLE_MAGNITUDES} and (
        money or attached or len(leads - {"m", "t"}) > 1 or "bn" in leads
    ):
        magnitudes |= POSSIBLE_MAGNITUDES
    powers = []
    units = []
    for currency, suffix in pairs:
        lead = suffix.split()[0].rstrip("$€£") if suffix else ""
        powers.append(magnitudes.get(lead, 0))
        units.append(currency + (suffix.removeprefix(lead).strip() if lead in magnitudes else suffix))
    units = [f"{unit}s" if len(unit) > 2 and f"{unit}s" in units else unit for unit in units]
    return np.array([*powers, 0])[places], np.array([*units, ""])[places]
