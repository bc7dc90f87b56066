"""Do the units of my columns change my answer?"""

import streamlit as st

from pages._ui import cache, controls, draw, editors, menu, opening, shell, state
from pages._ui.panel import panel
from samescale.analyses.profile import profile_table
from samescale.notes import InputError, counted
from samescale.present import data
from samescale.reading.roles import require_role_fits
from samescale.study.settings import MOST_UNIT


def keep_role(name: str, label: str) -> None:
    role = next((role for role, known in data.ROLE_LABELS.items() if known == label), state.study().roles()[name])
    try:
        require_role_fits(name, state.source().table.frame[name], role)
    except InputError as error:
        state.report(opening.UNCHANGED, error.note)
    else:
        state.put("roles", {**state.get("roles", {}), name: role})


def keep_unit(name: str, unit: str | None) -> None:
    state.put("units", {**state.get("units", {}), name: (unit or "").strip()})


def render() -> None:
    source = state.source()
    frame = source.table.frame
    with st.container():
        opening.show_refusal()
    with panel("spreads", __doc__, first=True) as spreads:
        with spreads.controls:
            opening.choose_table()
        with spreads.what_if:
            controls.features()
        with spreads.controls:
            controls.target()
            controls.missing()
        with spreads.aside:
            draw.fine_print(
                f"{source.title}: {counted(len(frame), 'row')}, {counted(frame.shape[1], 'column')}. {source.credit}"
            )
            opening.show_reading()
        spreads.show(cache.run(data.spreads, state.study().dataset()))

    st.header("What can I ask?", anchor=False)
    others = [name for name in menu.PAGES if name != menu.HOME]
    half = (len(others) + 1) // 2
    for column, names in zip(st.columns(2, gap=None), (others[:half], others[half:]), strict=True):
        with column.container(gap=None):
            for name in names:
                menu.link(name)

    st.header("What is in each column?", anchor=False)
    draw.fine_print(
        "Roles are guessed. Double-click a role or a unit to change it. Identifiers and dates are never features."
    )
    overview = cache.run(
        data.column_overview,
        cache.run(profile_table, state.study().store(), state.study().roles()),
        state.study().units(),
    )
    columns = st.column_config
    config = {
        "Role": columns.SelectboxColumn(options=list(data.ROLE_LABELS.values()), required=True),
        "Unit": columns.TextColumn(
            max_chars=MOST_UNIT, help="Such as $ or sq ft. It appears in sentences and on axes."
        ),
        "Shape": columns.BarChartColumn(y_min=0, color="gray", help="A histogram, or the size of each category."),
        "Missing": columns.NumberColumn(format="localized"),
        "Spread (SD)": columns.TextColumn(alignment="right", help="The standard deviation, dividing by n − 1."),
        "Skew": columns.TextColumn(alignment="right", help="0 is symmetric; above 1 is a long tail of high values."),
    }
    editors.edit_table("roles", overview, {"Role": keep_role, "Unit": keep_unit}, config, most_rows=14)
    with st.expander("The first rows", type="compact", icon=":material/table_rows:"):
        st.dataframe(frame.iloc[:50, :200], hide_index=True, alt="The first rows of the table")


shell.page(render, about_the_table=False)  # the page itself has the bar's controls
