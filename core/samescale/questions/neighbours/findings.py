"""What a briefing says of neighbours."""

import pandas as pd

from samescale.display import wording
from samescale.display.brief import Brief, Change, Verdict, brief
from samescale.display.numbers import capitalised, share
from samescale.display.section import Figure, Section
from samescale.display.verdicts import change_for, heaviest_column, scale_first_advice
from samescale.notes import counted
from samescale.preparing.neighbour_scores import NeighbourScores
from samescale.questions.neighbours.analysis import Survival
from samescale.questions.neighbours.sections import lost_on_average
from samescale.scaling.treatment import Scaling


def neighbours(section: Section, survival: Survival, shares: pd.DataFrame, scaling: Scaling) -> Brief:
    k, surveyed, whole = len(survival.rows) - 1, sum(survival.rows), brief(section)
    lost, heaviest, subject = k - survival.kept, heaviest_column(shares["raw"]), wording.scaling_phrase(scaling)
    scope = "" if surveyed == survival.available else f" in a sample of {surveyed:,} rows"
    replaced = f"{lost_on_average(survival)} of a row's {counted(k, 'closest match', 'closest matches')}"
    evidence = f"{capitalised(subject)} replaces {replaced}{', on average' * bool(lost)}{scope}."
    change, figures = change_for(lost / k), []
    if change == "yes" and heaviest:
        part = share(shares["raw"][heaviest])
        figures = [Figure(f"of the distance between rows comes from {heaviest} alone, if nothing is scaled", part)]
    return brief(
        section,
        exhibits=whole.exhibits[2:],
        support=[f"A row's neighbours are the {counted(k, 'row')} most like it: its closest matches."],
        verdict=Verdict("Similar rows", "which rows count as similar", change, evidence, weighted=scaling.weighted),
        figures=figures,
        advice=scale_first_advice(shares["raw"], scaling) * (change == "yes"),
    )


def prediction(section: Section, result: NeighbourScores, target: str) -> Brief:
    difference, metric = result.difference, result.scoring.metric
    support = [*brief(section).support, wording.METRIC_MEANINGS[metric]]
    if difference.verdict == "undecided":
        return brief(section, support=support)
    before, after = (wording.score_text(value, metric) for value in (difference.first, difference.second))
    evidence = f"{capitalised(metric)} for {target} is {before} unscaled and {after} scaled"
    evidence += ": no detectable difference." if difference.verdict == "none" else "."
    change: Change = "no" if difference.verdict == "none" else "yes"
    return brief(
        section,
        support=support,
        verdict=Verdict("Neighbours' predictions", "how well neighbours predict", change, evidence),
        advice=["Scale the columns before predicting from neighbours (k-NN)."] * (difference.verdict == "higher"),
    )
