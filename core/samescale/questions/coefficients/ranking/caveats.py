"""What the equation leaves out, and what else a reader must know before quoting it."""

import math
from dataclasses import replace

import numpy as np

from samescale.display.brief import FEWEST_TO_SHOW
from samescale.display.numbers import share
from samescale.equation.choosing import Reason
from samescale.equation.rows import is_whole
from samescale.equation.terms import HIGH_VIF, closest_column
from samescale.notes import Note, listed, quoted
from samescale.numerics.scores import score
from samescale.questions.coefficients.ranking.effects import Effect
from samescale.questions.coefficients.ranking.outcome import plainly
from samescale.questions.coefficients.ranking.ranked import RankedEffects

_BECAUSE: dict[Reason, str] = {
    "gaps": "for having too many gaps",
    "one-sided": "for having values that are found in only one class",
    "overlap": "for partly repeating other columns",
    "between": "for not varying by itself within each {key}",
    "room": "for want of room, as they go with the target least",
    "levels": "for having more levels than these rows can support",
}
# The standard errors by which the rows with gaps must differ from the rest.
_DIFFERS = 3
_ALL_BUT_SETTLES = 0.98  # an AUC of 0.99


def left_out_notes(ranking: RankedEffects) -> list[Note]:
    """A giveaway is a warning. For the others it says which still have a figure."""
    shared = ranking.evidence.shared
    selection = shared.selection
    notes = []
    for note in selection.giveaway_notes:
        if note.column in selection.left_out:
            note = replace(note, message=f"{note.message} It is left out.", remedy="", left_out=(str(note.column),))
        notes.append(note)
    for reason, because in _BECAUSE.items():
        if not (names := selection.because(reason)):
            continue
        message = f"Left out of the equation {because.replace('{key}', str(shared.model.key))}: {_all(names)}."
        figured = [name for name in names if ranking.as_it_is(name)]
        if figured:
            which = ("each" if names[1:] else "it") if figured == names else _all(figured)
            message += f" The figure for {which} comes from an equation that includes it."
        note = Note(f"left-out-{reason}", message, left_out=tuple(names))
        if reason == "one-sided" and any(line.column in names for line in ranking.lines):
            note = replace(note, remedy="Check that they are known before the outcome.", severity="warning")
        notes.append(note)
    plan = selection.offered.plan
    explained = {name for note in plan.notes for name in note.left_out}
    known = (plan.target, *explained, *(column.name for column in selection.offered.features))
    if others := [name for name in plan.columns_with("flag", "category") if name not in known]:
        notes.append(Note("left-out-unasked", f"Not in the equation: {_all(others)}.", left_out=tuple(others)))
    return notes


def _all(names: list[str]) -> str:
    return listed(map(quoted, names), 40)


def dropped_rows_note(ranking: RankedEffects) -> list[Note]:
    """Where the rows that have gaps are unlike the rest in the target."""
    outcome, whole = ranking.evidence.outcome, is_whole(ranking.evidence.shared.columns)
    if (dropped := int((~whole).sum())) < FEWEST_TO_SHOW:
        return []
    standard = outcome / np.ptp(outcome)
    gap = standard[~whole].mean() - standard[whole].mean()
    if abs(gap) < _DIFFERS * standard.std() * math.sqrt(1 / dropped + 1 / whole.sum()):
        return []
    offered = ranking.evidence.shared.selection.offered
    means = (np.average(outcome[rows], weights=offered.weights_of(rows)) for rows in (~whole, whole))
    own, other = plainly(ranking.result, *map(float, means))
    noun = ranking.result.dataset.noun
    message = f"The {dropped:,} {noun} that are left out for their gaps are unlike the rest: {own}, against {other}."
    return [Note("dropped-rows-differ", message, severity="warning" if 10 * dropped > len(whole) else "info")]


def disagreement_notes(ranking: RankedEffects, drawn: list[Effect], subject: Effect) -> list[Note]:
    """Where the plain figures tell another story. The headline says so itself for its `subject`."""
    noun = ranking.result.dataset.noun
    notes = []
    others = [effect for effect in drawn if effect.column != subject.column and effect.clear]
    opposite = [effect.name for effect in others if effect.is_opposite_alone]
    absent = [effect.name for effect in others if not effect.plain_gap and effect.detectable]
    if opposite or absent:
        told = [f"the link with {listed(opposite, 3)} runs the other way"] if opposite else []
        told += [f"{listed(absent, 3)} show{'s' * (len(absent) == 1)} no clear gap"] if absent else []
        message = (
            f"In plain figures, {', and '.join(told)}. The chart holds only among {noun} that are otherwise alike."
        )
        notes.append(Note("opposite-alone", message, severity="warning" if opposite else "info"))
    if gone := [effect.name for effect in ranking.unclear if effect.plain_gap and effect.undetectable]:
        message = f"Plain figures differ by {listed(gone)}, but not detectably among {noun} that are otherwise alike."
        notes.append(Note("only-alone", message))
    for effect in (effect for effect in ranking.unclear if effect.doubted_by):
        message = f"The link with {effect.name} does not survive once {effect.doubted_by} is held constant too."
        notes.append(Note("does-not-survive", message, column=effect.column))
    return notes


def overlap_note(effect: Effect) -> list[Note]:
    """The headline's term is the one that gets repeated, so it is held to a lower VIF than the rest."""
    result = effect.result
    if (factor := effect.overlap) <= HIGH_VIF / 2:
        return []
    if (closest := closest_column(result.terms, result.original, effect.place)) == effect.column:
        return []
    message = (
        f"{quoted(effect.term.name)} overlaps with {quoted(closest)}: "
        f"the other columns predict {share(1 - 1 / factor)} of its variation, "
        "so this figure depends on which are held constant."
    )
    return [Note("overlap", message, "Leave out any that is calculated from it.", "warning")]


def too_good_notes(lines: list[Effect]) -> list[Note]:
    """For a number that all but settles the class. It stays in, as some classes really are that far apart."""
    notes = []
    for effect in (line for line in lines if line.result.classes and line.kind in ("quantity", "bands")):
        rows = slice(None, None, max(effect.result.rows // 20_000, 1))
        outcome, values = effect.result.outcome.values[rows], effect.result.recorded[effect.place][rows]
        if np.ptp(outcome) and abs(2 * score("AUC", [outcome], [values], 1)[0] - 1) > _ALL_BUT_SETTLES:
            message = f"{quoted(effect.column)} alone all but settles {quoted(effect.result.dataset.plan.target)}."
            remedy = "If it is known only after the outcome, take it out of the equation."
            notes.append(Note("giveaway", message, remedy, "warning", effect.column))
    return notes


def blank_note(effect: Effect) -> list[Note]:
    message = f"Check that {quoted(effect.column)} was already blank before the outcome. If not, this is a leak."
    return [Note("blank-beforehand", message, severity="warning", column=effect.column)]


def step_notes(ranking: RankedEffects) -> list[Note]:
    """For wherever the equation's own predictions are given."""
    if not (names := [line.column for line in ranking.lines if line.kind == "bands"]):
        return []
    message = (
        f"The equation has one slope for {quoted(*names)}, where the rows go in bands, so its predictions are rough."
    )
    return [Note("slope-for-a-step", message, "A flag for the threshold, made on Shape, would mend that.", "warning")]
