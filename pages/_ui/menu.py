"""The pages. Each file in their folder is one: its name is its title and URL, and its docstring is its question."""

import ast
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

HOME = "answer"
# The top bar, with each page's icon. The first group has no heading. Any other page joins the decisions.
_GROUPS = {
    "": {HOME: "task_alt"},
    "Your data": {"data": "table", "shape": "filter_alt"},
    "Scaling": {"scalers": "straighten", "leakage": "water_drop"},
    "Decisions": {
        "neighbours": "scatter_plot",
        "segments": "groups",
        "rankings": "leaderboard",
        "models": "model_training",
        "coefficients": "function",
    },
    "Take it away": {"briefing": "co_present", "recipe": "receipt_long"},
    "Learn": {"calculator": "calculate", "guide": "menu_book"},
}
_ICONS = {name: icon for pages in _GROUPS.values() for name, icon in pages.items()}


@dataclass(frozen=True)
class Entry:
    path: Path
    title: str
    icon: str
    question: str

    @property
    def group(self) -> str:
        return next((group for group, pages in _GROUPS.items() if self.path.stem in pages), "Decisions")

    def page(self) -> st.Page:
        home = self.path.stem == HOME
        url = "home" if home else self.path.stem
        return st.Page(self.path, title=self.title, icon=self.icon, url_path=url, default=home)


def _entry(path: Path) -> Entry:
    """Read and not imported, since importing a page would draw it."""
    question = ast.get_docstring(ast.parse(path.read_bytes())) or ""
    return Entry(
        path, path.stem.replace("_", " ").capitalize(), f":material/{_ICONS.get(path.stem, 'article')}:", question
    )


_FILES = {path.stem: path for path in sorted(Path(__file__).resolve().parents[1].glob("[!_.]*.py"))}
PAGES = {name: _entry(_FILES[name]) for name in (*_ICONS, *_FILES) if name in _FILES}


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
