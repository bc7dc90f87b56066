"""Give rulers that were fitted on a sample the centre and spread of all the rows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import narwhals as nw
import numpy as np

from samescale.arrays import Floats
from samescale.expression.tree import Given
from samescale.preparing.prepare import require_squarable
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.summaries import QUARTILES, Wanted, WholeSummary, require_no_total, summarise
from samescale.recipe.engines.translating import Translator
from samescale.scaling.fitting import fit_line, fit_shape
from samescale.scaling.methods import IQR, MEDIAN
from samescale.scaling.ruler import ColumnRuler


@dataclass(frozen=True, eq=False)
class Measured:
    """A ruler with its column in the engine, and in the sample. With `fills`, the median is needed too."""

    ruler: ColumnRuler
    x: nw.Expr
    sample: Floats
    fills: bool = False


def shares_for(ruler: ColumnRuler) -> Sequence[float]:
    method = ruler.treatment.method
    return QUARTILES if method.spread is IQR else (0.5,) if method.centre is MEDIAN else ()


def reshaping(translate: Translator, ruler: ColumnRuler, x: nw.Expr) -> nw.Expr:
    """The steps that come before the linear one."""
    return translate(ruler.reshaped(ruler.defined(Given(x))))


def refitted(table: LazyTable, columns: Mapping[str, Measured]) -> dict[str, tuple[ColumnRuler, WholeSummary]]:
    """Each with the summary of its original values. A power or a table of quantiles stays the sample's."""
    originals = summarise(table, {name: _original(own) for name, own in columns.items()})
    rulers = {}
    wanted = {}
    translate = Translator(table)
    for name, own in columns.items():
        whole = originals[name]
        require_squarable(own.ruler.column, whole)
        require_no_total(own.ruler.column, whole)
        ruler = replace(own.ruler, notes=(), sd_fallback=False)
        if whole.minimum <= ruler.treatment.floor:  # which the sample did not show
            ruler = fit_shape(ruler.column, whole, ruler.treatment)[0]
        rulers[name] = ruler
        if _is_reshaped(ruler):
            wanted[name] = Wanted(reshaping(translate, ruler, own.x), ruler.reshape(whole.values), shares_for(ruler))
    shaped = summarise(translate.table(), wanted)
    return {
        name: (fit_line(ruler, originals[name], shaped.get(name, originals[name])), originals[name])
        for name, ruler in rulers.items()
    }


def _is_reshaped(ruler: ColumnRuler) -> bool:
    """Whether its centre or spread is that of other values than the originals."""
    method = ruler.treatment.method
    return bool(ruler.treatment.log or ruler.shape_step) and bool(method.centre.name or method.spread.name)


def _original(own: Measured) -> Wanted:
    treatment = own.ruler.treatment
    shares = {*([0.5] if own.fills else []), *(() if treatment.log else shares_for(own.ruler))}
    limits = {treatment.floor, *([treatment.log.floor, 0.0] if treatment.log else [])} - {-math.inf}
    return Wanted(own.x, np.where(np.isinf(own.sample), np.nan, own.sample), sorted(shares), sorted(limits))
