"""Fit a recipe in an engine. Choices and searches are made on a sample, and all else is then fitted on every row."""

import hashlib
from dataclasses import replace
from functools import partial

import pandas as pd

from samescale.notes import InputError, Note, counted
from samescale.preparing.columns import as_numbers, finite_or_gap
from samescale.preparing.plan import Plan
from samescale.preparing.prepare import require_rows
from samescale.preparing.steps.roles_and_units import with_constants
from samescale.preparing.steps.running import columns_needed
from samescale.preparing.steps.shaped import Shaped, with_step_recorded
from samescale.preparing.steps.spread import MOST_NAMES, Spread
from samescale.reading.columns.dates import dates_in
from samescale.recipe.engines import values
from samescale.recipe.engines.all_rows import on_all_rows
from samescale.recipe.engines.as_read import as_read, with_rules_as_read
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.sampling import Sampled, sampled, with_rare_values
from samescale.recipe.engines.steps import after_step, days_spanned, with_times, without_duplicates, without_rows
from samescale.recipe.engines.summaries import Wanted, require_no_total, summarise
from samescale.recipe.engines.values import NUMERIC, wrong_type
from samescale.recipe.learnt_rules import takes_as_date
from samescale.recipe.parts import Contents
from samescale.recipe.request import Fitted, Request, fit_rows, starting_roles


def fit_at_source(table: LazyTable, request: Request) -> Fitted:
    dates = [name for name in table.fields if any(takes_as_date(step, name) for step in request.steps)]
    table = with_times(table, filter(partial(_starts_as_a_date, table), dates))
    raw = with_rare_values(sampled(table, request.seed))
    require_rows(raw.count)
    _require_usable(table, request)
    raw, rules, notes = as_read(raw) if request.from_a_file else (raw, {}, [])
    if request.from_a_file and (request.steps or raw.whole):  # otherwise the fit itself has the sums
        _require_no_total(raw)
    sample = raw
    shaped = None
    if request.steps or request.within is not None:
        shaped, sample = _shaped(raw, request)
    fitted = fit_rows(raw.rows, None, shaped, request)
    contents = replace(fitted.contents, days_covered=days_spanned(table, fitted.contents.days_covered))
    contents = replace(contents, origin=replace(contents.origin, fingerprint=_fingerprint(raw)))
    fitted = replace(fitted, contents=contents)
    _require_numbers(contents, sample.table)
    if not sample.whole:
        fitted = on_all_rows(fitted, _rows_to_fit(sample, fitted.plan))
    if request.steps:
        message = (
            f"The steps leave {counted(sample.count, 'row')} of {raw.count:,}. "
            f"They ran in {table.engine.name}, so any blanks that they dropped or made were not counted."
        )
        notes.append(Note("steps-not-counted", message))
    return replace(fitted, contents=with_rules_as_read(fitted.contents, rules), notes=(*notes, *fitted.notes))


def _starts_as_a_date(table: LazyTable, name: str) -> bool:
    """A roll-up may also be ordered by text that is no date."""
    if table[name].kind != "text":
        return False
    return bool(dates_in(table.only([name]).filter(table.words(name) != "").rows(10)[name]))


def _require_no_total(raw: Sampled) -> None:
    numeric = (own for own in raw.table.fields.values() if own.kind in NUMERIC)
    wanted = {own.name: Wanted(values.number(own), finite_or_gap(as_numbers(raw.rows[own.name]))) for own in numeric}
    for name, whole in summarise(raw.table, wanted).items():
        require_no_total(name, whole)


def _rows_to_fit(sample: Sampled, plan: Plan) -> Sampled:
    if not plan.drop_duplicates:
        return sample
    distinct = without_duplicates(sample.table, plan.columns_with("identifier"))
    return with_rare_values(sampled(distinct, plan.seed))


def _require_usable(table: LazyTable, request: Request) -> None:
    """The sample leaves out lists and the like, so one that is asked for would otherwise be called missing."""
    named = [*(request.features or ()), *columns_needed(request.steps, ()), request.target, request.within]
    for field in table.fields.values():
        if field.kind == "other" and field.name in named:
            raise wrong_type(field, "numbers, words or dates")


def _require_numbers(contents: Contents, table: LazyTable) -> None:
    """pandas would read numbers out of text in a small table, and the engine could then not apply the recipe."""
    sources = contents.groups.inputs[1:] if contents.groups else ()
    for name in [*sources, *(column.name for column in contents.columns if not column.levels)]:
        if name in table.fields and table[name].kind == "text":
            raise wrong_type(table[name], "numbers")


def _shaped(raw: Sampled, request: Request) -> tuple[Shaped, Sampled]:
    """The steps are taken on all the rows, and what they leave is sampled afresh."""
    shaped = Shaped(raw.rows, raw.rows, starting_roles(raw.rows, None, request), {})
    if not request.steps:
        return shaped, raw
    table = raw.table.only(raw.rows.columns)
    for number, step in enumerate(request.steps, 1):
        if isinstance(step, Spread) and not step.levels:
            names = table.frame.select(level=table.words(step.names)).unique().head(MOST_NAMES + 2)
            step = step.with_levels(table.collected(names)["level"])
        table = after_step(table, step, number)
        shaped = with_step_recorded(shaped, step, number, without_rows(table))
    sample = with_rare_values(sampled(table, request.seed))
    if sample.count < 2:
        message = f"The steps leave {counted(sample.count, 'row')} of {raw.count:,}, so no column has a spread."
        raise InputError.of("too-few-rows" if sample.count else "no-rows-kept", message, "Change the steps.")
    return replace(shaped, frame=sample.rows, roles=with_constants(shaped.roles, sample.rows)), sample


def _fingerprint(raw: Sampled) -> str:
    """Of the number of rows and the sample's numbers, which every engine gives alike."""
    numbers = raw.rows.select_dtypes("number").astype(float).assign(**{"": raw.count})
    return hashlib.sha256(pd.util.hash_pandas_object(numbers).to_numpy().tobytes()).hexdigest()
