"""The Working and Parameters sheets, and the first columns of working, which read what was pasted."""

import datetime as dt
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from xlsxwriter.utility import xl_col_to_name

from samescale.reading.columns.missing import DASHES, IN_NUMBERS, gap_words
from samescale.reading.table import YEAR, ColumnRule, Decimal
from samescale.recipe.exports.written_numbers import dash_is_zero
from samescale.recipe.levels import PADDING

ROW = "{row}"
_DAY_0 = dt.datetime(1899, 12, 30)


@dataclass(frozen=True)
class WorkingColumn:
    """`results` has what its `formula` gives in each row of the batch, for previews."""

    heading: str
    formula: str
    results: Sequence[Any]
    letters: str

    @property
    def cell(self) -> str:
        return f"Working!{self.letters}{ROW}"


class Working:
    """Users' text goes into the cells of `parameters`, and never into a formula."""

    def __init__(self) -> None:
        self.columns: list[WorkingColumn] = []
        self.parameters: dict[tuple[str, str, float | str], str] = {}

    def add(self, heading: str, formula: str, results: Sequence[Any]) -> WorkingColumn:
        self.columns.append(WorkingColumn(heading, formula, results, xl_col_to_name(len(self.columns))))
        return self.columns[-1]

    def parameter(self, column: str, meaning: str, value: float | str) -> str:
        return self.parameters.setdefault((column, meaning, value), f"Parameters!$C${len(self.parameters) + 2}")

    def parameter_range(self, column: str, values: Mapping[str, float | str]) -> str:
        """`values` are by their meanings."""
        cells = [self.parameter(column, meaning, value) for meaning, value in values.items()]
        return f"{cells[0]}:{cells[-1].partition('!')[2]}"

    def as_number(self, name: str, cell: str, rule: ColumnRule, mark: Decimal | None) -> str:
        """Empty for a gap. Other text gives #VALUE!, unless it is an ISO date or a number with this decimal `mark`."""
        text = f"TRIM({cell})"
        if rule.unit not in ("", YEAR):
            unit = self.parameter(name, "unit", rule.unit)
            bare = f'TRIM(SUBSTITUTE({cell}, {unit}, "", 1))'
            # 5m2 is not 52 metres.
            inside = f"AND(ISNUMBER(-LEFT({text})), ISNUMBER(-RIGHT({text})))"
            text = f"IF({inside}, {text}, {bare})"
        if rule.kind == "date":
            time = f"IF(LEN({text}) > 10, TIMEVALUE(MID({text}, 12, 5)), 0)"
            value = f'IF(MID({text}, 5, 1) & MID({text}, 8, 1) = "--", DATEVALUE(LEFT({text}, 10)) + {time}, #VALUE!)'
        else:
            value = {None: "#VALUE!", ".": f"1 * {text}", ",": f'_xlfn.NUMBERVALUE({text}, ",", ".")'}[mark]
        value = f'IF({self._is_listed(f"LOWER({text})", sorted(IN_NUMBERS), "", "gaps")}, "", {value})'
        if dash_is_zero(rule):
            value = f"IF({self._is_listed(text, sorted(DASHES), '', 'zeros')}, 0, {value})"
        return f"IF(ISNUMBER({cell}), {cell}, {value})"

    def add_words(self, name: str, source: WorkingColumn, rule: ColumnRule | None) -> WorkingColumn:
        """A column's text without its padding. With its `rule`, a word for a gap is made empty too."""
        written = f'{source.cell} & ""'
        texts = [own if isinstance(own, str) else f"{own:.15g}" for own in source.results]
        formula = reduce(lambda inner, code: f'SUBSTITUTE({inner}, _xlfn.UNICHAR({code}), " ")', PADDING, written)
        spaced = self.add(
            f"spaced: {name}", formula, [own.translate(dict.fromkeys(PADDING, " ")) for own in texts]
        ).cell
        # TRIM would also close up spaces between words, so it only finds the first and last characters.
        first = f"FIND(LEFT(TRIM({spaced})), {spaced})"
        last = f"RIGHT(TRIM({spaced}))"
        times = f'LEN({spaced}) - LEN(SUBSTITUTE({spaced}, {last}, ""))'
        end = f"FIND(CHAR(9), SUBSTITUTE({spaced}, {last}, CHAR(9), {times}))"
        formula = f'IF(TRIM({spaced}) = "", "", MID({written}, {first}, {end} - {first} + 1))'
        bare = self.add(f"trimmed: {name}", formula, [own.strip(" " + "".join(map(chr, PADDING))) for own in texts])
        if rule is None:
            return bare
        gaps = gap_words(rule)
        formula = f'IF({self._is_listed(bare.cell, gaps, name, "gaps")}, "", {bare.cell})'
        return self.add(f"text: {name}", formula, ["" if own in gaps else own for own in bare.results])

    def _is_listed(self, text: str, words: Collection[str], column: str, meaning: str) -> str:
        listing = self.parameter(column, f"words for {meaning}", f"|{'|'.join(words)}|")
        return f'ISNUMBER(FIND("|" & {text} & "|", {listing}))'


def cell_value(cell: object) -> Any:
    """What a formula gets from a cell of the Data sheet."""
    if isinstance(cell, dt.date):
        moment = cell if isinstance(cell, dt.datetime) else dt.datetime(cell.year, cell.month, cell.day)
        return (moment.replace(tzinfo=None) - _DAY_0) / dt.timedelta(days=1)
    return "" if cell is None else cell
