"""What the answer and a briefing say of neighbours."""

from samescale.display import charts, palette, wording
from samescale.display.brief import Brief, brief
from samescale.display.numbers import capitalised, share
from samescale.display.verdict_thresholds import deciding_columns, scale_first_advice
from samescale.questions.neighbours.peers.table_section import largest_gaps
from samescale.questions.neighbours.peers.view import PeersView
from samescale.questions.neighbours.peers.worth_section import error_bars
from samescale.questions.neighbours.settings import MEASURE, TAB
from samescale.questions.neighbours.view import NeighboursView
from samescale.study.finding import Decision, Finding, always
from samescale.study.study import Study

_MOST_BARS = 6


def _similar_rows(study: Study) -> Brief:
    return _worth(PeersView(study)) if study[MEASURE] else _replaced(NeighboursView(study))


def _worth(view: PeersView) -> Brief:
    section = view.worth(every_scaler=False)
    trial = view.trial
    matters = section.verdict is not None and section.verdict.change == "yes"
    saved = 1 - trial.errors["scaled"] / (trial.errors["raw"] or 1)
    peers = f"comparable {trial.pool.dataset.noun}"
    title = f"Scaling {'cuts' if saved > 0 else 'raises'} the error of {peers} on {view.measure} by {abs(saved):.0%}"
    return brief(
        section,
        title=title if matters else "",
        exhibits=[error_bars(trial, None, {})],
        support=[],
        advice=scale_first_advice(trial.pool.dataset, trial.matcher.scaling) if matters and saved > 0 else {},
        says_nothing=not matters,
    )


def _peers(study: Study) -> Brief:
    return brief(PeersView(study).one_row())


def _gaps(study: Study) -> Brief:
    view = PeersView(study)
    title = f"The {view.trial.pool.dataset.noun} furthest from their peers in {view.measure}"
    return brief(view.every_row(), title=title, exhibits=[largest_gaps(view.all_rows)], support=[])


def _replaced(view: NeighboursView) -> Brief:
    noun = view.dataset.noun
    survey = view.survey()
    matters = survey.verdict.change == "yes"
    replaced = share(survey.replaced) if survey.replaced else "none"
    title = (
        f"{capitalised(wording.scaling_phrase(view.scaling))} replaces {replaced} of the closest matches between {noun}"
    )
    if matters and not view.scaling.weighted and (deciding := deciding_columns(survey.shares["raw"])):
        title = f"Without scaling, {noun} are matched {deciding}"
    heading = f"What decides whether two {noun} look alike, without scaling"
    why = "A long bar does not mean that a column matters more, only that its numbers lie further apart."
    if len(survey.shares) > 1:
        why += f" Scaled, no one column has more than about {share(survey.shares['scaled'].max())}."
    bars = charts.share_bars(survey.shares[["raw"]], [heading], [palette.RAW], "Share of the comparison", _MOST_BARS)
    return brief(
        view.whole_table(),
        title=title,
        exhibits=bars,
        support=[why] if matters else [],
        advice=scale_first_advice(view.dataset, view.scaling) if matters else {},
        says_nothing=not matters,
    )


def _prediction(study: Study) -> Brief:
    view = NeighboursView(study)
    section = view.prediction()
    return brief(
        section,
        support=[section["difference"].text, wording.METRIC_MEANINGS[view.scores().scoring.metric]],
        advice={"scale-models": "before fitting a model"} if view.scores().difference.verdict == "higher" else {},
    )


def _one_row(study: Study) -> Brief:
    section = NeighboursView(study).one_row()
    return brief(section, exhibits=[section["scaled"]], support=[])


_DECISION = Decision("neighbours", "Similar rows", "table", opens_with=TAB.set_to("table"))
FINDINGS = (
    Finding("neighbours", "Which rows count as similar", _similar_rows, place=20, usual=always, decision=_DECISION),
    Finding("prediction", "Predicting from neighbours", _prediction, place=120),
    Finding("row", "One row's neighbours", _one_row, place=150, personal=True),
    Finding("peers", "One row against its peers", _peers, place=152, personal=True),
    Finding("gaps", "The largest gaps from peers", _gaps, place=154, personal=True),
)
