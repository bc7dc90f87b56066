"""Charts as SVG and PNG, drawn with no browser and no network."""

import base64
import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE
from threading import Lock, Timer
from typing import Any

from samescale.display import palette
from samescale.display.section import Chart
from samescale.display.template import with_type_size
from samescale.display.wording import clean
from samescale.notes import InputError

INK = "#1f2430"
MUTED = "#5b6270"
ACCENT = "#3f51b5"
RULE = "#d9dce3"
TINT = "#f2f4fa"
CAUTION = "#8a5a00"
_COMMAND = sys.executable, "-P", str(Path(__file__).with_name("renderer.py"))
_SECONDS_IDLE = 10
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


class Renderer:
    """One process for all visitors, started when it is needed and ended once it is idle."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._idle: Timer | None = None
        self._lock = Lock()

    def draw(self, kind: str, spec: dict[str, Any]) -> bytes:
        with self._lock:
            if self._idle:
                self._idle.cancel()
            # Its errors could quote a name or a cell, so they are not logged.
            process = self._process = self._process or subprocess.Popen(
                _COMMAND, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
            )
            assert process.stdin and process.stdout
            with suppress(BrokenPipeError):
                process.stdin.write(json.dumps([kind, json.dumps(spec)]).encode() + b"\n")
                process.stdin.flush()
            picture = process.stdout.readline()
            if picture.endswith(b"\n"):
                self._idle = Timer(_SECONDS_IDLE, self._end_when_free)
                self._idle.daemon = True
                self._idle.start()
                return base64.b64decode(picture)
            self._end()
        message = "The program that draws charts as pictures stopped."
        raise InputError.of(
            "no-renderer", message, "Try again. It cannot run under a cap on address space (ulimit -v)."
        )

    def _end_when_free(self) -> None:
        with self._lock:
            self._end()

    def _end(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.communicate()


_RENDERER = Renderer()


def svg(chart: Chart, width: int, height: int) -> bytes:
    return _RENDERER.draw("svg", _spec(chart, width, height, 13))


def png(chart: Chart, width: int, height: int) -> bytes:
    return _RENDERER.draw("png", _spec(chart, width, height, 13))
