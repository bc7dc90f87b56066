"""Apply a recipe in an engine. The result is a query, which has not been run."""

from collections.abc import Collection, Iterable

import narwhals as nw
import numpy as np

from samescale.expression.tree import Label, Logic, Test
from samescale.notes import Note, counted
from samescale.recipe.applying import (
    change_notes,
    outside_notes,
)
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.steps import replay
from samescale.recipe.engines.translating import Translator
from samescale.recipe.engines.values import Kind, how_many
from samescale.recipe.formulas import POOLED, formulas_of, require_expressible, require_no_rows_dropped_by_kind
from samescale.recipe.parts import Contents


def apply_at_source(
    contents: Contents, table: LazyTable, *, mark: bool = False, unused_marks: Collection[str] = ()
) -> tuple[LazyTable, list[Note]]:
    """Only the rows can show that a column of marks would be empty, so it is added unless the caller knows that."""
    require_expressible(contents, table.engine.name)
    require_no_rows_dropped_by_kind(contents, table.engine.name)
    table, headings, notes = replay(contents, table)
    formulas = formulas_of(contents)
    translate = Translator(table)
    scaled: dict[str, tuple[nw.Expr, Kind]] = {name: (translate(own), "float") for name, own in formulas.scaled.items()}
    added: dict[str, tuple[nw.Expr, Kind]] = {
        heading: (translate(formula), "text" if isinstance(formula, Label) else "float")
        for heading, formula in {**formulas.added, **formulas.marks(outside=mark)}.items()
        if heading not in unused_marks
    }
    translate.require_no_faults()
    table = translate.table().with_columns(scaled).renamed(headings)
    return table.with_columns({_free(heading, table.fields): own for heading, own in added.items()}), notes


def _free(heading: str, taken: Iterable[str]) -> str:
    """Whatever its case, which most engines ignore."""
    folded = {name.casefold() for name in taken}
    while heading.casefold() in folded:
        heading = f"{heading} (new)"
    return heading


def count_changes(contents: Contents, table: LazyTable) -> tuple[list[Note], list[str]]:
    """What applying the recipe fills, leaves blank or finds outside the training range. Also the marks that no row has.

    It takes a pass.
    """
    formulas = formulas_of(contents)
    translate = Translator(replay(contents, table)[0])
    tests: dict[tuple[str, str], Test] = {("outside", ""): Logic("or", tuple(formulas.outside.values()))}
    tests |= {("filled", name): test for name, test in formulas.filled.items()}
    tests |= {("undefined", name): test for name, test in formulas.undefined.items()}
    marks = formulas.marks()
    tests |= {("marked", heading): Logic("or", own.tests) for heading, own in marks.items()}
    asked = {key: how_many(translate(test)) for key, test in tests.items()}
    counts = {key: int(np.nan_to_num(count)) for key, count in translate.table().aggregate(asked).items()}
    filled = {name: counts["filled", name] for name in formulas.filled}
    undefined = {name: counts["undefined", name] for name in formulas.undefined}
    notes = change_notes(contents, filled, undefined) + outside_notes(counts["outside", ""])
    if pooled := counts.get(("marked", POOLED)):
        notes.append(Note("pooled-groups", f"{counted(pooled, 'row')} took the parameters of all groups together."))
    return notes, [heading for heading in marks if not counts["marked", heading]]
