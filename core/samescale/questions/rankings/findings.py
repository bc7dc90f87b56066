"""What a briefing says of a ranking."""

import numpy as np

from samescale.display.brief import Brief, Change, Verdict, brief
from samescale.notes import counted
from samescale.questions.rankings import settings
from samescale.questions.rankings.view import RankingsView
from samescale.scaling.treatment import DEFAULT_METHOD
from samescale.study.finding import Finding
from samescale.study.study import Study

# The average move, as a share of the rows, from which scaling counts as changing a ranking.
_MOVE_FOR_YES = 0.05
_MOVE_FOR_BARELY = 0.005


def ranking_verdict(view: RankingsView) -> Verdict:
    """Raw against standardised, which differ in nothing but the columns' units."""
    raw, scaled = view.standings("none"), view.standings(DEFAULT_METHOD)
    move = float(np.nanmean(np.abs(raw.ranks - scaled.ranks)))
    part = move / raw.count
    change: Change = "yes" if part >= _MOVE_FOR_YES else "barely" if part >= _MOVE_FOR_BARELY else "no"
    top = scaled.top_count
    replaced = max(top - int(((raw.ranks <= top) & (scaled.ranks <= top)).sum()), 0)
    places = counted(round(move), "place") if move >= 0.5 else "less than a place"
    evidence = f"Scaling replaces {replaced or 'none'} of the top {top}, and moves a row by {places} on average."
    return Verdict("Ranking", "who ranks highest", change, evidence)


def _leaders(study: Study) -> Brief:
    view = RankingsView(study)
    return brief(view.leaders(), verdict=ranking_verdict(view))


def is_set_up(study: Study) -> bool:
    return bool(study[settings.DIRECTIONS])


FINDINGS = (
    Finding("ranking", "Who ranks highest", _leaders, place=45, usual=is_set_up, personal=True),
    Finding(
        "influence",
        "Weight against influence",
        lambda study: brief(RankingsView(study).influence()),
        place=47,
        personal=True,
    ),
    Finding(
        "rank-reasons",
        "Why one row ranks where it does",
        lambda study: brief(RankingsView(study).reasons()),
        place=160,
        personal=True,
    ),
)
