"""Stream a DuckDB table to a Parquet or CSV file."""

from pathlib import Path

import pandas as pd

from samescale.display.csv_file import HARMLESS, STARTS_FORMULA, guard_note, inert
from samescale.notes import Note
from samescale.recipe.engines.adapters import sql_name, sql_text
from samescale.recipe.engines.lazy_table import LazyTable, failures_explained


def write_parquet(table: LazyTable, path: Path) -> list[Note]:
    with failures_explained(table.engine):
        table.native().write_parquet(str(path), use_tmp_file=False)
    return []


def write_csv(table: LazyTable, path: Path) -> list[Note]:
    """With text that a spreadsheet would run guarded, as in every CSV file of ours."""
    headings = inert(pd.Series(list(table.fields))).tolist()
    guarded = sum(heading != name for heading, name in zip(headings, table.fields, strict=True))
    runs = {own.alias: _would_run(own.alias) for own in table.fields.values() if own.kind == "text"}
    columns = []
    for own, heading in zip(table.fields.values(), headings, strict=True):
        cell = own.alias
        cell = f"CASE WHEN {runs[cell]} THEN '''' || {cell} ELSE {cell}::VARCHAR END" if cell in runs else cell
        columns.append(f"{cell} AS {sql_name(heading)}")
    with failures_explained(table.engine):
        relation = table.frame.to_native()
        relation.project(", ".join(columns)).write_csv(str(path), header=True, compression="none", use_tmp_file=False)
        if runs:
            counts = relation.aggregate(", ".join(f"count(*) FILTER (WHERE {test})" for test in runs.values()))
            guarded += sum(counts.fetchall()[0])
    return [guard_note(guarded)] if guarded else []


def _would_run(alias: str) -> str:
    starts, harmless = sql_text(f"^(?:{STARTS_FORMULA})"), sql_text(HARMLESS)
    return f"regexp_matches({alias}::VARCHAR, {starts}) AND NOT regexp_full_match({alias}::VARCHAR, {harmless})"
