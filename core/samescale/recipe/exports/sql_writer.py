"""SQL as a formula language."""

import math
from collections.abc import Collection, Mapping, Sequence

import sqlglot
from sqlglot import exp

from samescale.recipe.exports.inputs import Inputs
from samescale.recipe.exports.sql_cleaning import as_number, without_gap_words
from samescale.recipe.exports.sql_names import DatabaseNames
from samescale.recipe.exports.writer import PADDING, Writer
from samescale.recipe.levels import with_database_spellings


class SqlWriter(Writer):
    """Users' text never passes through the parser: formulas hold placeholders, which become nodes afterwards.

    `columns` has what each is called in the table that is read. Those that are `raw` may still be the file's text.
    """

    null = "NULL"

    def __init__(self, columns: Mapping[str, str], raw: Collection[str], inputs: Inputs, naming: DatabaseNames) -> None:
        self.columns = dict(columns)
        self.raw = set(raw)
        self.inputs = inputs
        self.naming = naming
        self.stages: dict[str, dict[str, str]] = {"read": {}}  # only this first stage sees the table
        self._aliases: dict[tuple[str, str], str] = {}
        self._nodes: dict[str, exp.Expr] = {}
        self._keys: dict[exp.Expr, str] = {}

    def _hold(self, node: exp.Expr) -> str:
        key = self._keys.setdefault(node, f"p{len(self._keys)}")
        self._nodes[key] = node
        return f":{key}"

    def tree(self, formula: str) -> exp.Expr:
        return sqlglot.parse_one(formula).transform(self._filled_in, copy=False)

    def _filled_in(self, node: exp.Expr) -> exp.Expr:
        """A function whose name is quoted is the database's own, which sqlglot is not to translate."""
        if isinstance(node, exp.Anonymous):
            node.set("this", node.name)
        return self._nodes[node.name].copy() if isinstance(node, exp.Placeholder) else node

    def source(self, column: str) -> str:
        return self._hold(exp.column(self.columns[column], quoted=True))

    def literal(self, value: str) -> str:
        return self._hold(exp.Literal.string(value))

    def number(self, value: float, column: str, meaning: str) -> str:
        # With an exponent it is a double; without, most engines would take it as a decimal.
        digits = repr(float(value)) + ("" if "e" in repr(float(value)) else "e0")
        return f"({digits})" if math.copysign(1, value) < 0 else digits

    def text(self, value: str) -> str:
        return self.literal(value) if value else self.null

    def when(self, condition: str, then: str, otherwise: str) -> str:
        return f"CASE WHEN {condition} THEN {then} ELSE {otherwise} END"

    def either(self, value: str, fallback: str) -> str:
        return f"COALESCE({value}, {fallback})"

    def _as_double(self, column: str) -> str:
        written = self.inputs.numbers.get(column) or self.inputs.codes.get(column)
        if column in self.raw and written:
            return as_number(self.source(column), column, written, self.naming.dialect, self.literal)
        return f"CAST({self.source(column)} AS DOUBLE)"

    def measure(self, column: str) -> str:
        return self.keep("read", column, self._as_double(column))

    def words(self, column: str, *, lower: bool) -> str:
        padding = " || ".join(["' '", *(f"CHR({code})" for code in PADDING)])
        code = self.inputs.codes.get(column)
        # 1,50 and $5 are not how the levels 1.5 and 5 are written. Other codes stay whole, however long they are.
        respelt = code and (code.unit or any("." in level for level in self.inputs.levels[column]))
        value = self._as_double(column) if respelt else self.source(column)
        text = f"COALESCE(TRIM(CAST({value} AS TEXT), {padding}), '')"
        if column in self.raw and not respelt:
            text = without_gap_words(text, self.inputs.gap_words(column), self.naming.dialect, self.literal)
        return self.keep("read", column, f"LOWER({text})" if lower else text)

    def is_among(self, text: str, words: Sequence[str], column: str) -> str:
        return f"{text} IN ({', '.join(map(self.literal, with_database_spellings(dict.fromkeys(words, 0.0))))})"

    def known(self, text: str, words: Sequence[str], column: str, value: str) -> str:
        return self.when(self.is_among(text, words, column), value, self.null)

    def keep(self, stage: str, name: str, formula: str) -> str:
        kept = self.stages.setdefault(stage, {})
        alias = self._aliases.setdefault((stage, formula), f"{stage}_{len(kept) + 1}")
        kept[alias] = formula
        return alias
