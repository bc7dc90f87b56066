"""Decide which terms an equation can tell apart."""

from dataclasses import replace

import numpy as np

from samescale.analyses.collinearity import dependencies, triangle_of, unit_columns
from samescale.analyses.design import Design
from samescale.notes import InputError, Note, counted, listed, quoted
from samescale.scaling.summary import Floats, Positions, Summary

HIGH_VIF = 10


def varying_terms(design: Design) -> Design:
    constant = np.array([Summary(values).constant for values in design.matrix.T], dtype=bool)
    if constant.all():
        message = "No feature varies in the rows in use, so none can go with a change in the target."
        raise InputError.of("no-features", message, "Choose other features.")
    if not constant.any():
        return design
    names = [term.name for term, idle in zip(design.terms, constant, strict=True) if idle]
    note = Note("constant-column", f"Left out for being the same in every row: {quoted(*names)}.")
    return replace(design.only(np.flatnonzero(~constant)), notes=(*design.notes, note))


def separable_terms(design: Design, scaled: Floats) -> tuple[Positions, tuple[Note, ...]]:
    """The terms that an unpenalised fit can use. It refuses rather than give arbitrary slopes."""
    rows, count = scaled.shape
    if rows < count + 2:
        raise InputError.of(
            "too-wide",
            f"With {counted(count, 'term')} and only {counted(rows, 'row')}, an unpenalised equation fits "
            "any data perfectly, so its coefficients would mean nothing.",
            "Use ridge or lasso" + (f", or at most {counted(rows - 2, 'feature')}." if rows > 2 else "."),
        )
    twins: dict[int, list[int]] = {}
    for dependency in dependencies(scaled):
        members = [design.terms[j] for j in (*dependency.others, dependency.column)]
        if len(members) == 2 and all(t.level is not None for t in members) and any(t.of_category for t in members):
            twins.setdefault(dependency.others[0], []).append(dependency.column)
            continue
        last = members[-1].column
        raise InputError.of(
            "dependent-columns",
            f"{quoted(members[-1].name)} can be calculated exactly from {quoted(*(t.name for t in members[:-1]))}, "
            "so no equation can tell their effects apart.",
            f"Leave one out, such as {quoted(last)}, or use ridge.",
            last,
        )
    notes = tuple(
        Note(
            "same-rows",
            f"{quoted(design.terms[kept].name)} picks out the same rows as "
            f"{quoted(*(design.terms[j].name for j in merged))}, so its coefficient stands for them all.",
            severity="warning",
            column=design.terms[kept].column,
        )
        for kept, merged in twins.items()
    )
    return np.setdiff1d(np.arange(count), [j for merged in twins.values() for j in merged]), notes


def inflation_factors(scaled: Floats) -> Floats:
    """VIF = 1 / (1 - R²) of each term on the others."""
    inverse = np.linalg.inv(triangle_of(unit_columns(scaled)[0]))
    return np.asarray((inverse**2).sum(axis=1))


def overlap_notes(design: Design, factors: Floats) -> tuple[Note, ...]:
    worst = [j for j in np.argsort(-factors) if factors[j] > HIGH_VIF]
    if not worst:
        return ()
    names = listed(f"{quoted(design.terms[j].name)} (VIF {factors[j]:,.0f})" for j in worst)
    message = f"The other features largely predict {names}, so those coefficients are unsteady."
    return (Note("high-vif", message, "Leave out features that measure the same thing.", "warning"),)
