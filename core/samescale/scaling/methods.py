"""The registry of scaling methods. Everything else asks a method what it can do, never its name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from samescale.arrays import Floats
from samescale.expression.evaluating import evaluate
from samescale.expression.tree import Function, Given, call
from samescale.scaling.shape_steps import POWER_TOLERANCE, BoxCox, NormalRanks, Ranks, ShapeStep, SoftLog, YeoJohnson
from samescale.scaling.summary import Summary

Family = Literal["linear", "shape-changing", "row-wise"]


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
MAGNITUDE = Statistic("largest magnitude", lambda column, ddof: column.magnitude)


@dataclass(frozen=True)
class Method:
    """scaled = (shape_step(x) - centre) / spread

    `elsewhere` is its name in scikit-learn, R and Excel. Converting back is good to `tolerance` of the range.
    """

    name: str
    label: str
    centre: Statistic
    spread: Statistic
    elsewhere: tuple[str, str, str]
    shape_step: type[ShapeStep] | None = None
    row_wise: bool = False  # divides each row by its length
    unit_free: bool = True
    uses_ranks: bool = False
    stretches: bool = False  # its 0..1 can be stretched to any range
    needs_positive: bool = False
    sql: bool = True
    tolerance: float = 1e-9
    in_plain_words: str = ""  # what it does, for a slide

    @property
    def family(self) -> Family:
        return "row-wise" if self.row_wise else "shape-changing" if self.shape_step else "linear"

    @property
    def linear(self) -> bool:
        return self.family == "linear"

    @property
    def invertible(self) -> bool:
        return not self.row_wise

    @property
    def changes_distances(self) -> bool:
        return not (self.linear and self.spread is ONE)

    @property
    def changes_values(self) -> bool:
        return self.changes_distances or self.centre is not ZERO


_RANGE_IN_EXCEL = "(MAX(A:A)-MIN(A:A))"
METHODS = {
    method.name: method
    for method in (
        Method("none", "raw", ZERO, ONE, ("", "", ""), unit_free=False),
        Method(
            "minmax",
            "min-max",
            MINIMUM,
            RANGE,
            ("MinMaxScaler", "recipes::step_range", f"(A2-MIN(A:A))/{_RANGE_IN_EXCEL}"),
            stretches=True,
            in_plain_words="runs each column from its lowest value to its highest",
        ),
        Method(
            "standard",
            "standard",
            MEAN,
            SD,
            ("StandardScaler", "scale(x)", "STANDARDIZE(A2,AVERAGE(A:A),STDEV.S(A:A))"),
            in_plain_words="measures each value against its column's average and spread",
        ),
        Method(
            "robust",
            "robust",
            MEDIAN,
            IQR,
            (
                "RobustScaler",
                "scale(x, median(x), IQR(x))",
                "(A2-MEDIAN(A:A))/(QUARTILE.INC(A:A,3)-QUARTILE.INC(A:A,1))",
            ),
            in_plain_words="goes by the middle half of each column, so that extreme values do not set it",
        ),
        Method("maxabs", "max-abs", ZERO, MAGNITUDE, ("MaxAbsScaler", "x / max(abs(x))", "A2/MAX(MAX(A:A),-MIN(A:A))")),
        Method(
            "centre",
            "centring",
            MEAN,
            ONE,
            ("StandardScaler(with_std=False)", "scale(x, scale = FALSE)", "A2-AVERAGE(A:A)"),
            unit_free=False,
        ),
        Method("range", "division by the range", ZERO, RANGE, ("", "x / diff(range(x))", f"A2/{_RANGE_IN_EXCEL}")),
        Method(
            "mean-range",
            "mean normalisation",
            MEAN,
            RANGE,
            ("", "scale(x, scale = diff(range(x)))", f"(A2-AVERAGE(A:A))/{_RANGE_IN_EXCEL}"),
        ),
        Method(
            "box-cox",
            "Box-Cox",
            MEAN,
            SD,
            ('PowerTransformer("box-cox")', "recipes::step_BoxCox, then scale", ""),
            shape_step=BoxCox,
            needs_positive=True,
            tolerance=POWER_TOLERANCE,
        ),
        Method(
            "yeo-johnson",
            "Yeo-Johnson",
            MEAN,
            SD,
            ("PowerTransformer", "recipes::step_YeoJohnson, then scale", ""),
            shape_step=YeoJohnson,
            unit_free=False,
            tolerance=POWER_TOLERANCE,
        ),
        Method(
            "quantile-uniform",
            "quantile (uniform)",
            ZERO,
            ONE,
            ("QuantileTransformer", "dplyr::percent_rank", "PERCENTRANK.INC(A:A,A2)"),
            shape_step=Ranks,
            uses_ranks=True,
            sql=False,
        ),
        Method(
            "quantile-normal",
            "quantile (normal)",
            ZERO,
            ONE,
            (
                "QuantileTransformer, normal output",
                "bestNormalize::orderNorm",
                "NORM.S.INV of the percent rank",
            ),
            shape_step=NormalRanks,
            uses_ranks=True,
            sql=False,
            tolerance=1e-4,
        ),
        Method(
            "unit-length",
            "unit-length rows",
            ZERO,
            ONE,
            ("Normalizer", "x / sqrt(rowSums(x^2))", "A2/SQRT(SUMSQ($A2:$D2))"),
            row_wise=True,
            unit_free=False,
        ),
        Method(
            "soft-log",
            "log that allows zeros",
            MEAN,
            SD,
            (
                "",
                "scale(log1p(x / quantile(x[x > 0], 0.1)))",
                "LN(1+A2/PERCENTILE.INC(IF(A:A>0,A:A),0.1)), then STANDARDIZE",
            ),
            shape_step=SoftLog,
            tolerance=POWER_TOLERANCE,
        ),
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
    function: Function
    inverse: Function

    def apply(self, values: Floats) -> Floats:
        return evaluate(call(self.function, Given(values)))

    def invert(self, logs: Floats) -> Floats:
        return evaluate(call(self.inverse, Given(logs)))


LOG_STEPS = {
    step.name: step
    for step in (
        LogStep("log", "log", 0, True, "ln", "exp"),
        LogStep("log1p", "log(1 + x)", -1, False, "ln1p", "expm1"),
    )
}


def log_for(column: Summary) -> str | None:
    """The log that a column can take, if any."""
    return "log" if column.minimum > 0 else "log1p" if column.minimum == 0 else None
