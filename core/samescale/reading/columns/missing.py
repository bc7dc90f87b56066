"""What counts as a missing value."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samescale.notes import Note, counted, quoted
from samescale.reading.cells import Texts, blanked, flags, matching
from samescale.reading.table import ColumnRule

ERROR_CELLS = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#NV", "#WERT!"}
# In text, "None" and "-" may be answers, so only these spellings are gaps.
IN_TEXT = {"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N", "?", *ERROR_CELLS}
DASHES = {"-", "–", "—", "−", "--", "---"}
IN_NUMBERS = {marker.casefold() for marker in IN_TEXT} | DASHES
IN_NUMBERS |= {"none", "nil", "nat", "n.a.", "n.a", "n.d.", "missing", "(blank)", ".", "..", "...", "…", ":", "#na"}

IN_NUMBERS |= {"*" * stars for stars in range(1, 9)}

_NINES = re.compile(r"-?9{2,}(\.9+)?|-9(\.9+)?|-0\.99+|-(6{3,}|7{3,}|8{3,})|-32768")
_ROUND_NEGATIVE = re.compile(r"-[1-9]00+|-1")


def is_one_of(texts: Texts, markers: Iterable[str]) -> NDArray[np.bool_]:
    return flags(pc.is_in(texts, pa.array(sorted(markers))))


def words_to_keep(texts: Texts) -> tuple[str, ...]:
    """The usual spellings of a gap that are values here: among short capital codes, NA is Namibia or North America."""
    if not is_one_of(texts, {"NA"}).any():
        return ()
    others = pc.unique(blanked(texts, is_one_of(texts, IN_TEXT))).drop_null()
    codes = len(others) > 1 and matching(others, "^[A-Z]{2,5}$").all()
    return ("NA",) if codes and not is_one_of(others, {"YES", "TRUE"}).any() else ()


def likely_stand_ins(numbers: NDArray[np.float64]) -> list[float]:
    """A column's smallest or largest value, if it looks like a code and stands well apart from the rest."""
    found = []
    for value in dict.fromkeys((float(np.fmin.reduce(numbers)), float(np.fmax.reduce(numbers)))):
        nines = _NINES.fullmatch(f"{value:.15g}")
        if not (nines or _ROUND_NEGATIVE.fullmatch(f"{value:.15g}")):
            continue
        rest = numbers[(numbers != value) & ~np.isnan(numbers)]
        if len(rest) < 3:
            continue
        repeats = np.count_nonzero(numbers == value)
        gap = np.abs(rest - value).min()
        lone_negative = value < 0 <= rest.min()
        if -10 < value < 0 and value % 1:  # -0.99 is an ordinary value wherever others are negative
            gap = 0 if value > -1 else gap / 2
        if value == -1:
            suspect = lone_negative and repeats > 2 and np.median(rest) > 10
        else:
            suspect = (lone_negative or gap > np.ptp(rest)) and (repeats > 1 or (bool(nines) and abs(value) > 90))
        if suspect:
            found.append(value)
    return found


def infinite_note(name: str, count: int) -> Note:
    message = f"{quoted(name)} has {counted(count, 'infinite value')}, treated as missing."
    return Note("infinite", message, "Look for a division by zero.", "warning", name)


def gap_words(rule: ColumnRule) -> list[str]:
    """Those that mean a gap where the column is taken as words, other than the empty one."""
    return sorted((IN_TEXT | IN_NUMBERS if rule.gives == "number" else IN_TEXT) - {"", *rule.kept_words})
