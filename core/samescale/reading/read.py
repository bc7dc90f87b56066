"""Read a file into a table."""

import hashlib
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from samescale.notes import InputError, Note, listed, quoted, require_choice
from samescale.reading import limits
from samescale.reading.cells import Texts
from samescale.reading.columns import frame
from samescale.reading.columns.codes import find_codes
from samescale.reading.columns.missing import error_note
from samescale.reading.columns.parsing import Parsed, ReadingChoices, read_columns
from samescale.reading.columns.roles import guess_roles
from samescale.reading.columns.stand_ins import MissingValues, StandIns
from samescale.reading.formats.kinds import empty_file
from samescale.reading.layout.body import Body, read_body
from samescale.reading.layout.names import renaming_notes, unique_names
from samescale.reading.layout.reshaping import rows_like, sideways_notes
from samescale.reading.layout.set_aside import DROPPED, set_aside_notes
from samescale.reading.layout.stray_rows import wordy_row_notes
from samescale.reading.layout.totals import doubt_notes, find_totals
from samescale.reading.pointing import Pointing
from samescale.reading.table import DateOrder, Decimal, Table
from samescale.units import unit_in_heading


def read_table(
    source: str | PathLike[str] | bytes,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    decimal: Decimal | Mapping[str, Decimal] | None = None,
    date_order: DateOrder | Mapping[str, DateOrder] | None = None,
    missing_values: MissingValues = None,
    table: int | None = None,
    last_row: int | None = None,
    keep_rows: Collection[int] | None = None,
    drop_rows: Collection[int] | None = None,
    header_lines: int | None = None,
    drop_like: Mapping[str, str | Collection[str]] | None = None,
    stack: bool | None = None,
    turn: bool | None = None,
    merged: str | None = None,
) -> Table:
    """Read text, Excel, Parquet, JSON, Stata or SPSS, from a path or from bytes. `.notes` says what was assumed.

    `table` chooses among a file's tables, from 1. `header_row` (0 for none), `last_row`, `keep_rows` and `drop_rows`
    are line numbers from 1. `decimal` ("." or ",") and `date_order` ("day-first" or "month-first") settle the columns
    that read two ways. `missing_values` lists numbers that mean missing. These three also take a mapping by column.
    A code such as -999 that stands far apart is a gap too, unless the list is empty or the mapping has its column.

    `header_lines` joins that many lines, from the header row, into the names. `drop_like` drops the rows that have a
    word in a column, or for "" nothing. `stack` reads blocks that share a header as one table, with their titles as a
    column. `turn` puts the sheet on its side first. A `merged` amount counts "once", or else will "repeat" on each row.
    """
    data = file_bytes(source)
    overrides: dict[str, Any] = {"sheet": sheet, "encoding": encoding, "separator": separator, "table": table}
    overrides |= {"header_row": header_row, "last_row": last_row, "keep_rows": keep_rows, "drop_rows": drop_rows}
    overrides |= {"decimal": decimal, "date_order": date_order, "missing_values": missing_values}
    overrides |= {"header_lines": header_lines, "drop_like": drop_like, "stack": stack, "turn": turn, "merged": merged}
    with ThreadPoolExecutor(1) as pool:  # hashing releases the interpreter
        fingerprint = pool.submit(hashlib.sha256, data)
        body = read_body(data, overrides, typed=True)
    return table_from(body, overrides, fingerprint.result().hexdigest(), ReadingChoices())


def table_from(body: Body, overrides: Mapping[str, Any], fingerprint: str, learnt: ReadingChoices) -> Table:
    """Read a body's columns, by the keywords of `read_table` and any `learnt` rules. Its totals are set aside."""
    decimal, date_order = overrides.get("decimal"), overrides.get("date_order")
    for choice, known, what in (
        (decimal, ".,", "decimal mark"),
        (date_order, ("day-first", "month-first"), "date order"),
    ):
        for value in choice.values() if isinstance(choice, Mapping) else filter(None, [choice]):
            require_choice(value, known, what)
    choices = replace(learnt, decimal=decimal, date_order=date_order, separator=body.reading.separator)
    parsed, doubts = _without_totals(body, choices, Pointing.of(overrides))
    return _assembled(body, parsed, doubts, overrides.get("missing_values"), choices, fingerprint)


def _without_totals(body: Body, choices: ReadingChoices, pointing: Pointing) -> tuple[list[Parsed], list[Note]]:
    """The user's rows are dropped last, since a total would no longer add up without them."""
    sieve = body.sieve
    names = unique_names(body.layout.names)
    cells = sieve.cells
    if not len(cells):
        raise InputError.of("no-rows", "The file has a header but no rows.", "Export it again with its rows.")
    parsed = read_columns(names, cells, choices)
    breaks = [entry.line for entry in sieve.set_aside if entry.reason in ("blank", "section heading")]
    totals = find_totals(cells, parsed, breaks)
    if not choices.others_too and (totals.reasons or totals.doubtful or any(column.example for column in parsed)):
        return _without_totals(body, replace(choices, others_too=True), pointing)  # for what they can tell
    sieve.spared = pointing.spared - pointing.drop_rows
    dropped = np.union1d(cells.on(pointing.drop_rows), rows_like(cells, names, pointing.drop_like))
    sieve.remove(totals.reasons | dict.fromkeys(dropped.tolist(), DROPPED))
    if not len(sieve.cells):
        raise InputError.of("no-rows", "Every row of the table was dropped.", "Put some back.")
    if len(sieve.cells) < len(cells):
        parsed = read_columns(names, sieve.cells, choices)
    doubts = doubt_notes(cells, totals, pointing.spared.union(cells.lines[dropped].tolist()))
    return parsed, [*doubts, *wordy_row_notes(sieve, parsed)]


def _assembled(
    body: Body,
    parsed: list[Parsed],
    doubts: list[Note],
    missing_values: MissingValues,
    learnt: ReadingChoices,
    fingerprint: str,
) -> Table:
    layout = body.layout
    names = unique_names(layout.names)
    spare, spare_notes = frame.spare_columns(layout.names, parsed)
    kept = [place for place in range(len(names)) if place not in spare]
    if not kept:
        raise empty_file()
    units = [
        unit or unit_in_heading(body.reading.labels.get(name, ""))
        for name, unit in zip(names, layout.units, strict=True)
    ]
    codes = StandIns({names[j]: parsed[j] for j in kept}, missing_values, learnt.rules)
    columns = {
        names[j]: frame.finished(names[j], codes.removed_from(names[j]), units[j], learnt.rules.get(names[j]))
        for j in kept
    }
    stand_ins, suspicions = codes.suspects, codes.notes()
    aside = sorted(body.sieve.set_aside, key=lambda entry: entry.line)
    notes = [*body.notes, *set_aside_notes(aside), *doubts, *spare_notes, *suspicions]
    notes += [note for j in kept if (note := error_note(names[j], body.sieve.cells, j, parsed[j].values))]
    notes += _likeness_notes(body.reading.pointed.get("drop_like", {}), sum(row.reason == DROPPED for row in aside))
    if (body.reading.separator or body.reading.sheet) and not (learnt.rules or body.reading.pointed.get("turn")):
        notes += sideways_notes({names[j]: parsed[j] for j in kept})
    notes += renaming_notes([layout.names[j] for j in kept], list(columns))
    notes += [note for column in columns.values() for note in column.notes]
    rules = {name: column.rule for name, column in columns.items()}
    rows = frame.as_frame(columns)
    roles = guess_roles(rows) if learnt.others_too else {}
    # R calls a column of row names X when it reads them, and writes new ones before it.
    unnamed_first = any(layout.names) and layout.names[kept[0]] in (("", "X") if kept[0] else ("",))
    labels = find_codes(rows, roles, unnamed_first=unnamed_first) if roles else {}
    first_row, last_row = body.sieve.cells.lines[[0, -1]].tolist()
    reading = replace(body.reading, columns=rules, set_aside=tuple(aside), stand_ins=stand_ins)
    return Table(
        frame=rows,
        roles=roles | labels,
        units={name: rule.unit for name, rule in rules.items() if rule.unit},
        fingerprint=fingerprint,
        notes=tuple(notes),
        reading=replace(reading, first_row=first_row, last_row=last_row),
        lines=body.sieve.cells.lines,
        coded=tuple(labels),
    )


def _likeness_notes(like: Mapping[str, Collection[str]], dropped: int) -> list[Note]:
    marks = [f"{quoted(word) if word else 'nothing'} in {quoted(name)}" for name in like for word in like[name]]
    if marks and not dropped:
        return [Note("rows-like", f"No row has {listed(marks, last='or')} as a whole word, so none was dropped.")]
    return [Note("rows-like", f"Every row with {listed(marks, last='or')} is dropped, as you chose.")] if marks else []


def written_cells(body: Body, table: Table) -> list[tuple[str, Texts]]:
    """The table's columns before they were interpreted, and any saved index. `body` is its own, as text."""
    kept = body.sieve.cells.without(body.sieve.cells.on([row.line for row in table.reading.set_aside]))
    columns = zip(body.layout.names, unique_names(body.layout.names), kept.columns, strict=True)
    return [
        (name if name in table.frame.columns else written, texts)
        for written, name, texts in columns
        if name in table.frame.columns or texts.null_count < len(texts)
    ]


def file_bytes(source: str | PathLike[str] | bytes) -> bytes:
    """Within the size limit, which is checked before a file is read."""
    if isinstance(source, bytes | bytearray | memoryview):
        limits.require_size(len(source))
        return bytes(source)
    try:
        limits.require_size(Path(source).stat().st_size)
        with Path(source).open("rb") as file:
            return file.read() if Path(source).is_file() else limits.read_within_limit(file)
    except OSError as error:
        raise InputError.of("no-file", f"{quoted(source)} cannot be opened: {error.strerror}.") from error
