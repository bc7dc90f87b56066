"""A table's cells as its file has them, for downloads: what was not worked on comes out as it went in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from samescale.reading.columns.numbers import numbers_in
from samescale.reading.formats.kinds import unpacked
from samescale.reading.formats.parquet import INDEX, stored_columns
from samescale.reading.layout.body import Body, read_body
from samescale.reading.layout.names import unique_names
from samescale.reading.pointing import Pointing
from samescale.reading.read import written_cells
from samescale.reading.table import ColumnRule, Table


@dataclass(frozen=True, eq=False)
class Original:
    """`table` is `data` read with `overrides`. A batch keeps its `body`, so that it is read only once."""

    table: Table
    data: bytes = field(repr=False)
    overrides: Mapping[str, Any]
    body: Body | None = field(default=None, repr=False, kw_only=True)

    def cells(self) -> pd.DataFrame:
        """The table's rows as text, after any saved index that the table leaves out. Parquet's keep their types.

        Without a body they are read afresh, since keeping them would double the memory that a table takes.
        """
        headings, series = self._stored() if self.table.reading.format == "parquet" else self._written()
        rules = self.table.reading.columns
        series = [_without_stand_ins(cells, rules.get(name)) for name, cells in zip(headings, series, strict=True)]
        return pd.DataFrame(dict(enumerate(series))).set_axis(list(headings), axis="columns")

    def _written(self) -> tuple[list[str], list[pd.Series]]:
        body = self.body or read_body(self.data, self.overrides, typed=False)
        headings, columns = zip(*written_cells(body, self.table), strict=True)
        series = [column.to_pandas() for column in columns]
        return list(headings), list(map(_without_exponents, series)) if self.table.reading.sheet else series

    def _stored(self) -> tuple[list[str], list[pd.Series]]:
        """With any lists and records, which the table leaves out."""
        stored = stored_columns(unpacked(self.data, Pointing.of(self.overrides))[0])
        stored = stored if len(stored) == len(self.table.lines) else stored.take(self.table.lines - 1)
        written = ["" if name.startswith(INDEX) else " ".join(name.split()) for name in stored.column_names]
        names = [
            name if name in self.table.frame else own for name, own in zip(unique_names(written), written, strict=True)
        ]
        return names, [pd.Series(pd.arrays.ArrowExtensionArray(column)) for column in stored.columns]

    def with_results(self, results: pd.DataFrame) -> pd.DataFrame:
        """The rows that `results` has, with its columns in place of those of the same name, or else at the end."""
        rows = self.cells()
        rows = rows if rows.index.equals(results.index) else rows.loc[results.index]
        for name, values in results.items():
            rows[name] = values
        return rows


def _without_stand_ins(cells: pd.Series, rule: ColumnRule | None) -> pd.Series:
    """A number that the user has said means a gap would pass for a measurement anywhere else."""
    if rule is None or not rule.missing_values:
        return cells
    numbers = numbers_in(cells, rule.decimal or ".").values
    return cells.mask(np.isin(numbers, rule.missing_values))


def _without_exponents(cells: pd.Series) -> pd.Series:
    """A workbook's long numbers are given with an exponent, which nobody typed."""
    if not cells.str.contains("e+", regex=False).any():
        return cells
    long_numbers = cells[cells.str.fullmatch(r"-?\d(\.\d+)?e\+\d\d")]
    return cells.replace({text: f"{float(text):.0f}" for text in long_numbers if float(text).is_integer()})
