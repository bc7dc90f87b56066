"""Segments: who belongs together, raw and scaled."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pages._ui import cache, controls, current, draw, editors, row_picker, shell, state, study, widgets
from pages._ui.panel import panel
from samescale.analyses import segment_checks as checks
from samescale.analyses import segments
from samescale.analyses.neighbours import typed_point
from samescale.analyses.scalers import PER_COLUMN
from samescale.analyses.weighted_index import weighted_index
from samescale.present import segment_cards
from samescale.present import segments as present
from samescale.present.scalers import panel_title


def render() -> None:
    with panel("segments", shell.question("segments"), first=True) as top:
        dataset = cache.run(segments.measurable, study.dataset())
        seed = dataset.plan.seed
        with top.controls:
            widgets.slide("Segments (k)", "segments.k", 2, min(checks.MOST_K, len(dataset)), current.USUAL_K)
            method = controls.scaler("segments")
            others = [name for name in study.scaler_options("segments", allow_raw=True) if name != method]
            against = study.scaling(widgets.pick("Compare with", "segments.against", others, "none", panel_title))
            if method != PER_COLUMN:
                controls.log_step("segments.log")
        with top.more_settings():
            controls.weights(dataset, "segments.weights")
            controls.seed()
            controls.conventions()
        dataset, scaling, found = current.segmentation()
        k = len(found.centres)
        other = cache.run(segments.segment, dataset, k, against)
        naming = study.naming_of(found)
        names = present.segment_names(len(found.centres), state.get(naming, {}))
        movement, steadiness = (
            cache.run(checks.compare_segments, found, other),
            cache.run(checks.stability, found, seed),
        )
        top.show(cache.run(present.comparison, dataset, found, movement, steadiness, scaling, against, names))
    if not top.shown:
        return

    with panel("cards", "Who is in each segment?", beside=False) as cards:
        with cards.top, st.container(horizontal=True, vertical_alignment="bottom"):
            for number in range(1, len(names) + 1):
                widgets.entry(
                    f"Segment {number}",
                    naming,
                    f"Segment {number}",
                    placeholder="Give it a name",
                    max_chars=40,
                    width=170,
                )
            table = partial(checks.segmented_table, dataset, found, names)
            draw.download("Table with segments", table, "segments.csv", "download-segments")
        members = cache.run(checks.describe_members, dataset, found)
        cards.show(cache.run(segment_cards.cards, dataset, found, members, names, scaling))

    with panel("k", "How many segments are there?", beside=False) as choice:
        choice.show(cache.run(present.how_many, cache.run(checks.separations, found, seed), k, scaling))

    with panel("new", "Where does a new customer belong?") as new:
        with new.controls:
            point = typed_point(dataset, row_picker.typed_row(dataset, "segments.typed"))
        new.show(present.new_row(dataset, found, point, names, scaling))

    with panel("index", "Who ranks highest on a weighted index?") as ranking:
        with ranking.controls:
            weights = editors.edit_signed_weights("segments.index", [column.name for column in dataset.features])
        index = cache.run(weighted_index, dataset, scaling, weights)
        ranking.show(cache.run(present.top_rows, dataset, index, replace(scaling, weights={})))


shell.page(render)
