"""The account of how a file was read."""

import pandas as pd

from samescale.display.section import Block, Grid
from samescale.reading.columns.parsing import MARK_NAMES
from samescale.reading.formats.dialect import SEPARATOR_NAMES
from samescale.reading.formats.encodings import encoding_name
from samescale.reading.table import YEAR, ColumnRule, Table

_FORMATS = {"text": "text", "xlsx": "Excel (xlsx)", "xls": "Excel (xls)", "parquet": "Parquet"}
_FORMATS |= {"json": "JSON", "stata": "Stata", "spss": "SPSS"}
_MOST_LISTED = 200


def decisions(table: Table) -> dict[str, str]:
    """Those that apply to this kind of file, by label."""
    reading = table.reading
    separator = SEPARATOR_NAMES.get(reading.separator or "", reading.separator)
    header = f"line {reading.header_row}" if reading.header_row else "none"
    made = {
        "Format": _FORMATS[reading.format],
        "Sheet": reading.sheet,
        "Encoding": reading.encoding and encoding_name(reading.encoding),
        "Separator": separator if table.frame.shape[1] > 1 else None,
        "Header": header if reading.separator or reading.sheet else None,
    }
    return {name: value for name, value in made.items() if value}


def rule_text(rule: ColumnRule) -> str:
    """Such as 'numbers, decimal comma, in €'."""
    parts = [
        {"number": "numbers", "date": "dates", "text": "text"}[rule.kind],
        rule.decimal and f"decimal {MARK_NAMES[rule.decimal]}",
        rule.date_order and rule.date_order.replace("-", " "),
        rule.unit and ("years" if rule.unit == YEAR else f"in {rule.unit}"),
    ]
    return ", ".join(part for part in parts if part)


def account(table: Table) -> list[Block]:
    reading = table.reading
    blocks: list[Block] = [Grid("The file", list(decisions(table)), [list(decisions(table).values())], text_columns=5)]
    if table.notes:
        blocks.append(Grid("Decisions", ["Note"], [[str(note)] for note in table.notes[:_MOST_LISTED]]))
    if reading.set_aside:
        rows = [(str(entry.line), entry.reason, entry.text) for entry in reading.set_aside[:_MOST_LISTED]]
        title = "Rows set aside" + (f": the first {len(rows)}" if len(rows) < len(reading.set_aside) else "")
        blocks.append(Grid(title, ("Line", "Why", "Contents"), rows, 3, pd.DataFrame(reading.set_aside)))
    columns = [(name, rule_text(rule)) for name, rule in reading.columns.items()]
    if reading.labels:
        labelled = [(*column, reading.labels.get(column[0], "")) for column in columns]
        return [*blocks, Grid("Columns", ("Column", "Read as", "The file's label"), labelled, text_columns=3)]
    return [*blocks, Grid("Columns", ("Column", "Read as"), columns, text_columns=2)]
