"""Each column's role, unit and summary on the Data page."""

from functools import partial
from typing import Any

import streamlit as st

from pages._ui import cache, draw, editors, state, widgets
from pages._ui.table import opening
from samescale.display.html import bars_html, text_html
from samescale.notes import InputError
from samescale.questions.data.column_list import ROLE_LABELS, column_overview, column_summary
from samescale.questions.data.profile import profile_table
from samescale.reading.columns.roles import require_role_fits
from samescale.reading.table import Role
from samescale.study.settings import COLUMN_ROLES, DISPLAY_NAMES, LONGEST_DISPLAY_NAME, LONGEST_UNIT, UNITS


def _keep_role(name: str, role: Role) -> None:
    try:
        require_role_fits(name, state.study().values_of(name), role)
    except InputError as error:
        state.report(opening.UNCHANGED, error.note)
    else:
        state.put_in(COLUMN_ROLES, name, role)


def show() -> None:
    study = state.study()
    roles = study.roles()
    units = study.units()
    shown = study.display_names()
    overview = cache.run(column_overview, cache.run(profile_table, study.store(), roles), units).set_index("Column")
    draw.fine_print(
        "Roles are guessed: change any that is wrong. Identifiers and dates are never features. A unit, such as $ or "
        "sq ft, and a name of your own appear in sentences and charts. Downloads keep the file's names."
    )
    with st.container(gap="xsmall"):
        for name in editors.in_view(COLUMN_ROLES.name, list(roles), 20):
            with editors.line(name, wide=True) as remarks:
                widgets.choose(
                    key=f"role:{name}",
                    options=list(ROLE_LABELS),
                    value=roles[name],
                    take=partial(_keep_role, name),
                    show=ROLE_LABELS.__getitem__,
                    width=140,
                    **editors.unlabelled("Role of", name),
                )
                style: dict[str, Any] = {"placeholder": "Unit", "max_chars": LONGEST_UNIT, "width": 100}
                widgets.entry(
                    setting=UNITS,
                    field=name,
                    default=units.get(name, ""),
                    **style,
                    **editors.unlabelled("Unit of", name),
                )
                style = {"placeholder": shown.get(name, "Call it…"), "max_chars": LONGEST_DISPLAY_NAME, "width": 170}
                widgets.entry(
                    setting=DISPLAY_NAMES, field=name, key="name", **style, **editors.unlabelled("Name for", name)
                )
                column = overview.loc[name]
                st.html(bars_html(list(column["Shape"])), width=110)
                st.html(text_html(column_summary(column.to_dict()), "beside"))
                if roles[name] != study.source.table.roles.get(name):
                    remarks += [note for note in study.table().notes if note.column == name]
