"""What the answer and a briefing say of a ranking."""

import numpy as np
import pandas as pd

from samescale.display import charts, palette
from samescale.display.brief import Brief, Change, Verdict, brief
from samescale.display.verdict_thresholds import deciding_columns, due_to_units
from samescale.notes import InputError, counted
from samescale.questions.rankings.sections import short_headline
from samescale.questions.rankings.view import RankingsView
from samescale.scaling.treatment import DEFAULT_METHOD
from samescale.study.finding import Decision, Finding
from samescale.study.study import Study

# The average move, as a share of the rows, from which scaling counts as changing a ranking.
_MOVE_FOR_YES = 0.05
_MOVE_FOR_BARELY = 0.005
_MOST_BARS = 6


def _units(study: Study) -> Brief:
    """Raw against standardised, which differ in nothing but the columns' units. It names no row."""
    view = RankingsView(study)
    noun = view.dataset.noun
    if view.unasked() and view.dataset.label_column is None:
        message = f"No column names the {noun}, and no direction is given."
        raise InputError.of("no-ranking", message, "To rank them anyway, say which way is better in each column.")
    raw, scaled = view.standings("none"), view.standings(DEFAULT_METHOD)
    move = float(np.nanmean(np.abs(raw.ranks - scaled.ranks)))
    part = move / raw.count
    change: Change = "yes" if part >= _MOVE_FOR_YES else "barely" if part >= _MOVE_FOR_BARELY else "no"
    change = due_to_units(change, view.dataset, study.scaling(DEFAULT_METHOD))
    top = scaled.top_count
    replaced = max(top - int(((raw.ranks <= top) & (scaled.ranks <= top)).sum()), 0)
    title = f"Scaling replaces {'all' if replaced == top > 1 else replaced or 'none'} of the top {top} {noun}"
    places = counted(round(move), "place") if move >= 0.5 else "less than a place"
    moving = f"moves each {view.dataset.one_noun} by {places} on average, among {raw.count:,}"
    evidence = (
        f"If higher is better in every column, scaling {moving}." if view.unasked() else f"{title}, and {moving}."
    )
    shares = pd.DataFrame({"raw": np.nan_to_num(view.variance_shares("none")).clip(0, 1)}, index=raw.names)
    deciding = deciding_columns(shares["raw"]) if change == "yes" else ""
    reason = f"without scaling you would be ranking {noun} {deciding}" if deciding else ""
    heading = "What decides the ranking, if the columns are added up as they are"
    return Brief(
        f"{title}. It {moving}." + (" Higher is assumed to be better." if view.unasked() else ""),
        charts.share_bars(shares, [heading], [palette.RAW], "Share of the differences in score", _MOST_BARS),
        method=["The weighted mean of the raw columns is compared with that of the standardised ones."],
        verdict=Verdict("Ranking", "who ranks highest", change, evidence, reason, counts=not view.unasked()),
        advice={"scale-ranking": "before adding them into one score"} if change == "yes" and not view.unasked() else {},
        title=title,
        says_nothing=change != "yes",
    )


def _leaders(study: Study) -> Brief:
    view = RankingsView(study)
    return brief(view.leaders(), title=short_headline(view.standings(), view.ranges()))


def _influence(study: Study) -> Brief:
    return brief(RankingsView(study).influence(), caveats=[])  # the notes name rows


def _reasons(study: Study) -> Brief:
    return brief(RankingsView(study).reasons())


def is_set_up(study: Study) -> bool:
    try:
        return not RankingsView(study).unasked()
    except InputError:
        return False


_DECISION = Decision("rankings", "Ranking", "leaders")
FINDINGS = (
    Finding("ranking-units", "Whether units decide a ranking", _units, place=44, usual=is_set_up, decision=_DECISION),
    Finding("ranking", "Who ranks highest", _leaders, place=45, usual=is_set_up, personal=True),
    Finding("influence", "Weight against influence", _influence, place=47),
    Finding("rank-reasons", "Why one row ranks where it does", _reasons, place=160, personal=True),
)
