"""What the answer and a briefing say of a ranking."""

from samescale.display import charts, palette, wording
from samescale.display.brief import Brief, brief
from samescale.notes import InputError, listed
from samescale.questions.rankings.sections import short_headline, top_replaced
from samescale.questions.rankings.settings import TAB
from samescale.questions.rankings.view import RankingsView
from samescale.study.finding import Decision, Finding
from samescale.study.study import Study

_MOST_BARS = 6


def _units(study: Study) -> Brief:
    """It names no row."""
    view = RankingsView(study)
    if view.unasked() and view.dataset.label_column is None:
        message = f"No column names the {view.dataset.noun}, and no direction is given."
        raise InputError.of("no-ranking", message, "To rank them anyway, say which way is better in each column.")
    effect = view.effect_of_units()
    verdict = view.units_verdict()
    matters = verdict.change == "yes"
    heading = "What decides the ranking, if the columns are added up as they are"
    shares = effect.raw_shares.to_frame("raw")
    scaler = wording.scaler_label(effect.scaled.setup.scaling.scaler)
    return Brief(
        verdict.evidence,
        charts.share_bars(shares, [heading], [palette.RAW], "Share of the differences in score", _MOST_BARS),
        method=[f"The weighted mean of the raw columns is compared with the ranking under {scaler} scaling."],
        verdict=verdict,
        advice={"scale-ranking": "before adding them into one score"} if matters and verdict.counts else {},
        title=f"Scaling {top_replaced(effect)}",
        says_nothing=not matters,
    )


def _leaders(study: Study) -> Brief:
    view = RankingsView(study)
    section = view.leaders()
    lower = [own.name for own in view.standings().card.criteria if own.lower_is_better]
    support = [f"Lower is better in {listed(lower)}."] if lower else []
    return brief(
        section, title=short_headline(view.standings(), view.ranges()), exhibits=[view.league()], support=support
    )


def _influence(study: Study) -> Brief:
    return brief(RankingsView(study).influence(), caveats=[])  # the notes name rows


def _reasons(study: Study) -> Brief:
    return brief(RankingsView(study).reasons())


def is_set_up(study: Study) -> bool:
    try:
        return not RankingsView(study).unasked()
    except InputError:
        return False


_DECISION = Decision("rankings", "Ranking", "leaders", opens_with=TAB.set_to("leaders"))
FINDINGS = (
    Finding("ranking-units", "Whether units decide a ranking", _units, place=44, usual=is_set_up, decision=_DECISION),
    Finding("ranking", "Who ranks highest", _leaders, place=45, usual=is_set_up, personal=True),
    Finding("influence", "Weight against influence", _influence, place=47),
    Finding("rank-reasons", "Why one row ranks where it does", _reasons, place=160, personal=True),
)
