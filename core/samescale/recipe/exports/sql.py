"""A recipe as one SELECT, so that a large table is scaled where it lives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from samescale.notes import InputError, Note, require_choice
from samescale.preparing.steps.running import columns_needed
from samescale.recipe.exports.caveats import comment, numeric_notes, row_notes
from samescale.recipe.exports.dialects import DIALECTS, NOT_RUN
from samescale.recipe.exports.formulas import require_expressible, write_outputs
from samescale.recipe.exports.inputs import inputs_of
from samescale.recipe.exports.sql_cleaning import date_notes
from samescale.recipe.exports.sql_names import naming_notes, table_and_naming
from samescale.recipe.exports.sql_steps import SqlSteps, take_steps
from samescale.recipe.exports.sql_writer import SqlWriter
from samescale.recipe.parts import Contents

_OTHER_SPELLINGS = {"postgresql": "postgres", "sparksql": "spark"}
_MOST_COLUMNS = {"postgres": 1_664, "bigquery": 10_000}  # in one SELECT


@dataclass(frozen=True)
class Query:
    """The `notes` are also comments at the top of the `text`."""

    text: str
    notes: tuple[Note, ...]


def sql_query(
    contents: Contents, dialect: str = "duckdb", table: str = "my_table", keep: Sequence[str] | None = None
) -> str:
    return sql_export(contents, dialect, table, keep).text


def sql_export(
    contents: Contents, dialect: str = "duckdb", table: str = "my_table", keep: Sequence[str] | None = None
) -> Query:
    """`keep` names the columns that pass through; by default, the identifiers. A scaled one gains "(original)"."""
    dialect = _OTHER_SPELLINGS.get(dialect.lower(), dialect.lower())
    require_choice(dialect, DIALECTS, "SQL dialect")
    require_expressible(contents, "SQL")
    source, naming = table_and_naming(table, dialect)
    passed = list(dict.fromkeys(contents.identifiers if keep is None else keep))
    needed = columns_needed(contents.all_steps, [*contents.needed, *passed])
    sources = naming.sources(needed, contents.file_rules.quirks.get("twins", {}))
    inputs = inputs_of(contents)
    shaping = SqlSteps(source, sources, inputs, naming)
    take_steps(contents, shaping, passed)
    out = SqlWriter(shaping.columns, shaping.raw, inputs, naming)
    outputs = _outputs(contents, out, passed)
    selects = shaping.selects | _stages(out, shaping.table, list(outputs.values()))
    query = exp.select(*(exp.alias_(tree, name, quoted=True, copy=False) for name, tree in outputs.items()))
    _require_within_limit([*selects.values(), query], dialect)
    query = query.from_(exp.table_(list(selects)[-1]), copy=False)
    for name, select in selects.items():
        query = query.with_(name, select, copy=False)
    notes = (
        *numeric_notes(contents, "query"),
        *date_notes(contents),
        *row_notes(contents, "query", "Load"),
        *naming_notes(naming, sources),
    )
    heading = f"-- Scales with parameters fitted on {contents.origin.count:,} rows. For {DIALECTS[dialect]}"
    heading += "; this dialect follows its documentation but has not been run.\n" if dialect in NOT_RUN else ".\n"
    return Query(f"{heading}{comment(notes, '--')}{query.sql(dialect, pretty=True, copy=False)}\n", notes)


def _outputs(contents: Contents, out: SqlWriter, passed: Sequence[str]) -> dict[str, exp.Expr]:
    """By headings that the database can hold and tell apart. The user's columns have first claim on their names."""
    naming = out.naming
    scaled = {column.name for column in contents.columns}
    originals = {name: out.keep("read", name, out.source(name)) for name in passed}
    results = write_outputs(contents, out, passed)
    taken = {naming.key(out.columns[name]) for name in (*contents.needed, *passed)}
    outputs = {}
    for name, formula in originals.items():
        own = out.columns[name]
        outputs[naming.unused(naming.marked(own, "original"), taken) if name in scaled else own] = formula
    # Programs already read the added columns under these names, so they keep their capitals.
    exactly = replace(naming, exact=True)
    for name, formula in results.items():
        outputs[out.columns[name] if name in scaled else naming.unused(exactly.spelt(name), taken)] = formula
    return {heading: out.tree(formula) for heading, formula in outputs.items()}


def _stages(out: SqlWriter, table: exp.Table, outputs: Sequence[exp.Expr]) -> dict[str, exp.Select]:
    """Each passes on all that came before or, where that would pass the limit on columns, what is still needed."""
    stages = [{alias: out.tree(formula) for alias, formula in kept.items()} for kept in out.stages.values()]
    narrow = sum(map(len, stages)) > _MOST_COLUMNS.get(out.naming.dialect, float("inf"))
    everything: list[list[exp.Expr]] = [[exp.Star()] if place else [] for place in range(len(stages))]
    carried = _carried(stages, outputs) if narrow else everything
    selects = {}
    for name, stage, earlier in zip(out.stages, stages, carried, strict=True):
        columns = [exp.alias_(tree, alias, copy=False) for alias, tree in stage.items()]
        selects[f"step_{name}"] = exp.select(*earlier, *columns, copy=False).from_(table, copy=False)
        table = exp.table_(f"step_{name}")
    return selects


def _carried(stages: Sequence[Mapping[str, exp.Expr]], outputs: Sequence[exp.Expr]) -> list[list[exp.Expr]]:
    """For each stage, the earlier results that a later one uses."""
    needed = {column.name: None for tree in outputs for column in tree.find_all(exp.Column)}
    carried: list[list[exp.Expr]] = []
    for stage in reversed(stages):
        needed = {alias: None for alias in needed if alias not in stage}
        carried.insert(0, [exp.column(alias) for alias in needed])
        needed |= {column.name: None for tree in stage.values() for column in tree.find_all(exp.Column)}
    return carried


def _require_within_limit(selects: Sequence[exp.Select], dialect: str) -> None:
    widest = max(len(select.expressions) for select in selects)
    if widest > (most := _MOST_COLUMNS.get(dialect, widest)):
        message = f"{DIALECTS[dialect]} takes at most {most:,} columns in a SELECT, and this recipe needs {widest:,}."
        raise InputError.of("too-large", message, "Export to Python, or use fewer columns.")
