"""Numbers such as -999 that stand for a gap. One that is plainly a code is removed, and any other is asked about."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from samescale.arrays import Floats
from samescale.notes import Note, counted, quoted
from samescale.reading.columns.parsing import Parsed, for_column
from samescale.reading.table import ColumnRule

MissingValues = Sequence[float] | Mapping[str, Sequence[float]] | None
_NINES = re.compile(r"-?9{2,}(\.9+)?|-9(\.9+)?|-0\.99+|-(6{3,}|7{3,}|8{3,})|-32768")
_ROUND_NEGATIVE = re.compile(r"-[1-9]00+|-1")
_AMONG_OTHERS = (-99.0, -99.9, -999.0, -999.9, -9999.0, -99999.0)
_FEWEST_OTHERS = 3


def likely_codes(numbers: Floats) -> dict[float, bool]:
    """A column's values that look like codes and stand apart, each with whether it stands so far as to be sure."""
    low, high = float(np.fmin.reduce(numbers)), float(np.fmax.reduce(numbers))
    found = _at_an_end(numbers, low) | _at_an_end(numbers, high)
    return found | {code: code != -99 for code in _AMONG_OTHERS if low < code < high and _is_a_spike(numbers, code)}


def _at_an_end(numbers: Floats, end: float) -> dict[float, bool]:
    nines = bool(_NINES.fullmatch(f"{end:.15g}"))
    if not (nines or _ROUND_NEGATIVE.fullmatch(f"{end:.15g}")):
        return {}
    numbers = numbers[np.isfinite(numbers)]
    # Codes come in runs, such as 97, 98 and 99.
    coded = np.isin(numbers, end - np.sign(end) * np.arange(3)) if nines and abs(end) >= 9 else numbers == end
    rest, times = numbers[~coded], int(coded.sum())
    if len(rest) < _FEWEST_OTHERS:
        return {}
    gap = np.abs(rest - end).min()
    only_negative = end < 0 <= rest.min()
    far = gap > np.ptp(rest) and (end > 0 or end < -1) and (abs(end) >= 10 or gap > 2 * np.ptp(rest))
    if end == -1:
        suspect, sure = only_negative and times > 2 and np.median(rest) > 10, False
    elif nines and end < -90:
        # Real values thin out towards an end, but leave no gap as wide as their middle half.
        first, third = np.quantile(rest, [0.25, 0.75])
        suspect = only_negative or far or (times > 1 and gap > third - first)
        sure = suspect and (times > 1 or far or end < -99)
    else:
        suspect = (only_negative or far) and (times > 1 or (nines and end > 90))
        # A refund or a rent is a round amount too, and a dearer model's price ends in nines as the others do.
        priced = np.mean([f"{value:.15g}".endswith("9") for value in rest[:100]]) > 0.5
        remote = gap > (2 if only_negative else 4) * np.ptp(rest) and not priced
        sure = times > 1 and ((far and remote) or (only_negative and (nines or (times > 4 and gap > np.ptp(rest) / 2))))
    return dict.fromkeys(np.unique(numbers[coded]).tolist(), bool(sure)) if suspect else {}


def _is_a_spike(numbers: Floats, code: float) -> bool:
    """Whether it comes far more often than the values around it."""
    times = int(np.count_nonzero(numbers == code))
    near = numbers[(np.abs(numbers - code) < -code / 5) & (numbers != code)] if times > 2 else numbers[:0]
    return times > 2 and times >= 5 * int(np.unique(near, return_counts=True)[1].max(initial=1))


class StandIns:
    """The `codes` of each column of numbers, and the `suspects` that were kept, with the columns that each is in.

    Where the user has `given` codes for a column, or a recipe has `learnt` rules, no other is removed.
    """

    def __init__(self, columns: Mapping[str, Parsed], given: MissingValues, learnt: Mapping[str, ColumnRule]) -> None:
        self._columns = columns
        self._on_whose_word = "as in training" if given is None else "as you chose"
        self._by_default: dict[str, list[float]] = {}
        self.codes: dict[str, tuple[float, ...]] = {}
        self.suspects: dict[float, list[str]] = {}
        numeric = {name: column.values for name, column in columns.items() if column.rule.kind == "number"}
        told = {name: tuple(map(float, for_column(given, name) or ())) for name in numeric}
        if given is None:
            told |= {name: learnt[name].missing_values for name in numeric.keys() & learnt.keys()}
        likely = {name: likely_codes(_without(values, told[name])) for name, values in numeric.items()}
        proven = {code for own in likely.values() for code, sure in own.items() if sure and code < -1}
        for name, own in likely.items():
            if name in given if isinstance(given, Mapping) else given is not None and not len(given):
                own = {}
            taken = [code for code, sure in own.items() if (sure or code in proven) and not learnt]
            self._by_default[name] = taken
            self.codes[name] = (*told[name], *taken)
            for code in (code for code in own if code not in taken):
                self.suspects.setdefault(code, []).append(name)

    def removed_from(self, name: str) -> Parsed:
        column, codes = self._columns[name], self.codes.get(name, ())
        if not codes:
            return column
        notes = column.notes
        if count := int(np.isin(column.values, codes).sum()):
            why = "as a code that stands far from the other values" if self._by_default[name] else self._on_whose_word
            which = " or ".join(f"{code:g}" for code in codes if code in column.values)
            message = f"In {quoted(name)}, {counted(count, 'value')} of {which} became missing, {why}."
            notes += (Note("code-removed" if self._by_default[name] else "stand-in-removed", message, column=name),)
        rule = replace(column.rule, missing_values=codes)
        return replace(column, values=_without(column.values, codes), rule=rule, notes=notes)

    def notes(self) -> list[Note]:
        """One for each of the `suspects`, in their order."""
        notes = []
        for value, names in self.suspects.items():
            times = sum(int(np.count_nonzero(self._columns[name].values == value)) for name in names)
            notes.append(suspicion(value, times, names))
        return notes


def suspicion(value: float, times: int, names: Sequence[str]) -> Note:
    message = (
        f"{value:g} may stand for a missing value: it appears {counted(times, 'time')}, apart from the other "
        f"values, in {quoted(*names)}. It is kept as a number."
    )
    return Note("stand-in", message, "If it means missing, treat it so before scaling.", "warning")


def _without(values: Floats, codes: Sequence[float]) -> Floats:
    return np.where(np.isin(values, codes), np.nan, values) if codes else values
