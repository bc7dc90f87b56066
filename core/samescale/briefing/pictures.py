"""Charts as SVG and PNG, drawn with no browser and no network."""

import json
from collections.abc import Callable
from typing import Any

from samescale.display import palette
from samescale.display.section import Chart
from samescale.display.template import with_type_size
from samescale.display.wording import clean

INK = "#1f2430"
MUTED = "#5b6270"
ACCENT = "#3f51b5"
RULE = "#d9dce3"
TINT = "#f2f4fa"
CAUTION = "#8a5a00"
_FONT = "Helvetica Neue, Arial, Liberation Sans, sans-serif"


def _spec(chart: Chart, width: int, height: int, type_size: int) -> dict[str, Any]:
    """The page's chart at this size unless it has its own, in print colours, with its data inside it."""
    sized = with_type_size(chart.spec, type_size)
    quiet = {"labelColor": INK, "titleColor": MUTED, "titleFontWeight": "normal"}
    config = sized["config"] | {"font": _FONT, "view": {"stroke": None}}
    config["axis"] = (
        config["axis"]
        | quiet
        | {"gridColor": "#e9ebf0", "domain": False, "ticks": False, "labelPadding": 6, "titlePadding": 10}
    )
    config["axisX"] = {"grid": False}
    config["legend"] = config["legend"] | quiet
    frame: dict[str, Any] = {"config": config}
    if not chart.fixed_width:
        frame |= {"width": width, "height": height, "autosize": {"type": "fit", "contains": "padding"}}
    # Tooltips can name rows, and a picture has no use for them.
    datasets = {
        name: table.drop(columns="tip", errors="ignore").astype(object).where(table.notna(), None).to_dict("records")
        for name, table in chart.frames.items()
    }
    # The renderer does not raise on a control character: it ends the whole process.
    return {**_each_text(_widened(sized | frame), _inked), "datasets": _each_text(datasets, clean)}


def _inked(text: str) -> str:
    return INK if text == palette.INK else clean(text)


def _each_text(node: Any, change: Callable[[str], str]) -> Any:
    if isinstance(node, dict):
        return {key: _each_text(value, change) for key, value in node.items()}
    if isinstance(node, list | tuple):
        return [_each_text(item, change) for item in node]
    return change(node) if isinstance(node, str) else node


def _widened(node: Any) -> Any:
    if isinstance(node, dict):
        wide = {"labelLimit": 2 * node["labelLimit"]} if "labelLimit" in node else {}
        return {key: _widened(value) for key, value in node.items()} | wide
    return [_widened(item) for item in node] if isinstance(node, list) else node


def svg(chart: Chart, width: int, height: int) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(json.dumps(_spec(chart, width, height, 13)), allowed_base_urls=[])


def png(chart: Chart, width: int, height: int) -> bytes:
    """Three pixels to a point, which stays sharp on a 4K screen."""
    import vl_convert

    return vl_convert.vegalite_to_png(json.dumps(_spec(chart, width, height, 13)), scale=3, allowed_base_urls=[])
