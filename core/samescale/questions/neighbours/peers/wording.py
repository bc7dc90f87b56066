"""Phrases that the findings about peers share."""

import math

from samescale.display import palette, wording
from samescale.display.numbers import as_recorded, difference, estimate, number, rounded, share
from samescale.questions.neighbours.peers.matching import Way
from samescale.questions.neighbours.peers.pool import FOLDS, Pool
from samescale.questions.neighbours.peers.trial import Trial

WAYS: dict[Way, str] = {
    "raw": "Raw",
    "scaled": "Scaled",
    "weighted": "Scaled and weighted",
    "adjusted": "Weighted and adjusted",
}


def colour_of(trial: Trial, way: Way) -> str:
    return {"raw": palette.RAW, "scaled": palette.hue(trial.matcher.scaling.scaler)}.get(way, palette.EFFECT)


def recorded(pool: Pool, value: float) -> str:
    """A row's own value of the measure."""
    if math.isnan(value) or pool.yes is None:
        return as_recorded(value, pool.unit, pool.measure.summary.sd())
    levels = pool.measure.levels
    return pool.yes if value else levels[1 - levels.index(pool.yes)]


def about(pool: Pool, value: float) -> str:
    if pool.yes is not None or math.isnan(value):
        return number(value) if math.isnan(value) else share(value)
    return estimate(value, pool.unit, pool.measure.summary.sd())


def miss(pool: Pool, size: float) -> str:
    """A distance along the measure."""
    return difference(rounded(100 * size), "%") if pool.yes is not None else difference(rounded(size), pool.unit)


def gap(pool: Pool, actual: float, expected: float) -> str:
    """Such as "16% above". Empty if there is no gap."""
    side = "above" if actual > expected else "below"
    if pool.is_an_amount and expected > 0 and (size := abs(actual / expected - 1)) >= 0.005:
        return f"{size:,.0%} {side}"
    return "" if math.isclose(actual, expected, rel_tol=1e-9) else f"{miss(pool, abs(actual - expected))} {side}"


def ruler_in_use(trial: Trial, way: Way, *, chosen: bool) -> str:
    scaling = trial.matcher.scaling
    scaled = f"{wording.scaler_label(scaling.scaler)} scaling{' with your weights' if scaling.weighted else ''}"
    weighted = f"{scaled}, weighted by how much each column goes with {trial.pool.measure.name}"
    weighted = scaled if scaling.weighted else weighted
    words = {"raw": "no scaling", "scaled": scaled, "weighted": weighted}
    why = "as you chose" if chosen else "the simplest that is as good as the best"
    return f"The ruler is {words.get(way, f'{weighted}, and adjusted for the differences')}: {why}."


def method(trial: Trial, way: Way) -> list[str]:
    pool, matcher = trial.pool, trial.matcher
    among = f" with the same {pool.within}" if pool.within else ""
    lines = [
        f"A row's expected {pool.measure.name} is the mean of its {matcher.k} nearest other rows{among}. "
        "Rows are matched on the features that both have, and never with their own repeats.",
        wording.scaling_method(pool.dataset, matcher.scaling),
    ]
    if way == "adjusted" or matcher.learns_weights(way):
        lines.append(
            f"Weights and adjustments come from a ridge regression that leaves out the row's fold, of {FOLDS}."
        )
    if ranges := trial.ranges(way):
        kind = "errors" if ranges.floor is None else "errors, as shares of the expected value,"
        lines.append(
            f"The usual range holds the middle 90% of the {kind} on {trial.count:,} rows, each held out in turn. "
            "So one row in ten falls outside it by design."
        )
    return lines
