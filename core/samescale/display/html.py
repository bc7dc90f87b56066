"""Text and tables as HTML, always escaped."""

from collections.abc import Sequence
from html import escape

import pandas as pd

from samescale.display.section import Grid
from samescale.display.wording import shortened

_SHORT = 14
_LONGEST_BAR_NAME = 50


def _style(text: str) -> str:
    """So that a narrow screen scrolls a table rather than give each word a line."""
    return ' class="long"' if len(text) > _SHORT else ""


def grid_html(grid: Grid) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        styles = (_style(cell) if place < grid.text_columns else ' class="number"' for place, cell in enumerate(cells))
        return "".join(f"<{tag}{style}>{escape(cell)}</{tag}>" for cell, style in zip(cells, styles, strict=True))

    body = "".join(f"<tr>{row(cells, 'td')}</tr>" for cells in grid.rows)
    return (
        f'<div class="grid" tabindex="0"><table aria-label="{escape(grid.title)}">'
        f"<thead><tr>{row(grid.header, 'th')}</tr></thead><tbody>{body}</tbody></table></div>"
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
