"""The look that every downloaded workbook's sheets share."""

from collections.abc import Sequence
from typing import Any


def sheet_with_header(book: Any, name: str, header: Sequence[str]) -> Any:
    """A new sheet of an XlsxWriter workbook. The headings are written as text, whatever they start with."""
    sheet = book.add_worksheet(name)
    sheet.set_column(0, len(header) - 1, 22)
    sheet.freeze_panes(1, 0)
    bold = book.add_format({"bold": True, "text_wrap": len(header) > 1, "valign": "top"})
    for place, heading in enumerate(header):
        sheet.write_string(0, place, heading, bold)
    return sheet
