"""One term of an equation as a sentence. Sentences state associations, never causes."""

import math
from dataclasses import dataclass, replace

from samescale.display.numbers import difference, number, rounded
from samescale.notes import Note, level_name, quoted
from samescale.preparing.dataset import Dataset
from samescale.questions.coefficients.analysis import FittedEquation
from samescale.reading.table import YEAR
from samescale.scaling.summary import Summary

# Beyond this, a ratio overflows or stops meaning anything.
_LARGEST_LOG_RATIO = 200.0
_MOST_TIMES_AS_PERCENTAGE = 3
# The download has the rest.
MOST_TERMS = 200


@dataclass(frozen=True)
class Focus:
    """The column that the analyst asks about, if any, and the step to read it in."""

    column: str = ""
    step: float | None = None


@dataclass(frozen=True)
class Effect:
    """The change in the prediction that goes with `step`. `margin` is half its 95% interval, or NaN."""

    name: str
    step: str
    size: float
    margin: float
    no_effect_because: str = ""  # why there is no effect to state
    as_times: bool = False  # a ratio is said as "2.5 times", and not as a percentage

    doubling: bool = False  # the step starts with a word of ours, and not with a column's name

    @property
    def phrase(self) -> str:
        """The step, to stand inside a sentence."""
        return self.step[0].lower() + self.step[1:] if self.doubling else self.step

    @property
    def detectable(self) -> bool:
        return abs(self.size) > self.margin

    @property
    def undetectable(self) -> bool:
        return abs(self.size) <= self.margin


def usual_step(summary: Summary) -> float:
    """The power of ten just under the SD."""
    step = 10.0 ** math.floor(math.log10(summary.sd() or 1))
    return max(step, 1.0) if summary.whole_numbers else step


def step_notes(dataset: Dataset, focus: Focus) -> list[Note]:
    """The table says nothing of two rows that lie further apart than any it has."""
    span = dataset.feature(focus.column).summary.range if focus.column else 0
    if focus.step is None or 0 < focus.step <= span:
        return []
    message = f"A step must be above 0 and within the range of {quoted(focus.column)}, {number(span)}."
    return [Note("bad-step", message, "The usual step is used instead.", "warning", focus.column)]


def effects(dataset: Dataset, result: FittedEquation, focus: Focus) -> list[Effect]:
    """For each term, slope × step. The step is a level against its reference, a doubling, or a round amount."""
    found = []
    fit = result.original
    for position, (term, ruler) in enumerate(zip(result.terms, result.ruler.columns, strict=True)):
        log = ruler.treatment.log
        if not ruler.treatment.method.linear or term.name in result.separating:
            reshaped = f"{term.name} is reshaped by its scaler, so it has no single effect per unit."
            separates = f"{term.name} separates the classes by itself, so its effect has no reliable size."
            found.append(
                Effect(term.name, "", math.nan, math.nan, separates if ruler.treatment.method.linear else reshaped)
            )
            continue
        if term.level is not None:
            step = 1.0
            phrase = f"{term.column} being {level_name(term.level)} rather than {level_name(term.reference or '')}"
        elif log:
            step = math.log(2)
            phrase = f"Doubling {'1 + ' if log.floor else ''}{term.column}"
        else:
            step = usual_step(dataset.feature(term.column).summary)
            unit = dataset.unit(term.column)
            if term.column == focus.column and focus.step and not step_notes(dataset, focus):
                # As it will be printed, so that the effect is that of the step in the sentence.
                step = round(focus.step) if 100 <= focus.step < 1e6 else rounded(focus.step)
            size = difference(step, unit)
            phrase = f"{term.column} being {size} later" if unit == YEAR else f"{size} more {term.column}"
        margin = math.nan if fit.margins is None else float(fit.margins[position]) * step
        found.append(
            Effect(
                term.name, phrase, float(fit.slopes[position]) * step, margin, doubling=bool(log) and term.level is None
            )
        )
    as_times = is_ratio(result) and any(map(_too_large_for_a_percentage, found))
    return [replace(effect, as_times=as_times) for effect in found]


def _too_large_for_a_percentage(effect: Effect) -> bool:
    """One such term decides for all, since 40% lower beside 8 times cannot be compared by eye."""
    return effect.size >= math.log(_MOST_TIMES_AS_PERCENTAGE) or effect.size <= math.log(0.01)


def outcome_name(dataset: Dataset, result: FittedEquation) -> str:
    """What an effect is a change in: the target, or the odds of a class."""
    target = dataset.require_target().name
    log = result.target_ruler.treatment.log
    if result.classes:
        return f"odds of {target} being {level_name(str(result.positive))}"
    return f"1 + {target}" if log and log.floor else target


def the_outcome(dataset: Dataset, result: FittedEquation) -> str:
    """With the article that odds take."""
    return f"the {outcome_name(dataset, result)}" if result.classes else outcome_name(dataset, result)


def is_ratio(result: FittedEquation) -> bool:
    """Whether effects multiply the outcome instead of adding to it."""
    return result.classes or bool(result.target_ruler.treatment.log)


def _ratio(size: float) -> float:
    return math.exp(max(min(size, _LARGEST_LOG_RATIO), -_LARGEST_LOG_RATIO))


def _in_words(dataset: Dataset, result: FittedEquation, size: float) -> tuple[str, str]:
    """An amount or a percentage, and its direction."""
    if not is_ratio(result):
        unit = dataset.unit(dataset.require_target().name)
        return difference(rounded(abs(size)), unit), "more" if size >= 0 else "less"
    part = abs(_ratio(size) - 1)
    percentage = "over 99%" if size < 0 and part > 0.99 else f"{number(rounded(100 * part, 2 if part < 1 else 3))}%"
    return percentage, "higher" if size >= 0 else "lower"


def _times(size: float) -> str:
    ratio = _ratio(size)
    return number(ratio, 2, beside=abs(ratio - 1)) if abs(ratio - 1) < 0.1 else number(rounded(ratio))


def size_in_words(dataset: Dataset, result: FittedEquation, effect: Effect) -> str:
    """Such as '500 g more' or '3 times'."""
    return f"{_times(effect.size)} times" if effect.as_times else " ".join(_in_words(dataset, result, effect.size))


def change(dataset: Dataset, result: FittedEquation, effect: Effect) -> str:
    """Such as '500 g more' or '3 times the', to stand before the outcome's name."""
    size = size_in_words(dataset, result, effect)
    return f"{size} the" if effect.as_times else size


def interval(dataset: Dataset, result: FittedEquation, effect: Effect) -> str:
    """Such as '42% to 53% lower', or '1% lower to 26% higher' where it holds 0."""
    if math.isnan(effect.margin):
        return ""
    ends = [effect.size - effect.margin, effect.size + effect.margin]
    if effect.as_times:
        return " to ".join(map(_times, ends)) + " times"
    (low, low_way), (high, high_way) = (_in_words(dataset, result, end) for end in ends)
    if low_way != high_way:
        return f"{low} {low_way} to {high} {high_way}"
    return f"{high} to {low} {low_way}" if ends[0] < 0 else f"{low} to {high} {high_way}"


def sentence(dataset: Dataset, result: FittedEquation, effect: Effect) -> str:
    """It says "goes with", and gives no size where the interval holds 0."""
    outcome = outcome_name(dataset, result)
    held = ", other columns held constant" if len({term.column for term in result.terms}) > 1 else ""
    if effect.no_effect_because:
        return effect.no_effect_because
    if effect.size == 0 and result.form.sparse:
        return f"The lasso leaves out {effect.name}."
    if effect.undetectable:
        return f"{effect.step} goes with no detectable difference in {the_outcome(dataset, result)}{held}."
    return f"{effect.step} goes with about {change(dataset, result, effect)} {outcome}{held}."


def left_side(dataset: Dataset, result: FittedEquation) -> str:
    """What the equation predicts: the target, its log, or log-odds."""
    outcome = outcome_name(dataset, result)
    if result.classes:
        return f"log-{outcome}"
    return f"ln({outcome})" if result.target_ruler.treatment.log else outcome
