"""Read a column in which the file holds some cells as numbers, and others were typed as text."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from samescale.arrays import Floats
from samescale.reading.cells import Texts, matching
from samescale.reading.numbers import Numbers, read_numbers
from samescale.reading.table import Decimal


def read_beside_stored(texts: Texts, stored: Floats, assumed: Decimal) -> Numbers | None:
    """A decimal mark, chosen or proved, applies only to what was typed."""
    held = ~np.isnan(stored)
    mark: Decimal | None = "." if np.any(stored[np.isfinite(stored)] % 1) else None
    if held.sum() == len(texts) - texts.null_count:
        return Numbers(stored, decimal=mark)
    # A plain 1 proves no mark, and still counts among the cells that have no unit or footnote.
    numbers = read_numbers(pc.if_else(held, "1", texts), assumed)
    if numbers is None:
        return None
    numbers = replace(numbers, values=np.where(held, stored, numbers.values), decimal=numbers.decimal or mark)
    if numbers.unit == "%" and np.median(np.abs(stored[held])) <= 1:
        typed = matching(texts, "%")
        values = np.where(typed, np.round(numbers.values / 100, 15), numbers.values)
        return replace(numbers, values=values, unit="", remarks=("typed percentages read as fractions, like the rest",))
    return numbers
