"""Work a formula out in NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd
import scipy  # its parts load when first used
from numpy.typing import NDArray

from samescale.arrays import Floats, Mask, Positions
from samescale.cached import cached_property
from samescale.expression import tree
from samescale.expression.tree import BETWEEN, Checked, Formula, Function, Label, Test, Value

_FUNCTIONS: dict[Function, Any] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "least": np.minimum,
    "power": np.power,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "ln": np.log,
    "ln1p": np.log1p,
    "exp": np.exp,
    "expm1": np.expm1,
    # Rounded, or a quarter of the way round would give 6 × 10⁻¹⁷ for 0.
    "sin": lambda angles, out: np.sin(angles).round(14) + 0.0,
    "cos": lambda angles, out: np.cos(angles).round(14) + 0.0,
    "normal score": lambda shares, out: scipy.special.ndtri(shares, out=out),
    "normal share": lambda scores, out: scipy.special.ndtr(scores, out=out),
}
_SIGNS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal, "==": np.equal}


@dataclass(frozen=True, eq=False)
class Groups:
    """A column of words: each row's place among `names`, or -1 for a blank."""

    names: Sequence[str]
    codes: Positions

    def take(self, rows: Positions | slice) -> Self:
        return replace(self, codes=self.codes[rows])

    @cached_property
    def members(self) -> list[tuple[str, Positions]]:
        # NumPy sorts 16-bit integers by their digits, which is many times quicker.
        order = np.argsort(self.codes.astype(np.min_scalar_type(-len(self.names) - 1)), kind="stable")
        edges = np.searchsorted(self.codes[order], np.arange(len(self.names) + 1))
        return [(name, order[start:stop]) for name, (start, stop) in zip(self.names, pairwise(edges), strict=True)]

    def spelt(self, lower: bool) -> list[str]:
        """The word for each code, with "" last for -1."""
        return [*(map(str.lower, self.names) if lower else self.names), ""]

    def names_at(self, rows: Mask) -> list[str]:
        """The different words in these rows, with "" for a blank."""
        names = self.spelt(lower=False)
        return [names[code] for code in pd.unique(self.codes[rows])]


class Columns(Protocol):
    """The table that a formula reads."""

    def numbers(self, column: str) -> Floats: ...

    def words(self, column: str) -> Groups: ...

    def date_part(self, column: str, part: str) -> Floats: ...


class Evaluator:
    """It remembers each named result. `faults` has the rows that failed each check."""

    def __init__(self, columns: Columns | None = None) -> None:
        self._columns = columns
        self.results: dict[Value, Any] = {}
        self.faults: dict[Checked, Mask] = {}

    @property
    def columns(self) -> Columns:
        assert self._columns is not None, "a formula that names a column needs a table"
        return self._columns

    def __call__(self, formula: Formula | Test) -> NDArray[Any]:
        """The result may be an input or a remembered result, so it must not be changed in place."""
        with np.errstate(all="ignore"):  # both sides of a choice are worked out
            if isinstance(formula, Label):
                return self._label(formula)
            return np.asarray(self._test(formula) if isinstance(formula, Test) else self._value(formula))

    def require_no_faults(self) -> None:
        for check, rows in self.faults.items():
            example = self._columns.words(check.column).names_at(rows)[0] if self._columns else None
            raise check.refusal(int(np.count_nonzero(rows)), example)

    def _value(self, node: Value) -> Any:
        match node:
            case tree.Number():
                return float(node.value)
            case tree.Call():
                return self._called(node)
            case tree.Given():
                return node.values
            case tree.Measure(column):
                return self.columns.numbers(column)
            case tree.DatePart(column, part):
                return self.columns.date_part(column, part)
            case tree.Named() | tree.Largest():
                if node not in self.results:
                    values = self._value(node.value)
                    whole = isinstance(node, tree.Named)
                    self.results[node] = values if whole else np.fmax.reduce(values, initial=np.nan)
                return self.results[node]
            case tree.When(test, then, otherwise):
                return self._chosen(self._test(test), then, otherwise)
            case tree.Either(value, fallback):
                values = self._value(value)
                return self._chosen(np.isnan(values), fallback, tree.Given(values))
            case tree.LookUp(column, numbers, otherwise):
                words = self.columns.words(column)
                found = np.array([numbers.get(word, np.nan) for word in words.spelt(node.any_case)])[words.codes]
                return self._chosen(np.isnan(found), otherwise, tree.Given(found))
            case tree.Interpolated(value, positions, heights):
                return _interpolated(self._value(value), np.array(positions), np.array(heights))
            case Checked(value, fault):
                if (rows := self._test(fault)).any():
                    self.faults[node] = rows
                return self._value(value)
        raise NotImplementedError(node)

    def _called(self, node: tree.Call) -> Any:
        """It writes over what an inner call gave, which nothing else holds."""
        function = _FUNCTIONS[node.function]
        first, *others = node.arguments
        result = self._value(first)
        spare = _as_output(result) if isinstance(first, tree.Call) else None
        if not others:
            return function(result, out=spare)
        for other in others:
            result = function(result, self._value(other), out=spare)
            spare = _as_output(result)
        return result

    def _chosen(self, passing: Mask, then: Value, otherwise: Value) -> Any:
        """Where all the rows take one side, the other is not worked out."""
        if not isinstance(otherwise, tree.Number) and not passing.any():
            return self._value(otherwise)
        if not isinstance(then, tree.Number) and passing.all():
            return self._value(then)
        return np.where(passing, self._value(then), self._value(otherwise))

    def _test(self, node: Test) -> Any:
        match node:
            case tree.Compare(sign, left, right):
                return _SIGNS[sign](self._value(left), self._value(right))
            case tree.IsGap(value):
                return np.isnan(self._value(value))
            case tree.IsIn(value, numbers):
                return np.isin(self._value(value), [number.value for number in numbers])
            case tree.Says(column, listed, any_case):
                words = self.columns.words(column)
                wanted = set(listed)
                return np.array([word in wanted for word in words.spelt(any_case)])[words.codes]
            case tree.Logic("not", (test,)):
                return ~self._test(test)
            case tree.Logic(word, tests):
                return reduce(np.logical_or if word == "or" else np.logical_and, map(self._test, tests))
        raise NotImplementedError(node)

    def _label(self, node: Label) -> NDArray[np.object_]:
        passing = list(map(self._test, node.tests))
        if isinstance(node, tree.Listing):
            return listing(node.labels, passing)
        return np.array([*node.labels, None], dtype=object).take(np.select(passing, list(range(len(passing))), -1))


def evaluate(formula: Value) -> Floats:
    """For a formula of `Given` arrays. It refuses values that fail a check."""
    evaluator = Evaluator()
    values = evaluator(formula)
    evaluator.require_no_faults()
    return values


def listing(labels: Sequence[str], applies: Sequence[Mask]) -> NDArray[np.object_]:
    """For each row, the labels that apply to it."""
    texts = np.full(len(applies[0]), "", dtype=object)
    for label, rows in zip(labels, applies, strict=True):
        texts[rows] += np.where(texts[rows] == "", label, BETWEEN + label)
    return texts


def _as_output(result: Any) -> Any:
    return result if isinstance(result, np.ndarray) else None


def _interpolated(values: Floats, positions: Floats, heights: Floats) -> Floats:
    # From both ends, so that a tied value gets the middle of its heights.
    middle = (np.interp(values, positions, heights) - np.interp(-values, -positions[::-1], -heights[::-1])) / 2
    return np.where(values <= positions[0], heights[0], np.where(values >= positions[-1], heights[-1], middle))
