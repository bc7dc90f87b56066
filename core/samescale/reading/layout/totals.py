"""Find rows of totals, which would wreck every scaler. The arithmetic decides, since a firm can be called Total."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from samescale.arrays import Floats, Positions
from samescale.notes import Note, quoted, shortened
from samescale.parallel import parallel_if_long
from samescale.reading.cells import Cells, flags, matching, on_lines, trimmed
from samescale.reading.columns.parsing import Parsed
from samescale.reading.layout.nested_totals import find_nested_totals
from samescale.reading.layout.sums import (
    agreement,
    dwarfing_rows,
    evidence_of_sum,
    exceeds_the_rest,
    rows_that_sum_to,
)

_TOTAL = (
    "(grand |sub-? ?|overall )?totals?|sum|summe|gesamt|insgesamt|totaal|totale|totalt|somme|suma|summa|razem|celkem"
    "|toplam|yhteensä|итого|всего|合計|合计|总计|합계"
)
_AVERAGE = "average|avg|mean|overall|mittelwert|durchschnitt|moyenne|promedio|gemiddelde"
_WHOLE = r"world|worldwide|global|all \w+s"
_LABEL = rf"(?i)^\s*({_TOTAL}|{_AVERAGE}|all)(\b.{{0,30}}|:?\s*)$|\b(sub)?total\s*:?\s*$|^\s*({_WHOLE})\s*$"
_STARS = r"^\s*\*+\s*$"
_STATISTIC = re.compile(r"(min|max)(imum)?\.?|median|count|sd|std?\.? ?dev\w*", re.IGNORECASE)
_EDGE = 6
_LABEL_COLUMNS = 4
_MOST_LABELLED = 2_000


@dataclass
class TotalRows:
    """By place: the rows to set aside with the reason for each, and those that are kept but may be totals."""

    reasons: dict[int, str] = field(default_factory=dict)
    doubtful: list[int] = field(default_factory=list)
    hide_subtotals: bool = False
    hide_groups: bool = False


def find_totals(cells: Cells, parsed: Sequence[Parsed], breaks: Collection[int]) -> TotalRows:
    """`breaks` are the lines of blank rows and section headings."""
    measures = [column.values for column in parsed if column.rule.kind == "number"]
    if not measures or len(cells) < 3:
        return TotalRows()
    search = _Search(cells, parsed, measures)
    search.nested()
    search.labelled()
    search.unlabelled()
    search.groups_before_the_whole()
    search.hidden_subtotals()
    search.groups(breaks)
    search.dwarfing()
    search.found.doubtful = [row for row in search.found.doubtful if row not in search.found.reasons]
    return search.found


class _Search:
    """`data` marks the rows that nothing suggests are totals."""

    def __init__(self, cells: Cells, parsed: Sequence[Parsed], measures: list[Floats]) -> None:
        self.cells = cells
        self.parsed = parsed
        self.measures = measures
        self.found = TotalRows()
        self.last = len(cells) - 1
        self.labels, self.misplaced = _labels(cells, parsed)
        ending = range(max(len(cells) - _EDGE, 0), len(cells))
        rows = zip(ending, cells.rows(ending), strict=True)
        named = {place: row.filled[0] for place, row in rows if any(map(_STATISTIC.fullmatch, row.filled[:1]))}
        self.data = np.ones(len(cells), dtype=bool)
        self.data[[*self.labels, *named]] = False
        self.statistics = [place for place, name in named.items() if self._is_statistic(place, name.casefold())]
        self.data[[place for place in named if place not in self.statistics]] = True

    def _is_statistic(self, row: int, name: str) -> bool:
        """Max may be a person."""
        extreme = {"min": np.fmin, "max": np.fmax}.get(name[:3])
        if extreme is None or not self.data.any():
            return True
        filled = [values for values in self.measures if np.isfinite(values[row])]
        return 2 * sum(values[row] == extreme.reduce(values[self.data]) for values in filled) > len(filled)

    def nested(self) -> None:
        """A total has no date of its own, unless it shares that of the row before or after it."""
        possible = np.ones(len(self.cells), dtype=bool)
        for dates in (column.values for column in self.parsed if column.rule.kind == "date"):
            shared = dates[1:] == dates[:-1]
            possible &= np.isnat(dates) | np.append(shared, False) | np.append(False, shared)
        found = find_nested_totals(self.measures, possible)
        self.found.reasons |= dict.fromkeys(found.aggregates, "aggregate") | dict.fromkeys(found.totals, "total")
        self.found.doubtful += sorted(found.doubtful)
        self.data[list(self.found.reasons)] = False

    def labelled(self) -> None:
        start = 0
        for row, label in self.labels.items():
            follows_a_total = row - 1 in self.found.reasons and not self.data[row:].any()
            if row in self.found.reasons or follows_a_total or self._adds_up(row, label, start):
                self.found.reasons[row] = "total"
                start = row + 1
            elif self._is_doubtful(row, label):
                self.found.doubtful.append(row)
                self.found.hide_groups |= _is_whole(label) and self._is_counted_twice_over(row)
        if self.found.reasons or len(self.statistics) > 1:
            self.found.reasons |= {row: "total" for row in self.statistics if not self.data[row:].any()}

    def _adds_up(self, row: int, label: str, start: int) -> bool:
        says_total = re.search(rf"(?i)\b({_TOTAL})\b|\*", label)
        plain = _is_plain(label)
        at_an_end = row == 0 or not self.data[row + 1 :].any()
        if not (says_total or at_an_end or _is_whole(label)):
            return False
        if row in self.misplaced and "*" not in label:
            return True
        means = bool(re.match(rf"(?i)({_AVERAGE})\b", label))
        section = start + np.flatnonzero(self.data[start:row])
        share = agreement(self.measures, row, np.flatnonzero(self.data), means=means)
        if not (plain or at_an_end or share == 1):
            share = 0.0
        within = agreement(self.measures, row, section, means=means)
        if len(section) > 1 or (says_total and not plain and within > 0.5):
            share = max(share, within)
        beyond = row == self.last and plain and exceeds_the_rest(self.measures, row, self.data)
        return share >= 0.5 or (share > 0 and plain) or beyond

    def _is_doubtful(self, row: int, label: str) -> bool:
        largest = any(values[row] == np.fmax.reduce(values) for values in self.measures[:_EDGE])
        if _is_whole(label):
            alone = label.casefold() == "world" and list(self.labels.values()).count(label) == 1
            return alone or (largest and not label.casefold().startswith("all"))
        return _is_plain(label) and (row == self.last or (largest and row == 0))

    def _is_counted_twice_over(self, row: int) -> bool:
        """Whether the largest row, a lone "World", is far less than the rest together."""
        filled = [values for values in self.measures if np.isfinite(values[row])]
        largest = sum(
            values[row] == np.fmax.reduce(values) and np.nansum(values) > 2.5 * values[row] for values in filled
        )
        return list(self.labels.values()).count(self.labels[row]) == 1 and 2 * largest > len(filled)

    def _is_dated(self, row: int) -> bool:
        """A total has no date of its own."""
        dates = (column.values for column in self.parsed if column.rule.kind == "date")
        return any(not np.isnat(values[row]) and values[0] != values[-1] for values in dates)

    def unlabelled(self) -> None:
        """A total in any language, or with no label, is known by being the first or last row and adding up."""
        if len(self.cells) < 4 or {0, self.last} & set(self.found.reasons):
            return
        for row in (row for row in (self.last, 0) if not self._is_dated(row)):
            if self.data.all():
                others: Positions | slice = slice(1, None) if row == 0 else slice(self.last)
            else:
                others = np.flatnonzero(self.data & (np.arange(len(self.cells)) != row))
            evidence = evidence_of_sum(self.measures, row, others)
            if row and self._is_nameless(row) and agreement(self.measures, row, others) == 1:
                evidence = "enough"
            if evidence == "enough" and (self._has_a_label_or_gap(row) or len(self.measures) > 1):
                self.found.reasons[row] = "total"
                return
            if evidence != "none":
                self.found.doubtful.append(row)

    def _is_nameless(self, row: int) -> bool:
        valid = [texts[row].is_valid for texts in self.cells.columns]
        named = any(column.rule.kind == "text" and has for has, column in zip(valid, self.parsed, strict=True))
        return not all(valid) and not named

    def _has_a_label_or_gap(self, row: int) -> bool:
        return any(column.rule.kind != "number" or np.isnan(column.values[row]) for column in self.parsed)

    def groups_before_the_whole(self) -> None:
        """If the last row sums only the first rows, the few between are groups of those."""
        if self.last in self.found.reasons or self._is_dated(self.last):
            return
        others = np.delete(np.arange(self.last), list(self.found.reasons))
        if len(others) / 2 < (count := rows_that_sum_to(self.measures, self.last, others)) < len(others):
            self.found.reasons |= dict.fromkeys(others[count:].tolist(), "aggregate") | {self.last: "total"}

    def hidden_subtotals(self) -> None:
        """A total that is half of what the rows add up to shows that some of them are subtotals."""
        for row in (row for row in (self.last, 0) if row not in self.found.reasons):
            if re.fullmatch(rf"(?i)({_TOTAL}) ?:?", self.labels.get(row, "")):
                doubled = [np.where(np.arange(len(own)) == row, 2 * own, own) for own in self.measures]
                if agreement(doubled, row, np.setdiff1d(np.arange(len(self.cells)), [row, *self.found.reasons])) >= 0.5:
                    self.found.reasons[row] = "total"
                    self.found.hide_subtotals = True

    def dwarfing(self) -> None:
        others = np.ones(len(self.cells), dtype=bool)
        others[list(self.found.reasons)] = False
        self.found.doubtful += [row for row in dwarfing_rows(self.measures, others) if not self._is_dated(row)]

    def groups(self, breaks: Collection[int]) -> None:
        """Averages for groups and for the whole, which stand apart at the end and add up to nothing."""
        lines = self.cells.lines
        starts = sorted({int(np.searchsorted(lines, line)) for line in breaks} - {0, len(lines)})
        if not starts or 2 * len(starts) > len(lines):
            return
        key = flags(self.cells.columns[0].is_valid())
        is_key = self.parsed[0].rule.kind == "number" and any(column.rule.kind == "text" for column in self.parsed)
        unkeyed = [start for start in starts if is_key and not key[start:].any() and key[:start].mean() >= 0.9]
        whole = self.last in self.labels and _is_whole(self.labels[self.last])
        if unkeyed and (whole or _is_plain(self.labels.get(self.last, ""))):
            # Rows that only lack a rank follow on from the others, where groups come after a blank line.
            apart = [start for start in unkeyed if lines[start] - lines[start - 1] > 2]
            first = (apart or unkeyed)[0]
            self.found.reasons = dict.fromkeys(range(first, len(lines)), "aggregate") | self.found.reasons
        elif unkeyed:
            self.found.doubtful += range(unkeyed[0], len(lines))
        elif whole and self.last not in self.found.reasons:
            if starts[-1] == self.last:
                self.found.reasons[self.last] = "aggregate"
            if 2 * starts[0] > len(lines):
                self.found.doubtful += range(starts[0], self.last)


def _is_plain(label: str) -> bool:
    return bool(re.fullmatch(rf"(?i)({_TOTAL}|{_AVERAGE}) ?:?", label))


def _is_whole(label: str) -> bool:
    return bool(re.fullmatch(rf"(?i){_WHOLE}", label))


def _labels(cells: Cells, parsed: Sequence[Parsed]) -> tuple[dict[int, str], set[int]]:
    """The rows labelled like a total, and those of them whose label stands among numbers or dates.

    A row that has a name of its own before the label, such as a respondent who answered "Average", is data.
    """
    labels: dict[int, str] = {}
    misplaced: set[int] = set()
    named = np.zeros(len(cells), dtype=bool)
    columns = {
        place: (texts, column)
        for place, (texts, column) in enumerate(zip(cells.columns[:_LABEL_COLUMNS], parsed, strict=False))
        if texts.type == pa.string() and (column.rule.kind == "text" or column.unreadable.size)
    }
    matches = parallel_if_long(
        len(cells), lambda place: matching(columns[place][0], _LABEL if place else f"{_LABEL}|{_STARS}"), columns
    )
    for (texts, column), labelled in zip(columns.values(), matches, strict=True):
        found = np.flatnonzero(labelled)
        found = found[~named[found] | matching(texts.take(found), "(?i)total")]
        if len(found) <= min(_MOST_LABELLED, len(cells) / 2 + 1):
            labels |= zip(found.tolist(), trimmed(texts.take(found)).to_pylist(), strict=True)
            misplaced.update(found.tolist() if column.rule.kind != "text" else ())
        named |= flags(texts.is_valid()) & (column.rule.kind == "text")
    return dict(sorted(labels.items())), misplaced


def doubt_notes(cells: Cells, totals: TotalRows, settled: Collection[int]) -> list[Note]:
    """`settled` has the lines that the user has kept or dropped."""
    notes = []
    if totals.hide_subtotals:
        message = "The rows add up to twice the total, so some of them are probably subtotals, as in a pivot table."
        notes.append(Note("hidden-subtotals", message, "Drop those rows, or export it without them.", "warning"))
    if totals.hide_groups:
        message = "The rows add up to far more than the whole, so groups such as regions are probably among them."
        notes.append(Note("hidden-groups", message, "Leave those rows out, or they will set the scale.", "warning"))
    if rows := [row for row in cells.rows(sorted(set(totals.doubtful))) if row.line not in settled]:
        lines = [row.line for row in rows]
        names = dict.fromkeys(
            shortened(next((c for c in row.filled if not c[0].isdigit()), row.filled[0]), 30) for row in rows
        )
        message = f"{quoted(*names)} on {on_lines(lines)} may sum up other rows, but the arithmetic does not show it."
        remedy = "Such rows are kept until you drop them."
        notes.append(Note("doubtful-total", message, remedy, "warning", rows=tuple(lines)))
    return notes


def is_labelled_as_a_total(label: str) -> bool:
    return bool(re.search(_LABEL, label) or re.match(rf"(?i)({_TOTAL}) for ", label))
