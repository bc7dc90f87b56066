"""Work out the formulas that `ExcelWriter` writes, so that each cell can store its result for previews.

Their grammar is Python's but for = and <>, so Python's parser reads them. Nothing is passed to eval.
"""

import ast
import datetime as dt
import math
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from samescale.recipe.exports.excel_writer import ROW

Value = Any  # a float, a string, a boolean, a CellError, or an array of these for a range
Calculation = Callable[[int], Value]
_REFERENCE = re.compile(r"(\w+)!\$?([A-Z]+)(\{row\}|\$\d+)?(?::\$[A-Z]+(\$\d+)?)?")
_DAY_0 = dt.datetime(1899, 12, 30)


class CellError(Exception):
    """Its argument is the code, such as #N/A."""


def _number(value: Value) -> Value:
    if not isinstance(value, str):
        return value
    try:
        return float(value)
    except ValueError:
        raise CellError("#VALUE!") from None


def _text(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


def _find(part: str, text: str) -> float:
    if part not in text:
        raise CellError("#VALUE!")
    return text.index(part) + 1.0


def _substitute(text: Value, old: str, new: str, which: float | None = None) -> str:
    pieces = _text(text).split(old)
    return new.join(pieces) if which is None else old.join(pieces[: int(which)]) + new + old.join(pieces[int(which) :])


def _moment(days: float) -> dt.datetime:
    return _DAY_0 + dt.timedelta(seconds=round(days * 86_400))


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "ABS": abs,
    "COS": math.cos,
    "EXP": math.exp,
    "INT": math.floor,
    "LN": math.log,
    "POWER": math.pow,
    "SIN": math.sin,
    "SQRT": math.sqrt,
    "MIN": lambda *values: min(values),
    "MAX": lambda column: max((value for value in column if not isinstance(value, str)), default=0.0),
    "OR": lambda *tests: any(tests),
    "SUMPRODUCT": lambda *arrays: float(np.prod(arrays, axis=0).sum()),
    "CHAR": lambda code: chr(int(code)),
    "UNICHAR": lambda code: chr(int(code)),
    "EXACT": operator.eq,
    "FIND": _find,
    "LEFT": lambda text: text[:1],
    "RIGHT": lambda text: text[-1:],
    "MID": lambda text, start, length: text[int(start) - 1 : int(start + length) - 1],
    "LEN": len,
    "LOWER": str.lower,
    "SUBSTITUTE": _substitute,
    "TRIM": lambda text: re.sub(" +", " ", _text(text)).strip(" "),
    "YEAR": lambda days: _moment(days).year,
    "MONTH": lambda days: _moment(days).month,
    "HOUR": lambda days: _moment(days).hour,
    "WEEKDAY": lambda days, from_monday: _moment(days).isoweekday(),
}
_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_COMPARISONS = {
    ast.Eq: operator.eq,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def _attempt(calculation: Calculation, row: int) -> Value:
    try:
        return calculation(row)
    except CellError as error:
        return error.with_traceback(None)
    except ZeroDivisionError:
        return CellError("#DIV/0!")
    except (ValueError, OverflowError):
        return CellError("#NUM!")


def _raised(value: Value) -> Value:
    if isinstance(value, CellError):
        raise CellError(*value.args)
    return value


def _is_gap(value: Value) -> bool:
    return isinstance(value, CellError) and value.args == ("#N/A",)


class Calculator:
    """`working` has that sheet's columns by their letters. A formula may use those that are already there."""

    def __init__(self, parameters: Sequence[Value], working: Mapping[str, Sequence[Value]], rows: int) -> None:
        self._parameters = parameters
        self._working = working
        self._rows = rows
        self._references: list[Calculation] = []

    def column(self, formula: str) -> list[Value]:
        source = _REFERENCE.sub(self._held, formula).replace("_xlfn.", "").replace("#VALUE!", "VALUE()")
        calculation = self._compiled(ast.parse(source.replace(" = ", " == "), mode="eval").body)
        return [_attempt(calculation, row) for row in range(self._rows)]

    def _held(self, reference: re.Match[str]) -> str:
        sheet, letters, line, last = reference.groups()
        if sheet == "Working":
            column = self._working[letters]
            self._references.append(
                (lambda row: _raised(column[row])) if line == ROW else lambda row: map(_raised, column)
            )
        else:
            first = int(line[1:]) - 2
            value = np.array(self._parameters[first : int(last[1:]) - 1]) if last else self._parameters[first]
            self._references.append(lambda row: value)
        return f"cell_{len(self._references) - 1}"

    def _compiled(self, node: ast.expr) -> Calculation:
        match node:
            case ast.Constant(value=value):
                return lambda row: value
            case ast.Name(id=name):
                return self._references[int(name.removeprefix("cell_"))]
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                negated = self._compiled(operand)
                return lambda row: -_number(negated(row))
            case ast.BinOp(left=left, op=sign, right=right):
                return _combined(sign, self._compiled(left), self._compiled(right))
            case ast.Compare(left=left, ops=[test], comparators=[right]):
                return _compared(_COMPARISONS[type(test)], self._compiled(left), self._compiled(right))
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return _called(name, list(map(self._compiled, arguments)))
        raise NotImplementedError(ast.unparse(node))


def _combined(sign: ast.operator, left: Calculation, right: Calculation) -> Calculation:
    if isinstance(sign, ast.BitAnd):
        return lambda row: _text(left(row)) + _text(right(row))
    work = _ARITHMETIC[type(sign)]
    return lambda row: work(_number(left(row)), _number(right(row)))


def _compared(test: Callable[[Value, Value], Value], left: Calculation, right: Calculation) -> Calculation:
    def ranked(value: Value) -> tuple[bool, Value]:
        return isinstance(value, str), value  # any text is greater than any number

    return lambda row: test(ranked(left(row)), ranked(right(row)))


def _called(name: str, given: Sequence[Calculation]) -> Calculation:
    """The first few do not work out every argument, or let an error in one pass."""
    match name:
        case "IF":
            test, then, otherwise = given
            return lambda row: then(row) if test(row) else otherwise(row)
        case "IFNA":
            return lambda row: given[1](row) if _is_gap(value := _attempt(given[0], row)) else _raised(value)
        case "ISNA":
            return lambda row: _is_gap(_attempt(given[0], row))
        case "ISNUMBER":
            return lambda row: isinstance(_attempt(given[0], row), int | float)
        case "NA" | "VALUE":
            return lambda row: _raised(CellError("#N/A" if name == "NA" else "#VALUE!"))
        case "MAX":  # of a whole column, and so the same in every row
            once = cache(lambda: _FUNCTIONS[name](given[0](0)))
            return lambda row: once()
    function = _FUNCTIONS[name]
    return lambda row: function(*(argument(row) for argument in given))


def stored(value: Value) -> Value:
    """As XlsxWriter takes a formula's result."""
    if isinstance(value, CellError):
        return value.args[0]
    if isinstance(value, str):  # it escapes control characters in a cell's text, but not in a result
        return re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", lambda found: f"_x{ord(found[0]):04X}_", value)
    return "#NUM!" if isinstance(value, float) and not math.isfinite(value) else value


def cell_value(cell: object) -> Value:
    """What a formula gets from a cell of the Data sheet."""
    if isinstance(cell, dt.date):
        moment = cell if isinstance(cell, dt.datetime) else dt.datetime(cell.year, cell.month, cell.day)
        return (moment.replace(tzinfo=None) - _DAY_0) / dt.timedelta(days=1)
    return "" if cell is None else cell
