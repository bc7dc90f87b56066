"""Decide whether a column is numbers, dates or text, and say what was assumed."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samescale.arrays import Floats, Positions
from samescale.notes import Note, counted, listed, quoted, shortened
from samescale.parallel import in_parallel
from samescale.reading.cells import Cells, Texts, blanked, glance, matching, may_contain, on_lines, trimmed
from samescale.reading.columns.dates import Dates, dates_from_numbers, periods_from_numbers, read_dates
from samescale.reading.columns.durations import read_durations
from samescale.reading.columns.missing import IN_TEXT, is_one_of, words_to_keep
from samescale.reading.columns.numbers import FEWEST_FOR_A_GLANCE, Numbers, read_any_numbers, read_numbers
from samescale.reading.columns.roles import names_identifier
from samescale.reading.columns.words import in_one_case, unread_form_notes
from samescale.reading.formats.dialect import ALIGNED
from samescale.reading.table import ColumnRule, DateOrder, Decimal, Form, usual_decimal
from samescale.units import is_unit
from samescale.words import name_words

T = TypeVar("T")

MARK_NAMES = {".": "point", ",": "comma"}
_MOST_UNREADABLE = 0.2
_FEW_LEVELS = 10
_NAMES_DATES = re.compile(
    r"(?<!\bto )\b(date|datetime|timestamp|datum)\b"
    r"|\b(booked|created|updated|ordered|opened|closed|placed|born) (on|at)$"
)


_NAMES_AN_EVENT = re.compile(
    r"(?i)opened|closed|created|updated|modified|started|ended|joined|hired|born|due|start|end"
)
_NAMES_PERIODS = re.compile(r"(?i)date|datum|fecha|period|month|yyyy|\bday\b|\btime\b|timestamp|^Column 1$")


@dataclass(frozen=True, eq=False)
class Parsed:
    """`values` is floats, datetimes or Arrow text. `example` is a cell that could be read two ways."""

    values: Any
    rule: ColumnRule
    unreadable: Positions = field(default_factory=lambda: np.array([], dtype=np.intp))
    example: str | None = None
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class ReadingChoices:
    """The user's answers for columns that read two ways, and what a recipe learnt from its training file.

    That is the `rules` of some columns, and the `learnt_decimal` mark of the file as a whole.
    """

    decimal: Decimal | Mapping[str, Decimal] | None = None
    date_order: DateOrder | Mapping[str, DateOrder] | None = None
    separator: str | None = None  # None where the file stores numbers as numbers
    rules: Mapping[str, ColumnRule] = field(default_factory=dict)
    learnt_decimal: Decimal | None = None
    others_too: bool = True  # or else the columns without a rule stay text

    def learnt_mark(self, name: str) -> Decimal | None:
        return (self.rules[name].decimal if name in self.rules else None) or self.learnt_decimal


def for_column(choice: T | Mapping[str, T] | None, name: str) -> T | None:
    return choice.get(name) if isinstance(choice, Mapping) else choice


def read_columns(names: Sequence[str], cells: Cells, choices: ReadingChoices) -> list[Parsed]:
    """Each column decides for itself. One that cannot follows the user, the other columns, its rule, then custom."""

    def read(place: int, decimal: Decimal | None = None, order: DateOrder | None = None) -> Parsed:
        name = names[place]
        decimal = for_column(choices.decimal, name) or decimal or usual_decimal(choices.separator)
        order = for_column(choices.date_order, name) or order
        rule = choices.rules.get(name, None if choices.others_too else ColumnRule("text"))
        if rule and rule.gives == "number" and place in cells.codes:
            return Parsed(cells.codes[place], ColumnRule("number"))
        if rule and rule.kind == "text" and cells.columns[place].type == pa.string():
            return _read_as_text(name, cells, place, rule, choices)
        return _read_column(name, cells, place, decimal, order, rule)

    parsed = in_parallel(read, range(len(names)))
    shown = [column.rule.decimal for column in parsed if column.example is None and column.rule.decimal]
    mark = _unanimous(shown)
    order = _unanimous([column.rule.date_order for column in parsed if column.example is None])
    with_commas = sum("," in (column.example or "") for column in parsed if column.rule.kind == "number")
    for place, name in enumerate(names):
        if (example := parsed[place].example) is None:
            continue
        # A batch that shows a decimal mark of its own, as after a re-save, is not ambiguous.
        if parsed[place].rule.kind == "number" and not shown and (learnt := choices.learnt_mark(name)):
            column = read(place, learnt)
            grouped = learnt not in example and not for_column(choices.decimal, name)
            parsed[place] = (
                replace(column, notes=(*column.notes, _mark_note(name, column, True))) if grouped else column
            )
            continue
        stored = choices.separator is None and "," not in example and "," not in shown
        dollars = parsed[place].rule.unit in ("$", "£")  # which are written with a decimal point
        column = read(place, "." if stored else mark or ("." if dollars else None), order)
        ordinary = stored or mark == "." or (dollars and not mark)
        # Several columns that all have three decimals, after commas that also part the cells, would be too strange.
        expected = choices.separator in (",", ALIGNED) and ("," not in example or with_commas > 1)
        if column.rule.kind == "date" and not for_column(choices.date_order, name):
            column = replace(column, notes=(*column.notes, _order_note(name, column, settled=order is not None)))
        elif column.rule.kind == "number" and not for_column(choices.decimal, name) and not ordinary:
            column = replace(column, notes=(*column.notes, _mark_note(name, column, bool(mark) or dollars or expected)))
        parsed[place] = column
    return parsed


def _unanimous(votes: Sequence[T | None]) -> T | None:
    cast = Counter(vote for vote in votes if vote is not None)
    return next(iter(cast)) if len(cast) == 1 else None


def _mark_note(name: str, column: Parsed, settled: bool) -> Note:
    written = "," if "," in str(column.example) else "."
    taken = "the decimal mark" if written == column.rule.decimal else "a thousands mark"
    message = (
        f"{quoted(name)} reads two ways. In {quoted(column.example)}, the {MARK_NAMES[written]} was taken as {taken}."
    )
    return Note("ambiguous-number", message, "If not, choose the decimal mark.", "info" if settled else "warning", name)


def _order_note(name: str, column: Parsed, settled: bool) -> Note:
    taken = str(column.rule.date_order).replace("-", " ")
    message = (
        f"{quoted(name)} does not show whether day or month comes first. {quoted(column.example)} was read {taken}."
    )
    return Note(
        "ambiguous-date", message, "If that is wrong, choose the date order.", "info" if settled else "warning", name
    )


def _read_as_text(name: str, cells: Cells, place: int, rule: ColumnRule, choices: ReadingChoices) -> Parsed:
    """By its rule, since a few rows cannot show that NA is a region, 1.10 a version or many words a quantity."""
    texts = _without_gap_words(cells.columns[place], rule.kept_words)
    if rule.decimal is None:
        return Parsed(in_one_case(name, texts)[0] if "any case" in rule.forms else texts, rule)
    mark: Decimal = for_column(choices.decimal, name) or rule.decimal
    numbers = _numbers_in(cells, place, mark) or read_any_numbers(texts, mark)
    # Words were among its numbers in training too. What has a digit is still a number that was lost.
    lost = numbers.unreadable[matching(texts.take(numbers.unreadable), r"\d")]
    return _measured(name, texts, cells.lines, replace(numbers, example=None, unreadable=lost), mark)


def _without_gap_words(texts: Texts, kept_words: Sequence[str]) -> Texts:
    texts = trimmed(texts)
    return blanked(texts, is_one_of(texts, IN_TEXT.difference(kept_words)))


def _read_column(
    name: str, cells: Cells, place: int, decimal: Decimal, order: DateOrder | None, learnt: ColumnRule | None
) -> Parsed:
    texts = cells.columns[place]
    if pa.types.is_timestamp(texts.type):
        return Parsed(np.asarray(texts), ColumnRule("date"))
    if texts.type == pa.float64() and not cells.decimal:
        return Parsed(np.asarray(texts), ColumnRule("number"))
    notes: tuple[Note, ...] = ()
    lines = cells.lines
    at_a_glance = not learnt and place not in cells.stored and _is_plainly_no_quantity(name, texts, decimal)
    numbers = None if at_a_glance else _numbers_in(cells, place, decimal)
    if numbers is not None and _is_only_stars(texts, numbers):
        numbers = None
    may_be_dates = not learnt or learnt.kind != "number"
    if may_be_dates and numbers is not None and not numbers.unreadable.size and not numbers.unit:
        named = bool(_NAMES_DATES.search(" ".join(name_words(name))))
        named = named or (bool(_NAMES_AN_EVENT.fullmatch(name)) and _are_recent_days(numbers.values))
        dates = dates_from_numbers(numbers.values) if named else None
        if dates := dates or (periods_from_numbers(numbers.values) if _NAMES_PERIODS.search(name) else None):
            return _dated(name, texts, lines, dates)
    if numbers is not None and not (may_be_dates and _is_code(name, texts, numbers)):
        if _mostly_read(numbers.values, numbers.unreadable) and not _is_labels(texts, numbers):
            return _measured(name, texts, lines, numbers, decimal)
        notes = _kept_as_text(name, texts, numbers)
    if (dates := read_dates(texts, order, learnt.last_short_year if learnt else None)) and _mostly_read(
        dates.values, dates.unreadable
    ):
        return _dated(name, texts, lines, dates)
    if (lengths := read_durations(name, texts)) and _mostly_read(lengths.values, lengths.unreadable):
        return _measured(name, texts, lines, lengths, decimal)
    kept = words_to_keep(trimmed(texts))
    words = _without_gap_words(texts, kept)
    words, respelt = (words, ()) if learnt else in_one_case(name, words)
    rule = ColumnRule("text", kept_words=kept, forms=("any case",) if respelt else ())
    return Parsed(words, rule, notes=(*(notes or unread_form_notes(name, words)), *respelt))


def _is_plainly_no_quantity(name: str, texts: Texts, decimal: Decimal) -> bool:
    """From a sample, which spares a long column of keys or dates the patterns for numbers."""
    if len(texts) < FEWEST_FOR_A_GLANCE or texts.type != pa.string():
        return False
    if (few := read_numbers(glance(texts), decimal)) is None:
        return True
    mixes_units = bool(few.other_units) and all(map(is_unit, (few.unit, *few.other_units)))
    unread = len(few.unreadable) > 0.75 * len(few.values) and not mixes_units
    return unread or (names_identifier(name) and bool(few.unit or len(few.unreadable)))


def _are_recent_days(numbers: Floats) -> bool:
    """As a spreadsheet counts those from 2000 to 2036."""
    return bool(36_526 <= np.fmin.reduce(numbers) <= np.fmax.reduce(numbers) <= 50_000)


def _numbers_in(cells: Cells, place: int, decimal: Decimal) -> Numbers | None:
    texts = cells.columns[place]
    if texts.type == pa.float64():
        return Numbers(np.asarray(texts), decimal=cells.decimal)
    if place not in cells.stored:
        return read_numbers(texts, decimal)
    return _beside_stored(texts, cells.stored[place], decimal, fractions=place in cells.fractions)


def _measured(name: str, texts: Texts, lines: Positions, numbers: Numbers, decimal: Decimal) -> Parsed:
    rule = ColumnRule(
        "number", numbers.decimal or (decimal if numbers.example else None), unit=numbers.unit, forms=numbers.forms
    )
    notes = _remarks(name, numbers.remarks) + _unreadable_notes(name, texts, lines, numbers.unreadable, "number")
    if numbers.bounded.size:
        example = shortened(texts[int(numbers.bounded[0])].as_py(), 30)
        message = (
            f"{quoted(name)} has {counted(len(numbers.bounded), 'value')} given only as beyond a limit, such as "
            f"{quoted(example)}. Each was read as its limit: {on_lines(lines[numbers.bounded])}."
        )
        remedy = "The true values lie further out, so the column's spread is understated."
        notes += (Note("at-limit", message, remedy, "warning", name, tuple(lines[numbers.bounded].tolist())),)
    return Parsed(numbers.values, rule, numbers.unreadable, numbers.example, notes)


def _dated(name: str, texts: Texts, lines: Positions, dates: Dates) -> Parsed:
    doubt = f"{quoted(name)} has two-digit years. They were taken to come last, but may come first."
    notes: tuple[Note, ...] = ()
    if dates.year_in_doubt:
        notes += (Note("ambiguous-year", doubt, "Save it with four-digit years.", "warning", name),)
    notes += _remarks(name, dates.remarks) + _unreadable_notes(name, texts, lines, dates.unreadable, "date")
    forms: tuple[Form, ...] = ("zoned",) if dates.zoned else ()
    return Parsed(
        dates.values,
        ColumnRule("date", date_order=dates.order, forms=forms, last_short_year=dates.last_short_year),
        dates.unreadable,
        dates.example,
        notes,
    )


def _is_only_stars(texts: Texts, numbers: Numbers) -> bool:
    """Among numbers a star withholds a value. By themselves, stars mark significance or a rating."""
    return texts.type == pa.string() and np.isnan(np.fmax.reduce(numbers.values)) and may_contain(texts, "*")


def _mostly_read(values: Any, unreadable: Positions) -> bool:
    if not unreadable.size:
        return True
    read = int(np.count_nonzero(~np.isnan(values)))
    always_allowed = 1 if read >= 2 else 0
    return len(unreadable) <= max(_MOST_UNREADABLE * (read + len(unreadable)), always_allowed)


def _is_code(name: str, texts: Texts, numbers: Numbers) -> bool:
    """Digits whose leading zeros or last places would be lost as a number."""
    if names_identifier(name) and (numbers.unreadable.size or numbers.unit):
        return True
    if numbers.decimal or numbers.example or numbers.unit:
        return False
    # Text that starts with a zero, a space or a quote sorts before "1", which spares most cells the pattern.
    if matching(texts if numbers.unreadable.size else texts.filter(pc.less(texts, "1")), r"^[ ='\"]*0\d").any():
        return True
    if not np.fmax.reduce(numbers.values) >= 2**53:
        return False
    digits = trimmed(texts.drop_null())
    alike = len(pc.unique(pc.binary_length(digits))) == 1 and not matching(digits, "000$").all()
    return bool(matching(digits, r"^\d+$").all()) and (alike or names_identifier(name))


def _is_labels(texts: Texts, numbers: Numbers) -> bool:
    """Names such as 4G and 5G, or answers such as 0, 1, 2 and 3+ where the odd one is too common to be a slip."""
    if (
        numbers.unit
        and not is_unit(numbers.unit)
        and len(np.unique(numbers.values)) <= min(_FEW_LEVELS, len(texts) / 2)
    ):
        return True
    if {numbers.unit, *numbers.other_units} in ({"N", "S"}, {"E", "W"}) or {"st", "nd", "rd"} & {*numbers.other_units}:
        return True
    few_levels = len(np.unique(numbers.values[:1_000])) <= _FEW_LEVELS
    if few_levels and len(numbers.bounded) > 3 and not np.any(numbers.values[numbers.bounded] % 1):
        return True  # bands, such as <18 and >65
    if len(numbers.unreadable) <= 3:
        return False
    odd = pc.unique(texts.take(numbers.unreadable))
    return len(np.unique(numbers.values)) <= _FEW_LEVELS and 2 * len(odd) <= len(numbers.unreadable)


def _kept_as_text(name: str, texts: Texts, numbers: Numbers) -> tuple[Note, ...]:
    bad = len(numbers.unreadable)
    read = int(np.count_nonzero(~np.isnan(numbers.values)))
    if numbers.other_units and all(map(is_unit, (numbers.unit, *numbers.other_units))):
        message = f"{quoted(name)} mixes the units {quoted(numbers.unit, *numbers.other_units)}, so it is kept as text."
        return (Note("mixed-units", message, "Convert it to one unit to use it as a quantity.", "warning", name),)
    if not 0 < bad <= read or (numbers.unit and not is_unit(numbers.unit)):
        return ()
    example = shortened(texts[int(numbers.unreadable[0])].as_py(), 30)
    message = (
        f"{quoted(name)} is kept as text: {bad:,} of {read + bad:,} values are not numbers, like {quoted(example)}."
    )
    return (Note("partly-numeric", message, "Correct them to use it as a quantity.", column=name),)


def _remarks(name: str, remarks: tuple[str, ...]) -> tuple[Note, ...]:
    return (Note("cell-format", f"In {quoted(name)}: {listed(remarks)}.", column=name),) if remarks else ()


def _unreadable_notes(name: str, texts: Texts, lines: Positions, cells: Positions, kind: str) -> tuple[Note, ...]:
    if not cells.size:
        return ()
    shown = [f"{quoted(shortened(texts[int(j)].as_py(), 30))} on line {lines[j]}" for j in cells[:6]]
    message = (
        f"{quoted(name)} has {counted(len(cells), 'cell')} that could not be read as a {kind} like the rest, "
        f"treated as missing: {listed(shown + [''] * (len(cells) - len(shown)))}."
    )
    return (Note("unreadable-cells", message, "", "warning", name, tuple(lines[cells].tolist())),)


def _beside_stored(texts: Texts, stored: Floats, assumed: Decimal, *, fractions: bool) -> Numbers | None:
    """Read a column in which the file holds some cells as numbers. A decimal mark applies only to those typed."""
    held = ~np.isnan(stored)
    mark: Decimal | None = "." if np.any(stored[np.isfinite(stored)] % 1) else None
    if held.sum() == len(texts) - texts.null_count:
        return Numbers(stored, decimal=mark, forms=("fractions",) if fractions else ())
    # A plain 1 proves no mark, and still counts among the cells that have no unit or footnote.
    numbers = read_numbers(pc.if_else(held, "1", texts), assumed)
    if numbers is None:
        return None
    numbers = replace(numbers, values=np.where(held, stored, numbers.values), decimal=numbers.decimal or mark)
    if numbers.unit == "%" and (fractions or np.median(np.abs(stored[held])) <= 1):
        typed = matching(texts, "%")
        values = np.where(typed, np.round(numbers.values / 100, 15), numbers.values)
        remark = "typed percentages read as fractions, like the rest"
        return replace(numbers, values=values, unit="", remarks=(remark,), forms=("fractions",))
    return replace(numbers, forms=(*numbers.forms, "fractions")) if fractions else numbers
