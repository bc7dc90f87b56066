"""What a briefing says of the spreads."""

from samescale.display import charts, palette
from samescale.display.brief import Brief, brief
from samescale.display.numbers import number, rounded
from samescale.display.section import Chart, Figure
from samescale.notes import listed
from samescale.questions.data import sections
from samescale.study.finding import Finding
from samescale.study.study import Study


def _spreads(study: Study) -> Brief:
    section = study.run(sections.spreads, study.dataset())
    support = "A column's spread is how far its values typically lie from their average, in its own units."
    exhibits = [_as_bars(section["exhibit"])] if "exhibit" in section else []
    sds = {own.name: sd for own in study.dataset().quantities if (sd := own.summary.sd(study.plan().scaling.ddof)) > 0}
    if len(sds) < 2:
        return brief(section, exhibits=exhibits, support=[support], says_nothing=True)
    widest, narrowest = max(sds, key=sds.__getitem__), min(sds, key=sds.__getitem__)
    ratio = Figure(
        f"as wide a spread in {widest} as in {narrowest}", f"{number(rounded(sds[widest] / sds[narrowest]))} times"
    )
    used = {"Spreads": f"The standard deviations of {listed(sds, 10)}."}
    return brief(
        section,
        exhibits=exhibits,
        support=[support],
        figures=[ratio] if sds[widest] >= 2 * sds[narrowest] else [],
        used=used,
    )


def _as_bars(dots: Chart) -> Chart:
    """The page's log axis shows every column, but hides from a newcomer how far the widest dwarfs the rest."""
    rows = dots.table.assign(colour=palette.RAW)
    return charts.bars(dots.title, rows, "Spread, in each column's own units", dots.alt, (0, 1.2 * rows["value"].max()))


FINDINGS = (Finding("spreads", "How widely the columns vary", _spreads),)
