"""What the answer and a briefing say of neighbours."""

from dataclasses import replace

import numpy as np

from samescale.display import charts, palette, wording
from samescale.display.brief import Brief, brief
from samescale.display.numbers import capitalised, share
from samescale.display.section import Figure
from samescale.display.verdict_thresholds import deciding_columns, scale_first_advice
from samescale.notes import listed
from samescale.questions.neighbours.peers import row_section
from samescale.questions.neighbours.peers import wording as peer_wording
from samescale.questions.neighbours.peers.table_section import largest_gaps, peer_rates
from samescale.questions.neighbours.peers.trial import FEWEST_FOR_A_RANGE
from samescale.questions.neighbours.peers.view import PeersView
from samescale.questions.neighbours.peers.worth_section import error_bars
from samescale.questions.neighbours.settings import MEASURE, ROW, TAB, TYPING_A_ROW
from samescale.questions.neighbours.view import NeighboursView
from samescale.study.finding import Decision, Finding
from samescale.study.settings import JOB
from samescale.study.study import Study

_MOST_BARS = 6
_MOST_NAMED = 10


def _similar_rows(study: Study) -> Brief:
    return _worth(PeersView(study)) if study[MEASURE] else _replaced(NeighboursView(study))


def _worth(view: PeersView) -> Brief:
    section = view.worth(every_scaler=False)
    trial, own_deck = view.trial, view.study[JOB] == "peers"
    matters = section.verdict is not None and section.verdict.change == "yes"
    saved = 1 - trial.errors["scaled"] / (trial.errors["raw"] or 1)
    peers = f"comparable {trial.pool.dataset.noun}"
    raw, scaled = (peer_wording.miss(trial.pool, trial.errors[way]) for way in ("raw", "scaled"))
    usual = f"Scaling makes no clear difference to how closely {peers} give {view.measure}"
    if section.verdict and section.verdict.change == "barely":
        usual = f"Scaling makes little difference to how closely {peers} give {view.measure}"
    title = f"Scaling {'cuts' if saved > 0 else 'raises'} the error of {peers} on {view.measure} by {abs(saved):.0%}"
    return brief(
        section,
        title=title if matters else usual,
        exhibits=[error_bars(trial, view.way(trial) if own_deck else None, {})],
        support=[section["legend"].text] if own_deck else [],
        advice=scale_first_advice(trial.pool.dataset, trial.matcher.scaling) if matters and saved > 0 else {},
        says_nothing=not matters,
        figures=[Figure(f"is how far peers miss {view.measure} without scaling; with it, {scaled}", raw)]
        if matters
        else [],
        used=_used(view),
    )


def _used(view: PeersView) -> dict[str, str]:
    trial, way = view.trial, view.way(view.trial)
    pool = trial.pool
    among = f" with the same {pool.within}" if pool.within else ""
    columns = listed([column.name for column in pool.dataset.features], _MOST_NAMED)
    return {
        "Peers": f"Each {pool.dataset.one_noun}'s {trial.matcher.k} nearest others{among}, by {columns}.",
        "Not matched on": f"{listed(unmatched, _MOST_NAMED)}." if (unmatched := view.unmatched()) else "",
        "Ruler": peer_wording.ruler_in_use(trial, way, chosen=view.chosen),
        "Errors": "They are measured on rows whose own value was held out.",
    }


def _peers(study: Study) -> Brief:
    view = PeersView(study)
    section = view.one_row()
    one, pool = view.one, view.trial.pool
    figures = [Figure(f"is its {view.measure}", peer_wording.recorded(pool, one.actual[0]))]
    figures = figures if np.isfinite(one.actual[0]) and pool.yes is None else []
    figures.append(Figure("is what its peers lead one to expect", peer_wording.about(pool, one.expected[0])))
    return brief(section, title=row_section.short_headline(one), figures=figures, used=_used(view))


def _all_peers(study: Study) -> Brief:
    view = PeersView(study)
    section, judged = view.every_row(), view.all_rows
    trial, pool = judged.trial, judged.trial.pool
    noun = pool.dataset.noun
    own, guess = (peer_wording.miss(pool, trial.errors[way]) for way in (judged.way, "guess"))
    figures = [Figure(f"is how far peers miss {view.measure}; a plain average misses by {guess}", own)]
    title = f"Comparable {noun} give {view.measure} to within {own}, on average"
    if trial.count < FEWEST_FOR_A_RANGE:
        title, figures = f"{trial.count} {noun} are too few to tell how closely peers give {view.measure}", []
    elif not trial.beats_the_mean(judged.way):
        title = f"Comparable {noun} tell no more about {view.measure} than its average does"
    legend = f"Each dot is one {pool.dataset.one_noun}. On the line, it is level with its peers."
    found = brief(section, headline=f"{title}.", title=title, support=[legend], figures=figures, used=_used(view))
    if pool.yes is not None:  # every dot would be at 0 or 1
        title = f"Comparable {noun} tend to be alike in {view.measure}"
        title = title if trial.beats_the_mean(judged.way) else found.title
        rates = peer_rates(judged)
        labels = (
            f"is the peers' rate of {view.measure}, {whose}" for whose in (f"where it is {pool.yes}", "for the rest")
        )
        figures = [Figure(label, text) for label, text in zip(labels, rates.table["text"], strict=False)]
        return replace(found, headline=section.headline, title=title, exhibits=[rates], support=[], figures=figures)
    if not judged.can_be_unusual:
        return found
    outside = f"{int(judged.unusual.sum()):,} of {int(np.isfinite(judged.gap).sum()):,}"
    return replace(
        found,
        headline=f"{outside} {noun} lie outside the usual range for their peers, as about one in ten will.",
        title=f"{outside} {noun} lie outside the usual range for their peers",
        caption="The range is drawn so that about one in ten falls outside it.",
        finding=title,
        support=[legend],
        figures=[*figures, Figure(f"{noun} are outside the usual range, as about one in ten will be", outside)],
    )


def _gaps(study: Study) -> Brief:
    view = PeersView(study)
    gaps = largest_gaps(view.all_rows)
    name, _, _, gap = gaps.rows[0]
    title = f"{capitalised(name)} is furthest from its peers in {view.measure}: {gap} them" if gap else ""
    support = "A gap may come from something that the peers were not matched on, or from a mistake in the table."
    return brief(
        view.every_row(),
        headline=f"{title or 'Each is level with its peers'}.",
        exhibits=[gaps],
        support=[support],
        says_nothing=view.trial.pool.yes is not None or not gap,
        used=_used(view),
    )


def _nearest_used(view: NeighboursView) -> dict[str, str]:
    columns = wording.columns_on_one_scale(view.dataset, view.scaling)
    return {"Matches": f"Each {view.dataset.one_noun}'s {view.k} nearest others, by {columns}."}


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
        figures=[
            Figure(f"of each {view.dataset.one_noun}'s closest matches change with scaling", share(survey.replaced))
        ],
        used=_nearest_used(view),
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
    view = NeighboursView(study)
    section = view.one_row()
    return brief(section, exhibits=[section["scaled"]], support=[], used=_nearest_used(view))


def _has_measure(study: Study) -> bool:
    return bool(study[MEASURE])


def _has_chosen_a_row(study: Study) -> bool:
    """The row that the page opens on is only an example, which no manager asked about."""
    return study[TYPING_A_ROW] or study[ROW] != study.usual(ROW)


def _row_applies(study: Study) -> bool:
    return not _has_measure(study) and _has_chosen_a_row(study)


def _peers_apply(study: Study) -> bool:
    return _has_measure(study) and _has_chosen_a_row(study)


_DECISION = Decision("neighbours", "Similar rows", opens_with=TAB.set_to("table"))
FINDINGS = (
    Finding("neighbours", "Which rows count as similar", _similar_rows, decision=_DECISION),
    Finding("prediction", "Predicting from neighbours", _prediction),
    Finding("row", "One row's neighbours", _one_row, _row_applies, personal=True),
    Finding("peers", "One row against its peers", _peers, _peers_apply, personal=True),
    Finding("all-peers", "Every row against its peers", _all_peers, _has_measure, personal=True),
    Finding("gaps", "The largest gaps from peers", _gaps, _has_measure, personal=True),
)
