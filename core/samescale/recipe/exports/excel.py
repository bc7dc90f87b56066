"""A recipe as a workbook whose live formulas refer to a sheet of parameters."""

import io
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import pandas as pd
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from samescale.display.step_sentences import step_sentence
from samescale.notes import InputError, counted
from samescale.preparing.steps.roll_up import RollUp
from samescale.recipe.batch import match_columns
from samescale.recipe.exports.formulas import PADDING, require_expressible, write_outputs
from samescale.recipe.exports.step_formulas import StepWriter, write_steps
from samescale.recipe.parts import Contents

BLANK_ROWS = 500
MOST_CELLS = 100_000
_LONGEST_FORMULA = 8_192
_MOST_COLUMNS = 16_384
_MOST_SEGMENTS = 60  # Excel nests at most 64 functions
_WRAPPING = 200  # characters left free for the tests that are put around a formula
_ROW = "{row}"
_DAY_1970 = 25_569
_OPTIONS = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
_OPTIONS_FOR_DATES = {"default_date_format": "yyyy-mm-dd", "remove_timezone": True}


class _Excel(StepWriter):
    """Users' text goes into cells and never into a formula."""

    null = "NA()"

    def __init__(self, inputs: Sequence[str]) -> None:
        self._inputs = {name: f"Data!{xl_col_to_name(place)}{_ROW}" for place, name in enumerate(inputs)}
        self.parameters: dict[tuple[str, str, float | str], str] = {}
        self.working: list[tuple[str, str]] = []
        self.kept = ""  # the cell that is 1 in a row that the steps keep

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
        return self.when(f'TRIM({self._inputs[column]}) = ""', self.null, f"1 * {self._inputs[column]}")

    def words(self, column: str, *, lower: bool) -> str:
        text = f'{self._inputs[column]} & ""'
        spaced = reduce(lambda inner, code: f'SUBSTITUTE({inner}, _xlfn.UNICHAR({code}), " ")', PADDING, text)
        spaced = self.keep("spaced", column, spaced)
        # TRIM would also close up spaces between words, so it only finds the first and last characters.
        first = f"FIND(LEFT(TRIM({spaced})), {spaced})"
        last = f"RIGHT(TRIM({spaced}))"
        times = f'LEN({spaced}) - LEN(SUBSTITUTE({spaced}, {last}, ""))'
        end = f"FIND(CHAR(9), SUBSTITUTE({spaced}, {last}, CHAR(9), {times}))"
        bare = self.when(f'TRIM({spaced}) = ""', '""', f"MID({text}, {first}, {end} - {first} + 1)")
        return self.keep("text", column, f"LOWER({bare})" if lower else bare)

    def is_among(self, text: str, words: Sequence[str], column: str) -> str:
        cells = (self._parameter(column, "level", word) if word else '""' for word in words)
        return f"OR({', '.join(f'EXACT({text}, {cell})' for cell in cells)})"

    def known(self, text: str, words: Sequence[str], column: str, value: str) -> str:
        return self.when(self.is_among(text, words, column), value, "#VALUE!")

    def keep(self, stage: str, name: str, formula: str) -> str:
        self.working.append((f"{stage}: {name}", formula))
        return f"Working!{xl_col_to_name(len(self.working) - 1)}{_ROW}"

    def as_given(self, column: str) -> str:
        """A bare reference to a blank cell would show 0."""
        return self.when(f'{self._inputs[column]} = ""', '""', self._inputs[column])

    def if_kept(self, formula: str) -> str:
        return self.when(f"{self.kept} > 0", formula, '""') if self.kept else formula

    def define(self, name: str, formula: str) -> None:
        self._inputs[name] = self.keep("step", name, self.either(formula, '""'))

    def keep_rows(self, flag: str) -> None:
        self.kept = self.keep("step", "row is kept", self.when(f"{self.kept} > 0", flag, "0") if self.kept else flag)

    def roll_up(self, step: RollUp, kinds: Mapping[str, str]) -> None:
        message = "Excel's formulas work a row at a time, so they cannot hold a roll-up."
        raise InputError.of("not-expressible", message, "Export to SQL or Python.")

    def is_null(self, value: str) -> str:
        return f"ISNA({value})"

    def day(self, column: str) -> str:
        return f"(INT({self.measure(column)}) - {_DAY_1970})"

    def date_part(self, column: str, part: str) -> str:
        return f"{part.upper()}({self.measure(column)}{', 2' if part == 'weekday' else ''})"

    def largest(self, value: str) -> str:
        self.keep("step", "day", self.if_kept(self.either(value, '""')))
        column = xl_col_to_name(len(self.working) - 1)
        return f"MAX(Working!${column}:${column})"

    def look_up(self, text: str, numbers: Mapping[str, float], otherwise: float, column: str, meaning: str) -> str:
        """MATCH would ignore case, and take * for a wildcard."""
        pooled = self.number(otherwise, column, f"pooled {meaning}")
        if not numbers:
            return pooled
        names = [self._parameter(column, f"group {place} for {meaning}", word) for place, word in enumerate(numbers, 1)]
        values = [self.number(own, column, f"{meaning} {place}") for place, own in enumerate(numbers.values(), 1)]
        listing, own = (f"{cells[0]}:{cells[-1].partition('!')[2]}" for cells in (names, values))
        found = f"1 * EXACT({listing}, {text})"
        return self.when(f"SUMPRODUCT({found}) > 0", f"SUMPRODUCT({found}, {own})", pooled)


def blank_rows(contents: Contents) -> int:
    """How many rows a blank workbook has formulas for. Refuses a recipe that no workbook can hold."""
    _formulas(contents, contents.identifiers)
    return min(BLANK_ROWS, MOST_CELLS // len(contents.input_rules))


def _formulas(contents: Contents, labels: Sequence[str]) -> tuple[_Excel, dict[str, str]]:
    """Each output's formula for one row. It refuses a recipe that would pass one of Excel's limits."""
    require_expressible(contents, "Excel")
    out = _Excel(list(dict.fromkeys([*labels, *contents.input_rules])))
    write_steps(contents, out)
    outputs = {name: out.as_given(name) for name in labels} | write_outputs(contents, out)
    outputs = {name: out.if_kept(formula) for name, formula in outputs.items()}
    longest = max(map(len, [*outputs.values(), *(formula for _, formula in out.working)])) + _WRAPPING
    limits = {
        f"a formula takes at most {_LONGEST_FORMULA:,} characters": longest > _LONGEST_FORMULA,
        f"a sheet takes at most {_MOST_COLUMNS:,} columns of working": len(out.working) > _MOST_COLUMNS,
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
    out, outputs = _formulas(contents, labels)
    inputs = [name for name in contents.input_rules if name not in labels]
    places = {} if batch is None else match_columns(inputs, batch)
    rows = blank_rows(contents) if batch is None else len(batch)
    if rows * len(inputs) > MOST_CELLS:
        message = f"A workbook takes at most {MOST_CELLS:,} input cells, and this batch has {rows * len(inputs):,}."
        raise InputError.of("too-large", message, "Export to SQL or Python, or use fewer rows or columns.")
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, _OPTIONS | _OPTIONS_FOR_DATES) as book:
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
        limit = f"The formulas cover {counted(rows, 'row')} of data, down to row {rows + 1}."
        more = "For more, copy the last row of formulas down on both the Working and the Scaled sheet."
        lines = ["Put values on the Data sheet, under its headings, and read the Scaled sheet.", limit, more]
        lines += [f"Step {number}: {step_sentence(step)}." for number, step in enumerate(contents.all_steps, 1)]
        lines += ["A row that a step leaves out is blank on the Scaled sheet."] if out.kept else []
        guide = sheet("Read me", ["How to use this workbook"], [[line] for line in lines])
        last = xl_col_to_name(len(labels) + len(inputs) - 1)
        if batch is None:
            guide.activate()
            beyond = f"COUNTA(Data!$A{rows + 2}:${last}$1048576) > 0"
            scaled.write_formula(rows + 1, 0, f'=IF({beyond}, "Later rows are not scaled. {more}", "")', None, "")
        unused = f"COUNTA(Data!$A{_ROW}:${last}{_ROW}) = 0"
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
