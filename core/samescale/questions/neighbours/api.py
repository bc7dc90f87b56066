"""The public function."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd

from samescale.notes import InputError, counted, quoted, require_choice
from samescale.preparing.defaults import make_plan
from samescale.preparing.plan import Missing, with_text_names
from samescale.preparing.prepare import prepare
from samescale.questions.neighbours.analysis import Neighbours, neighbours_of
from samescale.reading.table import Role
from samescale.results import narrowed
from samescale.scaling.treatment import ScalerChoice, Scaling


def find_neighbours(
    frame: pd.DataFrame,
    row: Hashable | Mapping[str, object],
    features: Sequence[str] | None = None,
    k: int = 5,
    scaler: ScalerChoice = "standard",
    *,
    weights: Mapping[str, float] | None = None,
    ddof: int = 1,
    roles: Mapping[str, Role] | None = None,
    missing: Missing = "fill",
) -> Neighbours:
    """The k rows nearest to `row`, raw and scaled. `row` is an index label, or a mapping of new values.

    A weight multiplies its column's scaled differences.
    """
    frame = with_text_names(frame)
    require_choice(missing, ("fill", "drop"), "missing-value policy")
    scaling = Scaling(scaler, ddof, weights={str(name): weight for name, weight in (weights or {}).items()})
    dataset = prepare(frame, make_plan(frame, features=features, roles=roles, missing=missing, scaling=scaling))
    if isinstance(row, Mapping | pd.Series):
        values = {str(name): value for name, value in row.items()}
        return narrowed(neighbours_of(dataset, values, k, scaling), Neighbours)
    matches = np.flatnonzero(frame.index.isin([row])[dataset.positions])
    if len(matches) != 1:
        message = f"{counted(len(matches), 'row')} in use have the label {quoted(row)}."
        raise InputError.of("unknown-row", message, "Pass the index label of exactly one row.")
    return narrowed(neighbours_of(dataset, int(matches[0]), k, scaling), Neighbours)
