"""A recipe's arithmetic, written once. Every target evaluates or prints these formulas."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from samescale.expression.tree import (
    GAP,
    ONE,
    Checked,
    Either,
    FirstOf,
    Formula,
    IsGap,
    IsIn,
    Listing,
    LookUp,
    Measure,
    Number,
    Says,
    Test,
    Value,
    When,
    call,
    clipped,
    named,
    total,
)
from samescale.notes import InputError, quoted
from samescale.numerics.distances import TIE_TOLERANCE
from samescale.preparing.columns import MISSING_LEVEL, OTHER_LEVEL, spellings
from samescale.preparing.marks import FILLED, as_marked
from samescale.preparing.steps.running import columns_needed
from samescale.reading.table import ColumnRule
from samescale.recipe.levels import flag_spellings
from samescale.recipe.parts import Contents, Equation, StoredColumn, StoredSegments
from samescale.scaling.ruler import row_length

SEGMENT = "Segment"
SCORE = "Score"
OUTSIDE = "Outside training range"
# Short of the size at which an exponential would overflow or underflow, which some databases refuse.
_LARGEST_LOG_ODDS = 700
_CORRECT = "Correct them, or leave them blank."
_REFIT_AS_COUNT = "It was fitted as a 0/1 flag. If it is a count, give it the role quantity and fit again."


@dataclass(frozen=True, eq=False)
class Formulas:
    """By column: its values as `recorded` with their gaps, as `scaled`, and the rows that are worth a word.

    `added` has the segment, the score and the prediction, by their headings.
    """

    recorded: Mapping[str, Value]
    scaled: Mapping[str, Value]
    added: Mapping[str, Formula]
    outside: Mapping[str, Test]
    filled: Mapping[str, Test]
    undefined: Mapping[str, Test]

    @property
    def marks(self) -> dict[str, Listing]:
        """The columns that name each row's values outside the training range, and those that were filled."""
        tests = {OUTSIDE: self.outside, FILLED: self.filled}
        return {name: Listing(list(map(as_marked, own)), tuple(own.values())) for name, own in tests.items() if own}


def formulas_of(contents: Contents) -> Formulas:
    """For a table that has been through the steps."""
    columns = {column.name: column for column in contents.columns}
    untouched = contents.inputs.keys() - columns_needed(contents.all_steps, ())
    recorded = {}
    for name, column in columns.items():
        x = _flag(column) if column.levels else Measure(name)
        recorded[name] = named(
            "recorded", name, _by_its_rule(x, name, contents.inputs[name]) if name in untouched else x
        )
    whole = dict(recorded)
    outside, filled, undefined = {}, {}, {}
    for name, column in columns.items():
        x = recorded[name]
        low, *_, high = column.reference.five_numbers
        outside[name] = (x < low) | (x > high)
        if column.fill is not None:
            whole[name] = named("filled", name, Either(x, Number(column.fill, name, "fill")))
            filled[name] = IsGap(x)
        if column.ruler.treatment.floor > -math.inf:
            undefined[name] = whole[name] <= column.ruler.treatment.floor
    scaled = _scaled(columns, whole)
    added: dict[str, Formula] = {}
    if contents.segments:
        added[SEGMENT] = _segment(contents.segments, scaled)
    if contents.scorecard:
        added[SCORE] = contents.scorecard.score([recorded[own.name] for own in contents.scorecard.criteria])
    if contents.equation:
        added[contents.equation.heading] = _prediction(contents.equation, whole)
    return Formulas(recorded, scaled, added, outside, filled, undefined)


def _by_its_rule(x: Value, name: str, rule: ColumnRule) -> Value:
    """With a gap for each number that means missing, and 0 for a gap that means 0."""
    if codes := tuple(Number(code, name, f"missing code {code:g}") for code in rule.missing_values):
        x = When(IsIn(x, codes), GAP, x)
    return Either(x, Number(0)) if rule.blank_is_zero else x


def _flag(column: StoredColumn) -> Value:
    """1 or 0. Any other word is a fault, since it would otherwise pass for a gap."""
    name = column.name
    off, on = flag_spellings(column.levels)
    says_on, says_off = (Says(name, words, any_case=True) for words in (on, off))
    value = When(says_on, ONE, When(says_off, Number(0), GAP))
    complaint = f"other than {quoted(column.levels[0])} or {quoted(column.levels[1])}"
    remedy = _REFIT_AS_COUNT if column.levels == ("0", "1") else _CORRECT
    return Checked(value, ~Says(name, [*off, *on, ""], any_case=True), name, "bad-value", complaint, remedy)


def _scaled(columns: Mapping[str, StoredColumn], values: Mapping[str, Value]) -> dict[str, Value]:
    rulers = {name: column.ruler for name, column in columns.items()}
    shaped = {name: named("shaped", name, own.reshaped(own.defined(values[name]))) for name, own in rulers.items()}
    if together := [name for name, own in rulers.items() if own.treatment.method.row_wise]:
        length = row_length([shaped[name] for name in together])
        shaped |= {name: shaped[name] / length for name in together}
    return {name: named("scaled", name, own.placed(shaped[name])) for name, own in rulers.items()}


def _segment(segments: StoredSegments, scaled: Mapping[str, Value]) -> FirstOf:
    """The name of the first centre that is nearest, to within the tolerance for ties."""
    distances = []
    for place, (name, centre) in enumerate(zip(segments.names, segments.centres, strict=True), 1):
        pairs = zip(scaled.items(), centre, strict=True)
        gaps = [z - Number(own, column, f"centre of segment {place}") for (column, z), own in pairs]
        distances.append(named("distance", name, call("sqrt", total([call("power", gap, 2) for gap in gaps]))))
    least = call("least", *distances) if distances[1:] else distances[0]
    nearest = named("nearest", "distance", least * (1 + TIE_TOLERANCE))
    return FirstOf(segments.names, tuple(distance <= nearest for distance in distances))


def _prediction(equation: Equation, values: Mapping[str, Value]) -> Value:
    """In the target's units, or as a chance. A row with a level that was never seen gets none."""
    terms: list[Value] = [Number(equation.intercept, equation.target, "intercept")]
    for ruler, slope in equation.slopes:
        own = replace(ruler, column=f"{ruler.column} (equation)")
        terms.append(own.reshaped(own.defined(values[ruler.column])) * Number(slope, ruler.column, "slope"))
    terms += [named("effect", name, level_effect(name, effects)) for name, effects in equation.categories.items()]
    linked = named("total", "equation", total(terms))
    if equation.link == "logit":
        against = call("exp", clipped(linked, Number(-_LARGEST_LOG_ODDS), Number(_LARGEST_LOG_ODDS)) * -1)
        return ONE / (against + 1)
    return {"identity": linked, "log": call("exp", linked), "log1p": call("expm1", linked)}[equation.link]


def level_effect(name: str, effects: Mapping[str, float]) -> Value:
    """Each row's part of the equation for a category, or a gap where it has none for the level."""
    blank, other = (
        Number(effects[level], name, f"effect of {level}") if level in effects else GAP
        for level in (MISSING_LEVEL, OTHER_LEVEL)
    )
    by_word = {word: effects[level] for word, level in spellings(effects).items()}
    return When(Says(name, [""]), blank, LookUp(name, by_word, other, name, "effect"))


def restored_formulas(contents: Contents, scaled: Mapping[str, Value]) -> dict[str, Value]:
    """Each column in its original units, from its scaled values."""
    originals = {column.name: column.ruler.restored(scaled[column.name]) for column in contents.columns}
    if groups := contents.groups:
        for name in contents.scaled_in_place:
            originals[name] = groups.rulers[name].pooled.restored(originals[name], groups.line(name))
    return originals


def require_expressible(contents: Contents, target: str) -> None:
    """Refuse a method that needs more than arithmetic, such as a table of quantiles."""
    rulers = [*contents.ruler.columns, *(ruler for ruler, _ in (contents.equation.slopes if contents.equation else ()))]
    if refused := [ruler for ruler in rulers if not ruler.treatment.method.sql]:
        method = refused[0].treatment.method.name
        names = dict.fromkeys(ruler.column for ruler in refused)
        message = f"{target} cannot express the method {quoted(method)}, which is used for {quoted(*names)}."
        raise InputError.of("not-expressible", message, "Export to Python, or fit with another method.")


def step_inputs(contents: Contents) -> dict[str, Value]:
    """Those that their rules change before the steps use them."""
    rules = {name: contents.inputs[name] for name in columns_needed(contents.all_steps, ())}
    changed = {name: rule for name, rule in rules.items() if rule.missing_values or rule.blank_is_zero}
    return {name: _by_its_rule(Measure(name), name, rule) for name, rule in changed.items()}
