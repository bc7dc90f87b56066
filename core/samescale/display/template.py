"""Charts are designed once in Altair, with slots, and filled in for each finding.

Building a chart takes Altair about 100 ms, which a page of ten cannot spend on every click. Fields have fixed
names and users' text goes only into values and slots, because Vega reads dots, brackets and quotes in a field
name as a path and draws nothing.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, wraps
from typing import Any, ParamSpec, cast

import altair as alt
import pandas as pd
from altair.utils.schemapi import debug_mode

from samescale.display.numbers import YearsTitle
from samescale.display.palette import INK
from samescale.display.section import Chart, OfficeChart

P = ParamSpec("P")
ON_A_PHONE = "windowSize()[0] <= 640"
_AXIS_AND_HEADING = 80


def on(name: str = "rows") -> alt.Chart:
    """A layer drawn from the frame of this name."""
    return alt.Chart(alt.NamedData(name))


def text_slot(name: str) -> Any:
    return f"@{name}"


def slot(name: str) -> Any:
    """For a colour, number or list."""
    return {"expr": f"@{name}"}


@dataclass(frozen=True)
class Template:
    spec: Mapping[str, Any]

    def fill(
        self,
        title: str,
        description: str,
        rows: pd.DataFrame,
        height: int | None = None,
        office_chart: OfficeChart | None = None,
        **values: Any,
    ) -> Chart:
        """Frames among the values feed the layers of their name; the rest go into slots."""
        frames = {name: value for name, value in values.items() if isinstance(value, pd.DataFrame)}
        spec = _filled(self.spec, values) | ({} if height is None else {"height": height})
        return Chart(title, spec, {"rows": rows, **frames}, description, office_chart=office_chart)


def template(design: Callable[P, Any]) -> Callable[P, Template]:
    """Build the design once for each set of arguments, which must not come from users' data."""

    @cache
    @wraps(design)
    def built(*args: Any, **kwargs: Any) -> Template:
        # Validation is slow and a slot would fail it, so the tests validate the filled charts instead.
        with debug_mode(False):
            spec = design(*args, **kwargs).to_dict(validate=False)
        # Vega pastes titles into per-mark descriptions as code, so those are off; the alt text serves.
        return Template(spec | {"config": {"aria": False, "legend": spec.get("config", {}).get("legend", {})}})

    return cast(Callable[P, Template], built)


def _filled(node: Any, values: Mapping[str, Any]) -> Any:
    marker = node.get("expr") if isinstance(node, dict) else node
    if isinstance(marker, str) and marker.startswith("@"):
        return values[marker[1:]]
    if isinstance(node, dict):
        filled = {key: _filled(value, values) for key, value in node.items()}
        years = "labelExpr" in filled and isinstance(filled.get("title"), YearsTitle)
        return filled | {"labelExpr": "format(datum.value, '.6~r')"} if years else filled
    return [_filled(item, values) for item in node] if isinstance(node, list) else node


def with_type_size(spec: Mapping[str, Any], size: int) -> dict[str, Any]:
    """The same chart, to be read from further away."""
    sizes = {"labelFontSize": size, "titleFontSize": size, "labelColor": INK, "titleColor": INK}
    return {
        **spec,
        "config": {
            **spec["config"],
            "axis": sizes,
            "legend": spec["config"]["legend"] | sizes,
            "text": {"fontSize": size},
        },
    }


def fitting_a_phone(spec: Mapping[str, Any]) -> dict[str, Any]:
    """On a phone, panels side by side go one above the other, and an axis's title ends where the axis does.

    Centred under a plot that long names have narrowed, the title would run off the edge.
    Vega-Lite hands the signal to Vega as it is.
    """
    rest = {key: value for key, value in spec.items() if key != "hconcat"}
    anchor = {"expr": f"{ON_A_PHONE} ? 'end' : 'middle'"}
    rest["config"] = {**spec.get("config", {}), "axisX": {"titleAnchor": anchor}}
    if "hconcat" not in spec:
        return rest
    columns = {"signal": f"{ON_A_PHONE} ? 1 : {len(spec['hconcat'])}"}
    spacing = {"column": spec["spacing"], "row": spec["spacing"]}
    if spec.get("bounds") == "flush":  # such panels are spaced by their plots alone
        spacing["row"] += _AXIS_AND_HEADING
    return rest | {"concat": spec["hconcat"], "columns": columns, "spacing": spacing}
