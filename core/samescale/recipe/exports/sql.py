"""A recipe as one SELECT, so that a large table is scaled where it lives."""

from collections.abc import Sequence

from sqlglot import exp

from samescale.notes import InputError, quoted, require_choice
from samescale.recipe.exports.dialects import DIALECTS, NOT_RUN
from samescale.recipe.exports.formulas import require_expressible, write_outputs
from samescale.recipe.exports.sql_steps import shaping_stages
from samescale.recipe.exports.sql_writer import SqlWriter
from samescale.recipe.parts import Contents

_OTHER_SPELLINGS = {"postgresql": "postgres", "sparksql": "spark"}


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
    out = SqlWriter()
    passed = contents.identifiers if keep is None else keep
    scaled = {column.name for column in contents.columns}
    originals = {f"{name} (original)" if name in scaled else name: name for name in passed}
    outputs = {heading: out.keep("read", name, out.source(name)) for heading, name in originals.items()}
    outputs |= write_outputs(contents, out, passed)
    catalogue, schema, name = ["", "", *parts][-3:]
    shaping = shaping_stages(
        contents, exp.table_(name, schema or None, catalogue or None, quoted=True), passed, dialect
    )
    previous = shaping.table
    query = exp.select(*(exp.alias_(out.tree(formula), name, quoted=True) for name, formula in outputs.items()))
    for stage, select in shaping.selects.items():
        query = query.with_(stage, select)
    for place, (stage, kept) in enumerate(out.stages.items()):
        columns = [exp.alias_(out.tree(formula), alias) for alias, formula in kept.items()]
        if place:  # each later stage passes on what came before
            columns.insert(0, exp.Star())
        query = query.with_(f"step_{stage}", exp.select(*columns).from_(previous))
        previous = exp.table_(f"step_{stage}")
    heading = f"-- Scales with parameters fitted on {contents.origin.count:,} rows. For {DIALECTS[dialect]}"
    heading += "; this dialect is generated but has not been run.\n" if dialect in NOT_RUN else ".\n"
    return f"{heading}{query.from_(previous).sql(dialect, pretty=True)}\n"
