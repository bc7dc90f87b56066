"""Decide which terms an equation can tell apart."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from samescale.arrays import Floats, Positions
from samescale.notes import InputError, Note, counted, listed, quoted
from samescale.numerics.collinearity import dependencies
from samescale.numerics.equations import Fit
from samescale.numerics.qr import Factored
from samescale.preparing.dataset import Dataset
from samescale.preparing.guesses.products import MOST_COLUMNS_FOR_PRODUCTS, ROWS_FOR_PRODUCTS, Product, find_products
from samescale.preparing.models.design import Design, Term

HIGH_VIF = 10
_MOST_OVERLAPS = 12


def varying_terms(design: Design) -> Design:
    """Without the constant ones, which the intercept already stands for."""
    constant = np.array([column.summary.constant for column in design.columns], dtype=bool)
    if constant.all():
        message = "No feature varies in the rows in use, so none can go with a change in the target."
        raise InputError.of("no-features", message, "Choose other features.")
    if not constant.any():
        return design
    names = [term.name for term, idle in zip(design.terms, constant, strict=True) if idle]
    note = Note("constant-column", f"Left out for being the same in every row: {quoted(*names)}.")
    return replace(design.only(np.flatnonzero(~constant)), notes=(*design.notes, note))


def require_spare_rows(rows: int, count: int) -> None:
    """The terms and the intercept take a row each, and an error needs one more."""
    if rows < count + 2:
        raise InputError.of(
            "too-wide",
            f"With {counted(count, 'term')} and only {counted(rows, 'row')}, an unpenalised equation fits "
            "any data perfectly, so its coefficients would mean nothing.",
            "Use ridge or lasso" + (f", or at most {counted(rows - 2, 'feature')}." if rows > 2 else "."),
        )


def separable_terms(design: Design, factored: Factored) -> tuple[Positions, tuple[Note, ...]]:
    """The terms that an unpenalised fit can use. It refuses rather than give arbitrary slopes."""
    merged = []
    notes = []
    for dependency in dependencies(factored):
        members = [design.terms[j] for j in (*dependency.others, dependency.column)]
        if len(members) > 2 or any(t.level is None for t in members) or not any(t.of_category for t in members):
            last = members[-1]
            raise InputError.of(
                "dependent-columns",
                f"{quoted(last.name)} can be calculated exactly from {quoted(*(t.name for t in members[:-1]))}, "
                "so no equation can tell their effects apart.",
                f"Leave one out, such as {quoted(last.column)}, or use ridge.",
                last.column,
            )
        kept, twin = (f"{term.column}: {term.level}" for term in members)
        if dependency.multiples[0] > 0:
            message = f"{quoted(kept)} picks out the same rows as {quoted(twin)}, so one coefficient stands for both."
        else:
            message = (
                f"{quoted(twin)} picks out exactly the rows that {quoted(kept)} does not, so it needs no coefficient."
            )
        merged.append(dependency.column)
        notes.append(Note("same-rows", message, severity="warning", column=members[0].column))
    return np.setdiff1d(np.arange(len(design.terms)), merged), tuple(notes)


def separating_terms(design: Design, outcome: Floats) -> tuple[str, ...]:
    """The terms on which the two classes do not overlap, such as a level whose rows are all of one class."""
    sides = ((column.values[outcome == 1], column.values[outcome == 0]) for column in design.columns)
    apart = [inside.min() >= outside.max() or inside.max() <= outside.min() for inside, outside in sides]
    return tuple(design.terms[j].name for j in np.flatnonzero(apart))


def overlap_notes(terms: Sequence[Term], fit: Fit, factors: Floats, derived: Collection[str]) -> tuple[Note, ...]:
    """Each pair is named once. Columns that are `derived` from one another are bound to overlap."""
    worst = [int(place) for place in np.argsort(-factors) if factors[place] > HIGH_VIF]
    worst = [place for place in worst if terms[place].name not in derived][:_MOST_OVERLAPS]
    pairs: dict[frozenset[str], str] = {}
    for place in worst:
        own, other = terms[place].column, closest_column(terms, fit, place)
        told = f"{quoted(own)} overlaps with {quoted(other)}" if other != own else f"{quoted(own)} has a rare reference"
        pairs.setdefault(frozenset((own, other)), told)
    if not pairs:
        return ()
    message = f"{listed(pairs.values(), 3)}, so their separate figures are unsteady."
    return (Note("high-vif", message, "Leave out features that measure the same thing.", "warning"),)


def closest_column(terms: Sequence[Term], fit: Fit, place: int) -> str:
    """The column of the term that is most correlated with this one, once the rest are held constant."""
    if fit.uncertainty is None:
        return terms[place].column
    sensitivity = fit.uncertainty.sensitivity[1:, 1:]
    closeness = np.abs(sensitivity[place]) / np.maximum(np.sqrt(np.abs(np.diag(sensitivity))), 1e-300)
    closeness[place] = -1
    return terms[int(closeness.argmax())].column


def derived_terms(dataset: Dataset, design: Design) -> tuple[tuple[Product, ...], list[Note]]:
    """The quantities that are a square or a product of other terms, and so cannot be held constant while those move."""
    levels = Counter(term.column for term in design.terms)
    places = [
        j for j, term in enumerate(design.terms) if levels[term.column] == 1 and term.column not in dataset.plan.paired
    ]
    if len(places) > MOST_COLUMNS_FOR_PRODUCTS:
        message = f"With over {MOST_COLUMNS_FOR_PRODUCTS} columns, squares and products of others were not looked for."
        return (), [Note("products-not-checked", message)]
    rows = slice(None, None, -(-len(dataset) // ROWS_FOR_PRODUCTS))
    found = find_products({design.terms[j].name: design.columns[j].values[rows] for j in places})
    quantities = {term.name for term in design.terms if term.level is None}
    found = [product for product in found if product.column in quantities]
    notes = []
    for product in found:
        first, second = map(quoted, product.sources)
        made = (
            f"a curve in {first}"
            if product.is_square
            else f"{first} {'divided' if product.is_ratio else 'multiplied'} by {second}"
        )
        moved = "that" if product.is_square else "either"
        message = f"{quoted(product.column)} follows {made}, so it is worked out again when {moved} changes."
        notes.append(Note("derived-column", message, column=product.column))
    return tuple(found), notes
