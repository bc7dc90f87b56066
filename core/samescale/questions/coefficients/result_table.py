"""An equation's numbers as the DataFrame that callers get."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from samescale.arrays import Floats, Mask
from samescale.numerics.chance_changes import chance_changes
from samescale.numerics.equations import Fit
from samescale.preparing.design import Term
from samescale.scaling.ruler import Ruler
from samescale.scaling.summary import Summary


def result_table(
    terms: Sequence[Term], ruler: Ruler, scaled: Fit, original: Fit, factors: Floats, columns: Sequence[Summary] | None
) -> pd.DataFrame:
    """A logged term has no slope per unit: per doubling, it is slope × ln 2. `columns` are given for classes only."""
    unknown = np.full(len(terms), np.nan)
    linear = np.array([column.treatment.linear for column in ruler.columns])
    logged = np.array([c.treatment.method.linear and bool(c.treatment.log) for c in ruler.columns])
    slopes = np.where(linear, original.slopes, np.nan)
    margins = unknown if original.margins is None else original.margins
    errors = unknown if original.covariance is None else np.sqrt(np.abs(np.diag(original.covariance)[1:]))
    table = pd.DataFrame(
        {
            "scaled": scaled.slopes,
            "per_unit": slopes,
            "std_error": np.where(linear, errors, np.nan),
            "low": slopes - margins,
            "high": slopes + margins,
            "per_doubling": np.where(logged, original.slopes * math.log(2), np.nan),
            "vif": factors,
        },
        index=pd.Index([term.name for term in terms], name="term"),
    )
    # Only quantities have units to be ranked across; a flag's step is always from no to yes.
    quantity = np.array([term.level is None for term in terms])
    for name in ("scaled", "per_unit"):
        table[f"{name}_rank"] = table[name].abs().where(quantity).rank(ascending=False, method="min")
    if columns is not None:
        with np.errstate(over="ignore"):
            table["odds_ratio"] = np.exp(slopes)
        changes = chance_changes(original, columns, np.where(logged, math.log(2), 1.0), levels_of_one_column(terms))
        table["points"] = np.where(linear | logged, changes.sizes, np.nan)
        table["points_low"] = table["points"] - changes.margins(original)
        table["points_high"] = table["points"] + changes.margins(original)
    return table


def levels_of_one_column(terms: Sequence[Term]) -> Mask:
    """For each pair of terms, whether both are levels of the same flag or category."""
    columns = pd.factorize(np.array([term.column for term in terms], dtype=object))[0]
    return np.asarray((columns[:, None] == columns) & np.array([term.level is not None for term in terms]))
