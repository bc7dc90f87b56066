"""The steps that change a column's shape. Each is fitted once and then only applied or inverted."""

import math
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self, TypeVar

import numpy as np
import scipy  # its parts load when first used

from samescale.expression.evaluating import evaluate
from samescale.expression.tree import Given, Interpolated, Number, Value, When, call, clipped, named
from samescale.scaling import powers
from samescale.scaling.summary import Summary

# A power step must give back every fitted value to within this share of the column's range.
POWER_TOLERANCE = 1e-6
_BOUNDED_POWERS = (-3.0, 5.0)
# Nearer to 0 than this, a power's formula would lose its digits, so its limit is taken.
_NO_POWER = 1e-8
_MOST_KNOTS = 1_000
# The normal curve has no ends, so the fitted extremes are put at this share of it, as in scikit-learn.
_NORMAL_TAIL = 1e-7

Fields = Mapping[str, Mapping[str, Any]]
_NUMBER = {"type": "number"}
_POSITIVE = {"type": "number", "exclusiveMinimum": 0}
_KNOTS = {"type": "array", "items": _NUMBER, "minItems": 2}


class ShapeStep(Protocol):
    """A recipe stores it as its `kind` and its `stored` fields, each of which has a JSON Schema here."""

    kind: ClassVar[str]
    stored: ClassVar[Fields]

    @classmethod
    def fit(cls, column: Summary) -> Self | None:
        """None if it cannot be fitted so that it inverts."""

    def reshaped(self, x: Value, column: str) -> Value: ...

    def restored(self, y: Value, column: str) -> Value:
        """The reverse of `reshaped`."""

    @property
    def invertible_range(self) -> tuple[float, float]:
        """The reshaped values that have an original."""

    @property
    def parameters(self) -> dict[str, float]: ...

    def formula(self, subject: str) -> str: ...


B = TypeVar("B", bound=ShapeStep)


@dataclass(frozen=True)
class BoxCox:
    """((x / size)^power - 1) / power. Dividing by the geometric mean changes no standardised result, and
    keeps a large power from overflowing."""

    kind: ClassVar[str] = "box-cox"
    stored: ClassVar[Fields] = {"power": _NUMBER, "size": _POSITIVE}

    power: float
    size: float

    @classmethod
    def fit(cls, column: Summary) -> Self | None:
        """The maximum-likelihood power, or a bounded one if that would not convert back."""
        logs = np.log(column.ordered)
        size = math.exp(logs.mean())
        likelihood = powers.box_cox(logs)
        return _first_sound(
            column, lambda: cls(likelihood.best(), size), lambda: cls(likelihood.best(_BOUNDED_POWERS), size)
        )

    def reshaped(self, x: Value, column: str) -> Value:
        return _powered(call("ln", x / Number(self.size, column, "size")), Number(self.power, column, "lambda"))

    def restored(self, y: Value, column: str) -> Value:
        return call("exp", _unpowered(y, self.power)) * self.size

    @property
    def invertible_range(self) -> tuple[float, float]:
        return (-1 / self.power if self.power > 0 else -math.inf, -1 / self.power if self.power < 0 else math.inf)

    @property
    def parameters(self) -> dict[str, float]:
        return {"lambda": self.power}

    def formula(self, subject: str) -> str:
        return f"BoxCox({subject} ÷ {self.size:,.6g})"


@dataclass(frozen=True)
class SoftLog:
    """ln(1 + x / size), mirrored below 0. The size is a typical small value, so it allows zeros and has no unit."""

    kind: ClassVar[str] = "soft-log"
    stored: ClassVar[Fields] = {"size": _POSITIVE}

    size: float

    @classmethod
    def fit(cls, column: Summary) -> Self | None:
        """The size is the tenth percentile of those other than 0. A larger one would leave much of the tail."""
        return _first_sound(column, lambda: cls(float(np.quantile(np.abs(column.values[column.values != 0]), 0.1))))

    def reshaped(self, x: Value, column: str) -> Value:
        x = named("relative", column, x / Number(self.size, column, "size"))
        return _mirrored(x, call("ln1p", call("abs", x)))

    def restored(self, y: Value, column: str) -> Value:
        return _mirrored(y, call("expm1", call("abs", y))) * self.size

    @property
    def invertible_range(self) -> tuple[float, float]:
        return -math.inf, math.inf

    @property
    def parameters(self) -> dict[str, float]:
        return {"size": self.size}

    def formula(self, subject: str) -> str:
        return f"ln(1 + {subject} ÷ {self.size:,.6g})"


def _mirrored(x: Value, size: Value) -> Value:
    return When(x < 0, size * -1, size)


@dataclass(frozen=True)
class YeoJohnson:
    """Box-Cox of 1 + z, mirrored below 0, where z = (x - shift) / size. Ordinarily z is x itself."""

    kind: ClassVar[str] = "yeo-johnson"
    stored: ClassVar[Fields] = {"power": _NUMBER, "shift": _NUMBER, "size": _POSITIVE}

    power: float
    shift: float = 0.0
    size: float = 1.0

    @classmethod
    def fit(cls, column: Summary) -> Self | None:
        """On years or mostly zeros the best power flattens the column beyond recovery. It is then
        standardised first and the power bounded, which removes less skew but inverts."""
        values = column.ordered
        mean = column.mean
        sd = column.sd()
        return _first_sound(
            column,
            lambda: cls(powers.short_of_overflow(powers.yeo_johnson(values).best(), values)),
            lambda: cls(powers.yeo_johnson((values - mean) / sd).best(_BOUNDED_POWERS), mean, sd),
        )

    def reshaped(self, x: Value, column: str) -> Value:
        z = x
        if (self.shift, self.size) != (0, 1):
            z = (x - Number(self.shift, column, "shift")) / Number(self.size, column, "size")
        z = named("standardised", column, z)
        logs = named("logged", column, call("ln1p", call("abs", z)))
        above = _powered(logs, Number(self.power, column, "lambda"))
        below = _powered(logs, Number(2 - self.power, column, "2 - lambda"))
        return When(z >= 0, above, below * -1)

    def restored(self, y: Value, column: str) -> Value:
        above, below = (call("expm1", _unpowered(call("abs", y), power)) for power in (self.power, 2 - self.power))
        return When(y >= 0, above, below * -1) * self.size + self.shift

    @property
    def invertible_range(self) -> tuple[float, float]:
        return (1 / (2 - self.power) if self.power > 2 else -math.inf, -1 / self.power if self.power < 0 else math.inf)

    @property
    def parameters(self) -> dict[str, float]:
        return {"lambda": self.power}

    def formula(self, subject: str) -> str:
        return f"YeoJohnson({subject if (self.shift, self.size) == (0, 1) else f'standardised {subject}'})"


@dataclass(frozen=True)
class Ranks:
    """The share of fitted values below x, read off evenly spaced quantiles; then, if `normal`, its z-score.

    Beyond the fitted values it goes on along the straight line through its two ends, so that none is lost.
    """

    kind: ClassVar[str] = "ranks"
    stored: ClassVar[Fields] = {"knots": _KNOTS, "normal": {"const": False}}

    knots: tuple[float, ...]
    normal: bool = False

    @classmethod
    def fit(cls, column: Summary) -> Self:
        knots = np.percentile(column.ordered, np.linspace(0, 1, min(_MOST_KNOTS, column.count)) * 100)
        return cls(tuple(np.maximum.accumulate(knots).tolist()))

    def reshaped(self, x: Value, column: str) -> Value:
        x = named("ranked", column, x)
        y = named("share", column, Interpolated(x, self.knots, self._shares))
        if self.normal:
            y = call("normal score", clipped(y, Number(_NORMAL_TAIL), Number(1 - _NORMAL_TAIL)))
        return y + (x - clipped(x, Number(self.knots[0]), Number(self.knots[-1]))) * self._slope

    def restored(self, y: Value, column: str) -> Value:
        low, high = self._ends
        share = y
        if self.normal:  # the ends are hit exactly, whatever the rounding
            share = When(y >= high - 1e-7, Number(1), When(y <= low + 1e-7, Number(0), call("normal share", y)))
        return Interpolated(share, self._shares, self.knots) + (y - clipped(y, Number(low), Number(high))) / self._slope

    @property
    def _shares(self) -> list[float]:
        return list(np.linspace(0, 1, len(self.knots)).tolist())

    @property
    def _ends(self) -> tuple[float, float]:
        """What the least and the greatest of the fitted values become."""
        low, high = scipy.special.ndtri([_NORMAL_TAIL, 1 - _NORMAL_TAIL]).tolist() if self.normal else (0.0, 1.0)
        return low, high

    @property
    def _slope(self) -> float:
        low, high = self._ends
        return (high - low) / (self.knots[-1] - self.knots[0] or 1)

    @property
    def invertible_range(self) -> tuple[float, float]:
        return -math.inf, math.inf

    @property
    def parameters(self) -> dict[str, float]:
        return {"quantiles": len(self.knots)}

    def formula(self, subject: str) -> str:
        return f"{'z-score of the ' if self.normal else ''}share of values below {subject}"


@dataclass(frozen=True)
class NormalRanks(Ranks):
    stored: ClassVar[Fields] = {"knots": _KNOTS, "normal": {"const": True}}

    normal: bool = True


def _powered(logs: Value, power: Number) -> Value:
    """(x^power − 1) / power, from the logs of x."""
    return logs if abs(power.value) < _NO_POWER else call("expm1", logs * power) / power


def _unpowered(y: Value, power: float) -> Value:
    """The logs that `_powered` makes this of."""
    return y if abs(power) < _NO_POWER else call("ln1p", y * power) / power


def _first_sound(column: Summary, *attempts: Callable[[], B]) -> B | None:
    """The first fit that survives being standardised and converted back."""
    for attempt in attempts:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            try:
                shape_step = attempt()
            except (ValueError, RuntimeError):  # the likelihood has no peak
                continue
            reshaped = evaluate(shape_step.reshaped(Given(column.values), ""))
            mean, sd = reshaped.mean(), reshaped.std()
            back = evaluate(shape_step.restored(Given((reshaped - mean) / sd * sd + mean), ""))
            # With room to spare, since the standardising here is not rounded exactly as the ruler's is.
            if sd > 1e-9 * abs(mean) and np.abs(back - column.values).max() <= POWER_TOLERANCE / 2 * column.range:
                return shape_step
    return None
