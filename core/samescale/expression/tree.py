"""The nodes of a formula. Each works on one row of a table at a time, but for `Largest`.

A `Value` is a number or a gap, and arithmetic on a gap gives a gap. A `Test` of a gap fails. A `Label` is text.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from samescale.cached import cached_property
from samescale.notes import InputError, counted, quoted
from samescale.words import FLAG_WORDS

T = TypeVar("T")

Function = Literal[
    "+", "-", "*", "/", "least", "power", "sqrt", "abs", "ln", "ln1p", "exp", "expm1", "sin", "cos",
    "normal score", "normal share",
]  # fmt: skip
SIGNS = ("+", "-", "*", "/")
Sign = Literal["<", "<=", ">", ">=", "=="]
# Between the labels of a `Listing`.
BETWEEN = "; "


class Node:
    def parts(self) -> Iterator["Node"]:
        """The nodes that it is made of."""
        for field in vars(self).values():
            members = field if isinstance(field, tuple) else (field,)
            yield from (member for member in members if isinstance(member, Node))

    @cached_property
    def depth(self) -> int:
        """How many `Named` results must be worked out, one after another, to give it."""
        return isinstance(self, Named) + max((part.depth for part in self.parts()), default=0)


class Test(Node):
    def __invert__(self) -> "Test":
        return Logic("not", (self,))

    def __or__(self, other: "Test") -> "Test":
        return Logic("or", (self, other))

    def __and__(self, other: "Test") -> "Test":
        return Logic("and", (self, other))


class Value(Node):
    def __add__(self, other: "Operand") -> "Value":
        return call("+", self, other)

    def __sub__(self, other: "Operand") -> "Value":
        return call("-", self, other)

    def __mul__(self, other: "Operand") -> "Value":
        return call("*", self, other)

    def __truediv__(self, other: "Operand") -> "Value":
        return call("/", self, other)

    def __lt__(self, other: "Operand") -> Test:
        return Compare("<", self, as_value(other))

    def __le__(self, other: "Operand") -> Test:
        return Compare("<=", self, as_value(other))

    def __gt__(self, other: "Operand") -> Test:
        return Compare(">", self, as_value(other))

    def __ge__(self, other: "Operand") -> Test:
        return Compare(">=", self, as_value(other))


Operand = Value | float


@dataclass(frozen=True, eq=False)
class Number(Value):
    """One with a `meaning` is a parameter of its `column`, which a workbook lists and lets the user change."""

    value: float
    column: str = ""
    meaning: str = ""


GAP = Number(math.nan)
ONE = Number(1)


@dataclass(frozen=True, eq=False)
class Given(Value):
    """Values that the evaluator already has: an array for NumPy, or an expression for an engine."""

    values: Any


@dataclass(frozen=True)
class Measure(Value):
    """A column of the table, as numbers."""

    column: str


@dataclass(frozen=True)
class DatePart(Value):
    """The "year", "month", "weekday" (Monday is 1) or "hour" of a column of dates, or its "day" counted from 1970."""

    column: str
    part: str


@dataclass(frozen=True, eq=False)
class Call(Value):
    """A sum, a product and "least" take any number of arguments."""

    function: Function
    arguments: tuple[Value, ...]

    def is_bracketed(self, place: int) -> bool:
        """Whether an argument needs brackets where this is written with a sign between them."""
        argument = self.arguments[place]
        if not isinstance(argument, Call) or argument.function not in (*SIGNS, "expm1"):
            return False
        multiplies, inner_multiplies = self.function in ("*", "/"), argument.function in ("*", "/")
        return multiplies > inner_multiplies or (multiplies == inner_multiplies and place > 0)

    def between(self, printed: Sequence[str]) -> str:
        """Its arguments as text, with its sign between them."""
        terms = (f"({own})" if self.is_bracketed(place) else own for place, own in enumerate(printed))
        return f" {self.function} ".join(terms)

    def spelt_out(self) -> Value | None:
        """The same in commoner functions, for a target that lacks those that keep their digits near 0."""
        if self.function == "ln1p":
            return call("ln", ONE + self.arguments[0])
        return call("exp", self.arguments[0]) - 1 if self.function == "expm1" else None


@dataclass(frozen=True, eq=False)
class When(Value):
    test: Test
    then: Value
    otherwise: Value


@dataclass(frozen=True, eq=False)
class Either(Value):
    """The value or, where that is a gap, the fallback."""

    value: Value
    fallback: Value


@dataclass(frozen=True, eq=False)
class LookUp(Value):
    """The number for each of a column's words, which are matched as by `Says`. It is the `meaning` of `owner`."""

    column: str
    numbers: Mapping[str, float]
    otherwise: Value
    owner: str
    meaning: str
    any_case: bool = False


@dataclass(frozen=True, eq=False)
class Interpolated(Value):
    """Read off the straight lines through these points, which go upwards. A tie gets the middle of its heights."""

    value: Value
    positions: Sequence[float]
    heights: Sequence[float]


@dataclass(frozen=True, eq=False)
class Largest(Value):
    """Over all the rows."""

    value: Value


@dataclass(frozen=True, eq=False)
class Named(Value):
    """A result that is worked out once, as a column of a query or of a sheet, or a line of a script."""

    stage: str
    name: str
    value: Value


@dataclass(frozen=True, eq=False)
class Checked(Value):
    """A value that must not be given for a row with a `fault`. The `complaint` follows "has 3 values"."""

    value: Value
    fault: Test
    column: str
    code: str
    complaint: str
    remedy: str

    def refusal(self, count: int, example: object = None) -> InputError:
        such_as = "" if example is None else f", such as {quoted(example)}"
        message = f"{quoted(self.column)} has {counted(count, 'value')} {self.complaint}{such_as}."
        return InputError.of(self.code, message, self.remedy, self.column)


@dataclass(frozen=True, eq=False)
class Compare(Test):
    sign: Sign
    left: Value
    right: Value


@dataclass(frozen=True, eq=False)
class IsGap(Test):
    value: Value


@dataclass(frozen=True, eq=False)
class IsIn(Test):
    value: Value
    numbers: tuple[Number, ...]


@dataclass(frozen=True, eq=False)
class Says(Test):
    """Whether a column's text, without its padding, is one of the words.

    A blank is "". For `any_case`, the words are in lower case.
    """

    column: str
    words: Sequence[str]
    any_case: bool = False


@dataclass(frozen=True, eq=False)
class Logic(Test):
    """SQL leaves "not" of a test of a gap unknown, so whoever negates one must deal with gaps apart."""

    word: Literal["not", "or", "and"]
    tests: tuple[Test, ...]


@dataclass(frozen=True, eq=False)
class Label(Node):
    """Text that is chosen by a test for each of the labels."""

    labels: Sequence[str]
    tests: tuple[Test, ...]


class FirstOf(Label):
    """The first label whose test passes, or else a gap."""


class Listing(Label):
    """All the labels whose tests pass."""


Formula = Value | Label


def as_value(operand: Operand) -> Value:
    return operand if isinstance(operand, Value) else Number(operand)


def call(function: Function, *arguments: Operand) -> Value:
    return Call(function, tuple(map(as_value, arguments)))


def total(terms: Sequence[Value]) -> Value:
    return terms[0] if len(terms) == 1 else Call("+", tuple(terms))


def named(stage: str, name: str, value: Value) -> Value:
    """A bare column, or a result that has a name, needs no other."""
    return value if isinstance(value, Given | Measure | Named) else Named(stage, name, value)


def clipped(value: Value, low: Value, high: Value) -> Value:
    return When(value < low, low, When(value > high, high, value))


def by_halves(combine: Callable[[T, T], T], terms: Sequence[T]) -> T:
    """Combine many terms without nesting them deeply, which databases limit."""
    half = (len(terms) + 1) // 2
    return terms[0] if len(terms) == 1 else combine(by_halves(combine, terms[:half]), by_halves(combine, terms[half:]))


def says_in_any_case(column: str, words: Collection[str]) -> Test:
    """As written first, since databases differ over the lower case of a letter outside ASCII."""
    lowered = list(_by_lower_case(words))
    exactly = Says(column, list(words))
    return exactly | Says(column, lowered, any_case=True) if lowered else exactly


def look_up(column: str, numbers: Mapping[str, float], otherwise: Value, owner: str, meaning: str) -> Value:
    """A word that is not there as written is looked for in any case."""
    if lowered := {lower: numbers[word] for lower, word in _by_lower_case(numbers).items()}:
        otherwise = LookUp(column, lowered, otherwise, owner, f"{meaning}, in any case,", any_case=True)
    return LookUp(column, numbers, otherwise, owner, meaning)


def _by_lower_case(words: Collection[str]) -> dict[str, str]:
    """Those that have letters, but not two that only their capitals tell apart. T or Yes may come as a boolean."""
    spelt = [(word.lower(), word) for word in words if word.lower() != word.upper()]
    for boolean, side in zip(("false", "true"), zip(*FLAG_WORDS, strict=True), strict=True):
        if boolean not in dict(spelt):
            spelt += [(boolean, word) for lower, word in spelt if lower in side]
    counts = Counter(lower for lower, _ in spelt)
    return {lower: word for lower, word in spelt if counts[lower] == 1}
