"""A recipe as a workbook whose live formulas refer to a sheet of parameters."""

import io
from collections.abc import Sequence
from typing import Any

import pandas as pd
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from samescale.notes import InputError
from samescale.recipe.batch import match_columns
from samescale.recipe.exports.formulas import Writer, require_expressible, write_outputs
from samescale.recipe.parts import Contents

BLANK_ROWS = 500
MOST_CELLS = 100_000
_LONGEST_FORMULA = 8_192
_ROW = "{row}"


class _Excel(Writer):
    """Users' text goes into cells and never into a formula."""

    null = "NA()"

    def __init__(self, inputs: Sequence[str]) -> None:
        self._inputs = {name: f"Data!{xl_col_to_name(place)}{_ROW}" for place, name in enumerate(inputs)}
        self.parameters: dict[tuple[str, str, float | str], str] = {}
        self.working: list[tuple[str, str]] = []

    def _parameter(self, column: str, meaning: str, value: float | str) -> str:
        return self.parameters.setdefault((column, meaning, value), f"Parameters!$C${len(self.parameters) + 2}")

    def number(self, value: float, column: str, meaning: str) -> str:
        return self._parameter(column, meaning, value)

    def text(self, value: str) -> str:
        return self._parameter("", "segment name", value) if value else self.null

    def when(self, condition: str, then: str, otherwise: str) -> str:
        return f"IF({condition}, {then}, {otherwise})"

    def either(self, value: str, fallback: str) -> str:
        return f"_xlfn.IFNA({value}, {fallback})"

    def least(self, values: Sequence[str]) -> str:
        return f"MIN({', '.join(values)})"

    def measure(self, column: str) -> str:
        # Text that is not a number gives #VALUE!, which is shown and not filled.
        return self.when(self.is_blank(column), self.null, f"1 * {self._inputs[column]}")

    def is_blank(self, column: str) -> str:
        return f'TRIM({self._inputs[column]}) = ""'

    def is_among(self, column: str, words: Sequence[str], *, any_case: bool) -> str:
        text = f"LOWER(TRIM({self._inputs[column]}))" if any_case else f"TRIM({self._inputs[column]})"
        tests = (f"EXACT({text}, {self._parameter(column, 'level', word)})" for word in words)
        return f"OR({', '.join(tests)})"

    def keep(self, stage: str, name: str, formula: str) -> str:
        self.working.append((f"{stage}: {name}", formula))
        return f"Working!{xl_col_to_name(len(self.working) - 1)}{_ROW}"


def workbook(contents: Contents, batch: pd.DataFrame | None = None) -> bytes:
    """Values go on the Data sheet: the batch's, or rows left blank to paste into."""
    require_expressible(contents, "Excel")
    inputs = contents.needed
    places = {} if batch is None else match_columns(inputs, batch)
    labels = [name for name in contents.identifiers if batch is None or name in batch.columns]
    out = _Excel([*labels, *inputs])
    outputs = {name: f"Data!{xl_col_to_name(j)}{_ROW}" for j, name in enumerate(labels)} | write_outputs(contents, out)
    rows = min(BLANK_ROWS, MOST_CELLS // len(inputs)) if batch is None else len(batch)
    if rows * len(inputs) > MOST_CELLS or any(len(formula) > _LONGEST_FORMULA - 200 for _, formula in out.working):
        message = (
            f"A workbook takes at most {MOST_CELLS:,} input cells, and formulas of {_LONGEST_FORMULA:,} characters."
        )
        raise InputError.of("too-large", message, "Export to SQL or Python, or use fewer rows or columns.")
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as book:
        bold = book.add_format({"bold": True})

        def sheet(name: str, header: Sequence[str], body: Sequence[Sequence[object]] = ()) -> Any:
            added = book.add_worksheet(name)
            added.set_column(0, len(header) - 1, 22)
            added.freeze_panes(1, 0)
            for row, cells in enumerate([header, *body]):
                for column, cell in enumerate(cells):
                    # Even with formulas off, write() would run text of the form {=...}.
                    (added.write_string if isinstance(cell, str) else added.write)(
                        row, column, cell, None if row else bold
                    )
            return added

        given = (
            []
            if batch is None
            else _cells(pd.concat([batch[labels], batch.iloc[:, list(places.values())]], axis="columns"))
        )
        sheet("Data", [*labels, *inputs], given)
        scaled = sheet("Scaled", list(outputs))
        sheet("Parameters", ["Column", "Parameter", "Value"], list(out.parameters))
        working = sheet("Working", [heading for heading, _ in out.working])
        unused = f"COUNTA(Data!$A{_ROW}:${xl_col_to_name(len(labels) + len(inputs) - 1)}{_ROW}) = 0"
        for row in range(1, rows + 1):
            for target, formulas in (
                (working, [f for _, f in out.working]),
                (scaled, [out.either(f, '""') for f in outputs.values()]),
            ):
                for column, formula in enumerate(formulas):
                    # With no stored result, a spreadsheet calculates it on opening.
                    cell = f'=IF({unused}, "", {formula})' if batch is None else f"={formula}"
                    target.write_formula(row, column, cell.replace(_ROW, str(row + 1)), None, "")
    return file.getvalue()


def _cells(frame: pd.DataFrame) -> list[list[object]]:
    plain = frame.replace([float("inf"), float("-inf")], float("nan")).astype(object)
    return [
        [None if pd.isna(cell) else str(cell) if isinstance(cell, bool) else cell for cell in row]
        for row in plain.to_numpy().tolist()
    ]
