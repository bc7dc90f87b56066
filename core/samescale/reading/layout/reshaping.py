"""Corrections that change a table's form: turn it on its side, stack its blocks, or drop all the rows of a kind."""

import calendar
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from samescale.arrays import Positions
from samescale.notes import InputError, Note, counted, new_heading, quoted
from samescale.reading import limits
from samescale.reading.cells import Cells, matching, trimmed
from samescale.reading.columns.parsing import Parsed
from samescale.reading.formats.delimited import Delimited
from samescale.reading.formats.workbook import Sheet
from samescale.reading.layout.data_rows import cell_kind
from samescale.reading.layout.head import Layout
from samescale.reading.layout.set_aside import ABOVE, Sieve
from samescale.words import names_a_period

SECTION = "Section"


def turned(source: Delimited | Sheet) -> Sheet:
    """Its lines become columns, but for titles and notes. Line numbers then count what were its columns."""
    limits.require_shape(1, source.last_line)
    rows = source.rows(1, source.last_line)
    lines: list[Sequence[Any]] = [
        source.values[row.line - 1] if isinstance(source, Sheet) else row.cells for row in rows if len(row.filled) > 1
    ]
    limits.require_shape(max(map(len, lines), default=0), len(lines), workbook=True)
    values = [list(column) for column in zip_longest(*lines, fillvalue="")]
    name, names = (source.name, source.names) if isinstance(source, Sheet) else ("", ())
    return Sheet(name, names, values, notes=source.notes)


def sideways_notes(columns: Mapping[str, Parsed]) -> list[Note]:
    """Where a few named rows differ hugely in size and the many columns hardly do, the rows are the measures."""
    kinds = [column.rule.kind for column in columns.values()]
    measures = {name: column.values for name, column in columns.items() if column.rule.kind == "number"}
    rows = len(next(iter(measures.values()), ()))
    if kinds[0] != "text" or len(measures) < max(5, rows, len(kinds) - 1) or _are_periods(measures):
        return []
    sizes = pd.DataFrame(measures).abs().replace([0, np.inf], np.nan).map(np.log10)
    between, within = sizes.median(axis="columns"), sizes.std(axis="columns")
    if between.count() < 3 or not (between.max() - between.min() > 2 and between.std() > 3 * within.median()):
        return []
    message = (
        "Each row has numbers of its own size, so the rows may be the measures, and the columns the things measured."
    )
    return [Note("sideways", message, "If so, turn it on its side.", "warning")]


def _are_periods(names: Iterable[str]) -> bool:
    return any(names_a_period(name) or cell_kind(name) == "date" or name in calendar.month_abbr for name in names)


def with_sections(layout: Layout, sieve: Sieve) -> tuple[Layout, list[Note]]:
    """With a last column for the title that each row stands under. `sieve` has set those aside, and gains it."""
    lone = [own for own in sieve.set_aside if own.reason in (ABOVE, "section heading") and " | " not in own.text]
    lines = sieve.cells.lines
    above: dict[int, list[str]] = {}
    for title in sorted(lone, key=lambda own: own.line):
        if (start := int(np.searchsorted(lines, title.line))) < len(lines):
            above.setdefault(start, []).append(title.text)
    if len(above) < 2:
        return layout, [Note("not-stacked", "No blocks with a title each were found to stack.")]
    # Of several lines over each block, the title is the one that differs from block to block.
    depths = range(1, min(map(len, above.values())) + 1)
    depth = max(depths, key=lambda own: len({texts[-own] for texts in above.values()}))
    titles = pa.array([None, *(texts[-depth] for texts in above.values())], pa.string())
    column = titles.take(np.searchsorted(list(above), np.arange(len(lines)), side="right"))
    sieve.cells = replace(sieve.cells, columns=[*sieve.cells.columns, column], fields=None, overflow={})
    name = new_heading(SECTION, layout.names)
    message = f"Stacked {counted(len(above), 'block')} that share a header. {quoted(name)} has the title of each."
    layout = replace(layout, names=[*layout.names, name], units=[*layout.units, ""])
    return layout, [Note("stacked", message, column=name)]


def rows_like(cells: Cells, names: Sequence[str], like: Mapping[str, Sequence[str]]) -> Positions:
    """Those that have one of a column's words in it, in any case, or for "" have nothing there."""
    found = np.zeros(len(cells), dtype=bool)
    for name, words in like.items():
        if name not in names:
            message = f"Rows are to be dropped by {quoted(name)}, but the table has no such column."
            raise InputError.of("unknown-column", message, f"Its columns are {quoted(*names)}.")
        texts = trimmed(pc.cast(cells.columns[names.index(name)], pa.string())).fill_null("")
        for word in words:
            literal = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", word)
            found |= matching(texts, rf"(?i)(^|[^\pL\pN]){literal}($|[^\pL\pN])" if word else "^$")
    return np.flatnonzero(found)
