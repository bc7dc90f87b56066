"""Neighbours: who counts as similar, raw and scaled."""

from dataclasses import replace

import streamlit as st

from pages._ui import cache, controls, row_picker, shell, study, widgets
from pages._ui.panel import panel
from samescale.analyses import neighbours
from samescale.analyses.neighbour_map import opening_view
from samescale.analyses.scalers import PER_COLUMN
from samescale.present import neighbours as present

FACTORS = {0.001: "÷ 1,000", 0.01: "÷ 100", 1.0: "As they are", 100.0: "× 100", 1000.0: "× 1,000"}


def render() -> None:
    with panel("row", shell.question("neighbours"), first=True) as one:
        dataset = study.dataset()
        quantities = [column.name for column in dataset.require_quantities()]
        with one.controls:
            typical, telling = cache.run(opening_view, dataset)
            query = row_picker.choose(dataset, typical)
            left, right = st.columns(2)
            with left:
                k = widgets.slide("Neighbours (k)", "neighbours.k", 1, min(len(dataset) - 1, 25), 5)
            with right:
                method = controls.scaler("distances")
            left, right = st.columns(2)
            with left:
                changed = widgets.pick("Change the units of", "neighbours.units", quantities, telling[-1])
            with right:
                hint = "Dollars to cents is × 100. The facts stay the same; only the numbers change."
                factor = widgets.pick("By", "neighbours.factor", list(FACTORS), 1.0, FACTORS.__getitem__, help=hint)
        with one.more_settings():
            scaling = study.scaling(method, "" if method == PER_COLUMN else controls.log_step("neighbours.log"))
            scaling = replace(scaling, weights=controls.weights(dataset, "neighbours.weights"))
            drawable = [column.name for column in dataset.features if column.role != "category"]
            axes = widgets.pick_many("Plot", "neighbours.axes", drawable, telling, max_selections=2) or telling
            zoom = widgets.toggle("Zoom in on the neighbours", "neighbours.zoom", True)
            controls.conventions()
        shown, found, units = dataset, cache.run(neighbours.neighbours_of, dataset, query, k, scaling), None
        if factor != 1:
            shown = cache.run(neighbours.in_other_units, dataset, changed, factor)
            found, units = cache.run(neighbours.change_units, dataset, query, k, scaling, changed, factor)
        section = cache.run(present.one_row, shown, found, scaling, axes, zoom, units)
        one.show(section, on_pick=lambda row: row_picker.remember(dataset, row))
    if not one.shown:
        return

    with panel("table", "Is it the same across the table?", beside=False) as table:
        survival = cache.run(neighbours.survey_survival, shown, k, scaling)
        table.show(cache.run(present.whole_table, shown, found, survival, scaling))

    with panel("score", "Do scaled neighbours predict better?", beside=False) as score:
        rows = study.dataset(for_model=True)
        if factor != 1:
            rows = cache.run(neighbours.in_other_units, rows, changed, factor)
        scores = cache.run(neighbours.score_neighbours, rows, k, scaling, cache.run)
        score.show(cache.run(present.prediction, rows, scores, scaling))


shell.page(render)
