"""What the letters and signs beside a column's numbers mean: a unit, a power of ten or a footnote."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from samescale.arrays import Mask, Positions
from samescale.reading.cells import blanked, distinct, matching, trimmed
from samescale.reading.columns.number_parts import NumberParts
from samescale.units import is_unit

MAGNITUDES = {"k": 3, "thousand": 3, "lakh": 5, "mn": 6, "Mio": 6, "million": 6, "crore": 7, "bn": 9, "Bn": 9}
MAGNITUDES |= {"billion": 9, "tn": 12, "trillion": 12, "lakhs": 5, "lac": 5, "lacs": 5, "crores": 7}
MAGNITUDES |= {word.title(): power for word, power in MAGNITUDES.items() if len(word) > 2}
# These are also kelvin, metres, bytes and tonnes.
POSSIBLE_MAGNITUDES = {"K": 3, "M": 6, "m": 6, "MM": 6, "Cr": 7, "B": 9, "b": 9, "T": 12, "t": 12}


@dataclass(frozen=True, eq=False)
class Suffixes:
    """For each of a column's different texts. `found` has the units, the commonest first."""

    powers: Positions
    units: NDArray[np.str_]
    footnoted: Mask
    found: tuple[str, ...]

    @property
    def unit(self) -> str:
        return next(iter(self.found), "")


def read_suffixes(parts: NumberParts, readable: Mask, counts: Positions) -> Suffixes:
    powers, units = _powers_and_units(parts, readable)
    # A letter set apart after a few of the numbers is a footnote, as in official statistics.
    lettered = matching(parts.words, r"\d [a-z]{1,3}$") & ~np.isin(units, list(filter(is_unit, set(units))))
    various = len(set(units[lettered])) > 1 and (units == "")[readable].any()
    footnoted = lettered & (various or 2 * counts[units != ""].sum() < counts.sum())
    units = np.where(footnoted, "", units)
    measured = readable & (units != "")
    tally = pd.Series(counts[measured]).groupby(units[measured]).sum().sort_values(ascending=False, kind="stable")
    return Suffixes(powers, units, footnoted, tuple(map(str, tally.index)))


def _powers_and_units(parts: NumberParts, readable: Mask) -> tuple[Positions, NDArray[np.str_]]:
    """Each value's power of ten and its unit. The loop is over the different suffixes, which are few."""
    joined = pc.binary_join_element_wise(parts.currency, trimmed(parts.suffix), "|")
    kinds, _, places = distinct(blanked(joined, ~readable))
    pairs = [kind.split("|") for kind in kinds.to_pylist()]
    leads = {suffix.split()[0].rstrip("$€£") for _, suffix in pairs if suffix}
    money = any(currency or suffix[-1:] in tuple("$€£") for currency, suffix in pairs)
    # Nobody writes 2.7 million as 2700K; a lamp's colour is written so.
    attached = matching(parts.words, r"\d[MB]$|(^|\D)\d{1,3}K$")[readable].any()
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
