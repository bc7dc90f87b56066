"""The pages. Each file in their folder is one: its name is its title and URL, and its docstring is its question."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Literal

import streamlit as st

HOME = "answer"
# The top bar. The first group has no heading, and any other page joins it. Shape is reached as a tab of Data.
_GROUPS = {
    "": (HOME, "data", "shape", "scalers", "leakage", "neighbours", "coefficients", "segments", "rankings", "models"),
    "Take it away": ("briefing", "recipe"),
    "Learn": ("calculator", "guide"),
}
_TABLE_TABS = {"data": "The table", "shape": "Shape it"}


@dataclass(frozen=True)
class Entry:
    path: Path
    title: str
    question: str

    @property
    def group(self) -> str:
        return next((group for group, pages in _GROUPS.items() if self.path.stem in pages), "")

    def page(self) -> st.Page:
        home = self.path.stem == HOME
        shown: Literal["visible", "hidden"] = "hidden" if self.path.stem == "shape" else "visible"
        url = "home" if home else self.path.stem
        return st.Page(self.path, title=self.title, url_path=url, default=home, visibility=shown)


def _entry(path: Path) -> Entry:
    """Read and not imported, since importing a page would draw it."""
    question = ast.get_docstring(ast.parse(path.read_bytes())) or ""
    return Entry(path, path.stem.replace("_", " ").capitalize(), question)


_FILES = {path.stem: path for path in sorted(Path(__file__).resolve().parents[1].glob("[!_.]*.py"))}
PAGES = {name: _entry(_FILES[name]) for name in (*chain(*_GROUPS.values()), *_FILES) if name in _FILES}


def current() -> st.Page:
    # The default page has no URL of its own, so /answer would be "not found".
    alias = st.Page(lambda: go_to(HOME), title=PAGES[HOME].title, url_path=HOME, visibility="hidden")
    groups = {group: [entry.page() for entry in PAGES.values() if entry.group == group] for group in _GROUPS}
    groups[""].append(alias)
    return st.navigation(groups, position="top")


def guard_clicks() -> None:
    """Have the browser send what was just typed before it follows a link, and take a double click as one."""
    script = Path(__file__).with_name("clicks.js").read_text(encoding="utf-8")
    with st.container(key="hidden-menu"):
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def go_to(name: str) -> None:
    st.switch_page(PAGES[name].page())


def table_title(question: str) -> None:
    """Data and Shape are two tabs of one place."""
    with beside_title(question), st.container(horizontal=True, width="content", gap=None, key="table-tabs"):
        for name, label in _TABLE_TABS.items():
            st.page_link(PAGES[name].page(), label=label)


@contextmanager
def beside_title(question: str) -> Iterator[None]:
    """The place for a page's tabs."""
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute", key="tabs"):
        st.title(question, anchor=False, width="content")
        yield
