"""What a briefing says of the spreads."""

from samescale.display import charts, palette
from samescale.display.brief import Brief, brief
from samescale.display.section import Chart
from samescale.questions.data import sections
from samescale.study.finding import Finding
from samescale.study.study import Study


def _spreads(study: Study) -> Brief:
    section = study.run(sections.spreads, study.dataset())
    support = "A column's spread is how far its values typically lie from their average, in its own units."
    exhibits = [_as_bars(section["exhibit"])] if "exhibit" in section else []
    return brief(section, exhibits=exhibits, support=[support])


def _as_bars(dots: Chart) -> Chart:
    """The page's log axis shows every column, but hides from a newcomer how far the widest dwarfs the rest."""
    rows = dots.table.assign(colour=palette.RAW)
    return charts.bars(dots.title, rows, "Spread, in each column's own units", dots.alt, (0, 1.2 * rows["value"].max()))


FINDINGS = (Finding("spreads", "How widely the columns vary", _spreads, place=10),)
