"""Look for rows that hang together, in what the features leave unexplained. The file's order is never evidence."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from samescale.arrays import Floats
from samescale.notes import InputError
from samescale.numerics.likeness import Likeness, along_periods, centred_ranks, within_blocks
from samescale.numerics.qr import Factored
from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import default_outcome
from samescale.preparing.guesses.row_noun import units_of_study
from samescale.preparing.rows.dependence import ENOUGH_CLUSTERS, Dependence, blocks_of
from samescale.preparing.rows.time_order import part_of_a_time, period_numbers, with_finer_parts
from samescale.reading.columns.roles import names_identifier
from samescale.scaling.summary import Summary
from samescale.words import name_words

# Shared among all the tests, so that independent rows are misjudged in about one table in 100.
_BY_CHANCE = 0.01
# Under this, an interval would be less than a tenth wider.
_INFLATION_THAT_MATTERS = 1.2
_MOST_OF_A_KIND = 3
_FEWEST_NAMED_KEYS = 5
_FEWEST_IN_A_PANEL = 10


@dataclass(frozen=True)
class DependenceSearch:
    """`tried` is empty if there was nothing to look along."""

    found: Dependence
    tried: tuple[Dependence, ...]


def time_order_by(dataset: Dataset, date: str) -> tuple[str, ...]:
    others = [name for name in dataset.plan.roles if name != dataset.plan.target]
    parts = [name for name in others if dataset.plan.roles[name] != "quantity" or len(name.split()) == 1]
    return with_finer_parts(dataset.frame, date, parts)


def clustered_by(dataset: Dataset, key: str) -> Dependence:
    """With the dates along which it is a panel, if there are any."""
    codes = pd.factorize(dataset.frame[key])[0]
    for date in dataset.plan.columns_with("date")[:_MOST_OF_A_KIND]:
        time = time_order_by(dataset, date)
        periods = period_numbers(dataset.frame, time)
        cells = (periods.max() + 1) * (codes.max() + 1)
        filled = len(pd.unique(periods * (codes.max() + 2) + codes))
        if key not in time and filled > 0.95 * len(codes) and filled > 0.5 * cells:
            return Dependence(key, time)
    return Dependence(key)


def find_dependence(dataset: Dataset) -> DependenceSearch:
    """A panel comes first. Otherwise, whatever would narrow an interval most."""
    dates = dataset.plan.columns_with("date")[:_MOST_OF_A_KIND]
    candidates = [
        *_keys(dataset),
        *(Dependence(time=time_order_by(dataset, date)) for date in dates if _is_ordered(dataset, date)),
    ]
    if not candidates:
        return DependenceSearch(Dependence(), ())
    ranks = centred_ranks(_unexplained(dataset))
    tested = {candidate: tests for candidate in candidates if (tests := _tests(dataset, candidate, ranks))}
    bar = _BY_CHANCE / (sum(map(len, tested.values())) or 1)
    inflations = {
        candidate: float(np.prod([test.inflation for test in tests if test.chance < bar]))
        for candidate, tests in tested.items()
    }
    found = [candidate for candidate in tested if inflations[candidate] >= _INFLATION_THAT_MATTERS]
    best = max(found, key=lambda own: (bool(own.cluster and own.time), inflations[own]), default=Dependence())
    return DependenceSearch(best, tuple(tested))


def _is_ordered(dataset: Dataset, date: str) -> bool:
    """Text can be given the role of a date."""
    return dataset.frame[date].dtype.kind in "Miuf"


def repeating_key(dataset: Dataset) -> str | None:
    """The column that names things which come several times, such as stores over weeks. A postcode is none."""
    for key in _keys(dataset):
        if key.time or units_of_study(str(key.cluster)) or name_words(str(key.cluster)) == ["id"]:
            return key.cluster
    return None


def _keys(dataset: Dataset) -> list[Dependence]:
    """Identifiers that repeat, and categories that act as one. A few levels describe rows, and do not identify them."""
    keys: list[Dependence] = []
    for name in dataset.plan.columns_with("identifier") + dataset.plan.columns_with("category"):
        if len(keys) == _MOST_OF_A_KIND or name == dataset.plan.target or part_of_a_time(name):
            continue
        values = dataset.frame[name]
        levels = values.nunique()
        if not _FEWEST_NAMED_KEYS <= levels <= 0.9 * values.count():
            continue
        named = dataset.plan.roles[name] == "identifier" or names_identifier(name) or units_of_study(name)
        if named or levels >= _FEWEST_IN_A_PANEL:
            key = clustered_by(dataset, name)
            if named or key.time or levels >= ENOUGH_CLUSTERS:
                keys.append(key)
    return keys


def _tests(dataset: Dataset, candidate: Dependence, ranks: Floats) -> list[Likeness]:
    try:
        blocks = blocks_of(dataset, candidate)
    except InputError:
        return []
    return [within_blocks(ranks, blocks), *([along_periods(ranks, blocks)] if blocks.in_time_order else [])]


def _unexplained(dataset: Dataset) -> Floats:
    """By least squares, also for classes. Categories are left out: one could be the key, and would hide it."""
    outcome = default_outcome(dataset.require_target())
    columns = [column.filled.summary for column in dataset.features if column.role != "category"]
    columns = columns[: len(dataset) // 4]
    if not columns:
        return outcome
    factored = Factored.of([*columns, Summary(outcome)])
    slopes = factored.shortest_slopes()
    residuals = np.concatenate(factored.for_each_block(lambda block: block[:, -1] - block[:, :-1] @ slopes))
    # An exact fit leaves only rounding, which can follow anything.
    return residuals if residuals @ residuals > 1e-18 else np.zeros(len(dataset))
