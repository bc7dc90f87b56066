"""A briefing as one HTML file that needs nothing else."""

import base64
from importlib.resources import files

from samescale.briefing import pictures
from samescale.briefing.contents import Briefing
from samescale.display.html import grid_html
from samescale.display.section import Chart

_WIDTH = 880
_HEIGHT = 340


def _image(chart: Chart, panels: int) -> str:
    """As an image, an SVG can neither run a script nor fetch anything."""
    drawn = pictures.svg(chart, _WIDTH // min(panels, 2), _HEIGHT)
    return "data:image/svg+xml;base64," + base64.b64encode(drawn).decode()


def _own_method(briefing: Briefing) -> list[tuple[str, list[str]]]:
    """Each finding's method, less what has been said already."""
    said = {text for _, text in briefing.method}
    methods = []
    for page in briefing.findings:
        methods.append((page.topic, [line for line in page.brief.workings if line not in said]))
        said.update(page.brief.workings)
    return methods


def to_html(briefing: Briefing) -> str:
    """Users' text is escaped by the template, and charts are embedded as images."""
    from jinja2 import Environment, StrictUndefined

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    page = environment.from_string(files(__package__).joinpath("document.html").read_text(encoding="utf-8"))
    helpers = {"image": _image, "table": grid_html, "kind": lambda exhibit: type(exhibit).__name__}
    return page.render(briefing=briefing, own_method=_own_method(briefing), colours=pictures, **helpers)
