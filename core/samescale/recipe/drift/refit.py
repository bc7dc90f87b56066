"""What refitting the scaler on a batch would hide. It is only ever shown."""

from dataclasses import dataclass

import numpy as np

from samescale.arrays import Floats
from samescale.recipe.drift.checking import DriftCheck
from samescale.recipe.parts import StoredColumn
from samescale.scaling.fitting import fit_column


@dataclass(frozen=True, eq=False)
class RefittedBatch:
    """Scaled five-number summaries: the training rows, then the batch as stored and as refitted."""

    training: Floats
    kept: Floats
    refitted: Floats


def can_refit(column: StoredColumn, result: DriftCheck) -> bool:
    """Whether there is drift for a refit to hide, and something fitted that could hide it."""
    moved = result.table["verdict"][column.name] in ("shifted", "units changed")
    if not moved or result.already_scaled:
        return False
    batch = result.batch[column.name]
    treatment = column.ruler.treatment
    fitted = treatment.method.changes_values and not treatment.method.row_wise
    return fitted and batch.count > 1 and batch.minimum > treatment.floor and bool(column.ruler.spread)


def refit_on_batch(column: StoredColumn, result: DriftCheck) -> RefittedBatch:
    batch = result.batch[column.name]
    stored = column.ruler
    own = fit_column(column.name, batch, stored.treatment)
    return RefittedBatch(
        stored.apply(np.array(column.reference.five_numbers)),
        stored.apply(batch.five_numbers),
        own.apply(batch.five_numbers),
    )
