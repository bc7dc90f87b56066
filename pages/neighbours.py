"""Does scaling change which rows count as similar?"""

import streamlit as st

from pages._ui import controls, downloads, draw, editors, row_picker, shell, state, widgets
from pages._ui.panel import Panel, Tab, panel, show_open_tab
from pages._ui.panels import peer_controls
from samescale.display import worksheet
from samescale.questions.neighbours import settings
from samescale.questions.neighbours.peers.view import PeersView
from samescale.questions.neighbours.view import NeighboursView
from samescale.scaling.treatment import PER_COLUMN

_MOST_SHOWN = 5_000


def scaling_settings(view: NeighboursView) -> None:
    if view.study.scaler("distances") != PER_COLUMN:
        controls.log_step(settings.LOG_FIRST)
    editors.weights(settings.WEIGHTS, view.dataset)
    controls.conventions()


def peer_settings(frame: Panel, view: NeighboursView) -> None:
    with frame.more_settings():
        widgets.slide("Peers", settings.PEER_COUNT)
        controls.scaler("distances")
        peer_controls.own_key()
        scaling_settings(view)


def show_raw_and_scaled(frame: Panel, view: NeighboursView) -> None:
    with frame.controls:
        row_picker.choose(view.dataset, view.row)
        controls.scaler("distances")
    with frame.what_if, st.container(horizontal=not state.presenting()):
        widgets.pick("Change the units of", settings.CHANGED_COLUMN)
        widgets.pick("By", settings.FACTOR, help="Dollars to cents is × 100. Only the numbers change, not the facts.")
    with frame.more_settings():
        widgets.slide("Neighbours (k)", settings.NEIGHBOUR_COUNT)
        peer_controls.group(view, of_one_row=True)
        widgets.pick_many("Plot", settings.AXES)
        widgets.toggle("Zoom in on the neighbours", settings.ZOOM)
        scaling_settings(view)
    frame.show(view.one_row(), on_pick=lambda row: row_picker.remember(view.dataset, row))


def show_peers(frame: Panel, view: NeighboursView) -> None:
    with frame.what_if:
        row_picker.choose(view.dataset, view.row)
    with frame.controls:
        peer_controls.measure()
        peer_controls.group(view, of_one_row=True)
        editing = st.expander("Change the peers", icon=":material/edit:", key="edit-peers")
    peer_settings(frame, view)
    peers, in_use = PeersView(view.study), []
    try:
        in_use = peers.one.matches.peers[0].tolist()
    finally:  # or there would be no way back from striking out the last one
        with editing:
            peer_controls.ruler()
            peer_controls.edits(peers, in_use)
    with frame.controls:
        peer_controls.offer_unmatched(peers)
    frame.show(peers.one_row())


def show_every_row(frame: Panel, view: NeighboursView) -> None:
    def pick(row: int) -> None:
        row_picker.remember(view.dataset, row)
        state.put(settings.TAB, "peers")

    with frame.controls:
        peer_controls.measure()
        peer_controls.group(view, of_one_row=False)
        peer_controls.ruler()
    peer_settings(frame, view)
    peers = PeersView(view.study)
    frame.show(peers.every_row(), on_pick=pick)
    table = peers.table()
    with frame.controls:
        peer_controls.offer_unmatched(peers)
        downloads.table("Every row", peers.table, "peer-gaps.csv", "download-gaps")
        downloads.table("Every row's peers", peers.pairs, "peers.csv", "download-peers")
        if table.size + 5 * peers.all_rows.matches.peers.size <= worksheet.MOST_CELLS:
            downloads.offer(
                "Both, as a workbook",
                lambda: worksheet.workbook_of({"Every row": table, "Peers": peers.pairs()}),
                "peers.xlsx",
            )
    with frame.aside:
        draw.table(table[:_MOST_SHOWN], "Every row, largest gap first")
        if len(table) > _MOST_SHOWN:
            draw.fine_print(f"Shown: the {_MOST_SHOWN:,} largest gaps of {len(table):,}. The download has all.")


def show_worth(frame: Panel, view: NeighboursView) -> None:
    with frame.controls:
        measure = peer_controls.measure()
        if measure:
            peer_controls.group(view, of_one_row=False)
            peer_controls.ruler()
        else:
            controls.scaler("distances")
    if measure:
        peer_settings(frame, view)
    frame.show(PeersView(view.study).worth() if measure else view.whole_table())


def render() -> None:
    every = {
        "row": Tab(__doc__, show_raw_and_scaled, "row"),
        "peers": Tab("How does this one compare with others like it?", show_peers, "peers"),
        "all": Tab("Which rows stand out from their peers?", show_every_row, "gaps"),
        "table": Tab("What is scaling worth across the table?", show_worth, "neighbours"),
    }
    frame = show_open_tab(settings.TAB, every, NeighboursView)
    study = state.study()
    if frame.name == "table" and frame.shown and study.target() and not study[settings.MEASURE]:
        with panel("score", "Do scaled neighbours predict better?", beside=False, finding="prediction") as score:
            score.show(NeighboursView(study).prediction())


shell.page(render)
