"""Find a recipe's columns in a new table."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cache

import pandas as pd
from pandas.api.types import is_numeric_dtype

from samescale.arrays import Floats
from samescale.notes import InputError, counted, quoted
from samescale.preparing.columns import finite_or_gap
from samescale.preparing.steps.values import FrameColumns, numbers_of
from samescale.reading.columns.numbers import numbers_in
from samescale.reading.table import YEAR, ColumnRule
from samescale.recipe.parts import Contents
from samescale.units import same_unit


def name_key(name: object) -> str:
    """Without the apostrophe that a download puts before a name such as =Total."""
    return re.sub(r"[\s_]+|^'(?=\s*[=+\-@])", "", unicodedata.normalize("NFKC", str(name))).casefold()


def match_columns(wanted: Collection[str], frame: pd.DataFrame) -> dict[str, int]:
    """Each wanted column's place. An exact name wins; otherwise case, spaces and underscores are ignored."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError.of("not-a-frame", f"Expected a pandas DataFrame, not {type(frame).__name__}.")
    exactly = set(wanted)
    exact: dict[str, list[int]] = {}
    loose: dict[str, list[int]] = {}
    for place, name in enumerate(map(str, frame.columns.tolist())):
        exact.setdefault(name, []).append(place)
        if name not in exactly:
            loose.setdefault(name_key(name), []).append(place)
    places = {name: exact.get(name) or loose.get(name_key(name), []) for name in wanted}
    if absent := [name for name, found in places.items() if not found]:
        message = f"The batch lacks {counted(len(absent), 'column')} that the recipe needs: {quoted(*absent)}."
        raise InputError.of("missing-columns", message, "Add or rename them.")
    claims = Counter(place for found in places.values() for place in found)
    for name, found in places.items():
        if len(found) > 1 or claims[found[0]] > 1:
            message = f"It is not clear which of the batch's columns is {quoted(name)}."
            raise InputError.of("ambiguous-column", message, "Give it exactly that name.", name)
    return {name: found[0] for name, found in places.items()}


def headings_of(headings: Iterable[str], wanted: Collection[str]) -> dict[str, str]:
    """What a table calls each of the wanted columns."""
    names = list(headings)
    return {name: names[place] for name, place in match_columns(wanted, pd.DataFrame(columns=names)).items()}


def as_inputs(contents: Contents, frame: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Hashable]]:
    """The batch under the recipe's names, with numbers read from among words. Also its own heading for each input."""
    places = match_columns(list(contents.inputs), frame)
    renamed = {place: name for name, place in places.items()}
    rows = frame.set_axis([renamed.get(place, own) for place, own in enumerate(frame.columns)], axis="columns")
    for name, rule in contents.inputs.items():
        if rule.among_words and not is_numeric_dtype(rows[name]):
            rows[name] = _among_words(name, rows[name], rule)
    return rows, {name: frame.columns[place] for name, place in places.items()}


def _among_words(name: str, cells: pd.Series, rule: ColumnRule) -> Floats:
    """A word is a gap, as it was in training. A number in another unit is refused."""
    numbers = numbers_in(cells, rule.decimal or ".")
    for unit in (numbers.unit, *numbers.other_units):
        require_same_unit(name, rule.unit, unit)
    return numbers.values


def require_same_unit(name: str, fitted: str, found: str) -> None:
    if fitted and found and not same_unit(fitted, found) and YEAR not in (fitted, found):
        message = f"{quoted(name)} is in {quoted(found)} in the batch, but was fitted in {quoted(fitted)}."
        raise InputError.of("other-unit", message, "Convert it first.", name)


class BatchColumns(FrameColumns):
    """A batch that has been through any steps, by the recipe's names. An infinite value is a gap."""

    def __init__(self, wanted: Sequence[str], frame: pd.DataFrame) -> None:
        self.places = match_columns(wanted, frame)
        if frame.columns[list(self.places.values())].tolist() != list(self.places) or not frame.columns.is_unique:
            frame = frame.iloc[:, list(self.places.values())].set_axis(list(self.places), axis="columns")
        super().__init__(frame)
        self.numbers = cache(lambda name: finite_or_gap(numbers_of(frame, name)))
