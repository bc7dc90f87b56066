"""Say how rows hang together."""

from samescale.notes import listed
from samescale.preparing.dataset import Dataset
from samescale.preparing.guesses.likely_dependence import DependenceSearch
from samescale.preparing.guesses.row_noun import things_named_by
from samescale.preparing.rows.dependence import Dependence
from samescale.preparing.rows.time_order import period_noun

_HOW_OFTEN = {
    "hours": "hourly",
    "days": "daily",
    "weeks": "weekly",
    "months": "monthly",
    "quarters": "quarterly",
    "years": "yearly",
}


def allowed_for(dataset: Dataset, dependence: Dependence, count: int) -> str:
    """Such as '45 stores measured weekly' or 'the order of 8,465 hours'."""
    periods = period_noun(dataset.frame, dependence.time) if dependence.time else ""
    if dependence.cluster is None:
        return f"the order of {count:,} {periods}"
    groups = f"{count:,} {things_named_by(dependence.cluster) or f'groups of {dependence.cluster}'}"
    return f"{groups} measured {_HOW_OFTEN.get(periods, 'over time')}" if periods else f"repeated rows from {groups}"


def alike(dependence: Dependence) -> str:
    if dependence.cluster is None:
        return f"Rows that are close in {listed(dependence.time)} are more alike than the features explain."
    return f"Rows with the same {dependence.cluster} are more alike than the features explain."


def nothing_found(search: DependenceSearch) -> str:
    if not search.tried:
        return "Rows are taken as independent. That could not be checked, as no column is a date or a key that repeats."
    names = listed((tried.cluster or tried.time[0] for tried in search.tried), last="or")
    return f"Rows are taken as independent: a check by {names} found no sign that they are not."
