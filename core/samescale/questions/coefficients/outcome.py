"""How a change in what an equation predicts is said: as an amount, a percentage, or points of chance."""

import math
import re
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from samescale.arrays import Floats
from samescale.display.numbers import amount, capitalised, difference, number, rounded, with_unit
from samescale.notes import level_name
from samescale.preparing.dataset import Dataset
from samescale.questions.coefficients.analysis import FittedEquation
from samescale.reading.roles import FLAG_WORDS

# Beyond this, a ratio overflows or stops meaning anything.
_LARGEST_LOG_RATIO = 200.0
# Names that cannot follow "the chance of" by themselves.
_NOT_A_NOUN = re.compile(r"(?i:left|sold|paid|won|lost|bought|active|alive|dead)$|(?i:is|has|was|did)([ _.]|[A-Z])")


@dataclass(frozen=True)
class Outcome:
    """Sizes are changes in `chance` from 0 to 1, or logs of a `ratio`, or else amounts in `unit`.

    A ratio is said `as_times` ("2.5 times as high") or as a percentage. `verb` agrees with `name`.
    """

    name: str
    unit: str = ""
    chance: bool = False
    ratio: bool = False
    as_times: bool = False
    verb: str = "is"

    @classmethod
    def of(cls, dataset: Dataset, result: FittedEquation, *, odds: bool = False) -> Self:
        target = dataset.require_target().name
        if result.classes and odds:
            return cls(f"the odds of {_event(dataset, result)}", ratio=True, verb="are")
        if result.classes:
            return cls(f"the chance of {_event(dataset, result)}", chance=True)
        log = result.target_ruler.treatment.log
        return cls(f"1 + {target}" if log and log.floor else target, dataset.unit(target), ratio=bool(log))

    def amount(self, size: float) -> str:
        """Without its direction."""
        if self.chance:
            points = number(rounded(100 * abs(size), 2))
            return f"{points} {'point' if points == '1' else 'points'}"
        if not self.ratio:
            return difference(rounded(abs(size)), self.unit)
        part = abs(_ratio(size) - 1)
        return "over 99%" if size < 0 and part > 0.99 else f"{number(rounded(100 * part, 2 if part < 1 else 3))}%"

    def change(self, size: float) -> str:
        """Such as '500 g higher' or '3 times as high'."""
        return f"{_times(size)} times as high" if self.as_times else f"{self.amount(size)} {_way(size)}"

    def signed(self, size: float) -> str:
        """For a chart's label."""
        return f"× {_times(size)}" if self.as_times else f"{'+' if size >= 0 else '−'}{self.amount(size)}"

    def interval(self, size: float, margin: float) -> str:
        """Such as '42% to 53% lower', or '1% lower to 26% higher' where it holds 0."""
        if math.isnan(margin):
            return ""
        low, high = size - margin, size + margin
        if self.as_times:
            return f"{_times(low)} to {_times(high)} times"
        if _way(low) != _way(high):
            return f"{self.change(low)} to {self.change(high)}"
        nearer, further = sorted((low, high), key=abs)
        first = self.amount(nearer)
        return f"{first.partition(' ')[0] if self.chance else first} to {self.change(further)}"

    def drawn(self, sizes: Floats) -> Floats:
        """In the units of `axis`."""
        if self.ratio:
            return np.asarray(100 * np.expm1(np.clip(sizes, -_LARGEST_LOG_RATIO, _LARGEST_LOG_RATIO)))
        return 100 * sizes if self.chance else sizes

    @property
    def axis(self) -> str:
        if self.chance:
            return "Difference in chance (points)"
        unit = "%" if self.ratio else self.unit.replace("%", "points")
        return with_unit(f"Difference in {self.name}", unit)


@dataclass(frozen=True, eq=False)
class Level:
    """What an equation predicts for a row, in real units or as a chance, as against a change in it."""

    dataset: Dataset
    result: FittedEquation

    @property
    def name(self) -> str:
        return Outcome.of(self.dataset, self.result).name if self.result.classes else self.dataset.require_target().name

    @property
    def unit(self) -> str:
        return "%" if self.result.classes else self.dataset.unit(self.name)

    @property
    def axis(self) -> str:
        return with_unit(capitalised(self.name.removeprefix("the ")) if self.result.classes else self.name, self.unit)

    def of(self, predicted: Floats) -> Floats:
        """From the equation's left side. A chance comes as a percentage."""
        if self.result.classes:
            return np.asarray(100 * scipy.special.expit(predicted))
        log = self.result.target_ruler.treatment.log
        return log.invert(np.clip(predicted, None, _LARGEST_LOG_RATIO)) if log else predicted

    def text(self, value: float) -> str:
        if not self.result.classes:
            return amount(rounded(value, 4), self.unit, 4)
        return "under 0.1%" if value < 0.1 else "over 99.9%" if value > 99.9 else f"{value:.1f}%"


def left_side(dataset: Dataset, result: FittedEquation) -> str:
    """What the equation predicts: the target, its log, or log-odds."""
    if result.classes:
        return f"log-odds of {_event(dataset, result)}"
    outcome = Outcome.of(dataset, result)
    return f"ln({outcome.name})" if outcome.ratio else outcome.name


def _event(dataset: Dataset, result: FittedEquation) -> str:
    """Such as 'Churn', 'being Cancelled' or 'Species being Gentoo'."""
    target = dataset.require_target().name
    if str(result.positive).casefold() not in {yes for _, yes in FLAG_WORDS} or _NOT_A_NOUN.match(target):
        return f"{target} being {level_name(str(result.positive))}"
    return f"being {target}" if target.endswith("ed") else target


def _way(size: float) -> str:
    return "higher" if size >= 0 else "lower"


def _ratio(size: float) -> float:
    return math.exp(max(min(size, _LARGEST_LOG_RATIO), -_LARGEST_LOG_RATIO))


def _times(size: float) -> str:
    ratio = _ratio(size)
    return number(ratio, 2, beside=abs(ratio - 1)) if abs(ratio - 1) < 0.1 else number(rounded(ratio))
