"""What a briefing says of neighbours."""

from samescale.display import wording
from samescale.display.brief import Brief, Change, Verdict, brief
from samescale.display.numbers import capitalised, share
from samescale.display.section import Figure
from samescale.display.verdict_thresholds import heaviest_column, scale_first_advice, verdict_for_share
from samescale.notes import InputError, counted
from samescale.preparing.budgets import has_more_rows_than_models_use
from samescale.questions.neighbours.sections import lost_on_average
from samescale.questions.neighbours.view import NeighboursView
from samescale.study.finding import Finding, always
from samescale.study.study import Study


def _similar_rows(study: Study) -> Brief:
    """The verdict goes by the share of a row's neighbours that scaling replaces, on average."""
    view = NeighboursView(study)
    survival = view.survival()
    raw_shares = view.shares()["raw"]
    lost = view.k - survival.kept
    change = verdict_for_share(lost / view.k)
    replaced = f"{lost_on_average(survival)} of a row's {counted(view.k, 'closest match', 'closest matches')}"
    evidence = f"{capitalised(wording.scaling_phrase(view.scaling))} replaces {replaced}"
    if lost:
        evidence += ", on average"
    if (surveyed := sum(survival.rows)) < survival.available:
        evidence += f" in a sample of {surveyed:,} rows"
    figures = []
    if change == "yes" and (heaviest := heaviest_column(raw_shares)):
        label = f"of the distance between rows comes from {heaviest} alone, if nothing is scaled"
        figures.append(Figure(label, share(raw_shares[heaviest])))
    section = view.whole_table()
    return brief(
        section,
        exhibits=[section["survival"]],
        support=[f"A row's neighbours are the {counted(view.k, 'row')} most like it: its closest matches."],
        verdict=Verdict(
            "Similar rows", "which rows count as similar", change, f"{evidence}.", weighted=view.scaling.weighted
        ),
        figures=figures,
        advice=scale_first_advice(raw_shares, view.scaling) if change == "yes" else {},
    )


def _prediction(study: Study) -> Brief:
    """The verdict is "yes" if the score detectably changes, up or down."""
    view = NeighboursView(study)
    section = view.prediction()
    difference = view.scores().difference
    metric = view.scores().scoring.metric
    support = [section["difference"].text, wording.METRIC_MEANINGS[metric]]
    if difference.verdict == "undecided":
        return brief(section, support=support)
    before, after = (wording.score_text(value, metric) for value in (difference.first, difference.second))
    evidence = f"{capitalised(metric)} for {study.target()} is {before} unscaled and {after} scaled"
    evidence += ": no detectable difference." if difference.verdict == "none" else "."
    change: Change = "no" if difference.verdict == "none" else "yes"
    advice = {"scale-before-knn": "Scale the columns before predicting from neighbours (k-NN)."}
    return brief(
        section,
        support=support,
        verdict=Verdict("Neighbours' predictions", "how well neighbours predict", change, evidence),
        advice=advice if difference.verdict == "higher" else {},
    )


def _scored_on_more_rows_than_the_grid(study: Study) -> bool:
    try:
        return has_more_rows_than_models_use(study.dataset(for_model=True))
    except InputError:
        return False


def _one_row(study: Study) -> Brief:
    section = NeighboursView(study).one_row()
    return brief(section, exhibits=[section["raw"], section["scaled"]], support=[])


FINDINGS = (
    Finding("neighbours", "Which rows count as similar", _similar_rows, place=20, usual=always),
    Finding(
        "prediction", "Predicting from neighbours", _prediction, place=120, usual=_scored_on_more_rows_than_the_grid
    ),
    Finding("row", "One row's neighbours", _one_row, place=150, personal=True),
)
