"""Find the columns that only restate the target, or one another."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.notes import quoted
from samescale.preparing.columns import as_numbers
from samescale.preparing.guesses.products import MOST_COLUMNS_FOR_PRODUCTS, names_a_ratio
from samescale.words import name_words

_ROWS_COMPARED = 5_000
_FEWEST_ROWS = 12
# What rounding to about three figures leaves unexplained, as a share of the SD.
_ROUNDING = 2e-3
_NEARLY = 0.1  # an R² of 0.99
_ROWS_MULTIPLIED = 300
_NAMES_A_TOTAL = {"total", "sum", "overall", "all"}


class Comparison:
    """Quantities on an even sample of the rows."""

    def __init__(self, frame: pd.DataFrame, names: Sequence[str], converted: Mapping[str, str] | None = None) -> None:
        """A column that was `converted` to another unit is judged by its source, which sums and products are in."""
        glance = frame.iloc[:: max(len(frame) // _ROWS_COMPARED, 1)]
        self.whole = len(glance) == len(frame)
        self.values = {name: as_numbers(glance[(converted or {}).get(name, name)]) for name in names}

    def versions_of(self, target: str, names: Sequence[str]) -> list[str]:
        """The target in another unit, its log, or its rank."""
        own = self.values[target]
        forms = [own]
        if np.fmin.reduce(own) > 0:
            forms.append(np.log(own))
        steps = np.diff(own[np.isfinite(own)])
        if self.whole and (steps > 0).any() and (steps < 0).any():  # in sorted rows, any count of time is a rank
            forms.append(np.asarray(pd.Series(own).rank(), dtype=np.float64))
        return [name for name in names if any(_in_step(form, self.values[name]) for form in forms)]

    def copies(self, names: Sequence[str]) -> dict[str, str]:
        """Each that is another in a different unit, with that one: the first, or one named as a total."""
        names = sorted(names, key=lambda name: not _NAMES_A_TOTAL.intersection(name_words(name)))
        found: dict[str, str] = {}
        alike = pd.DataFrame({name: self.values[name][:200] for name in names}).corr().abs().to_numpy()
        for later, earlier in np.argwhere(np.tril(alike > 0.999, -1)):
            copy, first = names[later], names[earlier]
            if copy not in found and first not in found and _in_step(self.values[first], self.values[copy]):
                found[copy] = first
        return found

    def sum_for(self, target: str, names: Sequence[str]) -> dict[str, float]:
        """The columns, each with its sign, that add up to the target or average to it. Empty if none do."""
        complete = [name for name in names if np.isfinite(self.values[name]).mean() > 0.8]
        matrix = np.column_stack([self.values[name] for name in (*complete, target)])
        matrix = matrix[np.isfinite(matrix).all(axis=1)]
        if not complete or len(matrix) < len(complete) + _FEWEST_ROWS or not matrix[:, -1].std():
            return {}
        spreads = np.where(matrix.std(axis=0) > 0, matrix.std(axis=0), 1)
        scaled = (matrix - matrix.mean(axis=0)) / spreads
        # Without the columns that earlier ones determine, there is only one way to make the target.
        free = np.flatnonzero(np.abs(np.diag(np.linalg.qr(scaled[:, :-1], "r"))) > _ROUNDING * len(matrix) ** 0.5)
        slopes = np.linalg.lstsq(scaled[:, free], scaled[:, -1])[0]
        if np.std(scaled[:, -1] - scaled[:, free] @ slopes) > _ROUNDING:
            return {}
        multiples = {
            complete[j]: b * spreads[-1] / spreads[j] for j, b in zip(free, slopes, strict=True) if abs(b) > _ROUNDING
        }
        sizes = np.abs(list(multiples.values()))
        adds = np.allclose(sizes, 1, rtol=0.02) or np.allclose(sizes, 1 / max(len(sizes), 1), rtol=0.02)
        return {name: float(np.sign(b)) for name, b in multiples.items()} if len(sizes) > 1 and adds else {}

    def factors_of(
        self, made: str, names: Sequence[str], first: str | None = None, slack: float = _ROUNDING
    ) -> list[str]:
        """Two columns whose product is a multiple of `made`, but for rounding. Empty if there are none."""
        own = self.values[made][:_ROWS_MULTIPLIED]
        # A product's log is the sum of its factors', which shows the likely pairs without trying each.
        logs = pd.DataFrame({name: np.log(np.abs(self.values[name][: len(own)])) for name in (made, *names)})
        spreads = logs.where(np.isfinite(logs)).cov().to_numpy()
        alone = np.diag(spreads)[1:] - 2 * spreads[0, 1:]
        left = spreads[0, 0] + alone[:, None] + alone + 2 * spreads[1:, 1:]
        left[np.tril_indices(len(names))] = np.nan
        for place in np.argsort(left, axis=None)[: len(names)]:
            pair = [names[j] for j in np.unravel_index(place, left.shape)]
            if first in (None, *pair) and pair[0] != pair[1] and self._multiply_to(made, pair, slack):
                return pair
        return []

    def _multiply_to(self, made: str, pair: Sequence[str], slack: float) -> bool:
        """Far better than they add up to it, and in the usual row as well as the largest."""
        rows = np.column_stack([self.values[name] for name in (made, *pair)])
        own, first, second = rows[np.isfinite(rows).all(axis=1)].T
        if not _in_step(own, first * second, slack):
            return False
        misses = own - first * second * np.median((own / first / second)[first * second != 0])
        by_sum = np.linalg.lstsq(np.column_stack([np.ones(len(own)), first, second]), own)[1].sum()
        return bool(misses @ misses < by_sum / 10 and np.median(np.abs(misses)) <= 5 * slack * np.median(np.abs(own)))

    def giving_away(self, target: str, names: Sequence[str]) -> tuple[list[str], str] | None:
        """Some columns that give the target away, and how."""
        if versions := self.versions_of(target, names):
            return versions, f"for only restating {quoted(target)} on another scale"
        signs = self.sum_for(target, names)
        if total := _holding_total(signs):
            return [total], f"a total that includes {quoted(target)}"
        if signs:
            parts = [name for name in names if name in signs or self.sum_for(name, list(signs))]
            return parts, f"from which {quoted(target)} is calculated"
        if len(names) > MOST_COLUMNS_FOR_PRODUCTS:
            return None
        if factors := self.factors_of(target, names):
            first, second = (self.values[name] for name in factors)
            # A price per unit that was typed multiplies exactly. A rate that was divided is rounded, or never ends.
            typed = all(np.array_equal(own, own.round(4), equal_nan=True) for own in (first, second))
            was_multiplied = typed and _in_step(self.values[target], first * second, 1e-6)
            if not was_multiplied and (ratios := list(filter(names_a_ratio, factors))):
                return ratios, f"for being calculated from {quoted(target)}"
            return factors, f"from which {quoted(target)} is calculated"
        for name in names:
            others = [target, *(other for other in names if other != name)]
            if pair := self.factors_of(name, others, target, _NEARLY):
                return [name], f"which is {quoted(pair[0])} times {quoted(pair[1])}"
        return None


def _holding_total(signs: Mapping[str, float]) -> str | None:
    """In `sum_for`'s answer, a total from which the other columns are taken to leave the target."""
    added = [name for name, sign in signs.items() if sign > 0]
    return added[0] if len(added) == 1 and _NAMES_A_TOTAL.intersection(name_words(added[0])) else None


def _in_step(first: Floats, second: Floats, slack: float = _ROUNDING) -> bool:
    """Whether one is a x + b of the other, but for rounding."""
    both = np.isfinite(first) & np.isfinite(second)
    first, second = first[both], second[both]
    if len(first) < _FEWEST_ROWS or not first.std() or not second.std() or len(np.unique(first[:200])) < 3:
        return False
    return bool(1 - np.corrcoef(first, second)[0, 1] ** 2 < slack**2)
