"""Stream a DuckDB table to a Parquet or CSV file."""

from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from samescale.display.csv_file import HARMLESS, STARTS_FORMULA, Dialect, guard_note, inert
from samescale.notes import Note
from samescale.recipe.engines.adapters import sql_name, sql_text
from samescale.recipe.engines.lazy_table import LazyTable, failures_explained

_ROWS_IN_A_GROUP = 122_880  # as DuckDB writes them


def write_parquet(table: LazyTable, path: Path, zones: Mapping[str, str]) -> None:
    """DuckDB's own writer is quicker, but puts the columns that have `zones` in UTC."""
    with failures_explained(table.engine):
        if not zones:
            table.native().write_parquet(str(path), use_tmp_file=False)
            return
        batches = table.native().to_arrow_reader(_ROWS_IN_A_GROUP)
        schema = pa.schema(
            own.with_type(pa.timestamp(own.type.unit, zones[own.name]))
            if own.name in zones and pa.types.is_timestamp(own.type)
            else own
            for own in batches.schema
        )
        with pyarrow.parquet.ParquetWriter(path, schema) as writer:
            for batch in batches:
                writer.write_batch(batch.cast(schema))


def write_csv(table: LazyTable, path: Path, dialect: Dialect) -> list[Note]:
    """With text that a spreadsheet would run guarded, as in every CSV file of ours."""
    headings, guarded = inert(pa.array(list(table.fields)))
    runs = {own.alias: _would_run(own.alias) for own in table.fields.values() if own.kind == "text"}
    columns = []
    for own, heading in zip(table.fields.values(), headings.to_pylist(), strict=True):
        cell = own.alias
        if cell in runs:
            cell = f"CASE WHEN {runs[cell]} THEN '''' || {cell} ELSE {cell}::VARCHAR END"
        elif own.kind == "float" and dialect.decimal == ",":
            cell = f"replace({cell}::VARCHAR, '.', ',')"
        columns.append(f"{cell} AS {sql_name(heading)}")
    with failures_explained(table.engine):
        relation = table.frame.to_native()
        relation.project(", ".join(columns)).write_csv(
            str(path), sep=dialect.separator, header=True, compression="none", use_tmp_file=False
        )
        if runs:
            counts = relation.aggregate(", ".join(f"count(*) FILTER (WHERE {test})" for test in runs.values()))
            guarded += sum(counts.fetchall()[0])
    return [guard_note(guarded)] if guarded else []


def _would_run(alias: str) -> str:
    starts, harmless = sql_text(f"^(?:{STARTS_FORMULA})"), sql_text(HARMLESS)
    return f"regexp_matches({alias}::VARCHAR, {starts}) AND NOT regexp_full_match({alias}::VARCHAR, {harmless})"
