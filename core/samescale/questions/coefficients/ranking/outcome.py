"""How a change in what an equation predicts is said: as an amount, a percentage, or points of chance."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from samescale.arrays import Floats
from samescale.display.numbers import amount, capitalised, difference, number, rounded, share, with_unit
from samescale.equation.fitted import FittedEquation
from samescale.notes import level_name
from samescale.preparing.dataset import Dataset
from samescale.words import FLAG_WORDS, name_words

# Beyond this, a ratio overflows or stops meaning anything.
_LARGEST_LOG_RATIO = 200.0
# Names that cannot follow "the chance of" by themselves, but can follow "28%" or "28% are".
_DONE = {"left", "sold", "paid", "won", "lost", "bought", "quit", "churned", "defaulted", "failed", "survived", "died"}
_DONE |= {"exited", "converted", "responded", "passed", "renewed", "resigned", "subscribed", "clicked", "purchased"}
_STATES = {"active", "alive", "dead", "late", "ill", "sick", "faulty", "overdue"}
_ASKS = {"is", "has", "was", "did", "had"}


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
    def of(cls, result: FittedEquation, *, odds: bool = False) -> Self:
        dataset = result.dataset
        target = dataset.require_target().name
        if result.classes and odds:
            return cls(f"the odds of {_event(result)}", ratio=True, verb="are")
        if result.classes:
            done = _done(result)
            return cls(f"the share that {done}" if done else f"the chance of {_event(result)}", chance=True)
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

    result: FittedEquation

    @property
    def dataset(self) -> Dataset:
        return self.result.dataset

    @property
    def name(self) -> str:
        return Outcome.of(self.result).name if self.result.classes else self.dataset.require_target().name

    @property
    def unit(self) -> str:
        return "%" if self.result.classes else self.dataset.unit(self.name)

    @property
    def axis(self) -> str:
        return with_unit(capitalised(self.name.removeprefix("the ")) if self.result.classes else self.name, self.unit)

    def of(self, predicted: Floats) -> Floats:
        """From the equation's left side. A chance comes as a percentage."""
        if self.result.classes:
            return np.asarray(100 * (scipy.special.expit(predicted) if self.result.logit else np.clip(predicted, 0, 1)))
        log = self.result.target_ruler.treatment.log
        return log.invert(np.clip(predicted, None, _LARGEST_LOG_RATIO)) if log else predicted

    def text(self, value: float) -> str:
        if not self.result.classes:
            return amount(rounded(value, 4), self.unit, 4)
        return "under 0.1%" if value < 0.1 else "over 99.9%" if value > 99.9 else f"{value:.1f}%"


def plainly(result: FittedEquation, own: float, other: float) -> tuple[str, str]:
    """Two averages of the target. The first is a clause, such as '28% left', and the second only a figure."""
    target = result.dataset.require_target().name
    if not result.classes:
        digits = 3 if rounded(own) != rounded(other) else 5
        first, second = (amount(rounded(mean, digits), result.dataset.unit(target), digits) for mean in (own, other))
        return f"{target} averages {first}", second
    first, second = (f"{number(rounded(100 * rate, 2))}%" if rate < 0.1 else share(rate) for rate in (own, other))
    if done := _done(result):
        return f"{first} {done}", second
    if _is_a_yes(result):
        return f"{first} are {target}" if target.endswith("ed") else f"the rate of {target} is {first}", second
    return f"{target} is {level_name(str(result.positive))} for {first}", second


def with_or_without(level: str, levels: Iterable[str]) -> str:
    """The word for a level of a yes/no column, and nothing for any other."""
    spelt = {own.casefold() for own in levels}
    return next(("with" if level.casefold() == yes else "without" for no, yes in FLAG_WORDS if spelt == {no, yes}), "")


def those_of_the_class(result: FittedEquation) -> str:
    """Such as 'those that left' or 'those with Churn'."""
    target = result.dataset.require_target().name
    if done := _done(result):
        return f"those that {done}"
    if _is_a_yes(result):
        return f"those that are {target}" if target.endswith("ed") else f"those with {target}"
    return f"those whose {target} is {level_name(str(result.positive))}"


def left_side(result: FittedEquation) -> str:
    """What the equation predicts: the target, its log, or log-odds."""
    if result.classes:
        return f"{'log-odds' if result.logit else 'chance'} of {_event(result)}"
    outcome = Outcome.of(result)
    return f"ln({outcome.name})" if outcome.ratio else outcome.name


def _is_a_yes(result: FittedEquation) -> bool:
    return str(result.positive).casefold() in {yes for _, yes in FLAG_WORDS}


def _done(result: FittedEquation) -> str:
    """What the rows of the class did, where the target's name says so: 'left', or 'are active'."""
    words = name_words(result.dataset.require_target().name)
    if not words or not _is_a_yes(result):
        return ""
    asks, said = (words[0], words[1:]) if words[0] in _ASKS and words[1:] else ("", words)
    if said[0] in _DONE:
        return " ".join(said)
    if asks or (len(said) == 1 and said[0] in _STATES):
        return " ".join([{"has": "have", "had": "had", "was": "were", "did": "did"}.get(asks, "are"), *said])
    return ""


def _event(result: FittedEquation) -> str:
    """Such as 'Churn', 'being Cancelled' or 'Species being Gentoo'."""
    target = result.dataset.require_target().name
    if not _is_a_yes(result) or _done(result):
        return f"{target} being {level_name(str(result.positive))}"
    return f"being {target}" if target.endswith("ed") else target


def _way(size: float) -> str:
    return "higher" if size >= 0 else "lower"


def _ratio(size: float) -> float:
    return math.exp(max(min(size, _LARGEST_LOG_RATIO), -_LARGEST_LOG_RATIO))


def _times(size: float) -> str:
    ratio = _ratio(size)
    return number(ratio, 2, beside=abs(ratio - 1)) if abs(ratio - 1) < 0.1 else number(rounded(ratio))
