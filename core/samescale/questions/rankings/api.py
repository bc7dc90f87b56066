"""The public function."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import pandas as pd
from pandas.api.types import is_numeric_dtype

from samescale.notes import InputError, Note, quoted
from samescale.preparing.defaults import make_plan
from samescale.preparing.fits.ranking import Setup, rankable
from samescale.preparing.plan import require_columns, with_text_names
from samescale.preparing.prepare import prepare
from samescale.questions.rankings.analysis import rank_ranges, stand, standing_notes
from samescale.questions.rankings.influence import running_against, variance_shares
from samescale.questions.rankings.influence_section import against_notes
from samescale.reading.table import Role
from samescale.reuse import directly
from samescale.scaling.treatment import ScalerChoice, Scaling


@dataclass(frozen=True, eq=False)
class Ranking:
    """`table` is indexed as the frame. "rank" is 1 for the best, and ties share the best rank.

    "rank_low" and "rank_high" are the smallest and largest rank over other scalers and `draws` of nearby weights.
    They are no confidence interval. A row that lacks over a third of the weight has NaN; one that lacks less is
    "filled" with medians. `columns` has each one's share of the "weight" and of the score's "variance".
    """

    table: pd.DataFrame
    columns: pd.DataFrame
    draws: int
    notes: tuple[Note, ...]


def rank_rows(
    frame: pd.DataFrame,
    features: Sequence[str] | None = None,
    scaler: ScalerChoice = "minmax",
    weights: Mapping[str, float] | None = None,
    lower_is_better: Collection[str] = (),
    logged: Collection[str] = (),
    goalposts: Mapping[str, tuple[float, float]] | None = None,
    pillars: Mapping[str, Sequence[str]] | None = None,
    combine: str = "mean",
    seed: int = 0,
    *,
    feature_range: tuple[float, float] = (0.0, 1.0),
) -> Ranking:
    """Score each row in this order: log, goalposts or scaler, direction, pillar means, then a mean or geometric mean.

    A pillar weighs as much as its columns do on average, unless `weights` has its name.
    """
    frame = with_text_names(frame)
    chosen = None if features is None else _names(features)
    require_columns(frame, chosen or [])
    scaling = Scaling(scaler, feature_range=feature_range)
    roles: dict[str, Role] = {name: "quantity" for name in chosen or () if _is_a_measure(frame[name])}
    dataset = rankable(
        prepare(frame, make_plan(frame, features=chosen, roles=roles, missing="keep", scaling=scaling, seed=seed))
    )
    members = {str(name): _names(columns) for name, columns in (pillars or {}).items()}
    given = {str(name): weight for name, weight in (weights or {}).items()}
    setup = Setup(
        scaling,
        _column_weights(given, members, dataset.plan.features),
        _names(lower_is_better),
        dict.fromkeys(_names(logged), "log"),
        {str(name): ends for name, ends in (goalposts or {}).items()},
        _pillar_of_each(members),
        combine,
    )
    named = [*setup.weights, *setup.lower_is_better, *setup.logs, *setup.goalposts, *setup.pillars]
    if unknown := [name for name in dict.fromkeys(named) if name not in dataset.plan.features]:
        raise InputError.of("unknown-column", f"Not among the features: {quoted(*unknown)}.", "Check the spelling.")
    standings = stand(dataset, setup, directly)
    ranges = rank_ranges(standings, seed, directly)
    table = {"score": standings.scores, "rank": standings.ranks, "rank_low": ranges.best, "rank_high": ranges.worst}
    shares = {"weight": standings.card.shares, "variance": variance_shares(standings)}
    return Ranking(
        pd.DataFrame({**table, "filled": standings.filled}, frame.index),
        pd.DataFrame(shares, pd.Index(standings.names, name="column")),
        ranges.draws,
        (*dataset.notes, *standing_notes(standings), *against_notes(standings, running_against(standings))),
    )


def _names(given: Collection[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(map(str, given))


def _is_a_measure(values: pd.Series) -> bool:
    """Marks from 1 to 5 that were asked for by name are not codes."""
    return is_numeric_dtype(values) and not (values.iloc[:100].dropna().isin((0, 1)).all() and values.nunique() == 2)


def _pillar_of_each(members: Mapping[str, Sequence[str]]) -> dict[str, str]:
    pillars: dict[str, str] = {}
    for pillar, names in members.items():
        if twice := [name for name in names if name in pillars]:
            raise InputError.of("bad-pillar", f"{quoted(*twice)} is in more than one pillar.", "Keep it in one.")
        pillars |= dict.fromkeys(names, pillar or "unnamed")
    return pillars


def _column_weights(
    given: Mapping[str, float], members: Mapping[str, Sequence[str]], features: Sequence[str]
) -> dict[str, float]:
    """A pillar's own weight becomes the average of its columns'."""
    weights = {name: weight for name, weight in given.items() if name in features or name not in members}
    for pillar in (name for name in given if name not in weights):
        counted = [name for name in members[pillar] if weights.get(name, 1.0)]
        average = fmean([weights.get(name, 1.0) for name in counted] or [1.0])
        weights |= {name: weights.get(name, 1.0) * given[pillar] / average for name in counted}
    return weights
