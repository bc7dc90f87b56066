"""What a recipe holds, and what it makes of a batch."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np
import pandas as pd

from samescale.display import wording
from samescale.display.numbers import ABSENT, amount, capitalised, day, number
from samescale.display.section import Block, Grid, Section, Text
from samescale.display.step_sentences import step_sentence
from samescale.notes import Note, counted, listed
from samescale.preparing.columns import as_text
from samescale.recipe.applying import Applied
from samescale.recipe.batch import name_key
from samescale.recipe.formulas import OUTSIDE
from samescale.recipe.parts import Contents

_PREVIEW_ROWS = 8
_PREVIEW_COLUMNS = 9
_COLUMNS_BESIDE_CONTROLS = 5
_MOST_LISTED = 200


def fitted_on(contents: Contents) -> str:
    """Such as 'all 200 rows' or 'the 160 training rows of a random split'."""
    origin = contents.origin
    if origin.split is None:
        return f"{'all ' if origin.count == origin.of else ''}{counted(origin.count, 'row')}"
    if start := origin.split.get("start"):
        return f"the {counted(origin.count, 'row')} before {day(datetime.fromisoformat(str(start)))}"
    how = "a random split" if origin.split["kind"] == "random" else f"a split by {origin.split['column']}"
    return f"the {origin.count:,} training rows of {how}"


def _converted(contents: Contents, applied: Applied) -> str:
    used = [c.ruler.treatment for c in contents.columns if c.ruler.treatment.changes_values]
    if len({treatment.name for treatment in used}) == 1:
        scaler = used[0].label
    elif len({treatment.method.name for treatment in used}) == 1:
        scaler = f"{used[0].method.label}, after a log in {counted(sum(bool(t.log) for t in used), 'column')}"
    else:
        scaler = "a choice per column"
    if any(note.code == "other-scaling" for note in applied.notes):
        return f"The file may not have been scaled with this recipe's scaler, {scaler}, so check these values."
    lost = listed(str(note.column) for note in applied.notes if note.code == "small-values-lost")
    but = f", but small values of {lost} may have been lost in scaling" if lost else ""
    return (
        f"{counted(len(applied.frame), 'row')} converted back to original units{but}. "
        f"The recipe's scaler is {scaler}, fitted on {fitted_on(contents)}."
    )


def results(contents: Contents, applied: Applied, *, inverse: bool) -> Section:
    """A batch once it is scaled or, with `inverse`, converted back."""
    caveats = [note for note in applied.notes if note.code not in ("outside-range", "mostly-outside")]
    if contents.equation and contents.equation.link in ("log", "log1p") and not inverse:
        message = "The target was logged, so a prediction is a typical value and lies below the mean."
        caveats.append(Note("logged-target", message))
    blocks = [
        _preview(contents, applied, _COLUMNS_BESIDE_CONTROLS if inverse else _PREVIEW_COLUMNS),
        *_segment_sizes(contents, applied),
    ]
    if contents.origin.split is not None:
        text = f"The recipe was fitted on {fitted_on(contents)}. Other pages use all rows, so their results can differ."
        blocks.append(Text(text, name="fitted on"))
    return Section(
        _converted(contents, applied) if inverse else _scaled(contents, applied),
        blocks,
        caveats=caveats,
        method=[f"Every parameter comes from {fitted_on(contents)}. Nothing is refitted or clipped."],
    )


def _scaled(contents: Contents, applied: Applied) -> str:
    extras = [
        name
        for name, stored in (
            ("a segment", contents.segments),
            ("a score", contents.scorecard),
            ("a prediction", contents.equation),
        )
        if stored
    ]
    scaled = f"{counted(len(applied.frame), 'row')} scaled" + (f", with {listed(extras)}" if extras else "")
    outside = int(applied.outside.any(axis=1).sum())
    count = f"{outside:,}" if outside else "None"
    return f"{scaled}. {count} {'has' if outside <= 1 else 'have'} a value outside the training range."


def _preview(contents: Contents, applied: Applied, most_columns: int) -> Block:
    """The first rows, under an identifier or a date, with the scaled columns and those that the recipe adds."""
    frame = applied.frame
    beyond = applied.outside.any(axis=1)
    identifiers = set(map(name_key, contents.identifiers))
    named = [place for place, name in enumerate(frame.columns) if name_key(name) in identifiers]
    dated = [place for place, kind in enumerate(frame.dtypes) if kind.kind == "M"]
    label = (named or dated)[:1]
    added = applied.changed[len(contents.columns) :]
    added = [place for place in added if beyond.any() or not str(frame.columns[place]).startswith(OUTSIDE)]
    room = most_columns - len(added)
    scaled = applied.changed[: min(len(contents.columns), room)]
    shown = [*label, *scaled, *added]
    order = np.argsort(~beyond, kind="stable")[:_PREVIEW_ROWS]
    rows = [[_cell(value) for value in row] for row in frame.iloc[order, shown].astype(object).to_numpy()]
    for cells, filled in zip(rows, applied.filled[order], strict=True):
        for place in np.flatnonzero(filled[: len(scaled)]):
            cells[len(label) + place] += wording.FILLED_MARK
    title = "The first rows" + (", those outside the training range first" if beyond.any() else "")
    if len(scaled) < len(contents.columns):
        title += f": {len(scaled)} of the {len(contents.columns):,} columns"
    return Grid(title, [str(frame.columns[place]) for place in shown], rows, len(label), name="exhibit")


def _segment_sizes(contents: Contents, applied: Applied) -> list[Text]:
    if not contents.segments or len(applied.changed) == len(contents.columns):
        return []
    sizes = applied.frame.iloc[:, applied.changed[len(contents.columns)]].value_counts()
    counts = (f"{sizes.get(name, 0):,} in {name}" for name in contents.segments.names)
    return [Text(f"Rows: {'; '.join(counts)}.", name="segment sizes")]


def _cell(value: object) -> str:
    if isinstance(value, pd.Timestamp):
        return day(value) if value == value.normalize() else f"{day(value)} {value:%H:%M}"
    if isinstance(value, float):
        return number(round(value, 12) if abs(value) > 1e-9 else value, 4)
    return ABSENT if value is None or value is pd.NA or value is pd.NaT else as_text(value)


def logs_taken(contents: Contents) -> str:
    """A sentence, or nothing if no column is logged."""
    logged = [column.name for column in contents.columns if column.ruler.treatment.log]
    return f"It takes a log of {listed(logged, 4)} first." if logged else ""


def _steps(contents: Contents) -> list[Grid]:
    rows = [(str(number), step_sentence(step)) for number, step in enumerate(contents.all_steps, 1)]
    return [Grid("What it does first to a raw batch", ("Step", "Does"), rows, 2, name="steps")] if rows else []


def summary(contents: Contents, notes: Sequence[Note] = ()) -> Section:
    steps = [counted(len(contents.all_steps), "step")] if contents.all_steps else []
    extras = [counted(len(contents.segments.names), "segment")] if contents.segments else []
    extras += ["the ranking's score"] if contents.scorecard else []
    extras += [f"the equation for {contents.equation.target}"] if contents.equation else []
    holds = listed([*steps, f"the scaling of {counted(len(contents.columns), 'column')}", *extras])
    rows = [
        (
            c.name,
            capitalised(c.ruler.treatment.label),
            wording.formula(c.ruler),
            f"become {amount(c.fill, c.unit, 6)}" if contents.fills_gaps and c.fill is not None else "stay blank",
            number(c.ruler.treatment.weight),
        )
        for c in contents.columns[:_MOST_LISTED]
    ]
    title = "What it does to each column"
    if len(rows) < len(contents.columns):
        title += f": the first {len(rows)} of {len(contents.columns):,}"
    header = ["Column", "Method", "Formula", "Gaps"]
    if any(c.ruler.treatment.weight != 1 for c in contents.columns):
        header.append("Weight")
    return Section(
        f"The recipe holds {holds}, fitted on {fitted_on(contents)}.",
        [
            *_steps(contents),
            Grid(title, header, [row[: len(header)] for row in rows], 3, name="exhibit"),
        ],
        caveats=[note for note in notes if note.code != "filled"],
        method=[
            wording.conventions(contents.columns[0].ruler.treatment.ddof),
            f"The SHA-256 of the {'sample' if contents.origin.sample else 'file'} is {contents.origin.fingerprint}.",
        ],
    )
