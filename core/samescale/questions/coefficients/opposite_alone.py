"""Does an effect run against what the same column shows by itself?"""

import numpy as np

from samescale.notes import Note
from samescale.questions.coefficients.analysis import FittedEquation
from samescale.questions.coefficients.effects import Effect

# A link within this many standard errors of 0 has no direction to contradict.
_CLEAR = 2


def is_opposite_alone(result: FittedEquation, effect: Effect) -> bool:
    """Whether a clear effect has one sign, and the column's correlation with the outcome clearly the other.

    A level is set against its reference alone, as its effect is.
    """
    if not effect.detectable:
        return False
    values, outcome = result.columns[effect.place].values, result.outcome.values
    if effect.term.of_category:
        compared = np.ones(len(values), dtype=bool)
        for place, term in enumerate(result.terms):
            if term.column == effect.term.column and place != effect.place:
                compared &= result.columns[place].values == 0
        values, outcome = values[compared], outcome[compared]
    with np.errstate(all="ignore"):  # an outcome that does not vary has no correlation, and NaN contradicts nothing
        correlation = np.corrcoef(values, outcome)[0, 1]
    return bool(np.sign(effect.size) * correlation < -_CLEAR / np.sqrt(len(values)))


def opposite_note(effect: Effect, noun: str, *, quoted: bool) -> Note:
    """It is a warning where the effect's figure is `quoted`."""
    message = (
        f"Across all the {noun}, the link with {effect.name} runs the other way. "
        f"Its figure holds only among {noun} that are otherwise alike"
    )
    ending = "." if quoted else ", so it is not in the chart."
    return Note("opposite-alone", message + ending, severity="warning" if quoted else "info", column=effect.term.column)
