"""Read a file's table as text."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from samescale.recipe.exports.script.fields import SAVE_AS_CSV, Rows, decoded, find_names, named, splittings
from samescale.recipe.exports.script.numbers import Written, warn
from samescale.recipe.exports.script.rows import strays, totals


class Layout(NamedTuple):
    """`header_line` is 0 for none. The fields after `sha256` hold only for the training file, which it identifies."""

    encoding: str | None
    separator: str
    header_line: int
    tables_below: bool = False
    sha256: str = ""
    row_count: int | None = None
    lines: Sequence[int] = (1, 2**63)
    set_aside: Collection[int] = ()
    obstacle: str = ""


def find_table(text: str, layout: Layout, wanted: Collection[str]) -> tuple[list[str], list[str], Rows]:
    """The header as written, the names, and the rows under it, by the splitting that suits most of them."""
    tried = []
    for rows in splittings(text, layout.separator):
        line, names = find_names(rows, wanted, layout.header_line)
        body = {number: cells for number, cells in rows.items() if number > line}
        header = rows.get(line, [""] * len(names))
        widths = {len(cells) for cells in body.values() if any(cells)}
        if line and widths == {len(header) + 1} and any(cells[-1].strip() for cells in body.values() if cells):
            if not has_row_names(body):
                raise ValueError(f"the rows from line {line + 1} have one field more than the header")
            header = ["", *header]
            names = named(header, wanted)
        lacking = [name for name in wanted if name not in names]
        misfits = sum(len(cells) != len(names) for cells in body.values() if any(cells))
        tried.append((lacking, misfits, header, names, body))
        if not lacking and not misfits:
            break
    lacking, _, header, names, body = min(tried, key=lambda own: (len(own[0]), own[1]))
    if lacking:
        raise ValueError(f"no line near its top has the column {lacking[0]!r}, when split by {layout.separator!r}")
    return header, names, body


def has_row_names(body: Rows) -> bool:
    """R writes no name over them. They are words, or count up."""
    labels = [cells[0].strip() for cells in body.values() if cells]
    counting = all(map(str.isdecimal, labels)) and list(map(int, labels)) == list(range(1, len(labels) + 1))
    return (counting and len(labels) > 2) or all(any(map(str.isalpha, label)) for label in labels)


def evened(rows: Rows, width: int, separator: str) -> Rows:
    """A row that stops early is padded. One whose values could be in the wrong columns is refused."""

    def pattern(cells: list[str]) -> list[bool]:
        return [cell[:1].isalpha() for cell in cells[:width]]

    whole = next((cells for cells in rows.values() if len(cells) == width), [])
    uneven = {line: cells for line, cells in rows.items() if len(cells) != width}
    for line, cells in uneven.items():
        remarked = len(cells) > width and pattern(cells) == pattern(whole) and "".join(cells[width:]).isalpha()
        if not remarked if separator == " " else "".join(cells[width:]).strip():
            raise ValueError(f"line {line} has {len(cells)} fields, and not {width}. Correct or remove it")
    if short := [line for line, cells in uneven.items() if len(cells) < width]:
        warn(f"{len(short):,} of the rows stop early, the first on line {short[0]}, so their last columns are blank")
    return rows | {line: [*cells, *[""] * width][:width] for line, cells in uneven.items()}


def read_file(path: str, layout: Layout, numbers: Mapping[str, Written], others: Collection[str]) -> pd.DataFrame:
    """Every cell as text, so that NA and 01 stay as they are. The index has the line numbers."""
    data = Path(path).read_bytes()
    trained_on = hashlib.sha256(data).hexdigest() == layout.sha256
    if trained_on and layout.obstacle:
        raise ValueError(f"{layout.obstacle}. {SAVE_AS_CSV}")
    header, names, body = find_table(decoded(data, layout.encoding), layout, [*numbers, *others])
    written = [" ".join(cell.split()) for cell in header]
    if twice := [name for name in (*numbers, *others) if written.count(name) > 1]:
        if layout.obstacle:
            raise ValueError(f"it has two columns called {twice[0]!r}. {SAVE_AS_CSV}")
        warn(f"two columns are called {twice[0]!r}, and the first was taken for it")
    rows = {line: cells for line, cells in body.items() if "".join(cells).strip()}
    known = trained_on and layout.row_count in (None, len(rows))
    if known:
        first, last = layout.lines
        aside = {*layout.set_aside, *(line for line in rows if not first <= line <= last)}
    else:
        measured = [names.index(name) for name in numbers]
        aside = set(strays(body, header, measured, tables_below=layout.tables_below)) & rows.keys()
    rows = evened({line: cells for line, cells in rows.items() if line not in aside}, len(names), layout.separator)
    if not rows:
        raise ValueError("it has no rows")
    table = pd.DataFrame(list(rows.values()), index=list(rows), columns=names, dtype=str)
    summing = [] if known else totals(table, numbers)
    if lines := sorted({*aside, *summing}):
        shown = ", ".join(map(str, lines[:10])) + (f" and {len(lines) - 10:,} more" if len(lines) > 10 else "")
        warn(f"set aside lines that are not data, such as totals and notes: {shown}")
    unnamed = [name for name, cell in zip(names, header, strict=True) if not cell.strip()]
    empty = [name for name in unnamed if name not in numbers and name not in others and (table[name] == "").all()]
    return table.drop(index=summing, columns=empty)
