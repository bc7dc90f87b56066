"""What fitting on the wrong rows does to the scaled values. It needs no target."""

from dataclasses import dataclass

import numpy as np

from samescale.arrays import Floats, Mask, Positions
from samescale.notes import InputError, Note, quoted
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.gaps import fill_gaps, fill_value
from samescale.preparing.rows.splits import single_split, splittable_rows, strata
from samescale.questions.leakage.pipeline import FittedOn
from samescale.scaling.fitting import feasible_treatment, fit_column
from samescale.scaling.ruler import ColumnRuler
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import Scaling


@dataclass(frozen=True, eq=False)
class ScaledSplit:
    """One column's rows as one pipeline scales them."""

    ruler: ColumnRuler
    test_ruler: ColumnRuler
    fill: float
    training: Floats
    testing: Floats


@dataclass(frozen=True, eq=False)
class LeakedValues:
    column: str
    steps: FittedOn
    train: Positions
    test: Positions
    honest: ScaledSplit
    leaky: ScaledSplit
    outside: Mask  # the test rows beyond the training rows' range
    stratified: bool
    notes: tuple[Note, ...]


def leak_values(dataset: Dataset, name: str, steps: FittedOn, scaling: Scaling) -> LeakedValues:
    """Scale one column of one split honestly, and with the steps as they are set."""
    column = dataset.feature(name)
    split = dataset.plan.split
    rows, undated = splittable_rows(dataset, split)
    train, test = single_split(dataset, split, dataset.plan.seed)
    seen = Summary(column.values[train])
    if not seen.count:
        message = f"{quoted(name)} has no values in the training rows."
        raise InputError.of("empty-column", message, "Choose another column or split.", name)
    treatment, declined = feasible_treatment(name, column.summary, dataset.treatment(column, scaling))

    def place(steps: FittedOn) -> ScaledSplit:
        fill = fill_value(seen if steps.fill == "training" else Summary(column.values[rows]))
        values = fill_gaps(column.values, fill)
        ruler = fit_column(name, Summary(column.values[rows]) if steps.scaler == "all" else seen, treatment)
        unseen = Summary(column.values[test])
        test_ruler = fit_column(name, unseen, treatment) if steps.scaler == "test" and unseen.count else ruler
        return ScaledSplit(ruler, test_ruler, fill, ruler.apply(values[train]), test_ruler.apply(values[test]))

    honest = place(steps.honest)
    outside = (column.values[test] < seen.minimum) | (column.values[test] > seen.maximum)
    notes = (*dataset.notes, *undated, *declined, *honest.ruler.notes)
    stratified = strata(dataset, split, rows) is not None
    return LeakedValues(name, steps, train, test, honest, place(steps), np.asarray(outside), stratified, notes)


def most_exposed(dataset: Dataset, scaling: Scaling) -> str:
    """Of the quantities that the leak changes, the one whose test rows go farthest above the others, or below."""
    train, test = single_split(dataset, dataset.plan.split, dataset.plan.seed)

    def exposure(column: Column) -> tuple[float, float]:
        seen, unseen = Summary(column.values[train]), Summary(column.values[test])
        if not (seen.range > 0 and unseen.count):
            return -1, -1
        return max(unseen.maximum - seen.maximum, 0) / seen.range, (seen.minimum - unseen.minimum) / seen.range

    def changes(column: Column) -> bool:
        treatment = feasible_treatment(column.name, column.summary, dataset.treatment(column, scaling))[0]
        honest, leaky = (
            fit_column(column.name, side, treatment) for side in (Summary(column.values[train]), column.summary)
        )
        return not treatment.method.linear or (honest.centre, honest.spread) != (leaky.centre, leaky.spread)

    ranked = sorted(dataset.quantities, key=exposure, reverse=True)
    return next(filter(changes, ranked), ranked[0]).name
