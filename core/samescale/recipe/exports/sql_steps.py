"""A recipe's steps as the first stages of a query."""

from collections.abc import Mapping, Sequence

import pandas as pd
from sqlglot import exp

from samescale.notes import InputError, new_heading, quoted
from samescale.preparing.steps.calculate import Calculate
from samescale.preparing.steps.keep import Keep
from samescale.preparing.steps.roll_up import IN_ORDER, RollUp
from samescale.preparing.steps.running import AnyStep, columns_needed
from samescale.preparing.steps.within import FittedGroups
from samescale.recipe.exports.inputs import Inputs
from samescale.recipe.exports.sql_names import DatabaseNames
from samescale.recipe.exports.sql_writer import SqlWriter
from samescale.recipe.exports.step_formulas import takes_numbers, write_steps
from samescale.recipe.exports.writer import StepWriter
from samescale.recipe.levels import with_database_spellings
from samescale.recipe.parts import Contents

_AGGREGATES = {"sum": "SUM", "mean": "AVG", "median": "MEDIAN", "min": "MIN", "max": "MAX", "count": "COUNT"}


class SqlSteps(SqlWriter, StepWriter):
    """Each stage names all the `columns` that it passes on, so that one can take another's place."""

    def __init__(self, table: exp.Table, columns: Mapping[str, str], inputs: Inputs, naming: DatabaseNames) -> None:
        super().__init__(columns, columns, inputs, naming)
        self.table = table
        self.selects: dict[str, exp.Select] = {}

    def keep(self, stage: str, name: str, formula: str) -> str:
        return formula

    def _select(self, formulas: Mapping[str, str]) -> exp.Select:
        known = {name: self.columns[name] for name in formulas if name in self.columns}
        taken = set(map(self.naming.key, known.values()))
        self.columns = {
            name: known.get(name) or self.naming.unused(self.naming.spelt(name), taken) for name in formulas
        }
        columns = (exp.alias_(self.tree(formulas[name]), own, quoted=True) for name, own in self.columns.items())
        return exp.select(*columns).from_(self.table)

    def _add(self, select: exp.Select) -> None:
        self.selects[name := f"shape_{len(self.selects) + 1}"] = select
        self.table = exp.table_(name)

    def _unchanged(self) -> dict[str, str]:
        return {name: self.source(name) for name in self.columns}

    def define(self, name: str, formula: str) -> None:
        self.define_all({name: formula})

    def define_all(self, formulas: Mapping[str, str]) -> None:
        self._add(self._select(self._unchanged() | dict(formulas)))
        self.raw -= formulas.keys()

    def keep_rows(self, flag: str) -> None:
        self._add(self._select(self._unchanged()).where(self.tree(f"{flag} > 0")))

    def roll_up(self, step: RollUp, kinds: Mapping[str, str]) -> None:
        for name in (name for name in step.inputs if kinds.get(name) == "text"):
            self.define(name, f"NULLIF({self.words(name, lower=False)}, '')")
        for name in (name for name in step.keys if name in self.raw and name in self.inputs.numbers):
            self.define(name, self.when(f"{self.words(name, lower=False)} = ''", self.null, self.source(name)))
        keys = {name: self.source(name) for name in step.keys}
        summaries = {name: self._summary(step, *pair, kinds) for name, pair in step.columns.items()}
        keyed = " AND ".join(f"{key} IS NOT NULL" for key in keys.values())
        self._add(self._select(keys | summaries).where(self.tree(keyed)).group_by(*map(self.tree, keys.values())))
        self.raw.clear()

    def _summary(self, step: RollUp, source: str, summary: str, kinds: Mapping[str, str]) -> str:
        x = self.source(source)
        if summary == "median" and self.naming.dialect == "bigquery":
            raise InputError.of("not-expressible", "BigQuery has no median for a roll-up.", "Export to Python.")
        if summary not in IN_ORDER:
            value = self.measure(source) if takes_numbers(source, summary, kinds) else x
            return f"COUNT(DISTINCT {x})" if summary == "distinct" else f"{_AGGREGATES[summary]}({value})"
        if step.order_by is None:
            message = f"A database keeps no order of rows, so SQL cannot take the {summary} {quoted(source)}."
            raise InputError.of("not-expressible", message, "Give the roll-up a column to order by.")
        way = "ASC" if summary == "first" else "DESC"
        order = f"{self.when(self.is_null(x), '1', '0')}, {self.source(step.order_by)} {way} NULLS LAST, {x} {way}"
        frame = "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW"
        name = new_heading(f"{summary} {source}".casefold(), pd.Index(map(str.casefold, self.columns)))
        keys = ", ".join(map(self.source, step.keys))
        self.define(name, f"FIRST_VALUE({x}) OVER (PARTITION BY {keys} ORDER BY {order} {frame})")
        return f"MAX({self.source(name)})"

    def is_null(self, value: str) -> str:
        return f"{value} IS NULL"

    def day(self, column: str) -> str:
        date = f"CAST(CAST({self.source(column)} AS TIMESTAMP) AS DATE)"
        return f"CAST(DATEDIFF({date}, CAST('1970-01-01' AS DATE)) AS DOUBLE)"

    def date_part(self, column: str, part: str) -> str:
        if part == "weekday":  # databases number the days differently, and 1 January 1970 was a Thursday
            return f"{self.day(column)} + 4 - 7 * FLOOR(({self.day(column)} + 3) / 7)"
        return f"CAST(EXTRACT({part.upper()} FROM CAST({self.source(column)} AS TIMESTAMP)) AS DOUBLE)"

    def largest(self, value: str) -> str:
        return f"MAX({value}) OVER ()"

    def look_up(self, text: str, numbers: Mapping[str, float], otherwise: float, column: str, meaning: str) -> str:
        cases = " ".join(
            f"WHEN {self.text(word)} THEN {self.number(own, column, meaning)}"
            for word, own in with_database_spellings(numbers).items()
        )
        pooled = self.number(otherwise, column, meaning)
        return f"CASE {text} {cases} ELSE {pooled} END" if cases else pooled


def take_steps(contents: Contents, out: SqlSteps, passed: Sequence[str]) -> None:
    """`passed` are further columns that the query is to give."""
    kept_as_is = {*passed, *(name for step in contents.all_steps for name in _taken_as_words(step))}
    used = [name for name in columns_needed(contents.all_steps, ()) if name not in kept_as_is]
    if numbers := {name: out.measure(name) for name in used if name in out.inputs.numbers}:
        out.define_all(numbers)
    write_steps(contents, out)
    if lost := [name for name in passed if name not in out.columns]:
        raise InputError.of("unknown-column", f"The roll-up leaves no column called {quoted(*lost)}.", "Keep its keys.")


def _taken_as_words(step: AnyStep) -> Sequence[str]:
    """A key such as 1001 must not become 1001.0, or lose its last digits."""
    if isinstance(step, RollUp):
        return step.keys
    if isinstance(step, FittedGroups):
        return [step.group]
    if isinstance(step, Keep) or (isinstance(step, Calculate) and step.operation == "flag"):
        return [step.condition.column] if step.condition.kind == "text" else []
    return []
