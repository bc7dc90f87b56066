"""Which treatment suits each column? The rules are tried in the order of `advise`; their thresholds are here."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from samescale.preparing.columns import Column
from samescale.preparing.dataset import Dataset
from samescale.preparing.places import places_among
from samescale.scaling.fitting import MOST_ORDERS, fit_shape
from samescale.scaling.methods import log_for
from samescale.scaling.summary import Summary
from samescale.scaling.treatment import Treatment, after_log

LONG_TAIL = 1.5  # skew from which a log is tried
MOST_SKEW_AFTER_LOG = 1.0  # the log is advised if it brings the skew's size under this, and under half of what it was
SQUEEZED = 0.5  # robust is advised if extreme values leave the others less than this share of the range
SCALE_ENDS = {(1, 5), (1, 7), (1, 10), (0, 10), (0, 100), (1, 100), (0, 1)}

Reason = Literal[
    "place",
    "flag",
    "constant",
    "many-magnitudes",
    "zero-iqr",
    "long-tail",
    "extremes",
    "bounded",
    "incurable-skew",
    "ordinary",
]


@dataclass(frozen=True, eq=False)
class Advice:
    """`squeezed_into` is the share of the range that the values other than the `extremes` take."""

    treatment: str
    reason: Reason
    summary: Summary
    skew_after: float = math.nan
    extremes: int = 0
    squeezed_into: float = 1.0


def advise_all(dataset: Dataset) -> Mapping[str, Advice]:
    """From the values present, since filled ones would narrow the IQR."""
    advice = {c.name: advise(c, dataset.unit(c.name)) for c in dataset.features if c.role != "category"}
    placed = (dataset.features[number] for place in places_among(dataset.features) for number in place)
    return advice | {column.name: Advice("standard", "place", column.summary) for column in placed}


def advised_choices(dataset: Dataset) -> dict[str, str]:
    return {name: advice.treatment for name, advice in advise_all(dataset).items()}


def advise(column: Column, unit: str = "") -> Advice:
    """The first rule that applies decides."""
    summary = column.summary
    if column.role == "flag" or summary.constant:
        return Advice("none", "flag" if column.role == "flag" else "constant", summary)
    log = log_for(summary)
    if log == "log" and summary.orders > MOST_ORDERS:
        return Advice(after_log(log, "standard"), "many-magnitudes", summary)
    if not summary.iqr:
        return Advice("standard", "zero-iqr", summary)
    if log and summary.skew >= LONG_TAIL:
        # With zeros, log(1 + x) would give other results in other units.
        treatment = after_log(log, "standard") if summary.minimum else "soft-log"
        after = fit_shape(column.name, summary, Treatment(treatment))[1].skew
        if abs(after) < min(MOST_SKEW_AFTER_LOG, summary.skew / 2):
            return Advice(treatment, "long-tail", summary, skew_after=after)
    ordinary = summary.ordinary
    if (taken := float(np.ptp(ordinary)) / summary.range) < SQUEEZED:
        return Advice("robust", "extremes", summary, extremes=summary.count - len(ordinary), squeezed_into=taken)
    if abs(summary.skew) >= LONG_TAIL:
        return Advice("standard", "incurable-skew", summary)
    if (summary.minimum, summary.maximum) in SCALE_ENDS or (
        unit == "%" and summary.minimum >= 0 and summary.maximum == 100
    ):
        return Advice("minmax", "bounded", summary)
    return Advice("standard", "ordinary", summary)
