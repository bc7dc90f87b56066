"""Downloaded workbooks: the look that their sheets share, and one of plain tables."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from samescale.notes import InputError

MOST_CELLS = 1_500_000


def sheet_with_header(book: Any, name: str, header: Sequence[str]) -> Any:
    """A new sheet of an XlsxWriter workbook. The headings are written as text, whatever they start with."""
    sheet = book.add_worksheet(name)
    sheet.set_column(0, len(header) - 1, 22)
    sheet.freeze_panes(1, 0)
    bold = book.add_format({"bold": True, "text_wrap": len(header) > 1, "valign": "top"})
    for place, heading in enumerate(header):
        sheet.write_string(0, place, heading, bold)
    return sheet


def workbook_of(tables: Mapping[str, pd.DataFrame]) -> bytes:
    """A sheet for each table, with filters. Text stays text."""
    import xlsxwriter

    if sum(table.size for table in tables.values()) > MOST_CELLS:
        raise InputError.of("too-large", f"A workbook takes at most {MOST_CELLS:,} cells.", "Download it as CSV.")
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for name, table in tables.items():
            sheet = sheet_with_header(book, name, list(map(str, table.columns)))
            sheet.autofilter(0, 0, len(table), len(table.columns) - 1)
            for place, (_, values) in enumerate(table.items()):
                numeric = values.dtype.kind in "iuf"
                known = values.notna() & (values.abs() < float("inf") if numeric else values != "")
                for line, value in zip(np.flatnonzero(known).tolist(), values[known].tolist(), strict=True):
                    (sheet.write_number if numeric else sheet.write_string)(
                        line + 1, place, value if numeric else str(value)
                    )
    return file.getvalue()
