"""A recipe's outputs, written once for every export: the scaled columns, a segment, a score and a prediction."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from samescale.notes import InputError, quoted
from samescale.numerics.distances import TIE_TOLERANCE
from samescale.preparing.columns import MISSING_LEVEL, OTHER_LEVEL, spellings
from samescale.recipe.applying import SCORE, SEGMENT
from samescale.recipe.exports.column_formulas import as_filled, as_recorded, placed, reshaped
from samescale.recipe.exports.writer import Writer
from samescale.recipe.parts import Contents, Equation, StoredColumn, StoredSegments
from samescale.scaling.scorecard import MOST_LACKING, Criterion, Scorecard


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
    filled = {column.name: out.keep("filled", column.name, as_filled(column, out)) for column in contents.columns}
    shaped = {c.name: reshaped(c.ruler, filled[c.name], out, "") for c in contents.columns}
    shaped = {name: x if x == filled[name] else out.keep("shaped", name, x) for name, x in shaped.items()}
    if together := [c.name for c in contents.columns if c.ruler.treatment.method.row_wise]:
        squares = " + ".join(out.either(out.call("POWER", shaped[name], "2"), "0") for name in together)
        length = out.keep("length", "row", out.call("SQRT", squares))
        shaped |= {name: f"{shaped[name]} / {out.when(f'{length} > 0', length, '1')}" for name in together}
    outputs = {c.name: out.keep("scaled", c.name, placed(c.ruler, shaped[c.name], out)) for c in contents.columns}
    added = {}
    if contents.segments:
        added[SEGMENT] = _segment(contents.segments, outputs, out)
    if contents.scorecard:
        added[SCORE] = _score(contents.scorecard, {column.name: column for column in contents.columns}, out)
    if contents.equation:
        added[contents.equation.heading] = _prediction(contents.equation, filled, out)
    taken = {*contents.needed, *contents.identifiers, *passed}
    return outputs | {f"{name} (new)" if name in taken else name: formula for name, formula in added.items()}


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
    formula = out.text("")
    for distance, name in zip(reversed(distances), reversed(segments.names), strict=True):
        formula = out.when(f"{distance} <= {nearest}", out.text(name), formula)
    return formula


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
    scaled = placed(ruler, reshaped(ruler, x, out, ""), out)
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
