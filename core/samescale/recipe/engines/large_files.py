"""Parquet files, or a clean CSV file, on an embedded DuckDB: for a table that is too large to read into memory."""

import glob
import tempfile
import zoneinfo
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import duckdb
import pyarrow.parquet
from duckdb.sqltypes import TIMESTAMP_TZ

from samescale.notes import InputError, Note, quoted
from samescale.reading.formats.large import files_in, is_several, kind_of_file, root_of
from samescale.reading.table import ColumnRule, Table
from samescale.recipe.engines.adapters import engine_of, sql_text
from samescale.recipe.engines.inputs import without_numbers
from samescale.recipe.engines.large_csv import open_csv
from samescale.recipe.engines.lazy_table import LazyTable, failures_explained
from samescale.recipe.learnt_rules import file_rules
from samescale.recipe.parts import Contents

# With Python and its libraries, the process then stays under 1 GB. What does not fit goes to the temporary folder.
_MEMORY = "500MB"
_MOST_THREADS = 4  # each takes its own buffers out of that memory
_UNDERSTOOD = ("separator", "decimal", "missing_values")


@dataclass(frozen=True, eq=False)
class LargeFile:
    """A CSV file has the `glimpse` of its first and last lines from which it was understood.

    Parquet files may have `zones` for their columns of times, which DuckDB does not keep.
    """

    database: duckdb.DuckDBPyConnection
    table: LazyTable
    missing_values: tuple[float, ...] = ()
    glimpse: Table | None = None
    notes: tuple[Note, ...] = ()
    zones: Mapping[str, str] = field(default_factory=dict)

    def with_its_rules(self, contents: Contents) -> Contents:
        """The recipe, with what it needs to read another file like this one."""
        written = self.glimpse.reading.columns if self.glimpse else {}

        def as_read(name: str, rule: ColumnRule) -> ColumnRule:
            if rule.kind != "number":
                return rule
            return replace(
                rule,
                decimal=written.get(name, rule).decimal,
                missing_values=(*self.missing_values, *rule.missing_values),
            )

        return replace(
            contents,
            inputs={name: as_read(name, rule) for name, rule in contents.inputs.items()},
            file_rules=file_rules(self.glimpse, list(contents.inputs)),
        )


@contextmanager
def opened(
    path: Path, overrides: Mapping[str, Any], recipe: Contents | None = None, *, strict: bool = True
) -> Iterator[LargeFile]:
    """Given the `recipe` that it is a batch for, a CSV file's other columns stay as they are written."""
    given = {name: value for name, value in overrides.items() if value is not None}
    if refused := [f"--{name.replace('_', '-')}" for name in given if name not in _UNDERSTOOD]:
        message = f"A large source is read whole as a clean table, so {quoted(*refused)} cannot apply to it."
        raise InputError.of("bad-arguments", message, "Leave that out.")
    if recipe and (corrected := recipe.file_rules.reshaping) and kind_of_file(path) == "text":
        message = f"A file this large cannot be read with the recipe's corrections: {quoted(*corrected)}."
        raise InputError.of("not-clean", message, "Export it as a plain table, or in smaller parts.")
    files = files_in(path)
    settings: dict[str, Any] = {"memory_limit": _MEMORY, "autoinstall_known_extensions": False}
    with (
        tempfile.TemporaryDirectory() as spill,
        duckdb.connect(config={**settings, "temp_directory": spill}) as database,
    ):
        database.execute(f"SET threads = least(current_setting('threads'), {_MOST_THREADS})")
        database.execute("SET TimeZone = 'UTC'")  # or a recipe would depend on the machine
        database.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
        glimpse = None
        notes: tuple[Note, ...] = ()
        with failures_explained(engine_of(database.sql("SELECT 1"))):
            if kind_of_file(files[0]) == "parquet":
                # DuckDB takes any name as a pattern.
                names = [glob.escape(str(file.resolve())) for file in files]
                # It would also take a column from a folder above the source, in place of the files' own.
                by_folders = is_several(path) and "=" not in str(root_of(path).resolve())
                relation = database.read_parquet(names, hive_partitioning=by_folders, union_by_name=True)
            else:
                relation, glimpse, notes = open_csv(database, path, given, recipe, strict)
        codes = tuple(given.get("missing_values", ()))
        table = LazyTable.of(relation)
        read = list(table.headings_of(list(recipe.inputs)).values() if recipe else table.fields)
        zones = _zones(files) if TIMESTAMP_TZ in relation.types else {}
        table = without_numbers(_in_its_own_zone(database, table, zones), dict.fromkeys(read, codes))
        yield LargeFile(database, table, codes, glimpse, notes, zones)


def _zones(files: Sequence[Path]) -> dict[str, str]:
    """Of the columns that have the same one in every file."""
    found: dict[str, set[str | None]] = {}
    for column in (column for file in files for column in pyarrow.parquet.read_schema(file)):
        found.setdefault(column.name, set()).add(getattr(column.type, "tz", None))
    return {name: zone for name, own in found.items() if len(own) == 1 and (zone := own.pop())}


def _in_its_own_zone(database: duckdb.DuckDBPyConnection, table: LazyTable, zones: Mapping[str, str]) -> LazyTable:
    """DuckDB shows every time in one zone. A column in any other is refused if its clock time is needed."""
    known = [zone for zone in zones.values() if zone in zoneinfo.available_timezones()]
    if not known:
        return table
    database.execute(f"SET TimeZone = {sql_text(known[0])}")
    shown = {name: replace(table[name], kind="time") for name, zone in zones.items() if zone == known[0]}
    return replace(table, fields={**table.fields, **shown})
