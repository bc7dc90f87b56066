"""A recipe as one SELECT, so that a large table is scaled where it lives."""

import math
from collections.abc import Sequence

import sqlglot
from sqlglot import exp

from samescale.notes import InputError, quoted, require_choice
from samescale.recipe.exports.dialects import DIALECTS, NOT_RUN
from samescale.recipe.exports.formulas import PADDING, Writer, require_expressible, write_outputs
from samescale.recipe.parts import Contents

_OTHER_SPELLINGS = {"postgresql": "postgres", "sparksql": "spark"}


class _Sql(Writer):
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


def sql_query(
    contents: Contents, dialect: str = "duckdb", table: str = "my_table", keep: Sequence[str] | None = None
) -> str:
    """`keep` names the columns that pass through; by default, the identifiers. A scaled one gains "(original)"."""
    dialect = _OTHER_SPELLINGS.get(dialect.lower(), dialect.lower())
    require_choice(dialect, DIALECTS, "SQL dialect")
    require_expressible(contents, "SQL")
    parts = table.split(".")
    if len(parts) > 3 or not all(parts):
        raise InputError.of(
            "bad-table", f"{quoted(table)} is not a table's name.", "Use table, schema.table or one more part."
        )
    out = _Sql()
    passed = contents.identifiers if keep is None else keep
    scaled = {column.name for column in contents.columns}
    originals = {f"{name} (original)" if name in scaled else name: name for name in passed}
    outputs = {heading: out.keep("read", name, out.source(name)) for heading, name in originals.items()}
    outputs |= write_outputs(contents, out, passed)
    catalogue, schema, name = ["", "", *parts][-3:]
    previous = exp.table_(name, schema or None, catalogue or None, quoted=True)
    query = exp.select(*(exp.alias_(out.tree(formula), name, quoted=True) for name, formula in outputs.items()))
    for place, (stage, kept) in enumerate(out.stages.items()):
        columns = [exp.alias_(out.tree(formula), alias) for alias, formula in kept.items()]
        if place:  # each later stage passes on what came before
            columns.insert(0, exp.Star())
        query = query.with_(f"step_{stage}", exp.select(*columns).from_(previous))
        previous = exp.table_(f"step_{stage}")
    heading = f"-- Scales with parameters fitted on {contents.origin.count:,} rows. For {DIALECTS[dialect]}"
    heading += "; this dialect is generated but has not been run.\n" if dialect in NOT_RUN else ".\n"
    return f"{heading}{query.from_(previous).sql(dialect, pretty=True)}\n"
