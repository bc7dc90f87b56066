"""Who ranks highest, and does the ruler decide?"""

from functools import partial
from typing import Any

import streamlit as st

from pages._ui import cache, downloads, draw, row_picker, shell, state, widgets
from pages._ui.panel import Panel, Tab, show_open_tab
from pages._ui.panels import ranking_controls
from samescale.notes import InputError, counted
from samescale.questions.rankings import league_table, settings, workbook
from samescale.questions.rankings.view import RankingsView

# With more rows than this, the ranks are drawn before their ranges are worked out.
_QUICK_ROWS = 5_000


def show_leaders(frame: Panel, view: RankingsView) -> None:
    with frame.controls:
        ranking_controls.directions_and_weights(view)
    with frame.what_if:
        ranking_controls.ruler()
    with frame.more_settings():
        ranking_controls.more()
    with frame.aside, st.expander("Goalposts, logs and pillars", icon=":material/straighten:", key="goalposts"):
        ranking_controls.logs_goalposts_and_pillars(view)
    slow = len(view.dataset) > _QUICK_ROWS and cache.first_time(view.standings())
    with frame.meanwhile(view.first_look() if slow else None):
        section = view.leaders()
    frame.show(section)


def show_table(frame: Panel, view: RankingsView) -> None:
    with frame.top, st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.text("Find", settings.SEARCH, placeholder="A name", width=200)
        if len(settings.GROUP.on_offer(view.study)) > 1:
            with st.container(width=200):
                widgets.pick("Also rank within", settings.GROUP, lambda name: name or "Nothing")
        downloads.table("Download the table", view.download, "ranking.csv", "download-ranking")
        try:
            workbook.require_fits(view.standings())
        except InputError as error:
            draw.fine_print(error.note.message)
        else:
            downloads.offer("Workbook with live weights", partial(workbook.workbook, view.standings()), "ranking.xlsx")
    shown = view.on_screen()
    ranks = [name for name in shown if "rank" in str(name).lower() and name not in view.dataset.frame]
    formats: dict[str, Any] = {name: st.column_config.NumberColumn(format="localized") for name in view.weighted}
    formats |= {str(name): st.column_config.NumberColumn(format="%d") for name in ranks}
    with frame.main:
        st.dataframe(shown, column_config=formats, hide_index=True, placeholder="", alt="Every row, by rank")
        if (count := len(view.matching_rows())) > league_table.MOST_SHOWN:
            draw.fine_print(f"Shown: the first {len(shown):,} of {counted(count, 'row')}. Find any other by its name.")
    frame.show(view.whole_table())


def show_influence(frame: Panel, view: RankingsView) -> None:
    frame.show(view.influence())
    for place, flat in enumerate(view.flattened()[:3]):
        if mends := view.mends(flat):
            with frame.controls:
                draw.styled(flat.column, "label")
                for label, chosen in mends.items():
                    st.button(label, key=f"mend-{place}-{label}", on_click=state.put_all, args=(chosen,))


def show_reasons(frame: Panel, view: RankingsView) -> None:
    with frame.controls:
        row_picker.by_label("Row", view.dataset, settings.ROW, view.row(), partial(state.put, settings.ROW))
        take = partial(state.put, settings.RIVAL)
        row_picker.by_label(
            "Against", view.dataset, settings.RIVAL, view.found(settings.RIVAL), take, "The top rows, or a typical one"
        )
    frame.show(view.reasons())


def render() -> None:
    every = {
        "leaders": Tab(__doc__, show_leaders, "ranking", widths=(2, 1)),
        "table": Tab("Where does every row stand?", show_table, beside=False),
        "reasons": Tab("Why is this row here?", show_reasons, "rank-reasons"),
        "influence": Tab("Does each column count as much as its weight?", show_influence, "influence"),
    }
    show_open_tab(settings.TAB, every, RankingsView)


shell.page(render)
