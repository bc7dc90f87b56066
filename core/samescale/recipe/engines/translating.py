"""Formulas as Narwhals expressions, for any engine to run."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import narwhals as nw

from samescale.expression import tree
from samescale.expression.tree import BETWEEN, Checked, Formula, Label, Test, Value, by_halves
from samescale.preparing.steps.roll_up import RollUp
from samescale.recipe.engines import values
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.roll_up import rolled_up
from samescale.recipe.engines.values import NO_NUMBER, NO_TEXT, finite, how_many, literal
from samescale.recipe.levels import are_lost_as_numbers, with_database_spellings

_FUNCTIONS: dict[str, Callable[..., nw.Expr]] = {
    "+": lambda *terms: by_halves(operator.add, terms),
    "-": operator.sub,
    "*": lambda *factors: reduce(operator.mul, factors),
    "/": operator.truediv,
    "least": nw.min_horizontal,
    "power": operator.pow,
    "sqrt": nw.Expr.sqrt,
    "abs": nw.Expr.abs,
    "ln": lambda x: x.log(math.e),
    "exp": nw.Expr.exp,
    "sin": lambda x: finite(x).sin(),
    "cos": lambda x: finite(x).cos(),
}
# Words, and their places in a look-up, come before any named result.
_WORDS, _PLACES = -1, 0
_SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}


class Translator:
    """Its expressions hold for `table()`, which has the named results as columns.

    While `shaping`, an infinity is a value, as it is in a step.
    """

    def __init__(self, table: LazyTable, *, shaping: bool = False) -> None:
        self._table = table
        self._shaping = shaping
        self._faults: dict[Checked, nw.Expr] = {}
        self._known: dict[object, nw.Expr] = {}
        self._waiting: dict[int, dict[str, nw.Expr]] = {}

    def __call__(self, formula: Formula | Test) -> nw.Expr:
        if isinstance(formula, Label):
            return self._label(formula)
        return self._test(formula) if isinstance(formula, Test) else self._value(formula)

    def table(self) -> LazyTable:
        """Results of the same depth are added together, as an engine limits a query's depth."""
        for depth in sorted(self._waiting):
            self._table = replace(self._table, frame=self._table.frame.with_columns(**self._waiting.pop(depth)))
        return self._table

    def require_no_faults(self) -> None:
        """It takes a pass, if any formula has a check."""
        words = {check: self._words(check.column) for check in self._faults}
        table = self.table()
        for check, count in table.aggregate({own: how_many(rows) for own, rows in self._faults.items()}).items():
            if count:
                faulty = table.frame.filter(self._faults[check]).select(word=words[check]).head(1)
                raise check.refusal(int(count), table.collected(faulty)["word"][0])
        self._faults.clear()

    def define(self, formulas: Mapping[str, Formula]) -> None:
        columns: dict[str, tuple[nw.Expr, values.Kind]] = {
            name: (self(own), "text") if isinstance(own, Label) else (finite(self(own).cast(nw.Float64)), "float")
            for name, own in formulas.items()
        }
        self.require_no_faults()
        self._table = self.table().with_columns(columns)

    def keep(self, test: Test) -> None:
        passing = self(test)
        self._table = self.table().filter(passing)

    def roll_up(self, step: RollUp) -> None:
        self._table = rolled_up(self.table(), step)
        self._known.clear()

    def _as_column(self, key: object, depth: int, expression: Callable[[], nw.Expr]) -> nw.Expr:
        if key not in self._known:
            made = expression()
            alias = f"c{self._table.width}"
            self._table = replace(self._table, width=self._table.width + 1)
            self._waiting.setdefault(depth, {})[alias] = made
            self._known[key] = nw.col(alias)
        return self._known[key]

    def _words(self, column: str, *, lower: bool = False) -> nw.Expr:
        words = self._as_column(self._table[column], _WORDS, lambda: self._table.words(column))
        return words.str.to_lowercase() if lower else words

    def _spelt(self, column: str, by_word: Mapping[str, float]) -> Mapping[str, float]:
        """An engine that loaded text as booleans or dates no longer has the words that were written."""
        field = self._table[column]
        if field.kind in values.NUMERIC and are_lost_as_numbers(by_word):
            raise values.wrong_type(field, "codes such as 01, which only text can hold,")
        return by_word if field.kind == "text" else with_database_spellings(by_word)

    def _value(self, node: Value) -> nw.Expr:
        match node:
            case tree.Number(value):
                return NO_NUMBER if math.isnan(value) else literal(value)
            case tree.Given(expression):
                given: nw.Expr = expression
                return given
            case tree.Measure(column):
                return values.number(self._table[column], infinite=self._shaping)
            case tree.DatePart(column, part):
                return values.date_part(self._table[column], part)
            case tree.Call(function, arguments):
                simpler = node.spelt_out()
                return self._value(simpler) if simpler else _FUNCTIONS[function](*map(self._value, arguments))
            case tree.When(test, then, otherwise):
                return nw.when(self._test(test)).then(self._value(then)).otherwise(self._value(otherwise))
            case tree.Either(value, fallback):
                return nw.coalesce(self._value(value), self._value(fallback))
            case tree.LookUp(column, numbers, otherwise):
                spelt = self._spelt(column, numbers)
                words = self._words(column, lower=node.any_case)
                key = (self._table[column], node.any_case, *spelt)
                place = self._as_column(key, _PLACES, lambda: _place_among(words, list(spelt)))
                return _at_place(place, [self._value(otherwise), *map(literal, spelt.values())], 0)
            case tree.Named(value=inner):
                return self._as_column(node, node.depth, lambda: self._value(inner))
            case tree.Largest(value):
                return self._largest(self._value(value))
            case Checked(value, fault):
                self._faults[node] = self._test(fault)
                return self._value(value)
        raise NotImplementedError(node)

    def _largest(self, x: nw.Expr) -> nw.Expr:
        """By a join, since for a window over all the rows Spark moves them to one worker."""
        table = self.table()
        alias = f"c{table.width}"
        frame = table.frame.join(table.frame.select(**{alias: x.max()}), how="cross")
        self._table = replace(table, frame=frame, width=table.width + 1)
        return nw.col(alias)

    def _test(self, node: Test) -> Any:
        match node:
            case tree.Compare(sign, left, right):
                return _SIGNS[sign](self._value(left), self._value(right))
            case tree.IsGap(value):
                return self._value(value).is_null()
            case tree.IsIn(value, numbers):
                x = self._value(value)
                return by_halves(operator.or_, [x == self._value(number) for number in numbers])
            case tree.Says(column, listed, any_case):
                words = self._words(column, lower=any_case)
                return words.is_in(list(self._spelt(column, dict.fromkeys(listed, 0.0)))) if listed else words.is_null()
            case tree.Logic("not", (test,)):
                return ~self._test(test)
            case tree.Logic(word, tests):
                return by_halves(operator.or_ if word == "or" else operator.and_, list(map(self._test, tests)))
        raise NotImplementedError(node)

    def _label(self, node: Label) -> nw.Expr:
        pairs = list(zip(node.labels, map(self._test, node.tests), strict=True))
        if isinstance(node, tree.Listing):
            parts = (nw.when(test).then(nw.lit(BETWEEN + label)).otherwise(nw.lit("")) for label, test in pairs)
            return nw.concat_str(*parts).str.slice(len(BETWEEN))
        return nw.coalesce(*(nw.when(test).then(nw.lit(label)) for label, test in pairs), NO_TEXT)


def _place_among(text: nw.Expr, words: Sequence[str]) -> nw.Expr:
    """From 1, or 0 for none, by a test for each binary digit. Narwhals' own look-up fails in PostgreSQL."""
    digits = [text.is_null().cast(nw.Int32) * 0]
    for digit in (2**power for power in range(len(words).bit_length())):
        having = [word for place, word in enumerate(words, 1) if place & digit]
        digits.append(text.is_in(having).cast(nw.Int32) * digit)
    return by_halves(operator.add, digits)


def _at_place(place: nw.Expr, choices: Sequence[nw.Expr], first: int) -> nw.Expr:
    """By halves, so that a thousand groups nest ten deep."""
    if len(choices) == 1:
        return choices[0]
    half = len(choices) // 2
    earlier, later = _at_place(place, choices[:half], first), _at_place(place, choices[half:], first + half)
    return nw.when(place < first + half).then(earlier).otherwise(later)
