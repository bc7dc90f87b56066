"""Find a recipe's columns in a new table."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from samescale.arrays import Floats
from samescale.notes import InputError, Note, counted, quoted
from samescale.preparing.columns import as_numbers
from samescale.reading.columns.numbers import read_any_numbers
from samescale.reading.table import YEAR, Table
from samescale.recipe.levels import flag_spellings, words
from samescale.recipe.parts import Contents, StoredColumn

_CORRECT = "Correct them, or leave them blank."
_REFIT_AS_COUNT = "It was fitted as a 0/1 flag. If it is a count, give it the role quantity and fit again."


def name_key(name: object) -> str:
    """Without the apostrophe that a download puts before a name such as =Total."""
    return re.sub(r"[\s_]+|^'(?=\s*[=+\-@])", "", unicodedata.normalize("NFKC", str(name))).casefold()


def match_columns(wanted: Sequence[str], frame: pd.DataFrame) -> dict[str, int]:
    """Each wanted column's place. An exact name wins; otherwise case, spaces and underscores are ignored."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError.of("not-a-frame", f"Expected a pandas DataFrame, not {type(frame).__name__}.")
    exact: dict[str, list[int]] = {}
    loose: dict[str, list[int]] = {}
    for place, name in enumerate(map(str, frame.columns)):
        exact.setdefault(name, []).append(place)
        if name not in wanted:
            loose.setdefault(name_key(name), []).append(place)
    places = {name: exact.get(name) or loose.get(name_key(name), []) for name in wanted}
    if absent := [name for name, found in places.items() if not found]:
        message = f"The batch lacks {counted(len(absent), 'column')} that the recipe needs: {quoted(*absent)}."
        raise InputError.of("missing-columns", message, "Add or rename them.")
    for name, found in places.items():
        if len(found) > 1 or list(places.values()).count(found) > 1:
            message = f"It is not clear which of the batch's columns is {quoted(name)}."
            raise InputError.of("ambiguous-column", message, "Give it exactly that name.", name)
    return {name: found[0] for name, found in places.items()}


def unit_notes(contents: Contents, table: Table) -> list[Note]:
    """A warning for each column whose written unit is not the one that it was fitted in."""
    places = match_columns(list(contents.input_rules), table.frame)
    notes = []
    for name, rule in contents.input_rules.items():
        old, new = rule.unit, table.units.get(str(table.frame.columns[places[name]]), "")
        if old and new and old != new and YEAR not in (old, new):
            message = f"{quoted(name)} is in {quoted(new)} in the batch, but was fitted in {quoted(old)}."
            notes.append(Note("other-unit", message, "Convert it before using the results.", "warning", name))
    return notes


def original_values(column: StoredColumn, values: pd.Series) -> Floats:
    """NaN for a gap. Anything else that is not a number is refused, since filling it would hide the fault."""
    if column.levels:
        texts = words(values)
        codes = {word: float(code) for code, side in enumerate(flag_spellings(column)) for word in side}
        numbers = np.asarray(texts.str.lower().map(codes), dtype=np.float64)
        wanted = f"{quoted(column.levels[0])} or {quoted(column.levels[1])}"
        count = column.levels == ("0", "1") and pd.api.types.is_numeric_dtype(values)
        require_read(column.name, texts, numbers, wanted, _REFIT_AS_COUNT if count else _CORRECT)
        return numbers
    if column.rule.kind == "text" and not pd.api.types.is_numeric_dtype(values):  # it was fitted with words among it
        numbers = as_numbers(
            pd.Series(read_any_numbers(pa.array(values.astype("str")), column.rule.decimal or ".").values)
        )
    else:
        numbers = plain_numbers(values)
        if not pd.api.types.is_numeric_dtype(values):
            require_read(column.name, values, numbers, "a number")
    return (
        np.where(np.isin(numbers, column.rule.missing_values), np.nan, numbers)
        if column.rule.missing_values
        else numbers
    )


def plain_numbers(values: pd.Series) -> Floats:
    """Text such as 1,250 is not guessed at, as a DataFrame does not say which mark it has."""
    return as_numbers(pd.to_numeric(values.astype(object) if values.dtype.kind in "OM" else values, errors="coerce"))


def require_read(name: str, values: pd.Series, numbers: Floats, wanted: str, remedy: str = _CORRECT) -> None:
    """Refuse if some value that is there did not become a number."""
    if (unread := values[values.notna().to_numpy() & np.isnan(numbers)]).size:
        raise bad_values(name, len(unread), wanted, unread.iloc[0], remedy)


def bad_values(name: str, count: int, wanted: str, example: object, remedy: str = _CORRECT) -> InputError:
    message = f"{quoted(name)} has {counted(count, 'value')} other than {wanted}, such as {quoted(example)}."
    return InputError.of("bad-value", message, remedy, name)
