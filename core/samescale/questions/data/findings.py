"""What a briefing says of the spreads."""

from samescale.display import charts, palette
from samescale.display.brief import Brief, brief
from samescale.display.section import Chart, Section


def spreads(section: Section) -> Brief:
    support = (
        "Spread (SD) is how far values typically lie from their average. Matching and grouping add up the differences "
        "between two rows, their distance, so a column with big numbers counts most. Scaling evens that out."
    )
    # The page's log axis shows every column, but hides from a newcomer how far the widest dwarfs the rest.
    bars = [
        charts.bars(
            dots.title,
            dots.table.assign(colour=palette.RAW),
            "SD, in each column's own units",
            dots.alt,
            (0, 1.2 * dots.table["value"].max()),
        )
        for dots in section.lead
        if isinstance(dots, Chart)
    ]
    return brief(section, exhibits=bars, support=[support])
