"""A recipe's arithmetic, written once for every export."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce

from samescale.notes import InputError, quoted
from samescale.numerics.distances import TIE_TOLERANCE
from samescale.preparing.columns import MISSING_LEVEL, OTHER_LEVEL, spellings
from samescale.questions.rankings.scorecard import MOST_LACKING, Criterion, Scorecard
from samescale.recipe.applying import SCORE, SEGMENT
from samescale.recipe.levels import flag_spellings
from samescale.recipe.parts import Contents, Equation, StoredColumn, StoredSegments
from samescale.scaling.language import Function
from samescale.scaling.ruler import ColumnRuler

# Besides the space: tab, line feed, carriage return and no-break space.
PADDING = (9, 10, 13, 160)


class Writer(ABC):
    """A formula language. `keep` names a result for later stages to use."""

    null: str

    @abstractmethod
    def number(self, value: float, column: str, meaning: str) -> str: ...

    @abstractmethod
    def text(self, value: str) -> str: ...

    @abstractmethod
    def when(self, condition: str, then: str, otherwise: str) -> str: ...

    @abstractmethod
    def either(self, value: str, fallback: str) -> str: ...

    @abstractmethod
    def measure(self, column: str) -> str:
        """A column of the input as a float, null where it is blank."""

    @abstractmethod
    def words(self, column: str, *, lower: bool) -> str:
        """A column of the input as text without padding, empty where it is blank."""

    @abstractmethod
    def is_among(self, text: str, words: Sequence[str], column: str) -> str: ...

    @abstractmethod
    def known(self, text: str, words: Sequence[str], column: str, value: str) -> str:
        """`value` where the text is one of the words. Any other is a fault, which must not look like a result."""

    @abstractmethod
    def keep(self, stage: str, name: str, formula: str) -> str: ...

    def call(self, function: Function, *arguments: str) -> str:
        return f"{function}({', '.join(arguments)})"

    def least(self, values: Sequence[str]) -> str:
        return f"LEAST({', '.join(values)})"

    def ranks(self, value: str, knots: Sequence[float], normal: bool) -> str:
        raise NotImplementedError("require_expressible refuses these methods first")


def require_expressible(contents: Contents, target: str) -> None:
    """Refuse a method that needs more than arithmetic, such as a table of quantiles."""
    rulers = [*contents.ruler.columns, *(ruler for ruler, _ in (contents.equation.slopes if contents.equation else ()))]
    if refused := [ruler for ruler in rulers if not ruler.treatment.method.sql]:
        method = refused[0].treatment.method.name
        names = dict.fromkeys(ruler.column for ruler in refused)
        message = f"{target} cannot express the method {quoted(method)}, which is used for {quoted(*names)}."
        raise InputError.of("not-expressible", message, "Export to Python, or fit with another method.")


def write_outputs(contents: Contents, out: Writer, passed: Sequence[str] = ()) -> dict[str, str]:
    """Each output column's formula, in the order that `Recipe.apply` gives. None takes a `passed` column's name."""
    filled = {column.name: out.keep("filled", column.name, _filled(column, out)) for column in contents.columns}
    shaped = {c.name: reshaped(c.ruler, filled[c.name], out, "") for c in contents.columns}
    shaped = {name: x if x == filled[name] else out.keep("shaped", name, x) for name, x in shaped.items()}
    if together := [c.name for c in contents.columns if c.ruler.treatment.method.row_wise]:
        squares = " + ".join(out.either(out.call("POWER", shaped[name], "2"), "0") for name in together)
        length = out.keep("length", "row", out.call("SQRT", squares))
        shaped |= {name: f"{shaped[name]} / {out.when(f'{length} > 0', length, '1')}" for name in together}
    outputs = {c.name: out.keep("scaled", c.name, _placed(c.ruler, shaped[c.name], out)) for c in contents.columns}
    added = {}
    if contents.segments:
        added[SEGMENT] = _segment(contents.segments, outputs, out)
    if contents.scorecard:
        added[SCORE] = _score(contents.scorecard, {column.name: column for column in contents.columns}, out)
    if contents.equation:
        added[contents.equation.heading] = _prediction(contents.equation, filled, out)
    taken = {*contents.needed, *contents.identifiers, *passed}
    return outputs | {f"{name} (new)" if name in taken else name: formula for name, formula in added.items()}


def _filled(column: StoredColumn, out: Writer) -> str:
    """The input as a number, with any stored value in its gaps."""
    name = column.name
    if column.levels:
        text = out.words(name, lower=True)
        (off, on) = flag_spellings(column)
        gap = out.null if column.fill is None else out.number(column.fill, name, "fill")
        value = out.when(out.is_among(text, on, name), "1.0", out.when(out.is_among(text, off, name), "0.0", gap))
        return out.known(text, [*off, *on, ""], name, value)
    value = without_codes(name, column.rule.missing_values, out)
    return value if column.fill is None else out.either(value, out.number(column.fill, name, "fill"))


def as_recorded(column: StoredColumn, out: Writer) -> str:
    """The input as a number, with its gaps."""
    return _filled(replace(column, fill=None), out)


def without_codes(name: str, codes: Sequence[float], out: Writer) -> str:
    """The input as a number, null where it has one of the numbers that mean missing."""
    value = measured = out.measure(name)
    for code in codes:
        gap = out.call("ABS", f"{measured} - {out.number(code, name, f'missing code {code:g}')}")
        value = out.when(f"{gap} > 0", value, out.null)
    return value


def reshaped(ruler: ColumnRuler, x: str, out: Writer, owner: str) -> str:
    treatment = ruler.treatment
    if treatment.log or treatment.method.needs_positive:
        x = out.when(f"{x} > {treatment.floor:g}", x, out.null)
    if treatment.log:
        x = out.call("LN", f"1 + {x}" if treatment.log.floor else x)
    return ruler.shape_step.expression(out, x, ruler.column + owner) if ruler.shape_step else x


def _placed(ruler: ColumnRuler, x: str, out: Writer) -> str:
    """weight × (low + width × (x − centre) / spread), without the parts that would change nothing."""
    name = ruler.column
    treatment = ruler.treatment
    if not ruler.spread:
        x = f"0 * {x}"
    else:
        x = f"({x} - {out.number(ruler.centre, name, 'centre')})" if treatment.method.centre.name or ruler.centre else x
        x = (
            f"{x} / {out.number(ruler.spread, name, 'spread')}"
            if treatment.method.spread.name or ruler.spread != 1
            else x
        )
    x = stretched(ruler, x, out)
    return x if treatment.weight == 1 else f"{out.number(treatment.weight, name, 'weight')} * {x}"


def stretched(ruler: ColumnRuler, x: str, out: Writer) -> str:
    """From between 0 and 1 to min-max's range."""
    low, high = ruler.treatment.ends
    if (low, high) == (0, 1):
        return x
    start, width = out.number(low, ruler.column, "range start"), out.number(high - low, ruler.column, "range width")
    return f"({start} + {width} * {x})"


def _segment(segments: StoredSegments, scaled: dict[str, str], out: Writer) -> str:
    """The name of the first centre that is nearest, to within the tolerance for ties."""
    distances = []
    for place, (name, centre) in enumerate(zip(segments.names, segments.centres, strict=True), 1):
        gaps = (
            f"{z} - {out.number(c, column, f'centre of segment {place}')}"
            for (column, z), c in zip(scaled.items(), centre, strict=True)
        )
        distances.append(
            out.keep("distance", name, out.call("SQRT", " + ".join(out.call("POWER", gap, "2") for gap in gaps)))
        )
    nearest = out.keep("nearest", "distance", f"{out.least(distances)} * {1 + TIE_TOLERANCE!r}")
    choices = reversed(list(zip(distances, segments.names, strict=True)))
    return reduce(
        lambda rest, pair: out.when(f"{pair[0]} <= {nearest}", out.text(pair[1]), rest), choices, out.text("")
    )


def _score(card: Scorecard, columns: Mapping[str, StoredColumn], out: Writer) -> str:
    """Blank for a row that lacks too much of the weight."""
    recorded = [out.keep("recorded", own.name, as_recorded(columns[own.name], out)) for own in card.criteria]
    shares = [
        out.number(float(share), own.name, "share of the score")
        for own, share in zip(card.criteria, card.shares, strict=True)
    ]
    points = [
        out.keep("points", own.name, _points(own, x, out)) for own, x in zip(card.criteria, recorded, strict=True)
    ]
    parts = [f"{share} * {own}" for share, own in zip(shares, points, strict=True)]
    score = " + ".join(parts)
    if card.geometric:
        factors = []
        for places in card.pillars:
            weight = f"({' + '.join(shares[place] for place in places)})"
            mean = out.keep(
                "pillar", card.criteria[places[0]].name, f"({' + '.join(parts[place] for place in places)}) / {weight}"
            )
            factors.append(out.call("POWER", out.when(f"{mean} < 0", "0", mean), weight))
        score = " * ".join(factors)
    # 0 × a value is 0 where there is one, and null where there is none.
    lacking = " + ".join(out.either(f"0 * {x}", share) for x, share in zip(recorded, shares, strict=True))
    return out.when(f"{lacking} > {MOST_LACKING!r}", out.null, score)


def _points(criterion: Criterion, x: str, out: Writer) -> str:
    name = criterion.name
    x = out.either(x, out.number(criterion.fill, name, "median, for the score"))
    if criterion.goalposts:
        low, high = (
            out.number(end, name, f"{side} goalpost")
            for end, side in zip(criterion.goalposts, ("low", "high"), strict=True)
        )
        x = out.when(f"{x} < {low}", low, out.when(f"{x} > {high}", high, x))
    ruler = replace(criterion.ruler, column=f"{name} (score)")
    scaled = _placed(ruler, reshaped(ruler, x, out, ""), out)
    return f"({criterion.mirror!r} - {scaled})" if criterion.lower_is_better else scaled


def _prediction(equation: Equation, filled: dict[str, str], out: Writer) -> str:
    """The equation's total, taken back through its link."""
    terms = [out.number(equation.intercept, equation.target, "intercept")]
    for ruler, slope in equation.slopes:
        terms.append(
            f"{out.number(slope, ruler.column, 'slope')} * {reshaped(ruler, filled[ruler.column], out, ' (equation)')}"
        )
    for name, effects in equation.categories.items():
        amounts = {level: out.number(effect, name, f"effect of {level}") for level, effect in effects.items()}
        blank = amounts.pop(MISSING_LEVEL, out.null)
        formula = amounts.pop(OTHER_LEVEL, out.null)
        text = out.words(name, lower=False)
        known = spellings(effects)
        for level, amount in reversed(amounts.items()):
            formula = out.when(out.is_among(text, [w for w in known if known[w] == level], name), amount, formula)
        terms.append(out.keep("filled", name, out.when(out.is_among(text, [""], name), blank, formula)))
    total = out.keep("total", "equation", " + ".join(terms))
    # Held short of the size at which EXP would overflow or underflow, which some databases refuse.
    bounded = out.when(f"{total} > 700", "700", out.when(f"{total} < -700", "-700", total))
    return {
        "identity": total,
        "log": out.call("EXP", total),
        "log1p": f"{out.call('EXP', total)} - 1",
        "logit": f"1 / (1 + {out.call('EXP', f'-{bounded}')})",
    }[equation.link]
