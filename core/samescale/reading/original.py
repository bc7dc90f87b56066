"""A table's cells as its file has them, for downloads: what was not worked on comes out as it went in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from samescale.reading.columns.numbers import read_any_numbers
from samescale.reading.read import written_cells
from samescale.reading.table import ColumnRule, Table


@dataclass(frozen=True, eq=False)
class Original:
    """`table` is `data` read with `overrides`."""

    table: Table
    data: bytes = field(repr=False)
    overrides: Mapping[str, Any]

    def cells(self) -> pd.DataFrame:
        """The table's rows as text, after any saved index that the table leaves out. Parquet's keep their types.

        They are read afresh each time, since keeping them would double the memory that a table takes.
        """
        headings, columns = zip(*written_cells(self.data, self.table, self.overrides), strict=True)
        series = [column.to_pandas() for column in columns]
        if self.table.reading.sheet is not None:
            series = list(map(_without_exponents, series))
        rules = self.table.reading.columns
        series = [_without_stand_ins(cells, rules.get(name)) for name, cells in zip(headings, series, strict=True)]
        return pd.DataFrame(dict(enumerate(series))).set_axis(list(headings), axis="columns")

    def with_results(self, results: pd.DataFrame) -> pd.DataFrame:
        """The rows that `results` has, with its columns in place of those of the same name, or else at the end."""
        rows = self.cells().loc[results.index]
        for name, values in results.items():
            rows[name] = values
        return rows


def _without_stand_ins(cells: pd.Series, rule: ColumnRule | None) -> pd.Series:
    """A number that the user has said means a gap would pass for a measurement anywhere else."""
    if rule is None or not rule.missing_values:
        return cells
    numbers = read_any_numbers(pa.array(cells.astype("str")), rule.decimal or ".").values
    return cells.mask(np.isin(numbers, rule.missing_values))


def _without_exponents(cells: pd.Series) -> pd.Series:
    """A workbook's long numbers are given with an exponent, which nobody typed."""
    long_numbers = cells[cells.str.fullmatch(r"-?\d(\.\d+)?e\+\d\d")]
    return cells.replace({text: f"{float(text):.0f}" for text in long_numbers if float(text).is_integer()})
