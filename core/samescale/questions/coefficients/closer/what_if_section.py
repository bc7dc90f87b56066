"""A row's prediction before and after its values are changed."""

import numpy as np
import pandas as pd

from samescale.display import charts, palette, wording
from samescale.display.numbers import amount, rounded
from samescale.display.section import Block, Figure, Figures, Section, Text
from samescale.equation.fitted import FittedEquation
from samescale.notes import Note
from samescale.preparing.dataset import Dataset
from samescale.questions.coefficients.closer.what_if import Row, what_if
from samescale.questions.coefficients.ranking.outcome import Level, Outcome
from samescale.scaling.weighted import summary_of


def what_if_section(result: FittedEquation, row: int | None, start: Row, changed: Row) -> Section:
    """Without a `row`, it starts from the medians and the commonest levels."""
    dataset = result.dataset
    found = what_if(result, start, changed)
    level = Level(result)
    who = f"a typical {dataset.one_noun}" if row is None else dataset.label(row)
    if row is not None and dataset.label_column and not any(map(str.isalpha, who)):
        who = f"{dataset.label_column} {who}"
    before, after = level.text(found.before), level.text(found.after)
    figures = [Figure("Predicted at the start", before)]
    if found.parts:
        headline = f"With these changes to {who}, {level.name} is predicted to be {after}, against {before} before."
        figures.append(Figure("Predicted now", after))
    else:
        headline = f"For {who}, {level.name} is predicted to be {before}. Change a value to see what goes with it."
    if not result.classes:
        figures.append(Figure("Usual miss", _usual_miss(result), "Half the rows are predicted closer than this."))
    lead: list[Block] = [Figures(figures)]
    if found.parts:
        lead.append(_parts(dataset, result, dict(found.parts), start, changed))
    notes = [
        *found.notes,
        Note("association", "This compares rows that differ. It is no forecast of what a change would do."),
    ]
    if row is not None:
        target = dataset.require_target()
        value = target.values[row]
        actual = target.levels[int(value)] if target.levels else amount(value, level.unit, 6)
        lead.append(Text(f"In the table, {who} has {target.name} {actual}."))
    method = [
        "Each column's part is its slope times its change. For a chance or a logged target, "
        "the whole change is shared out in those proportions."
    ]
    return Section(headline, lead, (), notes, method)


def _usual_miss(result: FittedEquation) -> str:
    return Outcome.of(result).amount(summary_of(np.abs(result.residuals), result.dataset.row_weights).median)


def _parts(dataset: Dataset, result: FittedEquation, parts: dict[str, float], start: Row, changed: Row) -> Block:
    def told(name: str, row: Row) -> str:
        value = row[name]
        return wording.cell(dataset, name, value) if isinstance(value, float) else str(value)

    level = Level(result)
    outcome = Outcome(level.name, level.unit, chance=result.classes)
    names = sorted(parts, key=lambda name: -abs(parts[name]))
    rows = pd.DataFrame({"name": names, "value": [parts[name] for name in names], "colour": palette.EFFECT})
    rows["text"] = [outcome.signed(rounded(part) / (100 if result.classes else 1)) for part in rows["value"]]
    rows["tip"] = [
        f"{name} from {told(name, start)} to {told(name, changed)}: {text}"
        for name, text in zip(names, rows["text"], strict=True)
    ]
    room = charts.room_for_labels(rows.assign(low=0.0, high=0.0))
    return charts.bars("Each column's part in the change", rows, outcome.axis, "; ".join(rows["tip"]), room).named(
        "exhibit"
    )
