"""Drive the dashboard without a browser."""

import html
import io
import json
import re
from contextlib import contextmanager, suppress
from unittest.mock import patch

import altair as alt
import pandas as pd
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest, local_script_runner

from pages._ui import draw
from pages._ui.menu import PAGES
from pages._ui.panel import Panel
from samescale.catalogue import SETTINGS
from samescale.study.validation import declaration_of
from tests.assertions import numbers
from tests.support import ROOT

CODE = re.compile("<style|<script")
NOT_A_NUMBER = re.compile(r"\b(nan|inf|NaN|NaT|<NA>)\b|∞|\de[+-]\d")


# Each AppTest would search every installed package for custom components, which takes longer than most pages do.
BidiComponentManager.discover_and_register_components = lambda self, **options: None


def wait_for_the_script(runner, timeout):
    """AppTest polls every millisecond, and each poll takes the interpreter from the script."""
    runner._script_thread.join(timeout)
    poll(runner, 0.1)


poll, local_script_runner.require_widgets_deltas = local_script_runner.require_widgets_deltas, wait_for_the_script


class Sections(dict):
    """Those that were drawn. To ask for another opens the tab that has it."""

    def __init__(self, app):
        self.app = app

    def __missing__(self, name):
        self.app.reach(f"headline-{name}")
        return dict(self.app.sections)[name]


class App:
    def __init__(self, query=(), page="data"):
        """Most tests have no use for the home page, which works out every job. A `query` of None is a bare address."""
        self.at = AppTest.from_file(ROOT / "dashboard.py", default_timeout=120)
        self.at.query_params.update({} if query is None else dict(query) or {"sample": "penguins"})
        if page:
            self.at.switch_page(f"pages/{page}.py")
        self.run()

    def run(self):
        self.sections, self.notes = Sections(self), []
        with self._recording():
            self.at.run()
        assert not self.at.exception, (self.at.exception[0].message, self.at.exception[0].stack_trace[-3:])
        text = self.text
        # With a row of data chosen as the header, pages quote the file's own numbers, as names and as rows set aside.
        upload = self.desk.source and self.desk.source.upload
        if upload and upload.overrides.get("header_row"):
            text = re.sub(r"[\d.]+e[+-]\d+", lambda found: "" if found[0].encode() in upload.data else found[0], text)
        assert not (found := NOT_A_NUMBER.search(text)), text[max(found.start() - 200, 0) : found.end() + 80]
        return self

    @contextmanager
    def _recording(self):
        """Note each section and note as it is drawn, so that tests need not read them back from their wording."""
        show, notes, problem, report = Panel.show, draw.notes, draw.problem, draw.report

        def on_show(panel, section, **options):
            self.sections[panel.name] = section
            show(panel, section, **options)

        def on_notes(items):
            self.notes += (items := list(items))
            notes(items)

        def on_problem(note, *others, **options):
            self.notes.append(note)
            problem(note, *others, **options)

        def on_report(title, items):
            self.notes += items
            report(title, items)

        with (
            patch.object(Panel, "show", on_show),
            patch.multiple(draw, notes=on_notes, problem=on_problem, report=on_report),
        ):
            yield

    @property
    def desk(self):
        return self.at.session_state["desk"]

    def choose(self, settings):
        """Without any control."""
        self.desk.change(settings={**self.desk.work.settings, **settings})
        return self

    @property
    def codes(self):
        return {note.code for note in self.notes}

    def numbers(self, panel):
        return numbers(self.headline(panel))

    def open(self, page):
        self.at.switch_page(f"pages/{page}.py")
        return self.run()

    def every_page(self):
        for page in PAGES:
            self.open(page)
            yield page

    def reach(self, key):
        """What has this key, on whichever tab of the page. A key may go on after an @ with what a button acts on."""
        tabs = next((own for own in self.at.button_group if own.key.endswith(".tab")), None)
        for tab in (None, *(declaration_of(tabs.key, SETTINGS).options if tabs else ())):
            if tab:
                self.set(tabs.key, tab)
            with suppress(KeyError):
                buttons = [button for button in self.at.button if button.key and button.key.partition("@")[0] == key]
                return buttons[0] if buttons else self.at.get_by_key(key)
        raise KeyError(key)

    def set(self, key, value):
        control = self.reach(key)
        control.set_value(str(value) if control.type == "text_input" else value)
        return self.run()

    def click(self, key):
        self.reach(key).click()
        return self.run()

    def download(self, key):
        with patch("streamlit.download_button") as hidden:
            self.click(key)
        data = hidden.call_args.args[1]
        return data if isinstance(data, bytes) else data.encode()

    def downloaded_table(self, key, **options):
        return pd.read_csv(io.BytesIO(self.download(key)), encoding="utf-8-sig", **options)

    def upload(self, data, name="upload.csv", key="upload", answer="new-table"):
        data = data if isinstance(data, bytes) else data.to_csv(index=False).encode()
        if key == "upload":
            self.open("data")
        self.reach(key).file_uploader[0].set_value((name, data, "text/csv"))
        self.run()
        return self.click(answer) if any(button.key == answer for button in self.at.button) else self

    def tab(self, name):
        self.reach(f"headline-{name}")
        return self

    @property
    def query(self):
        return {name: value if isinstance(value, str) else value[0] for name, value in self.at.query_params.items()}

    def value(self, key):
        return self.reach(key).value

    def headline(self, panel):
        return "".join(text.value for text in self.reach(f"headline-{panel}").text)

    @property
    def text(self):
        markup = " ".join(element.proto.body for element in self.at.get("html") if not CODE.match(element.proto.body))
        plain = [element.value for kind in ("text", "metric", "error", "info") for element in self.at.get(kind)]
        plain += [block.value for block in self.at.code if block.language not in ("python", "sql")]
        return " ".join([*plain, html.unescape(re.sub(r"<[^>]+>", " ", markup))])

    def valid_charts(self):
        """Check each chart against the Vega-Lite schema, and count them."""
        specs = [json.loads(chart.proto.spec) for chart in self.at.get("vega_lite_chart")]
        for spec in specs:
            # Vega-Lite hands these two to Vega as they are, and its schema does not describe them.
            spec.pop("columns", None)
            spec["config"]["legend"].pop("layout", None)
            alt.Root.validate(spec)
        return len(specs)
