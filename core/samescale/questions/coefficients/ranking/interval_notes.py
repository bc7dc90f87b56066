"""What the intervals allow for, and what difference that makes."""

import math

from samescale.display import dependence_sentences
from samescale.display.numbers import number, rounded
from samescale.equation.fitted import FittedEquation
from samescale.notes import Note
from samescale.preparing.dataset import Dataset
from samescale.preparing.guesses.likely_dependence import DependenceSearch
from samescale.questions.coefficients.ranking.effects import Effect

_ABOUT_THE_SAME = 0.1


def widening(effect: Effect) -> float:
    """The interval's width, in widths of the one that takes rows as independent."""
    allowed, independent = effect.result.original, effect.result.independent
    if independent is None:
        return math.nan
    return float(allowed.margins[effect.place] / (independent.margins[effect.place] or math.nan))


def allowance(effect: Effect) -> str:
    """Empty where the rows are taken as independent."""
    result = effect.result
    if result.blocks is None or result.form.penalised:
        return ""
    allowing = (
        f"Allowing for {dependence_sentences.allowed_for(result.dataset, result.dependence, result.blocks.count)}"
    )
    times = widening(effect)
    if math.isnan(times):
        return f"{allowing}."
    width = "about" if abs(times - 1) < _ABOUT_THE_SAME else f"{number(rounded(times, 2))} times"
    return f"{allowing}: the interval for {effect.name} is {width} as wide as if the rows were independent."


def ignored_dependence(result: FittedEquation, search: DependenceSearch) -> list[Note]:
    found, chosen = search.found, result.dependence
    covered = chosen.cluster == found.cluster and (found.cluster is not None or chosen.time == found.time)
    if covered or not found or result.form.penalised:
        return []
    message = (
        f"{dependence_sentences.alike(search.found)} These intervals ignore that, so they are probably too narrow."
    )
    return [Note("dependence-ignored", message, severity="warning")]


def unsuited_split(dataset: Dataset, search: DependenceSearch) -> list[Note]:
    if not search.found or dataset.plan.split.kind != "random":
        return []
    message = (
        f"{dependence_sentences.alike(search.found)} The held-out rows are drawn at random, so the score may flatter."
    )
    return [Note("dependent-rows", message, "Choose the matching split on Leakage.", "warning")]


def interval_method(result: FittedEquation, search: DependenceSearch) -> str:
    delta = " Those of a change in chance come by the delta method." if result.logit else ""
    if result.blocks is None:
        kind = "use HC3 standard errors, which allow uneven scatter"
        if result.logit:
            kind = "are Wald intervals" if result.dataset.row_weights is None else "use sandwich standard errors"
        rows = "Rows are taken as independent." if search.found else dependence_sentences.nothing_found(search)
        return f"Intervals {kind}.{delta} {rows}"
    freedom = f"with t on {result.blocks.freedom:,} degrees of freedom"
    if result.dependence.cluster is not None:
        return f"Standard errors are clustered by {result.dependence.cluster}, {freedom}.{delta}"
    order = " and then ".join(result.dependence.time)
    return f"Standard errors are equal-weighted cosine estimates in the order of {order}, {freedom}.{delta}"
