"""From a file's bytes to its table's rows, as text, with whatever stood around them set aside."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from samescale.notes import InputError, Note, counted, quoted
from samescale.reading import limits
from samescale.reading.cells import Cells, on_lines
from samescale.reading.formats.delimited import Delimited, open_delimited
from samescale.reading.formats.json_records import open_json
from samescale.reading.formats.kinds import detect_format, unpacked
from samescale.reading.formats.named_columns import NamedColumns
from samescale.reading.formats.parquet import open_parquet
from samescale.reading.formats.statistical import open_statistical
from samescale.reading.formats.workbook import Sheet, open_sheet
from samescale.reading.grid import HEAD_ROWS, CellGrid, usual_width
from samescale.reading.layout.blocks import Block, as_one, find_blocks, likeliest, stacked_blocks
from samescale.reading.layout.data_rows import has_figures
from samescale.reading.layout.head import Layout, bad_header_row, find_layout
from samescale.reading.layout.names import unique_names
from samescale.reading.layout.reshaping import turned, with_sections
from samescale.reading.layout.set_aside import ABOVE, Sieve
from samescale.reading.layout.stray_rows import remove_strays
from samescale.reading.layout.tall_header import reconsidered
from samescale.reading.pointing import Pointing
from samescale.reading.table import Reading, SetAside

_MOST_LINES_LISTED = 5_000
_ROWS_ABOVE_A_HEADER = 3


@dataclass(frozen=True, eq=False)
class OpenFile:
    """A file, unpacked and decoded. `reading` has what is known before a table is looked for."""

    source: Delimited | Sheet | NamedColumns
    reading: Reading
    pointing: Pointing


@dataclass(frozen=True, eq=False)
class Body:
    reading: Reading
    layout: Layout
    sieve: Sieve
    notes: list[Note]


def open_file(data: bytes, overrides: Mapping[str, Any]) -> OpenFile:
    """`overrides` are the keywords of `read_table`. In a zip of several files, `table` chooses the file."""
    pointing = Pointing.of(overrides)
    data, members, place = unpacked(data, pointing)
    reading = Reading(detect_format(data), pointed=pointing.keywords())
    if len(members) > 1:
        reading = replace(reading, tables=members, table=place + 1)
        pointing = replace(pointing, table=None)
    source: Delimited | Sheet | NamedColumns
    if reading.format == "text":
        source = open_delimited(data, overrides.get("encoding"), overrides.get("separator"))
        reading = replace(reading, encoding=source.encoding, separator=source.written_separator)
    elif reading.format in ("xlsx", "xls"):
        source = open_sheet(data, overrides.get("sheet"), amounts_once=pointing.merged == "once")
        named = {"sheet": source.name} if reading.pointed and overrides.get("sheet") else {}
        reading = replace(reading, sheet=source.name, sheets=source.names, pointed={**named, **reading.pointed})
    elif reading.format == "json":
        source = open_json(data, overrides.get("encoding"), pointing)
    else:
        source = open_parquet(data) if reading.format == "parquet" else open_statistical(data, reading.format)
    if pointing.turn:
        if isinstance(source, NamedColumns):
            raise InputError.of("bad-arguments", "Only a sheet or a text file can be turned on its side.")
        source = turned(source)
    return OpenFile(source, reading, pointing)


def read_body(data: bytes, overrides: Mapping[str, Any], *, typed: bool) -> Body:
    opened = open_file(data, overrides)
    source = opened.source
    body = _named_body(opened, source) if isinstance(source, NamedColumns) else _grid_body(opened, source, typed)
    notes = [*source.notes, *body.notes]
    if opened.reading.tables:
        notes += _other_tables_notes(opened.reading, chosen=overrides.get("table") is not None)
    if len(body.reading.tables) > 1:
        moved = bool(opened.pointing.header_row) and body.reading.table > 1
        notes += _other_tables_notes(body.reading, chosen=opened.pointing.table is not None or moved)
    listing = opened.reading if opened.reading.tables else body.reading
    return replace(body, reading=replace(body.reading, tables=listing.tables, table=listing.table), notes=notes)


def _named_body(opened: OpenFile, source: NamedColumns) -> Body:
    pointing = opened.pointing
    pointing.chosen_among(len(source.tables) or 1, 0)
    pointing.require_within(1, len(source.cells), len(source.cells))
    names = [" ".join(name.split()) for name in source.names]
    cells = source.cells.without(range(pointing.last_row or len(source.cells), len(source.cells)))
    reading = replace(
        opened.reading,
        labels=source.labels,
        tables=source.tables,
        table=source.place + 1,
        headings=_untidy(source.names),
    )
    notes = _cut_short_notes(pointing.last_row, len(source.cells))
    return Body(reading, Layout(names, [""] * len(names), 0, 1), Sieve(cells, pointing.spared), notes)


def _grid_body(opened: OpenFile, grid: Delimited | Sheet, typed: bool) -> Body:
    pointing = opened.pointing
    # A last row, with no table chosen, is the user's way to say that an empty column parts nothing.
    blocks = find_blocks(grid, side_by_side=pointing.table is not None or not pointing.last_row)
    apart = blocks
    if pointing.stack or (pointing.stack is None and not pointing.table):
        blocks = as_one(blocks, asked=bool(pointing.stack))
    place = _chosen_place(blocks, pointing)
    stacking = pointing.stack or blocks[place] not in apart
    block = _from_header(grid, blocks[place], pointing.header_row) if pointing.header_row else blocks[place]
    block = replace(block, last_line=max(block.last_line, blocks[place].last_line)) if stacking else block
    last_line = pointing.last_row or block.last_line
    head = [row for row in block.rows if row.line <= last_line]
    head = head if any(map(has_figures, head)) else block.rows
    head = head[: HEAD_ROWS + _ROWS_ABOVE_A_HEADER]
    limits.require_shape(1, usual_width(head)[0])
    layout, notes = reconsidered(find_layout(head, pointing), head, pointing)
    pointing.require_within(layout.first_line, last_line, grid.last_line)
    if block.left or block.right:
        width = max(len(row.cells) for row in grid.rows(block.first_line, HEAD_ROWS))
        cells = grid.cells(layout.first_line, last_line, width, typed=False)
        cells = cells.between(block.left, block.left + len(layout.names))
    else:
        cells = grid.cells(layout.first_line, last_line, len(layout.names), typed=typed)
    sieve = Sieve(cells, pointing.spared)
    notes += remove_strays(sieve, layout, stacking=stacking)
    sieve.set_aside += [*_preamble(grid, blocks[:place], block), *layout.set_aside]
    if stacking and len(sieve.cells):
        layout, stacked = with_sections(layout, sieve)
        notes += stacked
    notes += _cut_short_notes(pointing.last_row, block.last_line)
    if not layout.header_row and pointing.header_row is None:
        message = "The first row looks like data, so the file was read without a header and its columns were numbered."
        notes.append(
            Note("no-header", message, "If it has one, choose the header row.", "warning", rows=(layout.first_line,))
        )
    if isinstance(grid, Sheet):
        notes += _sheet_notes(grid, sieve.cells, dict(enumerate(unique_names(layout.names), block.left)))
    tables = tuple(block.found() for block in blocks)
    header = next((row.cells for row in head if row.line == layout.header_row), ())
    reading = replace(opened.reading, header_row=layout.header_row, tables=tables, table=place + 1)
    reading = replace(reading, headings=_untidy(header), stacked=bool(stacking))
    return Body(reading, layout, sieve, notes)


def _sheet_notes(sheet: Sheet, cells: Cells, names: Mapping[int, str]) -> list[Note]:
    """On merged cells, and on hidden rows. `names` are by their places in the sheet."""
    notes = []
    for place in sorted(sheet.merged.keys() & names.keys()):
        if len(lines := cells.lines[cells.on(sheet.merged[place])]):
            message = f"In {quoted(names[place])}, a merged cell was repeated on each of its rows: {on_lines(lines)}."
            notes.append(Note("merged-cells", message, column=names[place], rows=tuple(lines.tolist())))
    if len(lines := cells.lines[cells.on(sheet.hidden)]):
        message = (
            f"The table includes {counted(len(lines), 'row')} hidden in the sheet, as by a filter: {on_lines(lines)}."
        )
        notes.append(
            Note("hidden-rows", message, "Drop them if they should not be.", "warning", rows=tuple(lines.tolist()))
        )
    return notes


def _untidy(headings: Sequence[str]) -> dict[str, str]:
    """Those with a line break or a run of spaces inside them, by their tidy names."""
    return {" ".join(own.split()): own.strip() for own in headings if " ".join(own.split()) != own.strip()}


def _chosen_place(blocks: list[Block], pointing: Pointing) -> int:
    line = pointing.header_row or pointing.last_row or 0
    holding = [place for place, block in enumerate(blocks) if block.first_line <= line <= block.last_line]
    main = pointing.chosen_among(len(blocks), likeliest(blocks))
    if pointing.table and pointing.header_row and holding and main not in holding:
        message = f"Line {line} cannot be the header of table {pointing.table}: it is in table {holding[0] + 1}."
        raise InputError.of("bad-header-row", message, "Choose the table or the header row, and not both.")
    if not line or pointing.table:
        return main
    if not pointing.header_row and line >= blocks[main].first_line:
        return main
    return main if main in holding else next(iter(holding), 0)


def _from_header(grid: CellGrid, block: Block, header_row: int) -> Block:
    """The table that starts at the user's header, with the rows just above it, which may name groups."""
    if not 0 < header_row <= grid.last_line:
        raise bad_header_row(header_row)
    above = [row for row in block.rows if row.line < header_row][-_ROWS_ABOVE_A_HEADER:]
    if above and above[-1].line + sum(cell.count("\n") for cell in above[-1].cells) != header_row - 1:
        if above[-1] != block.rows[-1]:
            raise bad_header_row(header_row)
        above = []
    rows = [*above, *block.narrowed(grid.rows(header_row, HEAD_ROWS))]
    last_line = (
        block.last_line if block.left or block.right else stacked_blocks(grid, header_row, pinned=True)[0].last_line
    )
    return replace(block, first_line=rows[0].line, last_line=last_line, rows=rows)


def _preamble(grid: CellGrid, earlier: list[Block], block: Block) -> list[SetAside]:
    """The lines above the table that belong to no other."""
    first = max((other.last_line + 1 for other in earlier), default=1)
    first = max(first, block.first_line - _MOST_LINES_LISTED)
    rows = grid.rows(first, block.first_line - first) if first < block.first_line else []
    return [row.set_aside(ABOVE) for row in rows if row.filled]


def _cut_short_notes(last_row: int | None, last_line: int) -> list[Note]:
    message = (
        f"The table ends on line {last_row}, as you chose. The {counted(last_line - (last_row or 0), 'line')} after it"
    )
    return [Note("last-row-chosen", f"{message} went unread.")] if last_row and last_row < last_line else []


def _other_tables_notes(reading: Reading, *, chosen: bool) -> list[Note]:
    others = [table.title for number, table in enumerate(reading.tables, 1) if number != reading.table]
    message = (
        f"The file holds {len(reading.tables)} tables. Table {reading.table}, "
        f"{quoted(reading.tables[reading.table - 1].title)}, was read, and not {quoted(*others)}."
    )
    return [
        Note("other-tables", message, "" if chosen else "Choose the one you want.", "info" if chosen else "warning")
    ]
