"""SQL as a formula language."""

import math
from collections.abc import Sequence

import sqlglot
from sqlglot import exp

from samescale.recipe.exports.formulas import PADDING, Writer


class SqlWriter(Writer):
    """Users' text never passes through the parser: formulas hold placeholders, which become nodes afterwards."""

    null = "NULL"

    def __init__(self) -> None:
        self.stages: dict[str, dict[str, str]] = {"read": {}}  # only this first stage sees the table
        self._nodes: dict[str, exp.Expr] = {}

    def _hold(self, node: exp.Expr) -> str:
        self._nodes[key := f"p{len(self._nodes)}"] = node
        return f":{key}"

    def tree(self, formula: str) -> exp.Expr:
        return exp.replace_placeholders(sqlglot.parse_one(formula), **self._nodes)

    def source(self, column: str) -> str:
        return self._hold(exp.column(column, quoted=True))

    def number(self, value: float, column: str, meaning: str) -> str:
        # With an exponent it is a double; without, most engines would take it as a decimal.
        digits = repr(float(value)) + ("" if "e" in repr(float(value)) else "e0")
        return f"({digits})" if math.copysign(1, value) < 0 else digits

    def text(self, value: str) -> str:
        return self._hold(exp.Literal.string(value)) if value else self.null

    def when(self, condition: str, then: str, otherwise: str) -> str:
        return f"CASE WHEN {condition} THEN {then} ELSE {otherwise} END"

    def either(self, value: str, fallback: str) -> str:
        return f"COALESCE({value}, {fallback})"

    def measure(self, column: str) -> str:
        return self.keep("read", column, f"CAST({self.source(column)} AS DOUBLE)")

    def words(self, column: str, *, lower: bool) -> str:
        padding = " || ".join(["' '", *(f"CHR({code})" for code in PADDING)])
        text = f"COALESCE(TRIM(CAST({self.source(column)} AS TEXT), {padding}), '')"
        return self.keep("read", column, f"LOWER({text})" if lower else text)

    def is_among(self, text: str, words: Sequence[str], column: str) -> str:
        return f"{text} IN ({', '.join(self._hold(exp.Literal.string(word)) for word in words)})"

    def known(self, text: str, words: Sequence[str], column: str, value: str) -> str:
        return self.when(self.is_among(text, words, column), value, self.null)

    def keep(self, stage: str, name: str, formula: str) -> str:
        kept = self.stages.setdefault(stage, {})
        kept[alias := f"{stage}_{len(kept) + 1}"] = formula
        return alias
