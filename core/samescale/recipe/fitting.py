"""Fit everything that a recipe stores."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from samescale.equation.choosing import choose_columns
from samescale.equation.fitting import explain
from samescale.equation.model import Model
from samescale.equation.rows import whole_rows, with_every_level, with_row_weights
from samescale.notes import Note, quoted
from samescale.numerics.clustering import matched
from samescale.parallel import parallel_if_long
from samescale.preparing.columns import OTHER_LEVEL, Column, with_tidy_levels
from samescale.preparing.dataset import Dataset
from samescale.preparing.fits.ranking import Setup, fit_scorecard, rankable
from samescale.preparing.fits.segments import measurable, segment
from samescale.preparing.leaks.giveaways import plain_giveaways
from samescale.preparing.prepare import prepare
from samescale.preparing.rows.splits import held_out_rows
from samescale.preparing.steps.band import Band
from samescale.preparing.steps.calculate import Calculate
from samescale.preparing.steps.keep import Keep
from samescale.preparing.steps.running import Step, columns_needed
from samescale.preparing.steps.shaped import Shaped
from samescale.preparing.steps.values import groups_of
from samescale.preparing.steps.within import FittedGroups
from samescale.reading.table import Table
from samescale.recipe.drift.reference import count_levels, describe
from samescale.recipe.learnt_rules import with_rules
from samescale.recipe.levels import words
from samescale.recipe.parts import Contents, Equation, FileRules, Origin, Reference, StoredColumn, StoredSegments
from samescale.recipe.stored_scorecard import storable
from samescale.reuse import directly
from samescale.scaling.ruler import ColumnRuler
from samescale.scaling.treatment import Scaling, Treatment

_STORED_OF_A_SPLIT = ("kind", "column", "test_share", "start")


@dataclass(frozen=True)
class Extras:
    """Segments are included if they have `names`, and an equation if there is a `model`.

    The equation is also offered the `categories`, which are not among the features. If some columns are named as
    `kept`, it chooses among the others as the pages do. A `ranking` adds its score, and any
    columns that are `only_ranked`.
    """

    names: Sequence[str] = ()
    model: Model | None = None
    model_scaling: Scaling | None = None
    categories: Sequence[str] = ()
    kept: Sequence[str] | None = None
    row_weights: str = ""
    ranking: Setup | None = None
    only_ranked: Sequence[str] = ()


def fit_contents(
    dataset: Dataset,
    scaling: Scaling,
    table: Table | None,
    extras: Extras,
    shaped: Shaped | None = None,
    *,
    training_only: bool = False,
) -> tuple[Contents, tuple[Note, ...]]:
    """`table` is as it was read, before the steps of `shaped`.

    With `training_only`, every parameter comes from the training rows of the plan's split.
    """
    plan = dataset.plan
    fitted_on = held_out_rows(dataset)[0] if training_only else slice(None)
    frame = dataset.frame.iloc[fitted_on]
    groups = shaped.groups if shaped else None
    if training_only and shaped and shaped.within and shaped.ungrouped is not None:
        groups = shaped.within.fit(shaped.ungrouped.iloc[fitted_on])
        frame = groups.run(shaped.ungrouped.iloc[fitted_on])[0]
    rows = prepare(frame, replace(plan, drop_duplicates=False)) if training_only else dataset
    counted = rows.with_more_features(extras.only_ranked)
    scaled = measurable(counted)
    ruler = scaled.ruler(scaling)
    needs_fills = plan.missing == "fill" or (plan.missing == "keep" and bool(extras.names or extras.model))
    fills = {c.name: c.fill_value for c in counted.features if c.role != "category"} if needs_fills else {}
    references = parallel_if_long(
        len(rows), lambda own: _reference(counted.feature(own.column), own, dataset), ruler.columns
    )
    columns = tuple(
        StoredColumn(
            replace(own, notes=()),
            dataset.unit(own.column),
            fills.get(own.column),
            counted.feature(own.column).levels,
            reference,
        )
        for own, reference in zip(ruler.columns, references, strict=True)
    )
    split = {**{name: getattr(plan.split, name) for name in _STORED_OF_A_SPLIT}, "seed": plan.seed}
    fingerprint = table.fingerprint if table else _fingerprint(dataset.frame)
    segments, refitted = _segments(dataset, rows, scaling, extras.names) if extras.names else (None, ())
    contents = Contents(
        columns,
        Origin(
            fingerprint,
            "training" if training_only else "all",
            len(rows),
            len(dataset.frame),
            split if training_only else None,
        ),
        FileRules(),
        tuple(plan.columns_with("identifier")),
        segments,
        _equation(rows, extras.model, extras.model_scaling or scaling, extras) if extras.model else None,
        scorecard=storable(fit_scorecard(rankable(counted), extras.ranking, directly)) if extras.ranking else None,
        fills_gaps=plan.missing == "fill",
    )
    if shaped:
        contents = _with_steps(contents, shaped, groups, plan.target)
    contents = with_rules(contents, shaped.raw if shaped else dataset.frame, table)
    contents = replace(
        contents, level_counts={name: count_levels(groups_of(frame, name)) for name in contents.categories}
    )
    return contents, (
        *(note for note in scaled.notes if note.code != "categories-left-out" or not extras.model),
        *ruler.notes,
        *refitted,
        *_target_filter_notes(contents, plan.target),
    )


def _with_steps(contents: Contents, shaped: Shaped, groups: FittedGroups | None, target: str | None) -> Contents:
    """With the table's steps. A batch may not have the target yet, so what is made of it and not used goes."""
    spare = set(shaped.made_from_column(target)) - set(contents.needed)
    if groups:
        rulers = {
            name: replace(ruler, pooled=replace(ruler.pooled, notes=(), sd_fallback=False))
            for name, ruler in groups.rulers.items()
            if name not in spare
        }
        groups = replace(groups, rulers=rulers) if rulers else None
    steps: list[Step] = []
    for step in reversed(shaped.steps):
        used = columns_needed([*steps, *filter(None, [groups])], contents.needed)
        if not (
            isinstance(step, Calculate | Band)
            and spare.issuperset(step.outputs)
            and step.outputs.keys().isdisjoint(used)
        ):
            steps.insert(0, step)
    return replace(contents, steps=tuple(steps), groups=groups)


def ticked_columns(table: Table | None) -> list[str]:
    """Those that had only 1 or nothing, and were read with nothing as 0."""
    return [name for name, rule in table.reading.columns.items() if rule.blank_is_zero] if table else []


def _target_filter_notes(contents: Contents, target: str | None) -> list[Note]:
    if target is None or not any(isinstance(step, Keep) and step.column == target for step in contents.steps):
        return []
    message = f"A step keeps rows by the target, {quoted(target)}, so every batch must have that column."
    return [Note("filters-on-target", message, "To predict rows that lack it, filter on another.", "warning", target)]


def _fingerprint(frame: pd.DataFrame) -> str:
    try:
        hashes = pd.util.hash_pandas_object(frame)
    except TypeError:  # a cell is a list or a record
        hashes = pd.util.hash_pandas_object(frame.astype(str))
    return hashlib.sha256(hashes.to_numpy().tobytes()).hexdigest()


def _reference(column: Column, ruler: ColumnRuler, dataset: Dataset) -> Reference:
    summary = column.summary
    missing = column.summary.missing
    if dataset.plan.missing == "drop":
        # The rows with gaps were dropped, but a batch will arrive with its own.
        missing = round(
            dataset.frame[column.name].isna().mean() * summary.count / dataset.frame[column.name].notna().mean()
        )
    return describe(summary, missing, ruler)


def _segments(
    all_rows: Dataset, rows: Dataset, scaling: Scaling, names: Sequence[str]
) -> tuple[StoredSegments, tuple[Note, ...]]:
    """Fitted on `rows`, and named after the segments of `all_rows` that they match."""
    all_rows, rows = _without_gaps(all_rows), _without_gaps(rows)
    found = segment(rows, len(names), scaling)
    centres = found.scaled_centres.scaled
    notes: tuple[Note, ...] = ()
    if len(rows) < len(all_rows):
        # The names were given to segments of all the rows, which the training rows may number differently.
        named = segment(all_rows, len(names), scaling).labels.to_numpy()
        own = found.scaled_centres.assign([all_rows.feature(c.name).values for c in rows.features])
        renumbered = matched(named, own)
        names = [names[renumbered[np.argmax(own == label)]] for label in range(len(centres))]
        if moved := int(np.count_nonzero(renumbered != named)):
            message = (
                f"Fitted on the training rows alone, the segments differ from the Segments page's in {moved:,} of "
                f"the {len(all_rows):,} rows."
            )
            notes = (Note("segments-refitted", message, "To keep that page's, fit on all rows.", "warning"),)
    return StoredSegments(tuple(names[: len(centres)]), tuple(map(tuple, centres.tolist()))), notes


def _without_gaps(dataset: Dataset) -> Dataset:
    """A segment needs a value in every gap, even if the scaled cell stays blank."""
    return measurable(replace(dataset, plan=replace(dataset.plan, missing="fill")))


def _equation(rows: Dataset, model: Model, scaling: Scaling, extras: Extras) -> Equation:
    """In original units, so that it does not depend on the recipe's scaler."""
    frame = rows.frame.copy(deep=False)
    for name in (*rows.plan.features, *extras.categories):
        # A batch is matched without its padding, so the levels are fitted without theirs.
        if (name in extras.categories or rows.plan.roles[name] == "category") and not is_numeric_dtype(frame[name]):
            frame[name] = words(frame[name])
    usable = prepare(frame, rows.plan, for_model=True)
    data = with_row_weights(with_every_level(usable, extras.categories), extras.row_weights)
    if extras.kept is None:
        # A batch's blank category is predicted as the training rows' was.
        data = whole_rows(
            data, [with_tidy_levels(c, pooled=False) if c.role == "category" else c for c in data.features]
        )
    else:
        data = choose_columns(data, model, extras.kept, plain_giveaways(usable)).dataset
    fit = explain(data, model, scaling)
    categories = {c.name: dict.fromkeys(c.levels, 0.0) for c in data.features if c.role == "category"}
    if fit.absorbed:
        categories[fit.absorbed.column.name] = dict(
            zip(fit.absorbed.column.levels, fit.absorbed.effects.tolist(), strict=True)
        )
    slopes = []
    for term, ruler, slope in zip(fit.terms, fit.ruler.columns, fit.original.slopes.tolist(), strict=True):
        if term.of_category:
            categories[term.column][str(term.level)] = slope
        else:
            steps = Treatment(ruler.treatment.name)
            slopes.append((replace(ruler, treatment=steps, centre=0.0, spread=1.0, sd_fallback=False, notes=()), slope))
    for name, pooled in fit.pooling.counted_as.items():
        if (effects := categories.get(name)) is not None:
            effects.update({level: effects.get(pool, 0.0) for level, pool in pooled.items()})
            if OTHER_LEVEL not in data.feature(name).levels:  # or a level never seen would pass for a rare one
                effects.pop(OTHER_LEVEL, None)
    log = fit.target_ruler.treatment.log
    link = "logit" if fit.positive is not None else "identity" if log is None else "log1p" if log.floor else "log"
    return Equation(data.require_target().name, link, fit.positive, fit.original.intercept, tuple(slopes), categories)  # type: ignore[arg-type]
