"""What the answer and a briefing say of a ranking."""

from samescale.display import charts, palette, wording
from samescale.display.brief import Brief, brief
from samescale.display.section import Figure
from samescale.notes import InputError, counted, listed
from samescale.questions.rankings.analysis import TOP
from samescale.questions.rankings.sections import described, leaders_named, short_headline, top_replaced
from samescale.questions.rankings.settings import TAB
from samescale.questions.rankings.view import RankingsView
from samescale.study.finding import Decision, Finding
from samescale.study.study import Study

_MOST_BARS = 6
_MOST_DESCRIBED = 8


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
        figures=[_move(view)],
        used=_used(view),
    )


def _move(view: RankingsView) -> Figure:
    places = counted(round(move), "place") if (move := view.effect_of_units().move) >= 0.5 else "Under 1 place"
    return Figure(f"is how far scaling moves the average {view.dataset.one_noun}", places)


def _used(view: RankingsView) -> dict[str, str]:
    card, unranked = view.standings().card, len(view.dataset) - view.standings().count
    mean = f"weighted {'geometric ' if card.geometric else ''}mean"
    return {
        "Ranking": f"The score is the {mean} of {counted(len(card.criteria), 'column')}. Ties share the best rank.",
        "Its columns": described(view.standings(), _MOST_DESCRIBED),
        "Not ranked": f"{counted(unranked, 'row')}, for lacking too many of those columns." if unranked else "",
    }


def _leaders(study: Study) -> Brief:
    view = RankingsView(study)
    standings, ranges = view.standings(), view.ranges()
    lower = [own.name for own in standings.card.criteria if own.lower_is_better]
    assumed = ", if higher is better" if view.unasked() else ""
    top, noun = standings.top_count, view.dataset.noun
    steady, leading = int((ranges.worst <= top).sum()), int((standings.ranks <= top).sum())
    shown = len(standings.top(TOP))
    return brief(
        view.leaders(),
        title=f"The top {shown} of {standings.count:,} {noun}, led by {leaders_named(standings)}{assumed}",
        finding=short_headline(standings, ranges) + assumed,
        exhibits=[view.league()],
        support=[f"Lower is better in {listed(lower)}."] if lower else [],
        figures=[
            Figure(f"{noun} ranked, on {listed(standings.names, 4)}", f"{standings.count:,}"),
            Figure(f"stay in the top {top} under every scaler and with nearby weights", f"{steady} of {leading}"),
        ],
        used=_used(view),
    )


def _ranges(study: Study) -> Brief:
    view = RankingsView(study)
    section = view.leaders()
    return brief(
        section,
        headline=view.units_verdict().evidence,
        title=f"Scaling {top_replaced(view.effect_of_units())}",
        support=[section["steady"].text],
        caveats=[],
        figures=[_move(view)],
        used=_used(view),
    )


def _influence(study: Study) -> Brief:
    view = RankingsView(study)
    # The caveats name rows.
    return brief(view.influence(), caveats=[], says_nothing=len(view.weighted) < 2, used=_used(view))


def _reasons(study: Study) -> Brief:
    view = RankingsView(study)
    return brief(view.reasons(), used=_used(view))


def is_set_up(study: Study) -> bool:
    try:
        return not RankingsView(study).unasked()
    except InputError:
        return False


_DECISION = Decision("rankings", "Ranking", opens_with=TAB.set_to("leaders"))
FINDINGS = (
    Finding("ranking-units", "Whether units decide a ranking", _units, applies=is_set_up, decision=_DECISION),
    Finding("ranking", "Who ranks highest", _leaders, personal=True),
    Finding("rank-ranges", "How sure the ranking is", _ranges, personal=True),
    Finding("influence", "Weight against influence", _influence),
    Finding("rank-reasons", "Why one row ranks where it does", _reasons, personal=True),
)
