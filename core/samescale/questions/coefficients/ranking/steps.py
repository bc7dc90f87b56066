"""The changes in which a quantity's effect is read: a step such as 12 months, and a span from low to high."""

import math
from collections.abc import Mapping

import numpy as np

from samescale.display.numbers import rounded
from samescale.equation.fitted import FittedEquation
from samescale.scaling.summary import Summary
from samescale.words import name_words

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
    # Bathrooms come in halves, and are still counted in ones.
    is_counted = summary.range >= 1 and bool(np.all(summary.values[:1_000] * 4 % 1 == 0))
    return max(step, 1.0) if is_counted else step


def usual_step(result: FittedEquation, name: str) -> float:
    """Along a curve it is smaller, since a long step would carry many rows past the end of the data."""
    summary, unit = result.dataset.feature(name).summary, result.dataset.unit(name)
    step = natural_step(summary, unit, name)
    if any(product.is_square and name in product.sources for product in result.derived):
        return max(10 ** math.floor(math.log10(step) - 0.5), 1.0 if summary.whole_numbers else 0.0)
    return step


def step_of(result: FittedEquation, name: str, chosen: Mapping[str, float]) -> float:
    """A chosen step is rounded as it will be printed, so that the effect is that of the step in the sentence."""
    step = chosen.get(name)
    if step is None or not 0 < step <= result.dataset.feature(name).summary.range:
        return usual_step(result, name)
    return round(step) if 100 <= step < 1e6 else rounded(step)


def span_of(result: FittedEquation, place: int) -> tuple[float, float]:
    """From about its lower quartile to about its upper one, which is a comparable change for any column.

    Where a key is held constant it is as wide as the column varies within that, as nothing wider was compared.
    """
    whole = result.dataset.feature(result.terms[place].column).summary
    varied = result.absorbed.levels.within(whole) if result.absorbed else whole
    low, high = whole.minimum, whole.maximum
    for tail in (0.25, 0.1, 0.01):
        ends = varied.quantiles(np.array([tail, 1 - tail]))
        if ends[1] - ends[0] > 0.1 * varied.sd():
            low, high = ends
            break
    grain = 10.0 ** math.floor(math.log10((high - low) / 3))
    if natural_step(whole) >= 1:
        grain = max(grain, 1.0)
    first, last = (
        _rounded_to(end, grain, room, counted=natural_step(whole) >= 1)
        for end, room in ((low, low - whole.minimum), (high, whole.maximum - high))
    )
    first = min(max(first, whole.minimum), whole.maximum - min(grain, whole.range))
    return first, min(last if last > first else first + grain, whole.maximum)


def _rounded_to(value: float, grain: float, room: float, *, counted: bool) -> float:
    """More finely where rounding would use up its `room` to the end of the data, as it would in a skewed column."""
    if room > grain / 1_000:
        grain = max(min(grain, 10.0 ** math.floor(math.log10(room))), 1.0 if counted else 0.0)
    return float(f"{round(value / grain) * grain:.12g}")
