"""A recipe as a workbook whose live formulas refer to a sheet of parameters."""

import datetime as dt
import io
import math
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from samescale.display.step_sentences import step_sentence
from samescale.display.worksheet import sheet_with_header
from samescale.notes import InputError, counted, new_heading
from samescale.reading.columns.missing import gap_words
from samescale.recipe.batch import as_inputs
from samescale.recipe.batch_units import rules_for_exports
from samescale.recipe.exports.caveats import workbook_notes
from samescale.recipe.exports.excel_columns import (
    DATA,
    HEADINGS,
    PROBLEM,
    FormulaCell,
    columns_sheet,
    headings_sheet,
    pasted_value,
)
from samescale.recipe.exports.excel_printer import ExcelPrinter
from samescale.recipe.exports.excel_working import ROW, Working, cell_value
from samescale.recipe.formulas import formulas_of, require_expressible
from samescale.recipe.levels import words
from samescale.recipe.parts import Contents
from samescale.recipe.step_taking import take_steps

BLANK_ROWS = 500
MOST_CELLS = 100_000
_LONGEST_FORMULA = 8_192
_MOST_COLUMNS = 16_384
_MOST_SEGMENTS = 60  # Excel nests at most 64 functions
_WRAPPING = 200  # characters left free for the tests that are put around a formula
_OPTIONS = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
_OPTIONS_FOR_DATES = {"default_date_format": "yyyy-mm-dd", "remove_timezone": True}
_MORE_ROWS = "For more, copy the last row of formulas down on both the Working and the Scaled sheet."


@dataclass(frozen=True)
class _Printed:
    """Each output's formula for one row, with its results in the batch. `filters` says whether steps leave rows out."""

    working: Working
    outputs: Mapping[str, tuple[str, Sequence[Any]]]
    filters: bool


def blank_rows(contents: Contents) -> int:
    """How many rows a blank workbook has formulas for. Refuses a recipe that no workbook can hold."""
    _printed(contents, _pasted(contents, None))
    return _rows_when_blank(contents)


def _rows_when_blank(contents: Contents) -> int:
    return min(BLANK_ROWS, MOST_CELLS // len(contents.inputs))


def _pasted(contents: Contents, batch: pd.DataFrame | None) -> pd.DataFrame:
    """What goes on the Data sheet: any identifiers, and then the inputs, under the recipe's names."""
    labels = [name for name in contents.identifiers if batch is None or name in batch.columns]
    names = list(dict.fromkeys([*labels, *contents.inputs]))
    rows = pd.DataFrame(columns=names) if batch is None else as_inputs(contents, batch)[0][names]
    return rows.replace([np.inf, -np.inf], np.nan)


def _printed(contents: Contents, rows: pd.DataFrame) -> _Printed:
    require_expressible(contents, "Excel")
    rules = rules_for_exports(contents)
    # Values between 0 and 1 that are known to be there cannot be taken for pasted times.
    durations = [name for name, rule in rules.items() if "durations" in rule.forms and not _has_fractions(rows[name])]
    working = Working()
    pasted = {}
    values = rows.copy(deep=False)
    for place, name in enumerate(rows.columns):
        percent = name in rules and rules[name].unit == "%"
        formula = pasted_value(place, percent=percent, seconds=name in durations)
        pasted[name] = working.add(f"data: {name}", formula, [cell_value(_cell(own)) for own in rows[name]])
        if name in rules:
            values[name] = rows[name].mask(words(rows[name]).isin(gap_words(rules[name])))
    printer = ExcelPrinter(working, pasted, values, rules, durations, contents.decimal_of)
    take_steps(contents, printer)
    formulas = formulas_of(contents)
    outputs = {name: printer.as_pasted(name) for name in contents.identifiers if name in pasted}
    outputs |= {name: printer.output(formula) for name, formula in formulas.scaled.items()}
    for name, added in {**formulas.added, **formulas.marks()}.items():
        outputs[new_heading(name, [*contents.needed, *contents.identifiers])] = printer.output(added)
    printed = _Printed(working, outputs, printer.kept is not None)
    _require_within_limits(contents, printed)
    return printed


def _require_within_limits(contents: Contents, printed: _Printed) -> None:
    columns = printed.working.columns
    formulas = [*(formula for formula, _ in printed.outputs.values()), *(column.formula for column in columns)]
    longest = max(map(len, formulas)) + _WRAPPING
    limits = {
        f"a formula takes at most {_LONGEST_FORMULA:,} characters": longest > _LONGEST_FORMULA,
        f"a sheet takes at most {_MOST_COLUMNS:,} columns of working": len(columns) >= _MOST_COLUMNS,
        f"a formula chooses among at most {_MOST_SEGMENTS} segments": contents.segments
        and len(contents.segments.names) > _MOST_SEGMENTS,
    }
    for limit, passed in limits.items():
        if passed:
            message = f"This recipe is too large for Excel, where {limit}."
            raise InputError.of("too-large", message, "Export to SQL or Python, or use fewer columns or segments.")


def workbook(contents: Contents, batch: pd.DataFrame | None = None) -> bytes:
    """Values go on the Data sheet: the batch's, or rows left blank to paste into."""
    pasted = _pasted(contents, batch)
    rows = _rows_when_blank(contents) if batch is None else len(batch)
    if (cells := rows * len(contents.inputs)) > MOST_CELLS:
        message = f"A workbook takes at most {MOST_CELLS:,} input cells, and this batch has {cells:,}."
        raise InputError.of("too-large", message, "Export to SQL or Python, or use fewer rows or columns.")
    printed = _printed(contents, pasted)
    names = list(pasted.columns)
    given = [list(map(_cell, row)) for row in pasted.astype(object).to_numpy().tolist()]
    working, scaled = _formula_rows(printed, given, rows)
    optional = [name for name in names if name not in contents.inputs]
    filled = [name for place, name in enumerate(names) if batch is None or any(row[place] is not None for row in given)]
    measured = (name for name, rule in contents.inputs.items() if rule.gives == "number" and not rule.blank_is_zero)
    never_empty = [name for name in measured if name in filled and name not in contents.levels]
    found = columns_sheet(names, optional, never_empty)
    if batch is None:
        scaled.append([_overflow("ROW()")])
    else:  # the Scaled sheet is to have the batch's rows and no other
        found.append([*[None] * (len(HEADINGS) - 1), _overflow("COUNTA(Working!$A:$A) + 1")])
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, _OPTIONS | _OPTIONS_FOR_DATES) as book:
        _sheet(book, "Data", names, given)
        _sheet(book, "Scaled", list(printed.outputs), scaled)
        _sheet(book, "Parameters", ["Column", "Parameter", "Value"], list(printed.working.parameters))
        _sheet(book, "Columns", HEADINGS, found)
        _sheet(book, "Working", [*(column.heading for column in printed.working.columns), "cells in the row"], working)
        _sheet(book, "Headings", ["Column on Data", "Heading", "Without case or spaces"], headings_sheet(names))
        guide = _sheet(
            book, "Read me", ["How to use this workbook"], [[line] for line in _guide(contents, printed, rows)]
        )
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
    printed: _Printed, given: Sequence[Sequence[object]], rows: int
) -> tuple[list[list[FormulaCell]], list[list[FormulaCell]]]:
    """Those of the Working and of the Scaled sheet. A row with no data, or data that lacks a column, is not scaled."""
    counts = [sum(cell is not None for cell in row) for row in given] or [0] * rows
    unused = f"Working!{xl_col_to_name(len(printed.working.columns))}{ROW} = 0"

    def sheet(columns: Iterable[tuple[str, Sequence[Any]]]) -> list[list[FormulaCell]]:
        guarded = [(f'IF({unused}, "", {formula})', results) for formula, results in columns]
        return [
            [FormulaCell(text, own[row] if count else "") for text, own in guarded] for row, count in enumerate(counts)
        ]

    working = sheet((column.formula, column.results) for column in printed.working.columns)
    for formulas, count in zip(working, counts, strict=True):
        formulas.append(FormulaCell(f"COUNTA(INDEX({DATA}, ROW(), 0))", count))
    scaled = sheet((f'IF({PROBLEM} = "", {formula}, {PROBLEM})', own) for formula, own in printed.outputs.values())
    return working, scaled


def _guide(contents: Contents, printed: _Printed, rows: int) -> list[str]:
    return [
        "Clear the Data sheet, paste a table with its headings into cell A1, and read the Scaled sheet.",
        "Columns are found by their headings, in any order. The Columns sheet shows where, and any that is missing.",
        f"The formulas cover {counted(rows, 'row')} of data, down to row {rows + 1}.",
        _MORE_ROWS,
        "Words such as NA count as gaps. Other text in a column of numbers shows as #VALUE!.",
        *map(str, workbook_notes(contents)),
        *(f"Step {number}: {step_sentence(step)}." for number, step in enumerate(contents.all_steps, 1)),
        *(["A row that a step leaves out is blank on the Scaled sheet."] if printed.filters else []),
    ]


def _sheet(book: Any, name: str, header: Sequence[str], body: Sequence[Sequence[object]]) -> Any:
    sheet = sheet_with_header(book, name, header)
    for row, cells in enumerate(body, 1):
        for column, cell in enumerate(cells):
            if isinstance(cell, FormulaCell):
                sheet.write_formula(row, column, f"={cell.text.replace(ROW, str(row + 1))}", None, _stored(cell.value))
            else:
                # Even with formulas off, write() would run text of the form {=...}.
                (sheet.write_string if isinstance(cell, str) else sheet.write)(row, column, cell)
    return sheet


def _stored(value: object) -> object:
    """As XlsxWriter takes a formula's result. It escapes control characters in a cell's text, but not in a result."""
    if isinstance(value, str):
        return re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", lambda found: f"_x{ord(found[0]):04X}_", value)
    return "#NUM!" if isinstance(value, float) and not math.isfinite(value) else value


def _cell(value: Any) -> object:
    if pd.isna(value) or value == "":
        return None
    if isinstance(value, numbers.Number) and not isinstance(value, bool):
        return float(value)  # type: ignore[arg-type]
    return value if isinstance(value, dt.date) else str(value)
