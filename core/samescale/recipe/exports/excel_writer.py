"""A spreadsheet's formulas as a formula language."""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce

from xlsxwriter.utility import xl_col_to_name

from samescale.notes import InputError
from samescale.preparing.steps.roll_up import RollUp
from samescale.reading.columns.missing import DASHES, IN_NUMBERS
from samescale.reading.table import YEAR
from samescale.recipe.exports.excel_columns import pasted_value
from samescale.recipe.exports.inputs import Inputs
from samescale.recipe.exports.writer import PADDING, StepWriter

ROW = "{row}"
DAY_1970 = 25_569


class ExcelWriter(StepWriter):
    """Users' text goes into cells and never into a formula. The first columns of working fetch the `pasted` ones."""

    null = "NA()"

    def __init__(
        self, pasted: Sequence[str], inputs: Inputs, percentages: Collection[str], durations: Collection[str]
    ) -> None:
        self.inputs = inputs
        self._durations = durations
        self.parameters: dict[tuple[str, str, float | str], str] = {}
        self.working: list[tuple[str, str]] = []
        self.kept = ""  # the cell that is 1 in a row that the steps keep
        self._inputs = {
            name: self.keep(
                "data", name, pasted_value(place, percent=name in percentages, seconds=name in self._durations)
            )
            for place, name in enumerate(pasted)
        }
        self._raw = set(pasted)
        self._numbers: dict[str, str] = {}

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
        cell = self._inputs[column]
        if column not in self._raw:
            return self.when(f'{cell} = ""', self.null, cell)
        if column not in self._numbers:
            self._numbers[column] = self.keep("number", column, self.either(self._as_number(column), '""'))
        return self.when(f'{self._numbers[column]} = ""', self.null, self._numbers[column])

    def _as_number(self, column: str) -> str:
        """Text that is neither a number nor a word for a gap gives #VALUE!, which is shown and not filled."""
        cell = self._inputs[column]
        written = self.inputs.numbers.get(column)
        text = f"TRIM({cell})"
        if written and written.unit not in ("", YEAR):
            text = f'TRIM(SUBSTITUTE({cell}, {self._parameter(column, "unit", written.unit)}, ""))'
        value = "#VALUE!" if column in self._durations else f"1 * {text}"
        value = self.when(self._is_listed(f"LOWER({text})", sorted(IN_NUMBERS), "", "gaps"), self.null, value)
        if written and written.dash_is_zero:
            value = self.when(self._is_listed(text, sorted(DASHES), "", "zeros"), "0", value)
        return self.when(f"ISNUMBER({cell})", cell, value)

    def _is_listed(self, text: str, words: Sequence[str], column: str, meaning: str) -> str:
        listing = self._parameter(column, f"words for {meaning}", f"|{'|'.join(words)}|")
        return f'ISNUMBER(FIND("|" & {text} & "|", {listing}))'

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
        if column in self._raw:
            bare = self.keep("trimmed", column, bare)
            bare = self.when(self._is_listed(bare, self.inputs.gap_words(column), column, "gaps"), '""', bare)
        return self.keep("text", column, f"LOWER({bare})" if lower else bare)

    def is_among(self, text: str, words: Sequence[str], column: str) -> str:
        cells = (self._parameter(column, "level", word) if word else '""' for word in words)
        return f"OR({', '.join(f'EXACT({text}, {cell})' for cell in cells)})"

    def known(self, text: str, words: Sequence[str], column: str, value: str) -> str:
        return self.when(self.is_among(text, words, column), value, "#VALUE!")

    def keep(self, stage: str, name: str, formula: str) -> str:
        self.working.append((f"{stage}: {name}", formula))
        return f"Working!{xl_col_to_name(len(self.working) - 1)}{ROW}"

    def as_given(self, column: str) -> str:
        """A bare reference to a blank cell would show 0."""
        return self.when(f'{self._inputs[column]} = ""', '""', self._inputs[column])

    def if_kept(self, formula: str) -> str:
        return self.when(f"{self.kept} > 0", formula, '""') if self.kept else formula

    def define(self, name: str, formula: str) -> None:
        self._inputs[name] = self.keep("step", name, self.either(formula, '""'))
        self._raw.discard(name)

    def keep_rows(self, flag: str) -> None:
        self.kept = self.keep("step", "row is kept", self.when(f"{self.kept} > 0", flag, "0") if self.kept else flag)

    def roll_up(self, step: RollUp, kinds: Mapping[str, str]) -> None:
        message = "Excel's formulas work a row at a time, so they cannot hold a roll-up."
        raise InputError.of("not-expressible", message, "Export to SQL or Python.")

    def is_null(self, value: str) -> str:
        return f"ISNA({value})"

    def day(self, column: str) -> str:
        return f"(INT({self.measure(column)}) - {DAY_1970})"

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
