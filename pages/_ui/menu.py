"""The pages. Each file in their folder is one: its name is its title and URL, and its docstring is its question."""

import ast
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

HOME = "data"
# In the order of the menu. Any other page comes after these, with a plain icon.
_ICONS = {
    HOME: "table",
    "shape": "filter_alt",
    "scalers": "straighten",
    "neighbours": "scatter_plot",
    "leakage": "water_drop",
    "coefficients": "function",
    "models": "model_training",
    "segments": "groups",
    "rankings": "leaderboard",
    "recipe": "receipt_long",
    "briefing": "co_present",
    "calculator": "calculate",
    "guide": "menu_book",
}


@dataclass(frozen=True)
class Entry:
    path: Path
    title: str
    icon: str
    question: str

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
    # The default page has no URL of its own, so /data would be "not found".
    alias = st.Page(lambda: go_to(HOME), title=PAGES[HOME].title, url_path=HOME, visibility="hidden")
    return st.navigation([*(entry.page() for entry in PAGES.values()), alias], position="top")


def wait_for_typing() -> None:
    """Have the browser send what was just typed before it follows a link to another page."""
    script = Path(__file__).with_name("menu.js").read_text(encoding="utf-8")
    with st.container(key="hidden-menu"):
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def link(name: str) -> None:
    entry = PAGES[name]
    st.page_link(entry.page(), label=f"**{entry.title}:** {entry.question}", icon=entry.icon)


def go_to(name: str) -> None:
    st.switch_page(PAGES[name].page())
