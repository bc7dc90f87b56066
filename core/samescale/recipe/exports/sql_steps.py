"""A recipe's steps as the first stages of a query."""

from collections.abc import Mapping, Sequence

import pandas as pd
from sqlglot import exp

from samescale.notes import InputError, quoted
from samescale.preparing.steps.roll_up import IN_ORDER, RollUp
from samescale.preparing.steps.running import columns_needed
from samescale.reading.original import new_heading
from samescale.recipe.exports.sql_writer import SqlWriter
from samescale.recipe.exports.step_formulas import StepWriter, takes_numbers, write_steps
from samescale.recipe.parts import Contents

_AGGREGATES = {"sum": "SUM", "mean": "AVG", "median": "MEDIAN", "min": "MIN", "max": "MAX", "count": "COUNT"}


class SqlSteps(SqlWriter, StepWriter):
    """Each stage names all the `columns` that it passes on, so that one can take another's place."""

    def __init__(self, table: exp.Table, columns: Sequence[str], dialect: str) -> None:
        super().__init__()
        self.table = table
        self.columns = list(columns)
        self.dialect = dialect
        self.selects: dict[str, exp.Select] = {}

    def keep(self, stage: str, name: str, formula: str) -> str:
        return formula

    def _select(self, formulas: Mapping[str, str]) -> exp.Select:
        columns = (exp.alias_(self.tree(formula), name, quoted=True) for name, formula in formulas.items())
        self.columns = list(formulas)
        return exp.select(*columns).from_(self.table)

    def _add(self, select: exp.Select) -> None:
        self.selects[name := f"shape_{len(self.selects) + 1}"] = select
        self.table = exp.table_(name)

    def _unchanged(self) -> dict[str, str]:
        return {name: self.source(name) for name in self.columns}

    def define(self, name: str, formula: str) -> None:
        self._add(self._select(self._unchanged() | {name: formula}))

    def keep_rows(self, flag: str) -> None:
        self._add(self._select(self._unchanged()).where(self.tree(f"{flag} > 0")))

    def roll_up(self, step: RollUp, kinds: Mapping[str, str]) -> None:
        for name in (name for name in step.inputs if kinds.get(name) == "text"):
            self.define(name, f"NULLIF({self.words(name, lower=False)}, '')")
        keys = {name: self.source(name) for name in step.keys}
        summaries = {name: self._summary(step, *pair, kinds) for name, pair in step.columns.items()}
        keyed = " AND ".join(f"{key} IS NOT NULL" for key in keys.values())
        self._add(self._select(keys | summaries).where(self.tree(keyed)).group_by(*map(self.tree, keys.values())))

    def _summary(self, step: RollUp, source: str, summary: str, kinds: Mapping[str, str]) -> str:
        x = self.source(source)
        if summary == "median" and self.dialect == "bigquery":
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

    def is_among(self, text: str, words: Sequence[str], column: str) -> str:
        return super().is_among(text, list(_with_database_spellings(dict.fromkeys(words, 0.0))), column)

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
            for word, own in _with_database_spellings(numbers).items()
        )
        pooled = self.number(otherwise, column, meaning)
        return f"CASE {text} {cases} ELSE {pooled} END" if cases else pooled


def _with_database_spellings(by_word: Mapping[str, float]) -> dict[str, float]:
    """A database that loads a CSV file may make booleans of Yes and No, and writes a day without its time."""
    others: dict[str, float] = {}
    for word, value in by_word.items():
        day = word.removesuffix(" 00:00:00")
        month = [day.removesuffix("-01")] if day != word else []
        boolean = {"yes": ["true"], "no": ["false"]}.get(word.lower(), [])
        others |= dict.fromkeys([day, *month, *boolean], value)
    return {**by_word, **{word: value for word, value in others.items() if word not in by_word}}


def shaping_stages(contents: Contents, table: exp.Table, passed: Sequence[str], dialect: str) -> SqlSteps:
    """`passed` are further columns that the query is to give."""
    out = SqlSteps(table, columns_needed(contents.all_steps, [*contents.needed, *passed]), dialect)
    write_steps(contents, out)
    if lost := [name for name in passed if name not in out.columns]:
        raise InputError.of("unknown-column", f"The roll-up leaves no column called {quoted(*lost)}.", "Keep its keys.")
    return out
