"""Save the recipe, or export it."""

from functools import partial

import streamlit as st

from pages._ui import cache, controls, downloads, draw, state, widgets
from pages._ui.panel import Panel
from pages._ui.session.internals import Container
from samescale.notes import InputError, Note
from samescale.recipe.exports import caveats, python
from samescale.recipe.format import to_json
from samescale.recipe.page import sections
from samescale.recipe.page.settings import (
    EXPORT,
    FILL_GAPS,
    SQL_DIALECT,
    SQL_NAMES,
    WITH_EQUATION,
    WITH_SCORE,
    WITH_SEGMENTS,
)
from samescale.recipe.page.view import RecipeView
from samescale.recipe.parts import Contents

_LONGEST_SHOWN = 50_000
_offer = partial(downloads.offer, width="stretch")


def placings() -> None:
    widgets.toggle("Include the segments", WITH_SEGMENTS, help="With the Segments page's names, log and weights.")
    widgets.toggle("Include the ranking's score", WITH_SCORE, help="As set on the Rankings page.")


def show(frame: Panel, place: Container, view: RecipeView) -> None:
    with place:
        if not view.uploaded:
            placings()
            if state.study().target():
                widgets.toggle("Include the equation", WITH_EQUATION, help="As set on the Coefficients page.")
            if state.study().plan().missing == "fill":
                controls.fill_download(FILL_GAPS, "-keep")
        contents, notes = view.recipe()
        disclosed = view.disclosures(of_the_upload=view.uploaded)
        draw.notes(note for note in disclosed if note.severity != "info")
        notes += tuple(note for note in disclosed if note.severity == "info")
        _offer("Download the recipe", lambda: to_json(contents), "recipe.json", type="primary")
        code, limits = _export(contents)
    frame.show(sections.summary(contents, notes))
    with frame.main:
        draw.notes(limits)
    if code:
        with frame.main, st.expander("The exported code", type="compact", icon=":material/code:"):
            if len(code) > _LONGEST_SHOWN:  # part of it would be copied as if it were the whole
                draw.fine_print("It is too long to show here. Download it.")
            else:
                st.code(code, language=view.study[EXPORT], height=380)


def _export(contents: Contents) -> tuple[str | None, list[Note]]:
    """Its code, and what it cannot do. Each writer's library loads when it is first chosen."""
    target = widgets.switch("Or export it to", EXPORT)
    try:
        if target == "excel":
            from samescale.recipe.exports import excel

            rows = cache.run(excel.blank_rows, contents)
            _offer("Download the workbook", lambda: excel.workbook(contents), "recipe.xlsx")
            draw.fine_print(
                f"Paste up to {rows:,} rows with their headings into its Data sheet, in any order of columns."
            )
            return None, caveats.workbook_notes(contents)
        if target == "python":
            code = cache.run(python.python_script, contents)
            limits = caveats.script_notes(contents)
            name = "scale.py"
        else:
            from samescale.recipe.exports import sql

            dialect = widgets.pick("Database", SQL_DIALECT)
            widgets.entry("Table", SQL_NAMES, "table", placeholder="my_table")
            table = state.study()[SQL_NAMES].get("table", "").strip() or "my_table"
            query = cache.run(sql.sql_export, contents, dialect, table)
            code, limits = query.text, list(query.notes)
            name = "scale.sql"
    except InputError as error:
        draw.notes([error.note])
        return None, []
    _offer(f"Download {name}", lambda: code, name)
    return code, limits
