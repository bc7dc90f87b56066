"""Fit everything that a recipe stores."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd

from samescale.analyses.coefficients import Model, explain
from samescale.analyses.columns import Column
from samescale.analyses.dataset import Dataset, prepare
from samescale.analyses.segment_checks import matched
from samescale.analyses.segments import measurable, segment
from samescale.analyses.splits import held_out_rows
from samescale.notes import Note
from samescale.reading.table import ColumnRule, Table
from samescale.recipe.parts import Contents, Equation, FileRules, Ingredient, Origin, Reference, StoredSegments
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import Scaling, Treatment

_CUTS = 21
_ANY_FILE = ("utf_8", "utf_16", "cp1252")


@dataclass(frozen=True)
class Extras:
    """Segments are included if they have `names`, and an equation if there is a `model`."""

    names: Sequence[str] = ()
    model: Model | None = None
    model_scaling: Scaling | None = None


def fit_contents(
    dataset: Dataset, scaling: Scaling, table: Table | None, extras: Extras, *, training_only: bool = False
) -> tuple[Contents, tuple[Note, ...]]:
    plan, rows = dataset.plan, dataset
    if training_only:
        rows = prepare(dataset.frame.iloc[held_out_rows(dataset)[0]], replace(plan, drop_duplicates=False))
    scaled = measurable(rows)
    ruler, rules = scaled.ruler(scaling), table.reading.columns if table else {}
    columns = tuple(
        Ingredient(
            replace(own, notes=()),
            replace(rules.get(own.column, ColumnRule("number")), unit=dataset.unit(own.column)),
            rows.feature(own.column).fill_value if plan.missing == "fill" else None,
            rows.feature(own.column).levels,
            _reference(rows.feature(own.column), dataset),
        )
        for own in ruler.columns
    )
    split = {**asdict(plan.split), "seed": plan.seed} if training_only else None
    fingerprint = (
        table.fingerprint
        if table
        else hashlib.sha256(pd.util.hash_pandas_object(dataset.frame).to_numpy().tobytes()).hexdigest()
    )
    contents = Contents(
        columns,
        Origin(fingerprint, "training" if training_only else "all", len(rows), len(dataset.frame), split),
        _file_rules(table),
        tuple(plan.columns_with("identifier")),
        _segments(dataset, scaled, scaling, extras.names) if extras.names else None,
        _equation(rows, extras.model, extras.model_scaling or scaling) if extras.model else None,
    )
    return contents, (
        *(note for note in scaled.notes if note.code != "categories-left-out" or not extras.model),
        *ruler.notes,
    )


def _reference(column: Column, dataset: Dataset) -> Reference:
    summary, missing = column.summary, column.summary.missing
    if dataset.plan.missing == "drop":
        # The rows with gaps were dropped, but a batch will arrive with its own.
        missing = round(
            dataset.frame[column.name].isna().mean() * summary.count / dataset.frame[column.name].notna().mean()
        )
    cuts = np.unique([summary.quantile(share) for share in np.linspace(0, 1, _CUTS)])
    below, up_to = counts_at(summary, cuts)
    return Reference(summary.count, missing, tuple(summary.five_numbers.tolist()), tuple(cuts.tolist()), below, up_to)


def counts_at(summary: Summary, cuts: Sequence[float] | np.ndarray) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """How many values lie under each cut, and at or under it. Values within rounding of a cut are at it."""
    slack = 1e-12 * np.abs(cuts)
    below = np.searchsorted(summary.ordered, cuts - slack, side="left")
    return tuple(below.tolist()), tuple(np.searchsorted(summary.ordered, cuts + slack, side="right").tolist())


def _file_rules(table: Table | None) -> FileRules:
    if table is None:
        return FileRules()
    rules, encoding = table.reading.columns.values(), table.reading.encoding
    marks, orders = {rule.decimal for rule in rules} - {None}, {rule.date_order for rule in rules} - {None}
    return FileRules(
        None if encoding in _ANY_FILE else encoding,
        marks.pop() if len(marks) == 1 else None,
        orders.pop() if len(orders) == 1 else None,
    )


def _segments(everyone: Dataset, rows: Dataset, scaling: Scaling, names: Sequence[str]) -> StoredSegments:
    found = segment(rows, len(names), scaling)
    centres = found._centres.scaled
    if len(rows) < len(everyone):
        # The names were given to segments of all the rows, which the training rows may number differently.
        named = segment(measurable(everyone), len(names), scaling)
        own = found._centres.assign(np.array([everyone.filled.feature(c.name).values for c in rows.features]).T)
        renumbered = matched(named.labels.to_numpy(), own)
        names = [names[renumbered[np.argmax(own == label)]] for label in range(len(centres))]
    return StoredSegments(tuple(names[: len(centres)]), tuple(map(tuple, centres.tolist())))


def _equation(rows: Dataset, model: Model, scaling: Scaling) -> Equation:
    data = prepare(rows.frame, rows.plan, for_model=True)
    # With the recipe's own fill values, so that the equation meets new gaps as it met the old.
    features = [
        replace(c, values=np.where(np.isnan(c.values), rows.feature(c.name).fill_value, c.values))
        if c.summary.missing
        else c
        for c in data.features
    ]
    fit = explain(replace(data, features=tuple(features)), model, scaling)
    categories = {c.name: dict.fromkeys(c.levels, 0.0) for c in features if c.role == "category"}
    slopes = []
    for term, ruler, slope in zip(fit._design.terms, fit._ruler.columns, fit._original.slopes.tolist(), strict=True):
        if term.of_category:
            categories[term.column][str(term.level)] = slope
        else:
            steps = Treatment(ruler.treatment.name)
            slopes.append((replace(ruler, treatment=steps, centre=0.0, spread=1.0, sd_fallback=False, notes=()), slope))
    log = fit._target_ruler.treatment.log
    link = "logit" if fit._positive is not None else "identity" if log is None else "log1p" if log.floor else "log"
    return Equation(data.require_target().name, link, fit._positive, fit.intercept, tuple(slopes), categories)  # type: ignore[arg-type]
