"""The steps that change a column's shape. Each is fitted once and then only applied or inverted."""

import math
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self, TypeVar

import numpy as np
import scipy  # its parts load when first used

from samescale.arrays import Floats
from samescale.scaling import powers
from samescale.scaling.language import Language
from samescale.scaling.summary import Summary

# A power step must give back every fitted value to within this share of the column's range.
POWER_TOLERANCE = 1e-6
_BOUNDED_POWERS = (-3.0, 5.0)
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

    def apply(self, values: Floats) -> Floats: ...

    def invert(self, reshaped: Floats) -> Floats: ...

    @property
    def invertible_range(self) -> tuple[float, float]:
        """The reshaped values that have an original."""

    @property
    def parameters(self) -> dict[str, float]: ...

    def formula(self, subject: str) -> str: ...

    def expression(self, language: Language, x: str, column: str) -> str: ...

    def inverse_expression(self, language: Language, y: str, column: str) -> str:
        """Asked only if its method declares that SQL can express it."""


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

    def apply(self, values: Floats) -> Floats:
        return np.asarray(scipy.special.boxcox(values / self.size, self.power))

    def invert(self, reshaped: Floats) -> Floats:
        return np.asarray(scipy.special.inv_boxcox(reshaped, self.power) * self.size)

    @property
    def invertible_range(self) -> tuple[float, float]:
        return (-1 / self.power if self.power > 0 else -math.inf, -1 / self.power if self.power < 0 else math.inf)

    @property
    def parameters(self) -> dict[str, float]:
        return {"lambda": self.power}

    def formula(self, subject: str) -> str:
        return f"BoxCox({subject} ÷ {self.size:,.6g})"

    def expression(self, language: Language, x: str, column: str) -> str:
        return _box_cox(language, f"{x} / {language.number(self.size, column, 'size')}", self.power, column, "lambda")

    def inverse_expression(self, language: Language, y: str, column: str) -> str:
        return f"{_box_cox_undone(language, y, self.power, column)} * {language.number(self.size, column, 'size')}"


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

    def apply(self, values: Floats) -> Floats:
        z = (values - self.shift) / self.size
        return np.asarray(
            np.copysign(scipy.special.boxcox1p(np.abs(z), np.where(z >= 0, self.power, 2 - self.power)), z)
        )

    def invert(self, reshaped: Floats) -> Floats:
        z = np.copysign(
            scipy.special.inv_boxcox1p(np.abs(reshaped), np.where(reshaped >= 0, self.power, 2 - self.power)), reshaped
        )
        return np.asarray(z * self.size + self.shift)

    @property
    def invertible_range(self) -> tuple[float, float]:
        return (1 / (2 - self.power) if self.power > 2 else -math.inf, -1 / self.power if self.power < 0 else math.inf)

    @property
    def parameters(self) -> dict[str, float]:
        return {"lambda": self.power}

    def formula(self, subject: str) -> str:
        return f"YeoJohnson({subject if (self.shift, self.size) == (0, 1) else f'standardised {subject}'})"

    def expression(self, language: Language, x: str, column: str) -> str:
        if (self.shift, self.size) != (0, 1):
            x = f"({x} - {language.number(self.shift, column, 'shift')}) / {language.number(self.size, column, 'size')}"
        base = f"1 + {language.call('ABS', x)}"
        above, below = (
            _box_cox(language, base, p, column, name)
            for p, name in ((self.power, "lambda"), (2 - self.power, "2 - lambda"))
        )
        return language.when(f"{x} >= 0", above, f"-{below}")

    def inverse_expression(self, language: Language, y: str, column: str) -> str:
        above, below = (
            _box_cox_undone(language, language.call("ABS", y), power, column) for power in (self.power, 2 - self.power)
        )
        z = language.when(f"{y} >= 0", f"{above} - 1", f"1 - {below}")
        return f"({z} * {language.number(self.size, column, 'size')} + {language.number(self.shift, column, 'shift')})"


@dataclass(frozen=True)
class Ranks:
    """The share of fitted values below x, read off evenly spaced quantiles; then, if `normal`, its z-score."""

    kind: ClassVar[str] = "ranks"
    stored: ClassVar[Fields] = {"knots": _KNOTS, "normal": {"const": False}}

    knots: tuple[float, ...]
    normal: bool = False

    @classmethod
    def fit(cls, column: Summary) -> Self:
        knots = np.percentile(column.ordered, np.linspace(0, 1, min(_MOST_KNOTS, column.count)) * 100)
        return cls(tuple(np.maximum.accumulate(knots).tolist()))

    def apply(self, values: Floats) -> Floats:
        knots = np.array(self.knots)
        shares = np.linspace(0, 1, len(self.knots))
        # From both ends, so that a tied value gets the middle of its ranks.
        found = (np.interp(values, knots, shares) - np.interp(-values, -knots[::-1], -shares[::-1])) / 2
        found = np.where(values <= knots[0], 0, np.where(values >= knots[-1], 1, found))
        return np.asarray(scipy.special.ndtri(np.clip(found, _NORMAL_TAIL, 1 - _NORMAL_TAIL)) if self.normal else found)

    def invert(self, reshaped: Floats) -> Floats:
        """Anything at or beyond an end gives the fitted minimum or maximum."""
        shares = reshaped
        if self.normal:
            shares = np.where(
                np.abs(reshaped) >= -scipy.special.ndtri(_NORMAL_TAIL) - 1e-7,
                reshaped > 0,
                scipy.special.ndtr(reshaped),
            )
        return np.asarray(np.interp(shares, np.linspace(0, 1, len(self.knots)), self.knots))

    @property
    def invertible_range(self) -> tuple[float, float]:
        return (-math.inf, math.inf) if self.normal else (-1e-12, 1 + 1e-12)

    @property
    def parameters(self) -> dict[str, float]:
        return {"quantiles": len(self.knots)}

    def formula(self, subject: str) -> str:
        return f"{'z-score of the ' if self.normal else ''}share of values below {subject}"

    def expression(self, language: Language, x: str, column: str) -> str:
        return language.ranks(x, self.knots, self.normal)

    def inverse_expression(self, language: Language, y: str, column: str) -> str:
        raise NotImplementedError("SQL cannot express a table of quantiles")


@dataclass(frozen=True)
class NormalRanks(Ranks):
    stored: ClassVar[Fields] = {"knots": _KNOTS, "normal": {"const": True}}

    normal: bool = True


def _box_cox(language: Language, base: str, power: float, column: str, meaning: str) -> str:
    if abs(power) < 1e-8:  # the formula's limit, where it would lose its digits
        return language.call("LN", base)
    written = language.number(power, column, meaning)
    return f"(({language.call('POWER', base, written)} - 1) / {written})"


def _box_cox_undone(language: Language, y: str, power: float, column: str) -> str:
    if abs(power) < 1e-8:
        return language.call("EXP", y)
    base = f"1 + {language.number(power, column, 'lambda')} * {y}"
    return language.call("POWER", base, language.number(1 / power, column, "1 / lambda"))


def _first_sound(column: Summary, *attempts: Callable[[], B]) -> B | None:
    """The first fit that survives being standardised and converted back."""
    for attempt in attempts:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            try:
                shape_step = attempt()
            except (ValueError, RuntimeError):  # the likelihood has no peak
                continue
            reshaped = shape_step.apply(column.values)
            mean, sd = reshaped.mean(), reshaped.std()
            back = shape_step.invert((reshaped - mean) / sd * sd + mean)
            # With room to spare, since the standardising here is not rounded exactly as the ruler's is.
            if sd > 1e-9 * abs(mean) and np.abs(back - column.values).max() <= POWER_TOLERANCE / 2 * column.range:
                return shape_step
    return None
