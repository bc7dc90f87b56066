"""A recipe's arithmetic, written once. Every target evaluates or prints these formulas."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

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
    Measure,
    Number,
    Says,
    Test,
    Value,
    When,
    call,
    clipped,
    look_up,
    named,
    total,
)
from samescale.notes import InputError, quoted
from samescale.numerics.distances import TIE_TOLERANCE
from samescale.preparing.columns import MISSING_LEVEL, OTHER_LEVEL, spellings
from samescale.preparing.marks import FILLED, as_marked
from samescale.preparing.steps.calculate import Calculate
from samescale.preparing.steps.roles_and_units import unit_after
from samescale.preparing.steps.running import columns_needed, naming
from samescale.reading.table import ColumnRule
from samescale.recipe.levels import flag_spellings
from samescale.recipe.parts import Contents, Equation, StoredColumn, StoredSegments
from samescale.scaling.ruler import row_length
from samescale.scaling.treatment import Treatment

SEGMENT = "Segment"
SCORE = "Score"
OUTSIDE = "Outside training range"
POOLED = "Scaled by all groups together"
# Short of the size at which an exponential would overflow or underflow, which some databases refuse.
_LARGEST_LOG_ODDS = 700
# From here up, the 32-bit copy of a code could be a real whole number.
_WHOLE_IN_32_BITS = 2**24
_CORRECT = "Correct them, or leave them blank."
_REFIT_AS_COUNT = "It was fitted as a 0/1 flag. If it is a count, give it the role quantity and fit again."


@dataclass(frozen=True, eq=False)
class Formulas:
    """By column: its values as `recorded` with their gaps, as `scaled`, and the rows that are worth a word.

    `added` has the segment, the score and the prediction, by their headings. A row is `filled` if its scaled value or
    one of those rests on a stand-in, and `pooled` if its group had no parameters of its own.
    """

    recorded: Mapping[str, Value]
    scaled: Mapping[str, Value]
    added: Mapping[str, Formula]
    outside: Mapping[str, Test]
    filled: Mapping[str, Test]
    pooled: Mapping[str, Test]
    undefined: Mapping[str, Test]
    distances: Sequence[Value]  # to each segment's centre

    def marks(self, *, outside: bool = False) -> dict[str, Listing]:
        """The columns that name those of each row. Only the ones outside the training range are for the asking."""
        tests = {OUTSIDE: self.outside if outside else {}, FILLED: self.filled, POOLED: self.pooled}
        return {name: Listing(list(map(as_marked, own)), tuple(own.values())) for name, own in tests.items() if own}


def formulas_of(contents: Contents) -> Formulas:
    """For a table that has been through the steps."""
    columns = {column.name: column for column in contents.columns}
    recorded = recorded_formulas(contents)
    whole = dict(recorded)
    for name, column in columns.items():
        if column.fill is not None:
            whole[name] = named("filled", name, Either(recorded[name], Number(column.fill, name, "fill")))
    values = whole if contents.fills_gaps or contents.segments else recorded
    scaled = _scaled(columns, values)
    added: dict[str, Formula] = {}
    distances = _distances(contents.segments, scaled) if contents.segments else []
    if contents.segments:
        added[SEGMENT] = FirstOf(contents.segments.names, is_nearest(distances))
    if contents.scorecard:
        added[SCORE] = contents.scorecard.score([recorded[own.name] for own in contents.scorecard.criteria])
    if contents.equation:
        added[contents.equation.heading] = _prediction(contents.equation, whole)
    if values is whole and not contents.fills_gaps:
        scaled = {name: When(IsGap(recorded[name]), GAP, z) for name, z in scaled.items()}
    groups = contents.groups
    return Formulas(
        recorded,
        scaled,
        added,
        outside={name: beyond(recorded[name], *own.reference.ends) for name, own in columns.items()},
        filled={name: IsGap(recorded[name]) for name in _stood_in_for(contents)},
        pooled={name: groups.takes_pooled(name) for name in groups.rulers if name in columns} if groups else {},
        undefined={name: values[name] <= own.floor for name, own in _with_a_floor(columns).items()},
        distances=distances,
    )


def recorded_formulas(contents: Contents) -> dict[str, Value]:
    """Each scaled column as numbers, with its gaps."""
    untouched = contents.inputs.keys() - columns_needed(contents.all_steps, ())
    recorded = {}
    for column in contents.columns:
        name = column.name
        by_year = name in untouched and "never as 0" in contents.inputs[name].forms
        x = _flag(column) if column.levels and not by_year else Measure(name)
        recorded[name] = named(
            "recorded", name, _by_its_rule(x, name, contents.inputs[name]) if name in untouched else x
        )
    return recorded


def beyond(x: Value, low: float, high: float) -> Test:
    return (x < low) | (x > high)


def _with_a_floor(columns: Mapping[str, StoredColumn]) -> dict[str, Treatment]:
    return {name: own.ruler.treatment for name, own in columns.items() if own.ruler.treatment.floor > -math.inf}


def _stood_in_for(contents: Contents) -> list[str]:
    """The columns in which something takes the place of a gap."""
    in_the_equation = {ruler.column for ruler, _ in contents.equation.slopes} if contents.equation else set()
    scored = {own.name for own in contents.scorecard.criteria} if contents.scorecard else set()
    everywhere = contents.fills_gaps or contents.segments
    return [
        column.name
        for column in contents.columns
        if column.name in scored or (column.fill is not None and (everywhere or column.name in in_the_equation))
    ]


def _by_its_rule(x: Value, name: str, rule: ColumnRule) -> Value:
    """With a gap for each number that means missing, and 0 for a gap that means 0."""
    if codes := tuple(Number(code, name, f"missing code {code:g}") for code in as_stored(rule.missing_values)):
        x = When(IsIn(x, codes), GAP, x)
    if "never as 0" in rule.forms:
        x = When(x > 0, ONE, x)
    return Either(x, Number(0)) if rule.blank_is_zero else x


def as_stored(codes: Sequence[float]) -> list[float]:
    """Each of these, and what a column of 32-bit floats holds in its place."""
    with np.errstate(over="ignore"):
        single = np.array(codes, dtype=np.float32).tolist()
    return list(dict.fromkeys([*codes, *(own for own in single if abs(own) < _WHOLE_IN_32_BITS)]))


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
    return {name: named("scaled", name, own.placed(own.within_reach(shaped[name]))) for name, own in rulers.items()}


def _distances(segments: StoredSegments, scaled: Mapping[str, Value]) -> list[Value]:
    distances = []
    for place, (name, centre) in enumerate(zip(segments.names, segments.centres, strict=True), 1):
        pairs = zip(scaled.items(), centre, strict=False)
        gaps = [z - Number(own, column, f"centre of segment {place}") for (column, z), own in pairs]
        distances.append(named("distance", name, call("sqrt", total([call("power", gap, 2) for gap in gaps]))))
    return distances


def is_nearest(distances: Sequence[Value]) -> tuple[Test, ...]:
    """To within the tolerance for ties. A row's segment is the first that is."""
    least = call("least", *distances) if distances[1:] else distances[0]
    nearest = named("nearest", "distance", least * (1 + TIE_TOLERANCE))
    return tuple(distance <= nearest for distance in distances)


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
    return When(Says(name, [""]), blank, look_up(name, by_word, other, name, "effect"))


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


def require_no_rows_dropped_by_kind(contents: Contents, target: str) -> None:
    """Refuse a target that does not use Samescale's reader, which is what drops them."""
    if like := contents.file_rules.pointed.get("drop_like"):
        message = f"{target} cannot drop the rows that were dropped by their words in {quoted(*like)}."
        raise InputError.of(
            "not-expressible", message, "Keep rows with a step instead, and fit again.", next(iter(like))
        )


def step_inputs(contents: Contents) -> dict[str, Value]:
    """Those that their rules change before the steps use them. It refuses steps that would add unlike units."""
    units = {name: rule.unit for name, rule in contents.inputs.items() if rule.unit}
    for number, step in enumerate(contents.steps, 1):
        if isinstance(step, Calculate):
            with naming(number, step):
                step.require_one_unit(units)
        units |= {name: unit_after(step, name, units) for name in step.outputs}
    rules = {name: contents.inputs[name] for name in columns_needed(contents.all_steps, ())}
    changed = {name: rule for name, rule in rules.items() if rule.changes_numbers}
    return {name: _by_its_rule(Measure(name), name, rule) for name, rule in changed.items()}
