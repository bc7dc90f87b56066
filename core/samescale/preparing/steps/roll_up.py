"""Roll rows up to one for each customer, day or other key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from samescale.notes import InputError, Note, counted, listed, quoted, require_choice
from samescale.preparing.steps.calculate import require_free
from samescale.preparing.steps.conditions import bad_step, column_names
from samescale.preparing.steps.values import dates_of, holds_dates, numbers_of, trimmed
from samescale.reading.table import Kind

SUMMARIES = ("sum", "mean", "median", "min", "max", "count", "distinct", "first", "last")
OF_NUMBERS = ("sum", "mean", "median")
ENDS = ("min", "max")
COUNTS = ("count", "distinct")
IN_ORDER = ("first", "last")


@dataclass(frozen=True)
class RollUp:
    """One row for each value of the `keys`, in their order. `columns` gives each new column's source and summary:

    sum, mean, median, min, max, count, distinct, first or last. All of them pass over blanks. First and last go by
    the column `order_by`, or else by the order of the rows. A row with a blank key is dropped.
    """

    keys: str | Sequence[str]
    columns: Mapping[str, tuple[str, str]]
    order_by: str | None = None

    def __post_init__(self) -> None:
        settle = partial(object.__setattr__, self)
        settle("keys", column_names(self.keys, "a column to roll up by"))
        pairs = self.columns.values() if isinstance(self.columns, Mapping) else ()
        if not pairs or not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
            raise bad_step("A roll-up needs new columns, each with its source and its summary, such as “sum”.")
        names = column_names(list(self.columns), "a name for each new column")
        sources = column_names([source for source, _ in pairs], "a source for each new column")
        for _, summary in pairs:
            require_choice(summary, SUMMARIES, "summary")
        settle("columns", {name: (source, pair[1]) for name, source, pair in zip(names, sources, pairs, strict=True)})
        if self.order_by is not None:
            settle("order_by", column_names([self.order_by], "a column to order by")[0])

    @property
    def title(self) -> str:
        return f"roll up by {quoted(*self.keys)}"

    @property
    def inputs(self) -> tuple[str, ...]:
        sources = (source for source, _ in self.columns.values())
        return tuple(dict.fromkeys([*self.keys, *sources, *([self.order_by] if self.order_by else [])]))

    @property
    def outputs(self) -> Mapping[str, tuple[str, ...]]:
        return {name: (source,) for name, (source, _) in self.columns.items()}

    def kinds_after(self, kinds: Mapping[str, Kind]) -> dict[str, Kind]:
        """What each column of the result holds, from what those of the table do."""
        after = {key: kinds[key] for key in self.keys}
        for name, (source, summary) in self.columns.items():
            counted_up = summary in COUNTS or takes_numbers(summary, dated=kinds[source] == "date")
            after[name] = "number" if counted_up else kinds[source]
        return after

    def order_for(self, database: str, source: str, summary: str) -> str:
        """The column that a first or a last goes by, which a database cannot do without."""
        if self.order_by is None:
            message = f"{database} keeps no order of rows, so it cannot take the {summary} {quoted(source)}."
            raise InputError.of("not-expressible", message, "Give the roll-up a column to order by.")
        return self.order_by

    def run(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Note]]:
        require_free([*self.keys, *self.columns], ())
        work = pd.DataFrame({name: self._source(frame, name) for name in self.columns}, frame.index, copy=False)
        grouped = work.groupby([frame[key] for key in self.keys], observed=True)
        sizes = grouped.size()
        if not len(sizes):
            raise InputError.of("no-rows-kept", f"No row has a value for {quoted(*self.keys)}.", "Choose another key.")
        if any(not trimmed(key).equals(key) for _, key in sizes.index.to_frame().items()):
            return self.run(frame.assign(**{key: trimmed(frame[key]) for key in self.keys}))
        result = pd.DataFrame({name: self._summary(frame, grouped, name) for name in self.columns}).reset_index()
        keyless = len(frame) - int(sizes.sum())
        message = f"{counted(keyless, 'row')} with no {listed(map(quoted, self.keys), last='or')} dropped."
        return result, [Note("blank-dropped", message)] if keyless else []

    def _source(self, frame: pd.DataFrame, name: str) -> Any:
        source, summary = self.columns[name]
        dated = summary in ENDS and holds_dates(frame, source)
        if dated:
            return dates_of(frame, source)
        return numbers_of(frame, source) if takes_numbers(summary, dated=dated) else trimmed(frame[source])

    def _summary(self, frame: pd.DataFrame, grouped: Any, name: str) -> Any:
        source, summary = self.columns[name]
        if summary == "sum":
            return grouped[name].sum(min_count=1)
        if summary not in IN_ORDER or not self.order_by:
            return grouped[name].agg("nunique" if summary == "distinct" else summary)
        # Ties go by the value itself, as they must in a database, which keeps no order of rows.
        order = dates_of(frame, self.order_by) if holds_dates(frame, self.order_by) else frame[self.order_by]
        values = trimmed(frame[source])
        rows = pd.DataFrame({"order": order.array, "value": values.array})
        places = rows.sort_values(["order", "value"], ascending=summary == "first").index
        return values.iloc[places].groupby([frame[key].iloc[places] for key in self.keys], observed=True).first()


def takes_numbers(summary: str, *, dated: bool) -> bool:
    """Whether a summary reads its source as numbers. The others take it as it is."""
    return summary in OF_NUMBERS or (summary in ENDS and not dated)
