"""Take written numbers apart: their signs, digits, exponent and what stands around them."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samescale.arrays import Floats, Mask, Positions
from samescale.reading.cells import Texts, blanked, flags, matching
from samescale.reading.columns.missing import is_one_of
from samescale.reading.table import Decimal

CURRENCY = r"[A-Z]{0,2}\p{Sc}|(?:USD|EUR|GBP|CHF|JPY|CNY|INR|AUD|CAD|NZD|SEK|NOK|DKK|PLN|BRL|ZAR|MXN|Rs\.?|kr\.?)"
_WRITTEN = (
    rf"^(?P<before>[(+\- ]*)(?P<currency>{CURRENCY})?(?P<between>[(+\- ]*)"
    r"(?P<digits>\d(?:[\d.,' ]*\d)?\.?|[.,]\d+)(?P<exponent>[eE][-+]?\d+)?(?P<error> ?± ?[\d.,]+)?"
    r"(?P<closed>\)?) ?(?P<suffix>[\pL\p{Sc}%‰°][\pL\p{Sc}%°/²³^. ]*[23]?)?(?P<after>[)\- ]*)$"
)
# Checked apart from the pattern, where a count of Unicode letters would take 50 ms to compile for each column.
_LONGEST_SUFFIX = 14  # besides a closing 2 or 3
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
VALID = {
    mark: rf"^(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}})"
    rf"(?:[{mark}]\d*)?|[{mark}]\d+)$"
    for mark, other in ((".", ","), (",", "."))
}
TWO_WAYS = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")


@dataclass(frozen=True, eq=False)
class NumberParts:
    """Of a column's different texts: as they were `written`, and as plain `words`. A missing part is empty."""

    written: Texts
    words: Texts
    signs: Texts
    currency: Texts
    digits: Texts
    exponent: Texts
    suffix: Texts
    margin: Texts
    after: Texts

    @classmethod
    def of(cls, written: Texts) -> Self:
        words = _respelt(written)
        found = pc.extract_regex(words, _WRITTEN)
        part = {own.name: pc.struct_field(found, own.name).fill_null("") for own in found.type}
        signs = pc.binary_join_element_wise(*(part[name] for name in ("before", "between", "closed", "after")), "")
        too_long = pc.greater(pc.utf8_length(pc.utf8_rtrim(part["suffix"], "23")), _LONGEST_SUFFIX)
        return cls(
            written,
            words,
            pc.replace_substring(signs, " ", ""),
            part["currency"],
            pc.if_else(too_long, "", part["digits"]),
            part["exponent"],
            part["suffix"],
            part["error"],
            part["after"],
        )

    def proved_mark(self, counts: Positions) -> Decimal | None:
        """The decimal mark that more of the cells need."""
        with_point, with_comma = (matching(self.digits, VALID[mark]) for mark in ".,")
        lead = counts[with_point].sum() - counts[with_comma].sum()
        if not lead:
            return None
        return "." if lead > 0 else ","

    def readable(self, mark: Decimal) -> Mask:
        return matching(self.digits, VALID[mark]) & is_one_of(self.signs, {"", "+", "-", "()"})

    def numbers(self, mark: Decimal, powers: Positions, readable: Mask) -> Floats:
        """Times ten to the `powers`, and NaN for those that are not `readable`."""
        bare = pc.replace_substring(pc.replace_substring_regex(self.digits, rf"[^\d{mark}]", ""), ",", ".")
        # As an exponent, so that 1.1k is exactly 1100.
        exponents = pc.if_else(powers > 0, pa.array(np.char.add("e", powers.astype(str))), self.exponent)
        sizes = np.asarray(pc.cast(blanked(pc.binary_join_element_wise(bare, exponents, ""), ~readable), pa.float64()))
        numbers = np.where(is_one_of(self.signs, {"-", "()"}), -sizes, sizes)
        numbers[matching(self.words, r"(?i)^[-+]?(inf|infinity|∞)$")] = np.inf
        numbers[self.no_money] = 0.0
        return numbers

    @property
    def no_money(self) -> Mask:
        """A currency and a dash, as accounts write 0."""
        return matching(self.words, rf"^(?:{CURRENCY}) *-+$|^- *(?:{CURRENCY})$")


def is_there(part: Texts) -> Mask:
    return flags(pc.not_equal(part, ""))


def _respelt(words: Texts) -> Texts:
    """In ASCII, and without what only remarks on a number."""
    if matching(words, r"[\x{FF00}-\x{FFEF}]").any():
        words = pc.utf8_normalize(words, "NFKC")
    if matching(words, "10[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]").any():
        words = pa.array([re.sub(r"(?<=10)[⁰¹²³⁴-⁹⁻⁺]+", _as_power, word) for word in words.to_pylist()])
    for pattern, plain in _SPELLINGS.items():
        words = pc.replace_substring_regex(words, pattern, plain)
    return words


def _as_power(raised: re.Match[str]) -> str:
    return "^" + raised[0].translate(_SUPERSCRIPTS)
