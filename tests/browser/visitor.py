"""Start the dashboard on loopback and use it in Chromium."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from pages._ui.menu import HOME, PAGES
from tests.support import ROOT

IDLE = "[data-testid=stApp][data-test-script-state=notRunning]"
NEXT_FRAMES = "async () => { for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame); }"
# A chart is blank unless some data mark, as against an axis or a legend, has an extent on the screen.
HAS_MARKS = """chart => [...chart.querySelectorAll('.role-mark > path')]
    .some(mark => { const box = mark.getBoundingClientRect(); return box.width > 0 && box.height > 0; })"""
# Drawing through a software GPU, and optimising scripts that run only a few times, cost more than they save.
FLAGS = ["--disable-background-networking", "--disable-gpu", "--disable-software-rasterizer"]


def wait_until(condition, pause=time.sleep, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It did not come about."
        pause(0.05)


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running_server(
    *arguments, command=(sys.executable, "-m", "samescale"), plain=False, folder=ROOT, log=None, **environment
):
    """A `plain` one is started by Streamlit's own command."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    streamlit = [sys.executable, "-m", "streamlit", "run", "dashboard.py", "--server.address", "127.0.0.1"]
    process = subprocess.Popen(
        [*streamlit, "--server.port", str(port)] if plain else [*command, "app", *arguments, "--port", str(port)],
        cwd=folder,
        env={
            **os.environ,
            "STREAMLIT_SERVER_HEADLESS": "true",
            "STREAMLIT_SERVER_FILE_WATCHER_TYPE": "none",
            **environment,
        },
        stdout=log,
        stderr=log,
        start_new_session=True,
    )
    try:
        wait_until(lambda: _is_listening(port))
        yield f"http://127.0.0.1:{port}"
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Visitor:
    def __init__(self, browser, address, first_script="", patience=60):
        self.page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
        self.page.set_default_timeout(1_000 * patience)
        expect.set_options(timeout=1_000 * patience)
        self.requests = []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.received = 0
        self._run = "asked for"
        self.page.on("websocket", self._follow)
        if first_script:
            self.page.add_init_script(first_script)
        self.page.goto(address)
        self.settle()

    def _follow(self, connection):
        connection.on("framesent", self._sent)
        connection.on("framereceived", self._received)

    def _sent(self, frame):
        if BackMsg.FromString(frame).HasField("rerun_script"):
            self._run = "asked for"

    def _received(self, frame):
        self.received += len(frame)
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):
            self._run = "started"
        elif message.HasField("script_finished") and self._run == "started":
            self._run = "started" if message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN else "finished"

    def _next_frames(self, _=None):
        self.page.evaluate(NEXT_FRAMES)

    def settle(self):
        """Until the run that the browser last asked for has finished, and is drawn."""
        self.page.wait_for_selector("h1")
        self._next_frames()
        wait_until(lambda: self._run == "finished", self._next_frames)
        self.page.wait_for_selector(IDLE)
        expect(self.page.locator("[data-stale=true]")).to_have_count(0)
        expect(self.page.get_by_test_id("stException")).to_have_count(0)

    def start_opening(self, entry):
        if entry.title == "Shape":
            self.open(PAGES["data"])
            self.tab("Shape it")
            return
        if entry.group:
            self.page.get_by_test_id("stTopNavSection").filter(has_text=entry.group, visible=True).click()
        link = self.page.get_by_test_id("stTopNavDropdownLink" if entry.group else "stTopNavLink")
        link.filter(has_text=entry.title, visible=True).click()

    def open(self, entry):
        self.start_opening(entry)
        self.arrive(entry)

    def arrive(self, entry):
        address = "" if entry is PAGES[HOME] else entry.path.stem
        self.page.wait_for_url(lambda url: urlsplit(url).path == f"/{address}")
        self.settle()

    def tab(self, name):
        self.page.locator(".st-key-tabs").get_by_text(name, exact=True).click()
        self.settle()

    def upload(self, frame, name="upload.csv", rows="rows"):
        """On the Data page. `rows` is the word that will be guessed for them."""
        file = {"name": name, "mimeType": "text/csv", "buffer": frame.to_csv(index=False).encode()}
        self.page.locator(".st-key-upload input[type=file]").set_input_files(file)
        opened, anew = self.page.get_by_text(f"{name}: {len(frame):,} {rows}"), self.page.locator(".st-key-new-table")
        expect(opened.or_(anew).first).to_be_visible()
        self.settle()
        if anew.count():
            anew.get_by_role("button").click()
        expect(opened).to_be_visible()
        self.settle()

    def send(self, uploader, name, data):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        self.page.locator(f".st-key-{uploader} input[type=file]").set_input_files(file)

    def box(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True).first

    def type(self, label, *texts):
        """Into this box and, by Tab, those after it: no wait between keys, and no Enter at the end."""
        self.box(label).click()
        self.page.keyboard.press("ControlOrMeta+a")
        for place, text in enumerate(texts):
            if place:
                self.page.keyboard.press("Tab")
            self.page.keyboard.type(text)

    def download(self, label):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=label).filter(visible=True).first.click()
        return download.value.path().read_bytes()

    def reload(self):
        self.page.reload()
        self.settle()

    def choose(self, label, option):
        box, item = (
            self.page.get_by_role("combobox", name=label).first,
            self.page.get_by_role("option", name=option, exact=True),
        )
        box.scroll_into_view_if_needed()
        box.click()
        for _ in range(5):  # a scroll or a late redraw closes the list
            with suppress(PlaywrightTimeout):
                item.wait_for(timeout=3_000)
                break
            box.press("ArrowDown")
        item.click()
        self.settle()

    @property
    def headline(self):
        return self.page.locator("[class*=st-key-headline]").first

    @property
    def charts(self):
        return self.page.get_by_test_id("stVegaLiteChart")

    def blank_charts(self):
        expect(self.charts.first).to_be_visible()

        def blank():
            return [place for place, chart in enumerate(self.charts.all()) if not chart.evaluate(HAS_MARKS)]

        with suppress(AssertionError):
            wait_until(lambda: not blank(), self._next_frames, seconds=10)
        return blank()


def launch_chromium(playwright):
    """None if there is none on PATH."""
    path = next(filter(None, map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser"))), None)
    return path and playwright.chromium.launch(executable_path=path, args=FLAGS)
