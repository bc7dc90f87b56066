"""Take steps in an engine."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import narwhals as nw
import numpy as np
import pandas as pd

from samescale.notes import InputError, Note, counted, quoted
from samescale.preparing.steps.band import Band
from samescale.preparing.steps.calculate import Calculate, require_free
from samescale.preparing.steps.running import Step, columns_needed, naming
from samescale.preparing.steps.spread import Regrouping
from samescale.preparing.steps.within import FittedGroups
from samescale.reading.columns.dates import ISO_TIME
from samescale.reading.columns.missing import IN_TEXT
from samescale.recipe.engines import values
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.translating import Translator
from samescale.recipe.engines.values import DATED, how_many
from samescale.recipe.parts import Contents
from samescale.recipe.replay import period_notes
from samescale.recipe.step_taking import take_step, take_steps


def after_step(table: LazyTable, step: Step | FittedGroups, number: int) -> LazyTable:
    _require_free_names([step], table.fields, number)
    take_step(step, number, translator := Translator(table, shaping=True))
    return translator.table()


def replay(contents: Contents, table: LazyTable) -> tuple[LazyTable, dict[str, str], list[Note]]:
    """The batch after the steps, with the recipe's names for its columns. Also the batch's own heading for each."""
    headings = table.headings_of(list(contents.inputs))
    table = table.renamed({heading: name for name, heading in headings.items()})
    _require_free_names(contents.steps, table.fields, 1)
    dates = [name for name in columns_needed(contents.all_steps, ()) if contents.inputs[name].kind == "date"]
    as_written = {name: table[name] for name in dates}
    table = with_times(table, dates)
    notes = period_notes(contents, days_spanned(table, contents.days_covered))
    take_steps(contents, translator := Translator(table, shaping=True))
    table = translator.table()
    if contents.rolls_up:
        return table, {}, notes
    return replace(table, fields={**table.fields, **as_written}), headings, notes


def with_times(table: LazyTable, names: Iterable[str]) -> LazyTable:
    """With any text in these columns read as times. It takes a pass, to refuse all but the ISO form."""
    texts = {name: table.words(name) for name in names if table[name].kind == "text"}
    texts = {
        name: nw.when(text.is_in(sorted(IN_TEXT))).then(nw.lit("")).otherwise(text) for name, text in texts.items()
    }
    others = {name: how_many(~text.str.contains(f"^({ISO_TIME})?$")) for name, text in texts.items()}
    for name, count in table.aggregate(others).items():
        if count > 0:
            message = f"{quoted(name)} has {counted(int(count), 'value')} other than a date such as 2025-01-31."
            raise InputError.of("wrong-type", message, "Cast it at the source first.", name)
    times = {name: table.engine.as_time(values.full_time(text)) for name, text in texts.items()}
    return table.with_columns({name: (time, "time") for name, time in times.items()})


def _require_free_names(steps: Sequence[Step | FittedGroups], names: Iterable[str], first: int) -> None:
    taken = list(names)
    for number, step in enumerate(steps, first):
        if isinstance(step, Calculate | Band):
            with naming(number, step):
                require_free(step.outputs, taken)
        taken = [*(step.keys if isinstance(step, Regrouping) else taken), *step.outputs]


def days_spanned(table: LazyTable, names: Iterable[str]) -> dict[str, int]:
    days = {name: values.day(table[name]) for name in names}
    ends = table.aggregate({(name, end): getattr(day, end)() for name, day in days.items() for end in ("min", "max")})
    return {name: int(np.nan_to_num(ends[name, "max"] - ends[name, "min"])) + 1 for name in days}


def without_rows(table: LazyTable) -> pd.DataFrame:
    """Its columns, for working out their roles: all that matters is which are dates."""
    types = {name: "datetime64[us]" if own.kind in DATED else "float" for name, own in table.fields.items()}
    return pd.DataFrame({name: pd.Series(dtype=kind) for name, kind in types.items()})


def without_duplicates(table: LazyTable, identifiers: Sequence[str]) -> LazyTable:
    compared = [own.alias for name, own in table.fields.items() if name not in identifiers and own.kind != "other"]
    return replace(table, frame=table.frame.unique(compared))
