"""Text and tables as HTML, always escaped."""

from collections.abc import Sequence
from html import escape

import pandas as pd

from samescale.display.section import Grid
from samescale.display.wording import shortened

# Widths in characters.
_SHORT = 14
_COLUMN_GAP = 2
_PHONE_WIDTH = 52
_LONGEST_BAR_NAME = 50


def _style(grid: Grid, place: int, text: str) -> str:
    """On a narrow screen only a long text wraps, and it keeps room for more than a word a line."""
    if place >= grid.text_columns:
        return ' class="number"'
    return ' class="long"' if len(text) > _SHORT else ""


def _least_width(grid: Grid) -> int:
    """In characters, with the headings and the long texts wrapped."""
    total = 0
    for place, (heading, *cells) in enumerate(zip(grid.header, *grid.rows, strict=True)):
        longest = max(map(len, cells), default=0)
        if place < grid.text_columns:
            longest = min(longest, _SHORT)
        total += max([longest, *map(len, heading.split())]) + _COLUMN_GAP
    return total


def grid_html(grid: Grid) -> str:
    """A table that is too wide for a phone is marked so. Each cell carries its heading, to be shown there."""

    def cell(place: int, text: str) -> str:
        heading = grid.header[place]
        if text.startswith(f"{heading} "):  # or it would read "Row Row 7"
            heading = ""
        return f'<td{_style(grid, place, text)} data-heading="{escape(heading)}">{escape(text)}</td>'

    def row(cells: Sequence[str]) -> str:
        return "".join(cell(place, text) for place, text in enumerate(cells))

    head = "".join(f"<th{_style(grid, place, text)}>{escape(text)}</th>" for place, text in enumerate(grid.header))
    body = "".join(f"<tr>{row(cells)}</tr>" for cells in grid.rows)
    style = "grid wide" if _least_width(grid) > _PHONE_WIDTH else "grid"
    return (
        f'<div class="{style}" tabindex="0"><table aria-label="{escape(grid.title)}">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def text_html(text: str, style: str) -> str:
    return f'<p class="{style}">{escape(text)}</p>'


def bars_html(counts: Sequence[int]) -> str:
    """A histogram, or the size of each category, as small as a word."""
    bars = "".join(f'<i style="height: {100 * count / (max(counts) or 1):.0f}%"></i>' for count in counts)
    return f'<div class="bars" aria-hidden="true">{bars}</div>'


def small_bars_html(rows: pd.DataFrame, *, shares: bool) -> str:
    """A bar chart's first rows, light enough to draw several at once."""
    low, high = min(rows["value"].min(), 0), max(rows["value"].max(), 1 if shares else 0)
    span = high - low or 1
    lines = []
    for row in rows.to_dict("records"):
        start, width = (100 * part / span for part in (min(row["value"], 0) - low, abs(row["value"])))
        bar = f'<i style="margin-left: {start:.1f}%; width: {width:.1f}%; background: {escape(row["colour"])}"></i>'
        name = escape(shortened(row["name"], _LONGEST_BAR_NAME))
        lines.append(f"<span>{name}</span><span>{bar}</span><span>{escape(row['text'])}</span>")
    return f'<div class="small-bars">{"".join(lines)}</div>'


def strip_html(parts: Sequence[tuple[str, float, str]]) -> str:
    """One bar in parts, each with its text, its width and its style."""
    spans = (
        f'<span class="{style}" style="flex: {width:g}">{escape(text) or "&nbsp;"}</span>'
        for text, width, style in parts
    )
    return f'<div class="rows-strip">{"".join(spans)}</div>'
