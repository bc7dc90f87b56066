"""Narwhals as a formula language, so that an engine runs the same formulas as the exports."""

import ast
import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import narwhals as nw

from samescale.preparing.steps.roll_up import RollUp
from samescale.recipe.engines import values
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.roll_up import rolled_up
from samescale.recipe.engines.values import NO_NUMBER, NO_TEXT, Field, finite, literal
from samescale.recipe.exports.writer import StepWriter
from samescale.recipe.levels import with_database_spellings
from samescale.scaling.language import Function

_OPERATORS: dict[type[ast.AST], Callable[[nw.Expr, nw.Expr], nw.Expr]] = {
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
}
_FUNCTIONS: dict[Function, Callable[..., nw.Expr]] = {
    "LN": lambda x: x.log(math.e),
    "EXP": nw.Expr.exp,
    "POWER": operator.pow,
    "SQRT": nw.Expr.sqrt,
    "ABS": nw.Expr.abs,
    "SIN": lambda x: finite(x).sin(),
    "COS": lambda x: finite(x).cos(),
}


class EngineWriter(StepWriter):
    """A formula holds only arithmetic and placeholders, each of which stands for an expression.

    While `shaping`, an infinity is a value, as it is in a step. `unknown_words` has, for each flag, its text where
    that is none of its words.
    """

    null = "p0"
    equals = "=="

    def __init__(self, table: LazyTable, *, shaping: bool = False) -> None:
        self.shaping = shaping
        self.unknown_words: dict[str, nw.Expr] = {}
        self._table = table
        self._held = {self.null: NO_NUMBER}
        self._defined: dict[str, nw.Expr] = {}
        self._places: dict[tuple[str, ...], nw.Expr] = {}
        self._stages: dict[str, dict[str, nw.Expr]] = {}

    def table(self) -> LazyTable:
        """With all that has been defined or kept. They are added together, as an engine limits a query's depth."""
        table = self._table.with_columns({name: (formula, "float") for name, formula in self._defined.items()})
        for stage in self._stages.values():
            table = replace(table, frame=table.frame.with_columns(**stage))
        self._defined = {}
        self._stages = {}
        self._table = table
        return table

    def hold(self, expression: nw.Expr) -> str:
        self._held[key := f"p{len(self._held)}"] = expression
        return key

    def expression(self, formula: str) -> nw.Expr:
        return self._built(ast.parse(formula, mode="eval").body)

    def _built(self, node: ast.expr) -> nw.Expr:
        match node:
            case ast.Name(id=key):
                return self._held[key]
            case ast.Constant(value=int() | float() as value):
                return literal(value)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return self._built(operand) * -1.0
            case ast.BinOp(op=ast.Add()):
                return total([self._built(term) for term in _terms(node)])
            case ast.BinOp(left=left, op=sign, right=right) | ast.Compare(left=left, ops=[sign], comparators=[right]):
                return _OPERATORS[type(sign)](self._built(left), self._built(right))
        raise NotImplementedError(ast.dump(node))

    def _field(self, column: str) -> Field:
        return (self.table() if column in self._defined else self._table)[column]

    def number(self, value: float, column: str, meaning: str) -> str:
        return self.hold(literal(value))

    def text(self, value: str) -> str:
        return self.hold(nw.lit(value) if value else NO_TEXT)

    def call(self, function: Function, *arguments: str) -> str:
        return self.hold(_FUNCTIONS[function](*map(self.expression, arguments)))

    def least(self, values: Sequence[str]) -> str:
        return self.hold(nw.min_horizontal(*map(self.expression, values)))

    def when(self, condition: str, then: str, otherwise: str) -> str:
        chosen = nw.when(self.expression(condition)).then(self.expression(then))
        return self.hold(chosen.otherwise(self.expression(otherwise)))

    def either(self, value: str, fallback: str) -> str:
        return self.hold(nw.coalesce(self.expression(value), self.expression(fallback)))

    def measure(self, column: str) -> str:
        return self.hold(values.number(self._field(column), infinite=self.shaping))

    def words(self, column: str, *, lower: bool) -> str:
        text = values.words(self._field(column), self._table.engine.padding)
        self._table, (alias,) = self._table.with_spare([text.str.to_lowercase() if lower else text])
        return self.hold(nw.col(alias))

    def is_among(self, text: str, words: Sequence[str], column: str) -> str:
        spelt = self._spelt(dict.fromkeys(words, 0.0), column)
        return self.hold(self.expression(text).is_in(list(spelt)))

    def _spelt(self, by_word: Mapping[str, float], column: str) -> Mapping[str, float]:
        """An engine that loaded text as booleans or dates no longer has the words that were written."""
        return by_word if self._field(column).kind == "text" else with_database_spellings(by_word)

    def known(self, text: str, words: Sequence[str], column: str, value: str) -> str:
        unknown = ~self.expression(self.is_among(text, words, column))
        self.unknown_words[column] = nw.when(unknown).then(self.expression(text))
        return value

    def keep(self, stage: str, name: str, formula: str) -> str:
        alias = f"{stage}_{self._table.width}_{len(self._held)}"
        self._stages.setdefault(stage, {})[alias] = self.expression(formula)
        return self.hold(nw.col(alias))

    def define(self, name: str, formula: str) -> None:
        self._defined[name] = finite(self.expression(formula).cast(nw.Float64))

    def keep_rows(self, flag: str) -> None:
        self._table = self.table().filter(self.expression(flag) > 0)

    def roll_up(self, step: RollUp, kinds: Mapping[str, str]) -> None:
        self._table = rolled_up(self.table(), step)

    def is_null(self, value: str) -> str:
        return self.hold(self.expression(value).is_null())

    def day(self, column: str) -> str:
        return self.hold(values.day(self._field(column)))

    def date_part(self, column: str, part: str) -> str:
        return self.hold(values.date_part(self._field(column), part))

    def largest(self, value: str) -> str:
        """By a join, since for a window over all the rows Spark moves them to one worker."""
        table = self.table()
        alias = f"c{table.width}"
        largest = table.frame.select(**{alias: self.expression(value).max()})
        self._table = replace(table, frame=table.frame.join(largest, how="cross"), width=table.width + 1)
        return self.hold(nw.col(alias))

    def look_up(self, text: str, numbers: Mapping[str, float], otherwise: float, column: str, meaning: str) -> str:
        spelt = with_database_spellings(numbers)
        if (key := (text, *spelt)) not in self._places:
            self._table, (alias,) = self._table.with_spare([_place_among(self.expression(text), list(spelt))])
            self._places[key] = nw.col(alias)
        return self.hold(_at_place(self._places[key], [otherwise, *spelt.values()], 0))


def _place_among(text: nw.Expr, words: Sequence[str]) -> nw.Expr:
    """From 1, or 0 for none. It takes a test for each binary digit, and not for each word."""
    digits = [text.is_null().cast(nw.Int32) * 0]
    for digit in (2**power for power in range(len(words).bit_length())):
        having = [word for place, word in enumerate(words, 1) if place & digit]
        digits.append(text.is_in(having).cast(nw.Int32) * digit)
    return total(digits)


def _at_place(place: nw.Expr, numbers: Sequence[float], first: int) -> nw.Expr:
    """By halves, so that a thousand groups nest ten deep."""
    if len(numbers) == 1:
        return literal(numbers[0])
    half = len(numbers) // 2
    earlier, later = _at_place(place, numbers[:half], first), _at_place(place, numbers[half:], first + half)
    return nw.when(place < first + half).then(earlier).otherwise(later)


def _terms(node: ast.expr) -> Iterable[ast.expr]:
    later = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        later.append(node.right)
        node = node.left
    return [node, *reversed(later)]


def total(terms: Sequence[nw.Expr]) -> nw.Expr:
    """Null if any term is. It adds by halves, as an engine limits how deep an expression may go."""
    half = (len(terms) + 1) // 2
    return terms[0] if len(terms) == 1 else total(terms[:half]) + total(terms[half:])
