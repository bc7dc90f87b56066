"""What the answer and a briefing say of neighbours."""

from samescale.display import charts, palette, wording
from samescale.display.brief import Brief, Change, Verdict, brief
from samescale.display.numbers import capitalised, share
from samescale.display.verdict_thresholds import deciding_columns, due_to_units, scale_first_advice, verdict_for_share
from samescale.questions.neighbours.sections import closest_matches
from samescale.questions.neighbours.settings import CHECK_A_LARGE_TABLE
from samescale.questions.neighbours.view import NeighboursView
from samescale.study.finding import Decision, Finding, always
from samescale.study.study import Study

_MOST_BARS = 6


def _similar_rows(study: Study) -> Brief:
    """The verdict goes by the share of a row's neighbours that scaling replaces, on average."""
    view = NeighboursView(study)
    noun = view.dataset.noun
    survival = view.survival()
    shares = view.shares()[["raw"]]
    lost = 1 - survival.kept / view.k
    change = due_to_units(verdict_for_share(lost), view.dataset, view.scaling)
    section = view.whole_table()
    # As a share, since nobody can picture 0.014 of a match.
    replaces = f"{capitalised(wording.scaling_phrase(view.scaling))} replaces {share(lost) if lost else 'none'}"
    title = f"{replaces} of the closest matches between {noun}"
    we = "We" if sum(survival.rows) == survival.available else "In a sample, we"
    evidence = f"{we} found each {view.dataset.one_noun}'s {closest_matches(view.k)}. {replaces} of them."
    reason = f"{wording.scaling_phrase(view.scaling)} changes which {noun} count as similar" if change == "yes" else ""
    if change == "yes" and not view.scaling.weighted and (deciding := deciding_columns(shares["raw"])):
        reason = f"without scaling you would be matching {noun} {deciding}"
        title = f"Without scaling, {noun} are matched {deciding}"
    heading = f"What decides whether two {noun} look alike, without scaling"
    why = "A long bar does not mean that a column matters more, only that its numbers lie further apart."
    if len(shares) > 1:
        why += f" Scaled, no one column has more than about {share(view.shares()['scaled'].max())}."
    return brief(
        section,
        title=title,
        headline=evidence,
        method=[section.headline, *section.method],
        exhibits=charts.share_bars(shares, [heading], [palette.RAW], "Share of the comparison", _MOST_BARS),
        support=[why] if change == "yes" else [],
        verdict=Verdict("Similar rows", f"which {noun} count as similar", change, evidence, reason),
        advice=scale_first_advice(view.dataset, view.scaling) if change == "yes" else {},
        says_nothing=change != "yes",
    )


def _prediction(study: Study) -> Brief:
    """The verdict is "yes" if the score detectably changes, up or down."""
    view = NeighboursView(study)
    section = view.prediction()
    difference = view.scores().difference
    support = [section["difference"].text, wording.METRIC_MEANINGS[view.scores().scoring.metric]]
    if difference.verdict == "undecided":
        return brief(section, support=support)
    change: Change = due_to_units("no" if difference.verdict == "none" else "yes", view.dataset, view.scaling)
    return brief(
        section,
        support=support,
        verdict=Verdict("Neighbours' predictions", "how well close matches predict", change, section.headline),
        advice={"scale-models": "before fitting a model"} if difference.verdict == "higher" else {},
    )


def _one_row(study: Study) -> Brief:
    section = NeighboursView(study).one_row()
    return brief(section, exhibits=[section["scaled"]], support=[])


_DECISION = Decision("neighbours", "Similar rows", "table", opens_with=CHECK_A_LARGE_TABLE.set_to(True))
FINDINGS = (
    Finding("neighbours", "Which rows count as similar", _similar_rows, place=20, usual=always, decision=_DECISION),
    Finding("prediction", "Predicting from neighbours", _prediction, place=120),
    Finding("row", "One row's neighbours", _one_row, place=150, personal=True),
)
