"""The registry of scaling methods. Everything else asks a method what it can do, never its name."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from samescale.scaling.summary import Floats, Summary


@dataclass(frozen=True)
class Statistic:
    """A centre or spread: its name, and how to get it from a column and a `ddof`."""

    name: str
    of: Callable[[Summary, int], float]


ZERO = Statistic("", lambda column, ddof: 0.0)
ONE = Statistic("", lambda column, ddof: 1.0)
MINIMUM = Statistic("minimum", lambda column, ddof: column.minimum)
MEAN = Statistic("mean", lambda column, ddof: column.mean)
MEDIAN = Statistic("median", lambda column, ddof: column.median)
RANGE = Statistic("range", lambda column, ddof: column.range)
SD = Statistic("SD", lambda column, ddof: column.sd(ddof))
IQR = Statistic("IQR", lambda column, ddof: column.iqr)


@dataclass(frozen=True)
class Method:
    """scaled = (x - centre) / spread"""

    name: str
    label: str
    centre: Statistic
    spread: Statistic
    unit_free: bool = True
    stretches: bool = False  # its 0..1 can be stretched to any range
    linear: bool = True
    invertible: bool = True
    needs_positive: bool = False
    sql: bool = True

    @property
    def changes_values(self) -> bool:
        return not (self.linear and self.centre is ZERO and self.spread is ONE)


METHODS = {
    method.name: method
    for method in (
        Method("none", "raw", ZERO, ONE, unit_free=False),
        Method("minmax", "min-max", MINIMUM, RANGE, stretches=True),
        Method("standard", "standard", MEAN, SD),
        Method("robust", "robust", MEDIAN, IQR),
    )
}
MAIN_METHODS = ("minmax", "standard", "robust")


@dataclass(frozen=True)
class LogStep:
    """A natural log taken before a method. It is defined for values above `floor`."""

    name: str
    label: str
    floor: float
    unit_free: bool
    apply: Callable[[Floats], Floats]
    invert: Callable[[Floats], Floats]


LOG_STEPS = {
    step.name: step
    for step in (
        LogStep("log", "log", 0, True, np.log, np.exp),
        LogStep("log1p", "log(1 + x)", -1, False, np.log1p, np.expm1),
    )
}
