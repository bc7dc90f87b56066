"""The public functions."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd

from samescale.notes import InputError, counted, quoted, require_choice
from samescale.preparing.defaults import make_plan
from samescale.preparing.guesses.likely_dependence import repeating_key
from samescale.preparing.plan import Missing, with_text_names
from samescale.preparing.prepare import prepare
from samescale.questions.neighbours.analysis import Neighbours, neighbours_of, require_a_count
from samescale.questions.neighbours.peers.analysis import Peers, chosen_way, judge_every_row, pairs_of, trial_notes
from samescale.questions.neighbours.peers.matching import Matcher
from samescale.questions.neighbours.peers.pool import made_from, make_pool
from samescale.questions.neighbours.peers.trial import Trial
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
    missing: Missing = "keep",
) -> Neighbours:
    """The k rows nearest to `row`, raw and scaled. `row` is an index label, or a mapping of new values.

    A weight multiplies its column's scaled differences. Rows are matched on what both have, unless `missing` is
    "fill" or "drop".
    """
    frame = with_text_names(frame)
    require_choice(missing, ("keep", "fill", "drop"), "missing-value policy")
    scaling = Scaling(scaler, ddof, weights={str(name): weight for name, weight in (weights or {}).items()})
    dataset = prepare(frame, make_plan(frame, features=features, roles=roles, missing=missing, scaling=scaling)).filled
    if isinstance(row, Mapping | pd.Series):
        values = {str(name): value for name, value in row.items()}
        return narrowed(neighbours_of(dataset, values, k, scaling), Neighbours)
    matches = np.flatnonzero(frame.index.isin([row])[dataset.positions])
    if len(matches) != 1:
        message = f"{counted(len(matches), 'row')} in use have the label {quoted(row)}."
        raise InputError.of("unknown-row", message, "Pass the index label of exactly one row.")
    return narrowed(neighbours_of(dataset, int(matches[0]), k, scaling), Neighbours)


def compare_with_peers(
    frame: pd.DataFrame,
    measure: str,
    features: Sequence[str] | None = None,
    k: int = 10,
    scaler: ScalerChoice = "standard",
    weights: Mapping[str, float] | None = None,
    within: str | None = None,
    method: str = "best",
    seed: int = 0,
    *,
    key: str | None = None,
    ddof: int = 1,
    roles: Mapping[str, Role] | None = None,
) -> Peers:
    """Each row's `measure` against the mean of its k nearest other rows, which share any column that is `within`.

    `method` is "scaled", "weighted", "adjusted", or "best" for the simplest that is as good as any. Your own `weights`
    take the place of learnt ones. Rows that share the column `key` are not each other's peers: by default that is any
    which names things that repeat, such as a store, and "" is for none.
    """
    frame, measure = with_text_names(frame), str(measure)
    require_choice(method, ("scaled", "weighted", "adjusted", "best"), "method")
    require_a_count(k)
    scaling = Scaling(scaler, ddof, weights={str(name): weight for name, weight in (weights or {}).items()})
    plan = make_plan(frame, features=features, target=measure, roles=roles, missing="keep", scaling=scaling, seed=seed)
    dataset = prepare(frame, plan)
    pool = make_pool(
        dataset,
        measure,
        within="" if within is None else str(within),
        key=(repeating_key(dataset) or "") if key is None else str(key),
        barred=made_from(dataset, measure) if features is None else (),
    )
    trial = Trial(Matcher(pool, scaling, int(k)))
    judged = judge_every_row(trial, chosen_way(trial, method))
    table = pd.DataFrame(
        {name: getattr(judged, name) for name in ("actual", "expected", "gap", "low", "high")}, frame.index
    )
    pairs = pairs_of(judged)
    labels = {side: frame.index[pairs[side]].to_flat_index() for side in ("row", "peer")}
    errors = pd.Series(trial.errors, name="error").reindex(["guess", "raw", "scaled", "weighted", "adjusted"])
    notes = (*dataset.notes, *trial_notes(trial, judged.way))
    return Peers(table, pd.DataFrame({**labels, "distance": pairs["distance"]}), errors, judged.way, notes)
