"""Controls for the Neighbours page that say who may be a row's peers."""

from functools import partial

import numpy as np
import streamlit as st

from pages._ui import boxes, cache, draw, row_picker, state, widgets
from samescale.display.display_names import renamed
from samescale.notes import Note, listed, quoted
from samescale.preparing.dataset import Dataset
from samescale.questions.neighbours import settings
from samescale.questions.neighbours.peers.view import PeersView
from samescale.questions.neighbours.view import NeighboursView
from samescale.study.settings import FEATURES

_MOST_EDITS = 50


def measure() -> str:
    hint = "The amount on which a row is compared with its peers. It plays no part in finding them."
    return widgets.pick("Compare on", settings.MEASURE, lambda name: name or "Nothing", help=hint)


def ruler() -> None:
    hint = "Weighted gives more say to the columns that go with the measure. Adjusted also corrects for differences."
    widgets.pick("Ruler", settings.RULER, help=hint)


def group(view: NeighboursView, *, of_one_row: bool) -> None:
    if len(settings.SAME_GROUP.on_offer(view.study)) == 1:
        return
    column = widgets.pick("Look among", settings.SAME_GROUP, lambda name: f"The same {name}" if name else "All rows")
    if column and of_one_row and view.study[settings.TYPING_A_ROW] and (own := view.group()):
        levels = view.levels_to_type()[: row_picker.MOST_LISTED]
        take = partial(state.put, settings.TYPED_GROUP)
        widgets.choose("Which, for the new row", settings.TYPED_GROUP.name, levels, own.level, take)


def offer_unmatched(view: PeersView) -> None:
    if names := view.unmatched():
        draw.fine_print(renamed(f"Peers are not matched on {listed(names, 4)}.", state.shown_names()))
        features = [*view.study[FEATURES], *names]
        hint = "It adds them to the features, on every page."
        st.button("Match on those too", "match-more", hint, state.put, (FEATURES, features), type="tertiary")


def own_key() -> None:
    if len(settings.OWN_KEY.on_offer(state.study())) > 1:
        hint = "A store's other weeks are no peers of it."
        widgets.pick(
            "Never a peer",
            settings.OWN_KEY,
            lambda name: f"The same {name}" if name else "Only its own repeats",
            help=hint,
        )


def edits(view: PeersView, peers: list[int]) -> None:
    """Strike a peer out, or pin one in. `peers` are the rows that are now in use as such."""
    dataset = view.neighbours.dataset
    is_listed = len(dataset) <= row_picker.MOST_LISTED
    for label, family in (("Strike out", settings.STRUCK), ("Pin in", settings.PINNED)):
        setting, rows = view.edits(family), view.edited_rows(family)
        if family is settings.PINNED and is_listed:
            labels = cache.run(row_picker.labels_by_place, dataset)
        else:
            offered = np.array([*rows, *(peers if family is settings.STRUCK else ())], dtype=np.intp)
            labels = dict(zip(dataset.positions[offered].tolist(), dataset.unique_labels(offered), strict=True))
        chosen = dataset.positions[rows].tolist()
        take = partial(state.put, setting)
        widgets.choose_many(
            label,
            setting.name,
            list(labels),
            chosen,
            take,
            labels.__getitem__,
            max_selections=_MOST_EDITS,
            placeholder="None",
        )
    if not is_listed:
        boxes.text("Pin in a row by its label or number", "neighbours.pin", "", partial(_pin, view, dataset))


def _pin(view: PeersView, dataset: Dataset, label: str) -> None:
    setting = view.edits(settings.PINNED)
    if (row := dataset.find(label)) is not None:
        state.put(setting, [*state.study()[setting], int(dataset.positions[row])][-_MOST_EDITS:])
    elif label.strip():
        state.report(
            "No row was pinned.", Note("unknown-row", f"No row is called {quoted(label)}.", severity="warning")
        )
