"""A recipe as a workbook whose live formulas refer to a sheet of parameters."""

import datetime as dt
import io
import numbers
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from samescale.display.step_sentences import step_sentence
from samescale.display.worksheet import sheet_with_header
from samescale.notes import InputError, counted
from samescale.recipe.batch import match_columns
from samescale.recipe.exports.caveats import workbook_notes
from samescale.recipe.exports.excel_columns import DATA, HEADINGS, PROBLEM, FormulaCell, columns_sheet, headings_sheet
from samescale.recipe.exports.excel_values import Calculator, Value, cell_value, stored
from samescale.recipe.exports.excel_writer import ROW, ExcelWriter
from samescale.recipe.exports.formulas import require_expressible, write_outputs
from samescale.recipe.exports.inputs import inputs_of
from samescale.recipe.exports.step_formulas import write_steps
from samescale.recipe.parts import Contents

BLANK_ROWS = 500
MOST_CELLS = 100_000
_LONGEST_FORMULA = 8_192
_MOST_COLUMNS = 16_384
_MOST_SEGMENTS = 60  # Excel nests at most 64 functions
_WRAPPING = 200  # characters left free for the tests that are put around a formula
_OPTIONS = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
_OPTIONS_FOR_DATES = {"default_date_format": "yyyy-mm-dd", "remove_timezone": True}
_MORE_ROWS = "For more, copy the last row of formulas down on both the Working and the Scaled sheet."


def blank_rows(contents: Contents) -> int:
    """How many rows a blank workbook has formulas for. Refuses a recipe that no workbook can hold."""
    _formulas(contents, contents.identifiers)
    return min(BLANK_ROWS, MOST_CELLS // len(contents.input_rules))


def _formulas(
    contents: Contents, labels: Sequence[str], brief: Collection[str] = ()
) -> tuple[ExcelWriter, dict[str, str]]:
    """Each output's formula for one row. It refuses a recipe that would pass one of Excel's limits.

    `brief` are columns known to have values between 0 and 1, which there cannot be taken for pasted times.
    """
    require_expressible(contents, "Excel")
    inputs = inputs_of(contents)
    # A workbook's percentages were fitted as they are stored, and a text file's as they are written.
    percentages = [name for name, own in inputs.numbers.items() if own.unit == "%" and contents.file_rules.separator]
    durations = [name for name, own in inputs.numbers.items() if "durations" in own.forms and name not in brief]
    out = ExcelWriter(list(dict.fromkeys([*labels, *contents.input_rules])), inputs, percentages, durations)
    write_steps(contents, out)
    outputs = {name: out.as_given(name) for name in labels} | write_outputs(contents, out)
    outputs = {name: out.either(out.if_kept(formula), '""') for name, formula in outputs.items()}
    longest = max(map(len, [*outputs.values(), *(formula for _, formula in out.working)])) + _WRAPPING
    limits = {
        f"a formula takes at most {_LONGEST_FORMULA:,} characters": longest > _LONGEST_FORMULA,
        f"a sheet takes at most {_MOST_COLUMNS:,} columns of working": len(out.working) >= _MOST_COLUMNS,
        f"a formula chooses among at most {_MOST_SEGMENTS} segments": contents.segments
        and len(contents.segments.names) > _MOST_SEGMENTS,
    }
    for limit, passed in limits.items():
        if passed:
            message = f"This recipe is too large for Excel, where {limit}."
            raise InputError.of("too-large", message, "Export to SQL or Python, or use fewer columns or segments.")
    return out, outputs


def workbook(contents: Contents, batch: pd.DataFrame | None = None) -> bytes:
    """Values go on the Data sheet: the batch's, or rows left blank to paste into."""
    labels = [name for name in contents.identifiers if batch is None or name in batch.columns]
    inputs = [name for name in contents.input_rules if name not in labels]
    places = {} if batch is None else match_columns(inputs, batch)
    brief = [] if batch is None else [name for name, place in places.items() if _has_fractions(batch.iloc[:, place])]
    out, outputs = _formulas(contents, labels, brief)
    rows = blank_rows(contents) if batch is None else len(batch)
    if rows * len(inputs) > MOST_CELLS:
        message = f"A workbook takes at most {MOST_CELLS:,} input cells, and this batch has {rows * len(inputs):,}."
        raise InputError.of("too-large", message, "Export to SQL or Python, or use fewer rows or columns.")
    names = [*labels, *inputs]
    given = [] if batch is None else _cells(pd.concat([batch[labels], batch.iloc[:, list(places.values())]], axis=1))
    working, scaled = _formula_rows(out, outputs, given, rows)
    optional = [name for name in labels if name not in contents.input_rules]
    filled = [name for place, name in enumerate(names) if batch is None or any(row[place] is not None for row in given)]
    never_empty = out.inputs.numbers.keys() & set(filled) - set(contents.blank_as_zero)
    found = columns_sheet(names, optional, never_empty)
    if batch is None:
        scaled.append([_overflow("ROW()")])
    else:  # the Scaled sheet is to have the batch's rows and no other
        found.append([*[None] * (len(HEADINGS) - 1), _overflow("COUNTA(Working!$A:$A) + 1")])
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, _OPTIONS | _OPTIONS_FOR_DATES) as book:
        _sheet(book, "Data", names, given)
        _sheet(book, "Scaled", list(outputs), scaled)
        _sheet(book, "Parameters", ["Column", "Parameter", "Value"], list(out.parameters))
        _sheet(book, "Columns", HEADINGS, found)
        _sheet(book, "Working", [*(heading for heading, _ in out.working), "cells in the row"], working)
        _sheet(book, "Headings", ["Column on Data", "Heading", "Without case or spaces"], headings_sheet(names))
        guide = _sheet(book, "Read me", ["How to use this workbook"], [[line] for line in _guide(contents, out, rows)])
        if batch is None:
            guide.activate()
    return file.getvalue()


def _has_fractions(values: pd.Series) -> bool:
    return pd.api.types.is_float_dtype(values) and bool(values.between(0, 1, inclusive="neither").any())


def _overflow(line: str) -> FormulaCell:
    """Says so if the Data sheet has anything from this line down."""
    beyond = f"COUNTA(INDEX({DATA}, {line}, 0):INDEX({DATA}, 1048576, 0)) > 0"
    return FormulaCell(f'IF({beyond}, "Later rows are not scaled. {_MORE_ROWS}", "")', "")


def _formula_rows(
    out: ExcelWriter, outputs: Mapping[str, str], given: Sequence[Sequence[object]], rows: int
) -> tuple[list[list[FormulaCell]], list[list[FormulaCell]]]:
    """Those of the Working and of the Scaled sheet. A row with no data, or data that lacks a column, is not scaled."""
    used = [place for place, cells in enumerate(given) if any(cell is not None for cell in cells)]
    fetched = len(given[0]) if given else len(out.working)
    columns: dict[str, list[Value]] = {}
    calculator = Calculator([value for _, _, value in out.parameters], columns, len(used))
    for place, (_, formula) in enumerate(out.working):
        values = [cell_value(given[row][place]) for row in used] if place < fetched else calculator.column(formula)
        columns[xl_col_to_name(place)] = values
    results = [calculator.column(formula) if used else [] for formula in outputs.values()]
    unused = f"Working!{xl_col_to_name(len(out.working))}{ROW} = 0"

    def sheet(formulas: Sequence[str], values: Sequence[Sequence[Value]]) -> list[list[FormulaCell]]:
        by_row = dict(zip(used, zip(*values, strict=True), strict=True))
        texts = [f'IF({unused}, "", {formula})' for formula in formulas]
        blank = [""] * len(texts)
        return [list(map(FormulaCell, texts, by_row.get(row, blank))) for row in range(rows)]

    working = sheet([formula for _, formula in out.working], list(columns.values()))
    for row, formulas in enumerate(working):
        count = sum(cell is not None for cell in given[row]) if given else 0
        formulas.append(FormulaCell(f"COUNTA(INDEX({DATA}, ROW(), 0))", count))
    return working, sheet([f'IF({PROBLEM} = "", {formula}, {PROBLEM})' for formula in outputs.values()], results)


def _guide(contents: Contents, out: ExcelWriter, rows: int) -> list[str]:
    return [
        "Clear the Data sheet, paste a table with its headings into cell A1, and read the Scaled sheet.",
        "Columns are found by their headings, in any order. The Columns sheet shows where, and any that is missing.",
        f"The formulas cover {counted(rows, 'row')} of data, down to row {rows + 1}.",
        _MORE_ROWS,
        "Words such as NA count as gaps. Other text in a column of numbers shows as #VALUE!.",
        *map(str, workbook_notes(contents)),
        *(f"Step {number}: {step_sentence(step)}." for number, step in enumerate(contents.all_steps, 1)),
        *(["A row that a step leaves out is blank on the Scaled sheet."] if out.kept else []),
    ]


def _sheet(book: Any, name: str, header: Sequence[str], body: Sequence[Sequence[object]]) -> Any:
    sheet = sheet_with_header(book, name, header)
    for row, cells in enumerate(body, 1):
        for column, cell in enumerate(cells):
            if isinstance(cell, FormulaCell):
                sheet.write_formula(row, column, f"={cell.text.replace(ROW, str(row + 1))}", None, stored(cell.value))
            else:
                # Even with formulas off, write() would run text of the form {=...}.
                (sheet.write_string if isinstance(cell, str) else sheet.write)(row, column, cell)
    return sheet


def _cells(frame: pd.DataFrame) -> list[list[object]]:
    plain = frame.replace([float("inf"), float("-inf")], float("nan")).astype(object)
    return [list(map(_cell, row)) for row in plain.to_numpy().tolist()]


def _cell(value: Any) -> object:
    if pd.isna(value) or value == "":
        return None
    if isinstance(value, numbers.Number) and not isinstance(value, bool):
        return float(value)  # type: ignore[arg-type]
    return value if isinstance(value, dt.date) else str(value)
