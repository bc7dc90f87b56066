"""One column's arithmetic, from the input to its scaled value, written once for every export."""

from collections.abc import Sequence
from dataclasses import replace

from samescale.recipe.exports.writer import Writer
from samescale.recipe.levels import flag_spellings
from samescale.recipe.parts import StoredColumn
from samescale.scaling.ruler import ColumnRuler


def as_filled(column: StoredColumn, out: Writer) -> str:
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
    return as_filled(replace(column, fill=None), out)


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


def placed(ruler: ColumnRuler, x: str, out: Writer) -> str:
    """weight × (low + width × (x − centre) / spread), without the parts that would change nothing."""
    name = ruler.column
    treatment = ruler.treatment
    if not ruler.spread:
        x = f"0 * {x}"
    else:
        if treatment.method.centre.name or ruler.centre:
            x = f"({x} - {out.number(ruler.centre, name, 'centre')})"
        if treatment.method.spread.name or ruler.spread != 1:
            x = f"{x} / {out.number(ruler.spread, name, 'spread')}"
    x = stretched(ruler, x, out)
    return x if treatment.weight == 1 else f"{out.number(treatment.weight, name, 'weight')} * {x}"


def stretched(ruler: ColumnRuler, x: str, out: Writer) -> str:
    """From between 0 and 1 to min-max's range."""
    low, high = ruler.treatment.ends
    if (low, high) == (0, 1):
        return x
    start, width = out.number(low, ruler.column, "range start"), out.number(high - low, ruler.column, "range width")
    return f"({start} + {width} * {x})"
