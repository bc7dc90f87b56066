"""A clean CSV file in DuckDB. Our reader settles its layout from its first and last lines; nothing is guessed after."""

import glob
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from samescale.notes import InputError, Note, quoted
from samescale.reading.columns.dates import ISO_TIME, ZONE
from samescale.reading.columns.missing import IN_NUMBERS, IN_TEXT
from samescale.reading.formats.dialect import ALIGNED
from samescale.reading.layout.body import read_body
from samescale.reading.layout.names import unique_names
from samescale.reading.original import Original
from samescale.reading.read import read_table
from samescale.reading.table import ColumnRule, Table
from samescale.recipe.batch import match_columns
from samescale.recipe.batch_file import read_batch
from samescale.recipe.engines.adapters import sql_name, sql_text
from samescale.recipe.losses import require_nothing_lost
from samescale.recipe.parts import Contents

_FIRST_BYTES = 2**19
_LAST_BYTES = 2**16
_PLAIN_NUMBER = r"[+-]?(?:\d+{0}?\d*|{0}\d+)(?:[eE][+-]?\d+)?|[+-]?(?i:inf|infinity)"


def open_csv(
    database: duckdb.DuckDBPyConnection, path: Path, overrides: Mapping[str, Any], recipe: Contents | None, strict: bool
) -> tuple[duckdb.DuckDBPyRelation, Table, tuple[Note, ...]]:
    """A later cell that is not what its column began as stops the query, and is named."""
    data = _ends_of(path)
    batch = read_batch(recipe, data, strict=False, whole=True, **overrides) if recipe else None
    table = batch.table if batch else read_table(data, **overrides)
    _require_clean(table)
    if recipe and batch and strict:
        require_nothing_lost(recipe, [], batch.notes)
    written = Original(table, data, overrides).cells()
    names = unique_names(read_body(data, overrides, typed=False).layout.names)  # with any that the reader left out
    needed = _needed(recipe, table) if recipe else table.reading.columns
    columns = []
    as_text = []
    for place, name in enumerate(names):
        cell = f"c{place}"
        if name in needed:
            mark = table.reading.columns[name].decimal or overrides.get("decimal") or table.reading.decimal
            typed = _typed(cell, name, needed[name].kind, mark, written[name])
            as_text += [name] if typed is None and needed[name].kind != "text" else []
            gaps = IN_TEXT.difference(table.frame[name].dropna().astype("str"))
            cell = typed or f"CASE WHEN trim({cell}) NOT IN ({_listed(gaps)}) THEN {cell} END"
        if recipe or name in needed:
            columns.append(f"{cell} AS {sql_name(name)}")
    types = ", ".join(f"c{place}: 'VARCHAR'" for place in range(len(names)))
    file = sql_text(glob.escape(str(path.resolve())))
    layout = f"""sep = {sql_text(str(table.reading.separator))}, quote = '"', escape = '"', header = true"""
    source = f"read_csv({file}, {layout}, columns = {{{types}}}, auto_detect = false, compression = 'none')"
    notes = [note for note in table.notes if note.code == "ambiguous-number" and note.column in needed]
    notes += [note for note in table.notes if note.code == "columns-renamed"]
    if any(note.code == "doubtful-total" for note in table.notes):
        message = "A row near the start or end of the file may be a total, and it is used like any other."
        notes.append(Note("doubtful-total", message, "If it is one, export the table without it.", "warning"))
    if as_text:
        message = (
            f"In a file this large only plain numbers and ISO dates are read, so these stay text: {quoted(*as_text)}."
        )
        notes.append(Note("left-as-text", message, "Export them without symbols or thousands marks.", "warning"))
    return database.sql(f"SELECT {', '.join(columns)} FROM {source}"), table, tuple(notes)


def _ends_of(path: Path) -> bytes:
    """The end is where a total or a footnote would be."""
    size = path.stat().st_size
    with path.open("rb") as file:
        if size <= _FIRST_BYTES + _LAST_BYTES:
            return file.read()
        first = file.read(_FIRST_BYTES)
        file.seek(size - _LAST_BYTES)
        last = file.read()
    # An even number of quotes lies between the end of a row and either end of the file.
    first = first[: first.rfind(b"\n") + 1]
    while first.count(b'"') % 2:
        first = first[: first.rfind(b"\n", 0, -1) + 1]
    last = last.partition(b"\n")[2]
    while last.count(b'"') % 2:
        last = last.partition(b"\n")[2]
    return first + last


def _require_clean(table: Table) -> None:
    reading = table.reading
    others = [entry.text for entry in reading.set_aside if entry.reason != "blank"]
    faults = {
        "it is not in UTF-8": reading.encoding != "utf_8",
        "its columns are lined up with spaces": reading.separator in (ALIGNED, None),
        "its names are not on its first line": reading.header_row != 1 or reading.first_row > 2,
        f"it has lines that are not data, such as {quoted(*others[:1])}": others,
    }
    for fault, found in faults.items():
        if found:
            message = f"A file this large must be a clean table, but {fault}."
            raise InputError.of("not-clean", message, "Export it again as Parquet, or as a plain CSV file in UTF-8.")


def _needed(recipe: Contents, table: Table) -> dict[str, ColumnRule]:
    """By the file's own names. A flag is matched by its words, and the steps read their own dates."""
    as_text = {column.name for column in recipe.columns if column.levels}
    places = match_columns(list(recipe.inputs), table.frame)
    as_text |= {name for name, rule in recipe.inputs.items() if rule.kind == "date" and name not in recipe.levels}
    rules = {name: ColumnRule("text") if name in as_text else rule for name, rule in recipe.inputs.items()}
    return {str(table.frame.columns[places[name]]): rule for name, rule in rules.items()}


def _typed(cell: str, name: str, kind: str, mark: str, written: pd.Series) -> str | None:
    """SQL for the cell as a number or a date, if those that were seen are plain ones."""
    texts = written.dropna().astype("str").str.strip()
    comma = mark == ","
    pattern = ISO_TIME if kind == "date" else _PLAIN_NUMBER.format("," if comma else r"\.")
    if kind == "text" or not (texts.str.fullmatch(pattern) | texts.str.casefold().isin(IN_NUMBERS)).all():
        return None
    pointed = f"translate({cell}, ',.', '.,')" if comma else cell
    if kind == "date":  # a cast would move it to UTC
        pointed = f"left(trim({cell}), 11) || regexp_replace(substr(trim({cell}), 12), {sql_text(f'{ZONE}$')}, '')"
    wanted = "date such as 2025-01-31" if kind == "date" else "plain number"
    complaint = f"{sql_text(f'{quoted(name)} has “')} || {cell} || '”, which is not a {wanted}'"
    refusal = f"CASE WHEN lower(trim({cell})) NOT IN ({_listed(IN_NUMBERS)}) THEN error({complaint}) END"
    return f"coalesce(try_cast({pointed} AS {'TIMESTAMP' if kind == 'date' else 'DOUBLE'}), {refusal})"


def _listed(words: Iterable[str]) -> str:
    return ", ".join(map(sql_text, sorted(words)))
