"""The leak audit on the Leakage page."""

import streamlit as st

from pages._ui import cache, controls, draw, state, study, widgets
from pages._ui.panel import Panel
from samescale.analyses import audit, leak_checks
from samescale.present import audit as present
from samescale.scaling.treatment import Scaling


def show(frame: Panel, scaling: Scaling) -> None:
    dataset = study.dataset(for_model=True)
    with frame.controls:
        chosen = []
        for label, kind, likeliest in (
            ("Dates", "time", leak_checks.likeliest_date),
            ("Groups", "group", leak_checks.likeliest_groups),
        ):
            usual = cache.run(likeliest, dataset) or ""
            names = [*[""] * (not usual), *study.split_columns("time" if kind == "time" else "group")] or [usual]
            chosen.append(widgets.pick(label, f"audit.{kind}", names, usual, lambda name: name or "None") or None)
        controls.duplicates("-audit")
    setup = leak_checks.Setup(scaling, state.get("leakage.model", "knn"), date=chosen[0], groups=chosen[1])
    with frame.top:
        if not draw.started("Run the audit", "audit", dataset, setup):
            draw.fine_print(
                "It tries eight shortcuts on your data, one at a time, and ranks their effect on the score."
            )
            return
        bar = st.progress(0.0)
        result = audit.audit(dataset, setup, run=cache.run, progress=bar.progress)
        bar.empty()
    frame.show(present.section(dataset, result, setup))
