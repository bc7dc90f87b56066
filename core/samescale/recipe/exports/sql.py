"""A recipe as one SELECT, so that a large table is scaled where it lives."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from samescale.notes import InputError, Note, new_heading, quoted, require_choice
from samescale.preparing.steps.running import columns_needed
from samescale.recipe.exports.caveats import comment, numeric_notes, row_notes
from samescale.recipe.exports.dialects import DIALECTS, NOT_RUN
from samescale.recipe.exports.sql_dates import date_notes
from samescale.recipe.exports.sql_names import DatabaseNames, naming_notes, table_and_naming
from samescale.recipe.exports.sql_nodes import Sql
from samescale.recipe.exports.sql_printer import SqlPrinter
from samescale.recipe.formulas import formulas_of, require_expressible, require_no_rows_dropped_by_kind
from samescale.recipe.parts import Contents
from samescale.recipe.step_taking import take_steps

_OTHER_SPELLINGS = {"postgresql": "postgres", "sparksql": "spark"}
_MOST_COLUMNS = {"postgres": 1_664, "bigquery": 10_000}  # in one SELECT


@dataclass(frozen=True)
class Query:
    """The `notes` are also comments at the top of the `text`."""

    text: str
    notes: tuple[Note, ...]


def sql_export(
    contents: Contents, dialect: str = "duckdb", table: str = "my_table", keep: Sequence[str] | None = None
) -> Query:
    """`keep` names the columns that pass through; by default, the identifiers. A scaled one gains "(original)"."""
    dialect = _OTHER_SPELLINGS.get(dialect.lower(), dialect.lower())
    require_choice(dialect, DIALECTS, "SQL dialect")
    require_expressible(contents, "SQL")
    require_no_rows_dropped_by_kind(contents, "SQL")
    source, naming = table_and_naming(table, dialect)
    passed = list(dict.fromkeys(contents.identifiers if keep is None else keep))
    sources = naming.sources(columns_needed(contents.all_steps, [*contents.needed, *passed]), contents.file_rules)
    printer = SqlPrinter(contents, sources, dialect)
    take_steps(contents, printer)
    if lost := [name for name in passed if name not in printer.columns]:
        raise InputError.of("unknown-column", f"The roll-up leaves no column called {quoted(*lost)}.", "Keep its keys.")
    outputs = _outputs(contents, printer, passed, naming, sources)
    named = [exp.alias_(value, heading, quoted=True, copy=False) for heading, value in outputs.items()]
    query = printer.stages.query(source, named, _MOST_COLUMNS.get(dialect, math.inf))
    _require_within_limit(list(query.find_all(exp.Select)), dialect)
    notes = (
        *numeric_notes(contents, "query"),
        *date_notes(contents),
        *row_notes(contents, "query", "Load"),
        *naming_notes(naming, sources),
    )
    heading = f"-- Scales with parameters fitted on {contents.origin.count:,} rows. For {DIALECTS[dialect]}"
    heading += "; this dialect follows its documentation but has not been run.\n" if dialect in NOT_RUN else ".\n"
    return Query(f"{heading}{comment(notes, '--')}{query.sql(dialect, pretty=True)}\n", notes)


def _outputs(
    contents: Contents, printer: SqlPrinter, passed: Sequence[str], naming: DatabaseNames, sources: Mapping[str, str]
) -> dict[str, Sql]:
    """By headings that the database can hold and tell apart. The user's columns have first claim on their names."""
    names = list(dict.fromkeys([*contents.needed, *passed]))
    taken = {naming.key(sources[name]) for name in names if name in sources}
    headings = {name: sources.get(name) or naming.unused(naming.spelt(name), taken) for name in names}
    formulas = formulas_of(contents)
    outputs = {}
    for name in passed:
        scaled = name in formulas.scaled
        heading = naming.unused(naming.marked(headings[name], "original"), taken) if scaled else headings[name]
        outputs[heading] = printer.columns[name]
    outputs |= {headings[name]: printer(formula) for name, formula in formulas.scaled.items()}
    # Programs already read the added columns under these names, so they keep their capitals.
    exactly = replace(naming, exact=True)
    for name, formula in {**formulas.added, **formulas.marks()}.items():
        heading = new_heading(name, [*names, *contents.identifiers])
        outputs[naming.unused(exactly.spelt(heading), taken)] = printer(formula)
    return outputs


def _require_within_limit(selects: Sequence[exp.Select], dialect: str) -> None:
    widest = max(len(select.expressions) for select in selects)
    if widest > (most := _MOST_COLUMNS.get(dialect, widest)):
        message = f"{DIALECTS[dialect]} takes at most {most:,} columns in a SELECT, and this recipe needs {widest:,}."
        raise InputError.of("too-large", message, "Export to Python, or use fewer columns.")
