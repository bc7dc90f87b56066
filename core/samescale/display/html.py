"""Text and tables as HTML, always escaped."""

from collections.abc import Sequence
from html import escape

from samescale.display.section import Grid

_SHORT = 14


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
