"""What the analyst asks of a ranking, and the scorecard that it gives on a table."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from samescale.arrays import BLOCK
from samescale.notes import InputError, Note, counted, quoted, require_choice
from samescale.parallel import in_parallel
from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.reading.typed import as_typed
from samescale.reuse import Run, directly
from samescale.scaling.fitting import fit_column
from samescale.scaling.ruler import ColumnRuler
from samescale.scaling.scorecard import Criterion, Scorecard
from samescale.scaling.treatment import Scaling, Treatment, after_log

WAYS_TO_COMBINE = {"mean": "Mean", "geometric": "Geometric mean"}
GOALPOST_METHOD = "minmax"


@dataclass(frozen=True)
class Setup:
    """`logs` has the log step of each logged column, and `pillars` the pillar of each column that is in one."""

    scaling: Scaling
    weights: Mapping[str, float] = field(default_factory=dict)
    lower_is_better: Collection[str] = ()
    logs: Mapping[str, str] = field(default_factory=dict)
    goalposts: Mapping[str, Sequence[float]] = field(default_factory=dict)
    pillars: Mapping[str, str] = field(default_factory=dict)
    combine: str = "mean"

    def under(self, scaler: str) -> Self:
        """The same weights and logs on another ruler. It takes a plain mean, as its values need not be above 0."""
        own = {name: self.scaling.treatment(name).log for name in self.scaling.per_column}
        logs = {**{name: log.name for name, log in own.items() if log}, **self.logs} if scaler != "none" else {}
        return replace(self, scaling=Scaling(scaler, self.scaling.ddof), logs=logs, goalposts={}, combine="mean")

    def treatment(self, column: Column) -> Treatment:
        """A flag stays 0 or 1, unless min-max puts every column on another range."""
        asked = self.scaling.treatment(column.name)
        if column.levels and not asked.method.stretches and column.name not in self.scaling.per_column:
            return replace(asked, name="none")
        log = self.logs.get(column.name) or (asked.log.name if asked.log else "")
        return replace(asked, name=after_log(log, asked.method.name))


def rankable(dataset: Dataset) -> Dataset:
    """With its gaps, and without categories, whose levels have no order."""
    names = [column.name for column in dataset.features if column.role == "category"]
    if len(names) == len(dataset.features):
        raise InputError.of("no-features", "No feature holds numbers to rank by.", "Choose a numeric column.")
    notes = (
        [Note("categories-left-out", f"Left out because a category has no order: {quoted(*names)}.")] if names else []
    )
    features = tuple(column for column in dataset.features if column.role != "category")
    return replace(dataset.with_gaps, features=features, notes=(*dataset.with_gaps.notes, *notes))


def fit_scorecard(dataset: Dataset, setup: Setup, run: Run) -> Scorecard:
    """Parameters come from the values that are there. A column with a weight of 0 has no part in it."""
    require_choice(setup.combine, WAYS_TO_COMBINE, "way to combine columns")
    if len(dataset) > BLOCK:  # each median takes a pass, and is remembered
        in_parallel(lambda column: column.fill_value, dataset.features)
    else:  # short columns are fitted sooner than they are looked up
        run = directly
    criteria = []
    for column in dataset.features:
        weight = setup.weights.get(column.name, 1.0)
        if not 0 <= weight < math.inf:
            message = f"The weight of {quoted(column.name)} is {weight:g}."
            raise InputError.of("bad-weight", message, "Use 0 or more, and say if lower is better.", column.name)
        if weight:
            criteria.append(_criterion(column, weight, setup, run))
    if not criteria:
        raise InputError.of("bad-weight", "Every weight is 0, so there is nothing to rank by.", "Give a column some.")
    card = Scorecard(tuple(criteria), setup.combine == "geometric")
    if card.geometric:
        _require_positive(card)
    return card


def _criterion(column: Column, weight: float, setup: Setup, run: Run) -> Criterion:
    treatment = setup.treatment(column)
    if treatment.method.row_wise:
        message = f"{quoted(treatment.method.label)} scales each row by itself, so rows could not be compared."
        raise InputError.of("wrong-scaler", message, "Use minmax, standard or robust.")
    goalposts = (
        _checked_goalposts(column.name, setup.goalposts[column.name], treatment)
        if column.name in setup.goalposts
        else None
    )
    ruler = (
        _between(column.name, goalposts, treatment)
        if goalposts
        else run(fit_column, column.name, column.summary, treatment)
    )
    lower = column.name in setup.lower_is_better
    return Criterion(ruler, float(weight), column.fill_value, lower, goalposts, setup.pillars.get(column.name, ""))


def _checked_goalposts(name: str, given: Sequence[float], treatment: Treatment) -> tuple[float, float]:
    try:
        low, high = map(float, given)
    except (TypeError, ValueError):
        low = high = math.nan
    if not math.isfinite(high - low):
        raise InputError.of("bad-goalposts", f"The goalposts of {quoted(name)} must be two numbers.", "", name)
    told = f"The goalposts of {quoted(name)} run from {as_typed(low)} to {as_typed(high)}"
    if low >= high:
        remedy = "Put the lower one first. If less is better, say so in the column's direction."
        raise InputError.of("bad-goalposts", f"{told}.", remedy, name)
    if treatment.log and low <= treatment.log.floor:
        message = f"{told}, and a log cannot take {as_typed(low)}."
        raise InputError.of("bad-goalposts", message, "Raise the lower one, or take no log.", name)
    return low, high


def _between(name: str, goalposts: tuple[float, float], treatment: Treatment) -> ColumnRuler:
    """From 0 to 1, or over the range that min-max gives the other columns."""
    log = treatment.log
    low, high = (log.apply(np.array(goalposts)) if log else np.array(goalposts)).tolist()
    fixed = Treatment(after_log(log.name if log else "", GOALPOST_METHOD), treatment.ddof, treatment.ends)
    return ColumnRuler(name, fixed, low, high - low)


def _require_positive(card: Scorecard) -> None:
    unsuited = [own for own in card.criteria if (own.ruler.offset < 0 if own.goalposts else not _starts_above_0(own))]
    if unsuited:
        message = (
            f"A geometric mean needs values above 0, which {quoted(unsuited[0].ruler.treatment.method.label)} "
            f"does not give for {quoted(*(own.name for own in unsuited))}."
        )
        remedy = "Give every column goalposts, or use min-max with a range that starts above 0."
        raise InputError.of("not-geometric", message, remedy)


def _starts_above_0(criterion: Criterion) -> bool:
    return criterion.ruler.treatment.method.stretches and criterion.ruler.offset > 0


def scorecard_notes(dataset: Dataset, card: Scorecard) -> list[Note]:
    notes = [note for criterion in card.criteria for note in criterion.ruler.notes]
    for criterion in (own for own in card.criteria if own.goalposts):
        values = dataset.feature(criterion.name).values
        low, high = criterion.goalposts or (0, 0)
        if beyond := int(np.count_nonzero((values < low) | (values > high))):
            message = (
                f"{quoted(criterion.name)} is beyond its goalposts in {counted(beyond, 'row')}, and counts as at them."
            )
            notes.append(
                Note("clipped", message, "", "warning" if 2 * beyond > len(values) else "info", criterion.name)
            )
    loose = [
        own.name
        for own in card.criteria
        if not own.ruler.treatment.method.stretches and not dataset.feature(own.name).levels
    ]
    if loose and any(own.goalposts for own in card.criteria):
        message = f"Goalposts run from 0 to 1, but the scaler puts {quoted(*loose)} on another scale."
        notes.append(Note("mixed-scales", message, "Use min-max, or give every column goalposts.", "warning"))
    return notes
