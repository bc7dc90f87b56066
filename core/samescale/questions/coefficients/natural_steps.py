"""The step in which a quantity's effect is read: 12 months, 100 sq ft, $1,000."""

import math
from collections.abc import Mapping

from samescale.display.numbers import rounded
from samescale.preparing.dataset import Dataset
from samescale.reading.roles import name_words
from samescale.scaling.summary import Summary

# People count time in larger units of time, and not in tens.
_STEPS_OF_TIME = {
    "seconds": (1, 10, 60, 600, 3_600),
    "minutes": (1, 10, 60),
    "hours": (1, 10, 24),
    "days": (1, 7, 30, 365),
    "weeks": (1, 4, 52),
    "months": (1, 3, 12, 60),
}


def natural_step(summary: Summary, unit: str = "", name: str = "") -> float:
    """The largest round amount under the SD. It rests on the column alone, so no scaler changes it."""
    step = 10.0 ** math.floor(math.log10(summary.sd() or 1))
    words = [unit.lower()] if unit else name_words(name)
    amounts = next((_STEPS_OF_TIME[word] for word in words if word in _STEPS_OF_TIME), ())
    if amounts and 1 <= summary.sd() < 10 * amounts[-1]:
        return float(max(amount for amount in amounts if amount <= summary.sd()))
    return max(step, 1.0) if summary.whole_numbers else step


def step_of(dataset: Dataset, name: str, chosen: Mapping[str, float]) -> float:
    """A chosen step is rounded as it will be printed, so that the effect is that of the step in the sentence."""
    summary = dataset.feature(name).summary
    step = chosen.get(name)
    if step is None or not 0 < step <= summary.range:
        return natural_step(summary, dataset.unit(name), name)
    return round(step) if 100 <= step < 1e6 else rounded(step)
